package api

import (
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/worddiff"
)

type revision struct {
	model.Revision
	Difference []worddiff.Span `json:"difference,omitempty" doc:"The text against that of the revision before, in runs that are same, removed or added."`
}

type history struct {
	Revisions []revision `json:"revisions" doc:"Oldest first."`
}

func (c call) getHistory(in entryKey) (history, error) {
	stored, err := c.library.History(c.ctx, in.Key)
	revisions := make([]revision, len(stored))
	for i, difference := range library.Differences(stored) {
		revisions[i] = revision{stored[i], difference}
	}
	return history{revisions}, err
}

func (c call) explain(in entryKey) (model.Explanation, error) {
	return c.library.Explain(c.ctx, in.Key)
}

type splitInput struct {
	entryKey
	Revision int `json:"revision,omitempty" min:"1" doc:"The number of the revision. The default is the current one."`
}

func (c call) split(in splitInput) (entry, error) {
	key, err := c.library.Split(c.ctx, in.Key, in.Revision)
	if err != nil {
		return entry{}, err
	}
	return c.getEntry(entryKey{key})
}

type mergeInput struct {
	entryKey
	With model.Key `json:"with" doc:"The other entry's key. The two go on under the older."`
}

func (c call) merge(in mergeInput) (entry, error) {
	key, err := c.library.Merge(c.ctx, in.Key, in.With)
	if err != nil {
		return entry{}, err
	}
	return c.getEntry(entryKey{key})
}
