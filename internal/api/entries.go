package api

import (
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
)

// entry is an entry as the API gives it.
type entry struct {
	model.Entry
	HTML string `json:"html,omitempty" doc:"The text, sanitised. It comes with content, which is not."`
}

func (c call) entriesOf(found ...model.Entry) []entry {
	entries := make([]entry, len(found))
	for i, e := range found {
		if entries[i].Entry = e; e.Content != nil {
			entries[i].HTML = c.Pictures.Rewrite(c.r, e.FeedID, frontend.HTML(e))
		}
	}
	return entries
}

type entryKey struct {
	Key model.Key `path:"key" doc:"The entry's key. One that was merged stands for the entry that it became."`
}

type entryQuery struct {
	State   string       `query:"state" enum:"all unread read starred updated deleted" default:"all" doc:"All is every entry that is live or starred. Unread leaves out what is muted. Updated is edited since it was read."`
	Feed    model.FeedID `query:"feed_id" min:"1"`
	Folder  string       `query:"folder" doc:"A folder, with those below it."`
	View    string       `query:"view" doc:"The name of a saved view."`
	Query   string       `query:"query" doc:"A search, in the query language."`
	Copies  bool         `query:"copies" doc:"List every copy of an article, not just one."`
	Content bool         `query:"content" doc:"Include content and html."`
	Order   string       `query:"order" enum:"newest oldest last_arrived first_arrived" default:"newest"`
	After   string       `query:"after" doc:"The next of the page before."`
	Limit   int          `query:"limit" min:"1" max:"1000" default:"50"`
}

var orders = map[string]model.Order{
	"newest": model.NewestFirst, "oldest": model.OldestFirst,
	"last_arrived": model.LastArrivedFirst, "first_arrived": model.FirstArrivedFirst,
}

type entryPage struct {
	Entries []entry   `json:"entries"`
	Next    string    `json:"next,omitempty" doc:"What to give as after for the next page. The last page has none."`
	UpTo    model.Key `json:"up_to" doc:"The last key to have arrived when the page was made."`
}

func (c call) listEntries(in entryQuery) (page entryPage, err error) {
	filter := model.Filter{
		Unread: in.State == "unread", Read: in.State == "read", Starred: in.State == "starred",
		Updated: in.State == "updated", Deleted: in.State == "deleted",
		Feed: in.Feed, Folder: in.Folder, View: in.View, Query: in.Query,
		Copies: in.Copies, Order: orders[in.Order], Limit: in.Limit + 1,
	}
	if filter.After, err = model.ParsePosition(in.After); err != nil {
		return page, err
	}
	if page.UpTo, err = c.library.LastKey(c.ctx); err != nil {
		return page, err
	}
	filter.UpTo = page.UpTo
	// The page is cut by position, so that an entry which vanishes meanwhile
	// cannot make it look like the last.
	positions, err := c.library.Positions(c.ctx, filter)
	if err != nil {
		return page, err
	}
	if len(positions) > in.Limit {
		positions = positions[:in.Limit]
		page.Next = positions[in.Limit-1].String()
	}
	found, err := c.library.List(c.ctx, model.Filter{
		Keys: model.KeysAt(positions), Deleted: filter.Deleted, Copies: true, Content: in.Content, Order: filter.Order,
	})
	page.Entries = c.entriesOf(found...)
	return page, err
}

func (c call) getEntry(in entryKey) (entry, error) {
	found, err := c.library.Entry(c.ctx, in.Key)
	return c.entriesOf(found)[0], err
}

type thread struct {
	Posts []model.Post `json:"posts" doc:"Each entry stands before its replies. Empty for an entry that stands alone."`
}

func (c call) getThread(in entryKey) (thread, error) {
	posts, err := c.library.Thread(c.ctx, in.Key)
	return thread{frontend.List(posts)}, err
}

type copyList struct {
	Copies []entry `json:"copies"`
}

func (c call) getCopies(in entryKey) (copyList, error) {
	copies, err := c.library.Copies(c.ctx, in.Key)
	return copyList{c.entriesOf(copies...)}, err
}

func (c call) getCounts(none) (model.Counts, error) { return c.library.Counts(c.ctx) }

type changeQuery struct {
	After model.Seq `query:"after" doc:"The next of the page before."`
	Limit int       `query:"limit" min:"1" max:"1000" default:"100"`
}

type changePage struct {
	Changes []model.Change `json:"changes" doc:"Empty once the follower has caught up. Ignore a kind of change that you do not know."`
	Next    model.Seq      `json:"next" doc:"What to give as after, now or later."`
}

func (c call) listChanges(in changeQuery) (changePage, error) {
	changes, err := c.library.ChangePage(c.ctx, in.After, in.Limit)
	if len(changes) == 0 {
		return changePage{[]model.Change{}, in.After}, err
	}
	return changePage{changes, changes[len(changes)-1].Seq}, err
}
