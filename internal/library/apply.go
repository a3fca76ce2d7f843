package library

import (
	"maps"
	"slices"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// appliedAtOnce bounds the changes that are read and applied together.
const appliedAtOnce = 2000

// applyChanges applies all pending changes to an account's states. It returns the
// rows that the account's log has gained, with their Seq, Key, Kind and CopyOf.
func applyChanges(tx *store.AccountTx) ([]model.Change, error) { return applyChangesWithout(tx, nil) }

// applyChangesWithout is applyChanges, but does not give the account the entries in withheld.
func applyChangesWithout(tx *store.AccountTx, withheld map[model.Key]bool) (logged []model.Change, err error) {
	for more := true; more; {
		var next []model.Change
		if next, more, err = applyNextChanges(tx, withheld); err != nil {
			return nil, err
		}
		logged = append(logged, next...)
	}
	return logged, nil
}

// applyNextChanges is applyChangesWithout for at most appliedAtOnce changes.
func applyNextChanges(tx *store.AccountTx, withheld map[model.Key]bool) (logged []model.Change, more bool, err error) {
	pending, err := tx.PendingChanges(appliedAtOnce)
	if err != nil {
		return nil, false, err
	}
	a := &applier{tx: tx, added: map[model.Key]bool{}, copyOf: map[model.Key]model.Key{}, wasPrivate: map[model.Key]bool{}}
	for _, change := range pending {
		if withheld[change.Key] && !change.HasEntry {
			continue
		}
		if err := a.apply(change); err != nil {
			return nil, false, err
		}
	}
	if err := a.flush(); err != nil {
		return nil, false, err
	}
	earlier, err := tx.EarlierCopies(a.changedCopies, false)
	if err != nil {
		return nil, false, err
	}
	maps.Copy(a.copyOf, copyOf(earlier))
	for i := range a.logged {
		a.logged[i].CopyOf = a.copyOf[a.logged[i].Key]
		if a.logged[i].Kind == model.New && a.wasPrivate[a.logged[i].Key] {
			a.logged[i].Kind = model.Reidentified
		}
	}
	if err := tx.AppendToLog(a.logged); err != nil {
		return nil, false, err
	}
	if err := tx.LogApplied(a.merges); err != nil {
		return nil, false, err
	}
	if len(pending) == appliedAtOnce || len(a.merges) > 0 {
		return a.logged, true, tx.SetApplied(pending[len(pending)-1].Seq)
	}
	last, err := tx.Shared.LastSeq()
	if err != nil {
		return nil, false, err
	}
	return a.logged, false, tx.SetApplied(last)
}

// applier applies changes, in order, to one account's states.
type applier struct {
	tx     *store.AccountTx
	logged []model.Change
	// added has the entries that the account gained since the changes were read.
	added map[model.Key]bool
	// toAdd has those of them that are not stored yet, so that one statement adds many.
	toAdd []store.PendingChange
	// changedCopies has the other entries that changed and have copies.
	changedCopies []model.Key
	copyOf        map[model.Key]model.Key
	// wasPrivate has the gained entries that the account had imported from another reader.
	wasPrivate map[model.Key]bool
	// merges has a row for each of those private entries.
	merges []model.Change
}

func (a *applier) apply(change store.PendingChange) error {
	hasEntry := change.HasEntry || a.added[change.Key]
	hasOther := change.HasOther || a.added[change.From] || a.added[change.Into]
	isCorrection := change.Kind == model.Merged && hasEntry || change.Kind == model.Split && hasOther
	switch {
	case change.IsOwn:
		a.log(change, change.Kind)
		return nil
	case isCorrection: // also after unsubscribing, since stars remain
	case !hasEntry:
		// An entry from before the subscription is new to the account when the feed lists it again.
		if change.Subscribed && change.Kind != model.Deleted && change.Kind != model.Merged {
			a.added[change.Key], a.toAdd = true, append(a.toAdd, change)
			a.log(change, model.New)
		}
		return nil
	case !change.Subscribed && !change.Listed, change.Kind == model.New: // it came with the subscription
		return nil
	}
	if err := a.flush(); err != nil {
		return err
	}
	a.log(change, change.Kind)
	switch {
	case change.Kind == model.Deleted, change.Kind == model.Restored:
		return a.tx.SetListed([]model.Key{change.Key}, change.Kind == model.Restored)
	case change.Kind == model.Split:
		a.added[change.Key] = true
		return a.tx.AddSplitState(change.Key, change.From, change.FromRevision)
	case change.Kind == model.Merged:
		return a.merge(change.Key, change.Into, hasOther)
	case change.Edited:
		return a.markEdited(change)
	}
	return nil
}

func (a *applier) markEdited(change store.PendingChange) error {
	if change.HasCopies {
		if wasRead, err := editWasRead(a.tx.AccountReader, change.Key); err != nil {
			return err
		} else if wasRead {
			return a.tx.MarkRead([]model.Key{change.Key}, 0)
		}
	}
	return a.tx.MarkEdited(change.Key, change.Revision)
}

func (a *applier) log(change store.PendingChange, kind model.Kind) {
	a.logged = append(a.logged, model.Change{Seq: change.Seq, Key: change.Key, Kind: kind})
	if change.HasCopies && kind != model.New {
		a.changedCopies = append(a.changedCopies, change.Key)
	}
}

// flush stores the entries of toAdd.
func (a *applier) flush() error {
	var keys, copied, read []model.Key
	isBacklog := map[model.Key]bool{}
	for _, change := range a.toAdd {
		isBacklog[change.Key] = change.Backlog
		if keys = append(keys, change.Key); change.HasCopies {
			copied = append(copied, change.Key)
		}
		if change.ArrivesRead {
			read = append(read, change.Key)
		}
	}
	a.toAdd = a.toAdd[:0]
	if err := a.tx.AddStates(keys); err != nil {
		return err
	}
	earlier, err := inheritMarks(a.tx, copied)
	maps.Copy(a.copyOf, earlier)
	if err != nil {
		return err
	}
	merges, err := mergePrivateEntries(a.tx, keys, isBacklog)
	if err != nil {
		return err
	}
	for _, merge := range merges {
		a.merges, a.wasPrivate[merge.Into] = append(a.merges, merge), true
	}
	// What the account had already, as a copy or from an import, keeps its marks.
	return a.tx.MarkRead(slices.DeleteFunc(read, func(key model.Key) bool { return earlier[key] != 0 || a.wasPrivate[key] }), 0)
}

// merge leaves the entry into listed, unread or starred if either entry was.
func (a *applier) merge(from, into model.Key, hasInto bool) error {
	if !hasInto {
		a.added[into] = true
		if err := a.tx.AddStateLike(into, from, 1); err != nil {
			return err
		}
	}
	var merged store.Marks
	for _, key := range []model.Key{from, into} {
		marks, err := a.tx.Marks(key)
		if err != nil {
			return err
		}
		merged = store.Marks{
			Listed: merged.Listed || marks.Listed, Unread: merged.Unread || marks.Unread, Starred: merged.Starred || marks.Starred,
			Played: max(merged.Played, marks.Played),
		}
	}
	if err := a.tx.MoveArticle(from, into); err != nil {
		return err
	}
	if err := a.tx.SetMarks(from, store.Marks{}); err != nil {
		return err
	}
	return a.tx.SetMarks(into, merged)
}
