package greader

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/sanitize"
)

type subscription struct {
	ID         string `json:"id"`
	Title      string `json:"title"`
	Address    string `json:"url"`
	Site       string `json:"htmlUrl"`
	Icon       string `json:"iconUrl"`
	Categories []tag  `json:"categories"`
}

func (c *call) listSubscriptions() error {
	feeds, err := c.library.Feeds(c.r.Context())
	if err != nil {
		return err
	}
	list := make([]subscription, len(feeds))
	for i, f := range feeds {
		list[i] = subscription{
			ID: feedID(f.ID), Title: f.Title, Address: f.Address, Site: sanitize.URL(f.Site), Icon: c.iconOf(f), Categories: folderTags(f.Folders),
		}
	}
	return frontend.WriteJSON(c.w, http.StatusOK, struct {
		Subscriptions []subscription `json:"subscriptions"`
	}{list})
}

// iconOf returns the address of the stored icon, else the usual one of the site's, else Idem's logo.
// Some apps fail on an empty address.
func (c *call) iconOf(f model.Subscription) string {
	if f.Icon != "" {
		return c.base.URL(c.r, f.Icon)
	}
	for _, address := range []string{f.Site, f.Address} {
		if u, err := url.Parse(address); err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https") {
			return u.Scheme + "://" + u.Host + "/favicon.ico"
		}
	}
	return c.base.URL(c.r, "/static/logo.svg")
}

// findFeed takes what follows "feed/" in the name of a stream.
func (c *call) findFeed(name string) (model.Subscription, error) {
	if id, err := strconv.ParseInt(name, 10, 64); err == nil {
		return c.library.Feed(c.r.Context(), model.FeedID(id))
	}
	return c.library.FindFeed(c.r.Context(), name)
}

func (c *call) quickAdd() error {
	addresses, err := c.form.required("quickadd", "the address of a feed or page")
	if err != nil {
		return err
	}
	result := struct {
		Count    int    `json:"numResults"`
		Query    string `json:"query"`
		StreamID string `json:"streamId,omitempty"`
		Name     string `json:"streamName,omitempty"`
		Error    string `json:"error,omitempty"`
	}{Query: addresses[0]}
	switch added, err := c.library.Add(c.r.Context(), strings.TrimPrefix(result.Query, feedPrefix), model.Settings{}); {
	case errors.Is(err, model.ErrUnreachable):
		result.Error = err.Error() // no result is how an app learns that there is no feed
	case err != nil:
		return err
	default:
		f := added.Subscription
		result.Count, result.Query, result.StreamID, result.Name = 1, f.Address, feedID(f.ID), f.Title
	}
	return frontend.WriteJSON(c.w, http.StatusOK, result)
}

// feedEdit is what subscription/edit asks of one feed.
type feedEdit struct {
	// feed is a number or an address.
	feed        string
	title       *string
	add, remove []string
}

func (c *call) editSubscriptions() error {
	edits, err := c.feedEdits()
	if err != nil {
		return err
	}
	switch action := c.form.Get("ac"); action {
	case "subscribe":
		return c.done(c.subscribe(edits))
	case "edit":
		return c.done(c.edit(edits))
	case "unsubscribe":
		ids, err := c.subscribed(edits)
		if err != nil {
			return err
		}
		return c.done(c.library.Remove(c.r.Context(), ids...))
	default:
		return model.Invalidf("the parameter ac must be subscribe, edit or unsubscribe, not %.40q", action)
	}
}

// feedEdits pairs each s with the t in the same place.
func (c *call) feedEdits() ([]feedEdit, error) {
	names, errNames := c.form.required("s", "the feed")
	add, errAdd := parseLabels(c.form.Values["a"])
	remove, errRemove := parseLabels(c.form.Values["r"])
	if err := cmp.Or(errNames, errAdd, errRemove); err != nil {
		return nil, err
	}
	edits := make([]feedEdit, len(names))
	for i, name := range names {
		s, err := parseStream(name)
		if err != nil || s.feed == "" {
			return nil, model.Invalidf("%.60q is no feed; give %sID or %[2]sADDRESS", name, feedPrefix)
		}
		edits[i] = feedEdit{feed: s.feed, add: add, remove: remove}
		if titles := c.form.Values["t"]; i < len(titles) && titles[i] != "" {
			edits[i].title = &titles[i]
		}
	}
	return edits, nil
}

func (c *call) subscribe(edits []feedEdit) error {
	for _, edit := range edits {
		address := edit.feed
		if strings.Trim(address, "0123456789") == "" {
			f, err := c.findFeed(edit.feed)
			if err != nil {
				return err
			}
			address = f.Address
		}
		if _, err := c.library.Add(c.r.Context(), address, model.Settings{Title: edit.title, Folders: &edit.add}); err != nil {
			return err
		}
	}
	return nil
}

func (c *call) edit(edits []feedEdit) error {
	ids, err := c.subscribed(edits)
	if err != nil {
		return err
	}
	for i, edit := range edits {
		settings := model.Settings{Title: edit.title}
		switch {
		case len(edit.remove) > 0:
			if err := c.library.Refile(c.r.Context(), ids[i], edit.add, edit.remove); err != nil {
				return err
			}
		case len(edit.add) > 0: // Capy Reader and RSS Guard move a feed by naming only its new folder.
			settings.Folders = &edit.add
		}
		if _, err := c.library.Edit(c.r.Context(), ids[i], settings); err != nil {
			return err
		}
	}
	return nil
}

// subscribed finds every feed before any is changed.
func (c *call) subscribed(edits []feedEdit) ([]model.FeedID, error) {
	ids := make([]model.FeedID, len(edits))
	for i, edit := range edits {
		f, err := c.findFeed(edit.feed)
		if err != nil {
			return nil, err
		}
		if f.State == model.FeedRemoved || f.State == model.FeedMerged {
			return nil, model.NotFoundf("feed %d is no longer subscribed to", f.ID)
		}
		ids[i] = f.ID
	}
	return ids, nil
}

func (c *call) importOPML() error {
	_, err := frontend.ImportOPML(c.r, c.library)
	return c.done(err)
}

func (c *call) exportOPML() error { return frontend.ExportOPML(c.w, c.r, c.library) }
