package greader

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"slices"

	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
)

type tag struct {
	ID    string `json:"id"`
	Label string `json:"label,omitempty"`
	Type  string `json:"type,omitempty"`
}

func folderTags(folders []string) []tag {
	tags := make([]tag, len(folders))
	for i, folder := range folders {
		tags[i] = tag{ID: labelPrefix + folder, Label: folder, Type: "folder"}
	}
	return tags
}

func (c *call) listTags() error {
	feeds, err := c.library.Feeds(c.r.Context())
	if err != nil {
		return err
	}
	var folders []string
	for _, f := range feeds {
		folders = append(folders, f.Folders...)
	}
	slices.Sort(folders)
	return frontend.WriteJSON(c.w, http.StatusOK, struct {
		Tags []tag `json:"tags"`
	}{append([]tag{{ID: starred.id()}}, folderTags(slices.Compact(folders))...)})
}

func (c *call) renameTag() error {
	from, errFrom := c.labels("s", "the label to rename")
	to, errTo := c.labels("dest", "the new label")
	if err := cmp.Or(errFrom, errTo); err != nil {
		return err
	}
	return c.done(c.library.RenameFolder(c.r.Context(), from[0], to[0]))
}

func (c *call) disableTags() error {
	folders, err := c.labels("s", "the label to remove")
	if err != nil {
		return err
	}
	for _, folder := range folders {
		// An app empties a folder before it removes it, and an empty one is gone already.
		if err := c.library.RenameFolder(c.r.Context(), folder, ""); err != nil && !errors.Is(err, model.ErrNotFound) {
			return err
		}
	}
	return c.done(nil)
}

// labels returns the folders that a parameter names, at least one.
func (c *call) labels(name, meaning string) ([]string, error) {
	names, err := c.form.required(name, meaning)
	if err != nil {
		return nil, err
	}
	return parseLabels(names)
}

type unreadCount struct {
	ID    string `json:"id"`
	Count int    `json:"count"`
	// Newest is a time of arrival, so that an app can give it to mark-all-as-read.
	Newest int64 `json:"newestItemTimestampUsec,string"`
}

func (u unreadCount) plus(other unreadCount) unreadCount {
	return unreadCount{Count: u.Count + other.Count, Newest: max(u.Newest, other.Newest)}
}

func (c *call) unreadCounts() error {
	ctx := c.r.Context()
	totals, errTotals := c.library.Counts(ctx) // first, since it applies the mute rules
	feeds, errFeeds := c.library.Feeds(ctx)
	latest, errLatest := c.library.LatestUnread(ctx)
	if err := cmp.Or(errTotals, errFeeds, errLatest); err != nil {
		return err
	}
	var all unreadCount
	streams := map[string]unreadCount{}
	for _, f := range feeds {
		own := unreadCount{Count: f.Unread, Newest: max(0, latest[f.ID].UnixMicro())}
		all, streams[feedID(f.ID)] = all.plus(own), own
		for _, folder := range f.Folders {
			streams[labelPrefix+folder] = streams[labelPrefix+folder].plus(own)
		}
	}
	streams[readingList.id()] = unreadCount{Count: totals.Unread, Newest: all.Newest}
	var counts []unreadCount
	for _, id := range slices.Sorted(maps.Keys(streams)) {
		counts = append(counts, unreadCount{ID: id, Count: streams[id].Count, Newest: streams[id].Newest})
	}
	return frontend.WriteJSON(c.w, http.StatusOK, struct {
		// Max is where an app would show "1000+". No count is above it.
		Max    int           `json:"max"`
		Counts []unreadCount `json:"unreadcounts"`
	}{all.Count, counts})
}
