package store

import (
	"time"

	"github.com/idemfeed/idem/internal/model"
)

// keptNoise is how many revisions that were judged noise an entry keeps after
// each revision that was not.
const keptNoise = 4

// AddNoiseRevision is AddRevision for a difference that was judged noise. Of
// such revisions since the last edit, only the latest few stay.
func (t *Tx) AddNoiseRevision(key model.Key, content *Content, at time.Time) (int, error) {
	number, err := t.AddRevision(key, content, at)
	if err != nil {
		return 0, err
	}
	edit, err := t.LastEdit(key, number-1)
	if err != nil {
		return 0, err
	}
	return number, t.execAll(
		sqlOf(`UPDATE revisions SET noise = TRUE WHERE key = ? AND number = ?`, key, number),
		sqlOf(`DELETE FROM revisions WHERE key = ? AND number > ? AND number <= ?`, key, edit, number-keptNoise))
}

// LastEdit returns the last revision up to that number which was not judged noise.
func (r *Reader) LastEdit(key model.Key, number int) (int, error) {
	return scalar[int](r, `SELECT number FROM revisions WHERE key = ? AND number > 0 AND number <= ? AND NOT noise
		ORDER BY number DESC LIMIT 1`, key, number)
}

// MoveRevisions takes the revisions from first to last away from an entry. The
// caller has made the first of them revision 1 of the entry to; the others follow it.
func (t *Tx) MoveRevisions(from, to model.Key, first, last int) error {
	return t.execAll(
		sqlOf(`DELETE FROM revisions WHERE key = ? AND number = ?`, from, first),
		sqlOf(`UPDATE revisions SET key = ?, number = number - ? WHERE key = ? AND number > ? AND number <= ?`, to, first-1, from, first, last),
		// Every entry starts with a revision that is never thinned out.
		sqlOf(`UPDATE revisions SET noise = FALSE WHERE key = ?
			AND number = (SELECT min(number) FROM revisions WHERE key = ? AND number > 0)`, from, from))
}

// AddSplitState gives the account the entry that was split off from at a
// revision. If it had read one of the revisions that left, the entry that stays
// counts as read in its last revision before them.
func (t *AccountTx) AddSplitState(key, from model.Key, revision int) error {
	if err := t.AddStateLike(key, from, revision); err != nil {
		return err
	}
	const before = `FROM revisions v WHERE v.key = states.key AND v.number > 0 AND v.number < ?`
	return t.Shared.Exec(`UPDATE states SET updated = FALSE, seen = (SELECT max(v.number) `+before+`)
		WHERE account_id = ? AND key = ? AND seen >= ? AND EXISTS (SELECT 1 `+before+`)`,
		revision, t.account, from, revision, revision)
}
