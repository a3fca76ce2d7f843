package store

import "github.com/idemfeed/idem/internal/model"

// Change is a row of the log that all accounts share.
type Change struct {
	model.Change
	// ArrivesRead keeps a new entry out of the unread list.
	ArrivesRead bool
	// FromRevision is, for a split, the number that the entry's first revision had in From.
	FromRevision int
}

// other returns the entry that this one was merged into or split from.
func (c *Change) other() *model.Key {
	if c.Kind == model.Merged {
		return &c.Into
	}
	return &c.From
}

// LastSeq returns the number of the last change, or 0.
func (r *Reader) LastSeq() (model.Seq, error) {
	return scalar[model.Seq](r, `SELECT coalesce(max(seq), 0) FROM changes`)
}

// Log appends changes of feeds to the log, and fills in their numbers. In the queue
// Polls they must be those of one feed, and get their numbers later.
func (t *Tx) Log(changes []Change) error {
	if t.queue == Polls && len(changes) > 0 {
		return t.logLater(changes)
	}
	return t.log(0, changes)
}

func (t *Tx) log(account model.AccountID, changes []Change) error {
	if len(changes) == 0 {
		return nil
	}
	last, err := t.LastSeq()
	if err != nil {
		return err
	}
	for i := range changes {
		changes[i].Seq = last + 1 + model.Seq(i)
	}
	if err := t.dialect.Grew(t, int64(last), int64(last)+int64(len(changes))); err != nil {
		return err
	}
	return insert(t, `changes (seq, account_id, key, kind, at, title, reason, revision, other, other_revision, edited, backlog, arrives_read)`, ``, changes,
		func(c *Change) []any {
			return []any{int64(c.Seq), int64(account), int64(c.Key), string(c.Kind), c.At, c.Title, c.Reason,
				int64(c.Revision), int64(*c.other()), int64(c.FromRevision), c.Edited, c.Backlog, c.ArrivesRead}
		})
}

// Rewrite says which entry has another text after a change. Key is 0 if none has.
type Rewrite struct {
	Seq model.Seq
	Key model.Key
}

// Rewrites returns a Rewrite for each of the next limit changes that follow after.
func (r *Reader) Rewrites(after model.Seq, limit int) ([]Rewrite, error) {
	return collect(r, func(w *Rewrite) []any { return []any{&w.Seq, &w.Key} },
		`SELECT seq, CASE WHEN account_id <> 0 AND NOT (kind = 'new' AND EXISTS (SELECT 1 FROM entries e WHERE e.key = changes.key AND e.imported_by <> 0))
			THEN 0 WHEN kind = 'merged' THEN other
			WHEN kind IN ('new', 'updated', 'split', 'restored') THEN key ELSE 0 END
		FROM changes WHERE seq > ? ORDER BY seq LIMIT ?`, after, limit)
}

// TimesLogged returns how many changes of one kind an entry has had.
func (r *Reader) TimesLogged(key model.Key, kind model.Kind) (int, error) {
	return scalar[int](r, `SELECT count(*) FROM changes WHERE key = ? AND kind = ?`, key, kind)
}
