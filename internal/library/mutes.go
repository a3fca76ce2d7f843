package library

import (
	"cmp"
	"context"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Mutes returns the mute rules.
func (l *Library) Mutes(ctx context.Context) ([]model.Mute, error) {
	return l.data.readAsStored(ctx).Mutes()
}

// AddMute keeps the entries that a query selects, present and future, out of
// the unread list. They stay unread, and other lists and searches have them.
func (l *Library) AddMute(ctx context.Context, query string) (model.Mute, error) {
	if _, err := l.data.compile(l.data.readAsStored(ctx), query); err != nil {
		return model.Mute{}, err
	}
	mute := model.Mute{Query: query}
	err := l.data.changeRules(ctx, func(tx *store.AccountTx) (err error) {
		mute.ID, err = tx.AddMute(query)
		return err
	})
	return mute, err
}

// RemoveMute forgets a rule, which brings back what no other rule mutes.
func (l *Library) RemoveMute(ctx context.Context, id model.MuteID) error {
	return l.data.changeRules(ctx, func(tx *store.AccountTx) error { return tx.RemoveMute(id) })
}

// changeRules changes the rules, and runs them on every entry.
func (d Data) changeRules(ctx context.Context, change func(*store.AccountTx) error) error {
	reader, err := d.Read(ctx)
	if err != nil {
		return err
	}
	_, applied, err := reader.RulesProgress()
	if err := cmp.Or(err, d.updateIndex(ctx)); err != nil {
		return err
	}
	return d.Write(ctx, func(tx *store.AccountTx) error {
		if err := change(tx); err != nil {
			return err
		}
		return d.runRules(tx, nil, applied)
	})
}

// applyRules runs the rules, if there are any, on the entries that have changed since they were last run.
func (d Data) applyRules(ctx context.Context) error {
	reader := d.readAsStored(ctx)
	if mutes, err := reader.Mutes(); err != nil || len(mutes) == 0 {
		return err
	}
	done, applied, err := reader.RulesProgress()
	if err == nil && done < applied {
		err = d.updateIndex(ctx)
	}
	for err == nil && done < applied {
		var changes []model.Change
		if changes, err = reader.Changes(done, pageSize); err != nil {
			return err
		}
		keys := []model.Key{}
		for _, change := range changes {
			keys = append(keys, cmp.Or(change.Into, change.Key))
		}
		if done = applied; len(changes) == pageSize {
			done = min(applied, changes[pageSize-1].Seq)
		}
		err = d.Write(ctx, func(tx *store.AccountTx) error { return d.runRules(tx, keys, done) })
	}
	return err
}

// runRules runs the rules on some entries, or with nil on all, and records that they are done up to seq.
func (d Data) runRules(tx *store.AccountTx, keys []model.Key, seq model.Seq) error {
	mutes, err := tx.Mutes()
	if err != nil {
		return err
	}
	rules := make([]store.Selection, len(mutes))
	for i, mute := range mutes {
		if rules[i].Terms, err = d.compile(tx.AccountReader, mute.Query); err != nil {
			return err
		}
	}
	if err := tx.SetMuted(keys, rules); err != nil {
		return err
	}
	return tx.SetRulesProgress(seq)
}

func (d Data) updateIndex(ctx context.Context) error {
	return d.parts.Indexer.Update(ctx, d.parts.IndexProgress)
}
