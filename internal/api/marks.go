package api

import (
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

type markInput struct {
	Keys     []model.Key `json:"keys" doc:"If one is unknown, none is marked."`
	Mark     string      `json:"mark" enum:"read unread star unstar"`
	Revision int         `json:"revision,omitempty" min:"1" doc:"With one key and the mark read: the revision that was shown. An edit since then leaves the entry updated."`
}

func (c call) mark(in markInput) (none, error) {
	mark, err := frontend.ParseMark(in.Mark)
	if err != nil {
		return none{}, err
	}
	switch {
	case in.Revision == 0:
		return none{}, c.library.Mark(c.ctx, mark, in.Keys...)
	case mark != library.Read || len(in.Keys) != 1:
		return none{}, model.Invalidf("revision needs exactly one key, and the mark read")
	}
	return none{}, c.library.MarkRevisionRead(c.ctx, in.Keys[0], in.Revision)
}

// scope is the part of a request that narrows it to some entries.
type scope struct {
	Feed   model.FeedID `json:"feed_id,omitempty" min:"1"`
	Folder string       `json:"folder,omitempty" doc:"A folder, with those below it."`
	View   string       `json:"view,omitempty" doc:"The name of a saved view."`
}

type markAllInput struct {
	scope
	State string     `json:"state,omitempty" enum:"unread starred updated" doc:"The list to mark. The default is unread."`
	Query string     `json:"query,omitempty" doc:"A search, in the query language."`
	UpTo  *model.Key `json:"up_to,omitempty" doc:"The up_to of the page that was shown, to spare what has arrived since."`
}

type markedAll struct {
	Marked int         `json:"marked"`
	Batch  model.Batch `json:"batch" doc:"What to give to undo this."`
}

func (c call) markAllRead(in markAllInput) (result markedAll, err error) {
	filter := model.Scope(in.scope).Filter()
	filter.Query, filter.Starred, filter.Updated = in.Query, in.State == "starred", in.State == "updated"
	if in.UpTo != nil {
		if filter.UpTo = *in.UpTo; filter.UpTo == 0 {
			filter.Keys = []model.Key{} // the page was made before anything had arrived
		}
	}
	result.Batch, result.Marked, err = c.library.MarkAllRead(c.ctx, filter)
	return result, err
}

type undoInput struct {
	Batch model.Batch `json:"batch"`
}

type undone struct {
	Marked int `json:"marked" doc:"How many entries are unread again. Those that were marked one by one since stay as they are."`
}

func (c call) undo(in undoInput) (undone, error) {
	marked, err := c.library.Undo(c.ctx, in.Batch)
	return undone{marked}, err
}
