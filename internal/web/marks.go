package web

import (
	"net/http"
	"net/url"

	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

// marksReport gives the script the marks of some entries, and the counts.
type marksReport struct {
	Entries map[model.Key]entryMarks `json:"entries"`
	Counts  counts                   `json:"counts"`
}

type entryMarks struct {
	Read    bool `json:"read"`
	Starred bool `json:"starred"`
	Updated bool `json:"updated"`
}

func (h *reader) mark(w http.ResponseWriter, r *http.Request) error {
	key, err := pathNumber[model.Key](r, "key")
	if err != nil {
		return err
	}
	mark, err := frontend.ParseMark(r.FormValue("mark"))
	if err != nil {
		return err
	}
	shown, err := optionalNumber[int](r, "revision")
	if err != nil {
		return err
	}
	if mark == library.Read && shown != 0 {
		err = h.library.MarkRevisionRead(r.Context(), key, shown)
	} else {
		err = h.library.Mark(r.Context(), mark, key)
	}
	if err != nil {
		return err
	}
	if wantsJSON(r) {
		return h.reportMarks(w, r, []model.Key{key})
	}
	return h.redirect(w, r, localAddress(r.FormValue("then")))
}

// marks brings up to date a page that the Back button has returned to.
func (h *reader) marks(w http.ResponseWriter, r *http.Request) error {
	keys, err := formKeys(r)
	if err != nil {
		return err
	}
	return h.reportMarks(w, r, keys)
}

func (h *reader) reportMarks(w http.ResponseWriter, r *http.Request, keys []model.Key) error {
	entries, err := h.library.EntriesByKey(r.Context(), keys)
	if err != nil {
		return err
	}
	all, err := h.loadOverview(r.Context())
	if err != nil {
		return err
	}
	report := marksReport{Entries: map[model.Key]entryMarks{}, Counts: all.counts}
	for _, entry := range entries {
		report.Entries[entry.Key] = entryMarks{Read: entry.Read, Starred: entry.Starred, Updated: entry.Updated}
	}
	return frontend.WriteJSON(w, http.StatusOK, report)
}

// markAll marks a list as it was when its page was loaded, or just the keys given.
func (h *reader) markAll(w http.ResponseWriter, r *http.Request) error {
	l, err := listingOf(r)
	if err != nil {
		return err
	}
	filter := l.filter(preferences{})
	if filter.UpTo, err = formNumber[model.Key](r, "up_to"); err != nil {
		return err
	}
	if filter.Keys, err = formKeys(r); err != nil {
		return err
	}
	if filter.Updated && filter.Keys != nil {
		if filter.Keys, err = h.withoutLaterEdits(r, filter.Keys); err != nil {
			return err
		}
	}
	// MarkAllRead counts each copy, and the list showed only one.
	filter.Unread, filter.Hidden = !filter.Updated, l.Show != showUnread
	listed, err := h.library.Count(r.Context(), filter)
	if err != nil {
		return err
	}
	batch, _, err := h.library.MarkAllRead(r.Context(), filter)
	if err != nil {
		return err
	}
	return h.redirect(w, r, withQuery(markedAll.counted(l.Address(), listed), url.Values{"batch": {decimal(batch)}}))
}

// withoutLaterEdits drops the entries that were edited after their page was made.
// The request has the revision that was shown for each key.
func (h *reader) withoutLaterEdits(r *http.Request, keys []model.Key) ([]model.Key, error) {
	shown := map[model.Key]string{}
	for i, revision := range r.Form["revision"][:min(len(keys), len(r.Form["revision"]))] {
		shown[keys[i]] = revision
	}
	entries, err := h.library.EntriesByKey(r.Context(), keys)
	unchanged := []model.Key{}
	for _, entry := range entries {
		if revision, found := shown[entry.Key]; !found || revision == decimal(entry.Revision) {
			unchanged = append(unchanged, entry.Key)
		}
	}
	return unchanged, err
}

func (h *reader) undo(w http.ResponseWriter, r *http.Request) error {
	l, err := listingOf(r)
	if err != nil {
		return err
	}
	batch, err := formNumber[model.Batch](r, "batch")
	if err != nil {
		return err
	}
	if _, err := h.library.Undo(r.Context(), batch); err != nil {
		return err
	}
	return h.redirect(w, r, undone.at(l.Address()))
}
