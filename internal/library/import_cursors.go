package library

import (
	"maps"
	"slices"

	"github.com/idemfeed/idem/internal/importer"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// A cursor's number means nothing in another log. So an export says which entries
// each cursor has yet to get, and the import puts it before the first of those.

// exportedCursors returns the names of the account's cursors, and the entries that some have not got as new.
func exportedCursors(reader *store.AccountReader) (names []string, pending map[model.Key]importer.Pending, err error) {
	cursors, err := reader.Cursors()
	if err != nil || len(cursors) == 0 {
		return nil, nil, err
	}
	after := cursors[0].Seq
	for _, cursor := range cursors {
		names, after = append(names, cursor.Name), min(after, cursor.Seq)
	}
	pending = map[model.Key]importer.Pending{}
	for {
		changes, err := reader.Changes(after, pageSize)
		if err != nil || len(changes) == 0 {
			return names, pending, err
		}
		for _, change := range changes {
			if after = change.Seq; change.Kind != model.New {
				continue
			}
			p := importer.Pending{IsNews: change.IsNews()}
			for _, cursor := range cursors {
				if cursor.Seq < change.Seq {
					p.Cursors = append(p.Cursors, cursor.Name)
				}
			}
			pending[change.Key] = p
		}
	}
}

// placeCursors adds each cursor that has yet to get one of the entries just logged, before the first of those.
func (p *importPage) placeCursors(logged []model.Change) error {
	positions := map[string]model.Seq{}
	for _, change := range slices.Backward(logged) {
		for _, name := range p.pendingCursors[change.Key] {
			positions[name] = change.Seq - 1
		}
	}
	for _, name := range slices.Sorted(maps.Keys(positions)) {
		if err := addCursor(p.tx, name, positions[name]); err != nil {
			return err
		}
	}
	return nil
}

// addRemainingCursors puts the cursors that had got every entry at the end of the log.
func (r *importRun) addRemainingCursors(tx *store.AccountTx) error {
	last, err := tx.LastSeq()
	if err != nil {
		return err
	}
	for _, name := range r.source.Cursors {
		if err := addCursor(tx, name, last); err != nil {
			return err
		}
	}
	return nil
}

// addCursor leaves alone a cursor that the account has.
func addCursor(tx *store.AccountTx, name string, seq model.Seq) error {
	if err := model.CheckName("cursor", name); err != nil {
		return err
	}
	return tx.AddCursor(name, seq)
}
