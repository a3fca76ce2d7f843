package store

import (
	"strconv"
	"time"

	"github.com/idemfeed/idem/internal/model"
)

// Hook is a webhook with all that delivering to it needs.
type Hook struct {
	model.Hook
	Credentials model.Credentials
	HeaderLines HeaderLines
	// Body is the text of the template model.OwnTemplate.
	Body string
	// PublicOnly reports that whoever added the hook could not request private addresses.
	PublicOnly bool
}

// Lease is the right to deliver to a hook, which one holder has at a time.
type Lease struct {
	Hook   model.HookID
	Holder string
}

const hookColumns = `SELECT id, address, auth_user, auth_password, headers, template, body, events, feed_id, folder, view_name, secret, created_at, seq,
	CASE events WHEN 'starred' THEN (SELECT count(*) FROM hook_stars s WHERE s.account_id = hooks.account_id AND s.hook_id = hooks.id AND s.seq > hooks.seq)
		ELSE (SELECT count(*) FROM account_changes a WHERE a.account_id = hooks.account_id AND a.seq > hooks.seq) END,
	delivered_at, failures, error, next_try_at, stopped, public_only FROM hooks`

func (r *AccountReader) hooks(condition string, args ...any) ([]Hook, error) {
	hooks, err := collect(r.Shared, func(h *Hook) []any {
		return []any{&h.ID, &h.Address, &h.Credentials.Username, &h.Credentials.Password, &h.HeaderLines, &h.Template, &h.Body, &h.On,
			&h.Feed, &h.Folder, &h.View, &h.Secret, timestamp{&h.Created}, &h.Seq, &h.Behind,
			timestamp{&h.Delivered}, &h.Failures, &h.Error, timestamp{&h.NextTry}, &h.Stopped, &h.PublicOnly}
	}, hookColumns+` WHERE `+condition+` AND account_id = ? ORDER BY id`, append(args, r.account)...)
	for i := range hooks {
		for name := range hooks[i].HeaderLines.All() {
			hooks[i].Headers = append(hooks[i].Headers, name)
		}
	}
	return hooks, err
}

// HookRecipient names the receiver of a hook.
func HookRecipient(id model.HookID) Recipient {
	return Recipient("hook " + strconv.FormatInt(int64(id), 10))
}

func noHook(id model.HookID) error { return model.NotFoundf("no hook has the number %d", id) }

// AddHook stores a hook.
func (t *AccountTx) AddHook(h Hook) (model.HookID, error) {
	if err := t.checkLimit(model.HookLimit, `hooks`, `TRUE`); err != nil {
		return 0, err
	}
	id, err := t.Shared.nextNumber("hooks")
	if err != nil {
		return 0, err
	}
	return model.HookID(id), t.Shared.Exec(`INSERT INTO hooks
		(id, account_id, address, auth_user, auth_password, headers, template, body, events, feed_id, folder, view_name, secret, created_at, seq, public_only)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		id, t.account, h.Address, h.Credentials.Username, h.Credentials.Password, string(h.HeaderLines), h.Template, h.Body, h.On,
		h.Feed, h.Folder, h.View, h.Secret, h.Created, h.Seq, h.PublicOnly)
}

// Hooks returns the hooks, oldest first.
func (r *AccountReader) Hooks() ([]Hook, error) { return r.hooks(`TRUE`) }

// Hook returns the hook with that number.
func (r *AccountReader) Hook(id model.HookID) (Hook, error) {
	found, err := r.hooks(`id = ?`, id)
	return first(found, err, noHook(id))
}

// RemoveHook deletes a hook.
func (t *AccountTx) RemoveHook(id model.HookID) error {
	if err := t.Shared.execOne(noHook(id), `DELETE FROM hooks WHERE account_id = ? AND id = ?`, t.account, id); err != nil {
		return err
	}
	if err := t.Shared.Exec(`DELETE FROM hook_stars WHERE account_id = ? AND hook_id = ?`, t.account, id); err != nil {
		return err
	}
	return t.forgetDeliveries(HookRecipient(id))
}

// MakeHookDue ends a hook's back-off. With resume, it also restarts one that has stopped.
func (t *AccountTx) MakeHookDue(id model.HookID, resume bool) error {
	return t.Shared.execOne(noHook(id), `UPDATE hooks SET next_try_at = 0, stopped = stopped AND NOT ? WHERE account_id = ? AND id = ?`, resume, t.account, id)
}

// SkipChange moves a hook past its next change, and ends any lease on it.
func (t *AccountTx) SkipChange(id model.HookID) error {
	return t.Shared.Exec(`UPDATE hooks SET seq = seq + 1, failures = 0, error = '', next_try_at = 0, stopped = FALSE, holder = '', held_until = 0
		WHERE account_id = ? AND id = ?`, t.account, id)
}

// HookAccount returns the account that a hook belongs to.
func (r *Reader) HookAccount(id model.HookID) (model.Account, error) {
	return one(r, noHook(id), accountFields, accountColumns+` WHERE id = (SELECT account_id FROM hooks WHERE id = ?)`, id)
}

// DueHooks returns the hooks of all accounts that may have something to deliver,
// and are not leased, backing off or stopped.
func (r *Reader) DueHooks(now time.Time) ([]model.HookID, error) {
	return column[model.HookID](r, `SELECT h.id FROM hooks h JOIN accounts a ON a.id = h.account_id
		WHERE h.next_try_at <= ? AND h.held_until <= ? AND NOT h.stopped AND NOT a.disabled AND CASE h.events
			WHEN 'starred' THEN EXISTS (SELECT 1 FROM hook_stars s WHERE s.account_id = a.id AND s.hook_id = h.id AND s.seq > h.seq)
			ELSE a.applied_seq < (SELECT max(seq) FROM changes) OR h.seq < (SELECT max(seq) FROM account_changes c WHERE c.account_id = a.id)
		END ORDER BY h.id`, now, now)
}

// AcquireLease takes a lease. It reports false if the hook is gone, or another lease still runs.
func (t *AccountTx) AcquireLease(lease Lease, now, until time.Time) (bool, error) {
	changed, err := t.Shared.count(`UPDATE hooks SET holder = ?, held_until = ? WHERE account_id = ? AND id = ? AND held_until <= ?`,
		lease.Holder, until, t.account, lease.Hook, now)
	return changed > 0, err
}

// ExtendLease sets when a lease ends. It reports false if the lease was lost.
func (t *AccountTx) ExtendLease(lease Lease, until time.Time) (bool, error) {
	changed, err := t.Shared.count(`UPDATE hooks SET held_until = ? WHERE id = ? AND holder = ?`, until, lease.Hook, lease.Holder)
	return changed > 0, err
}

// LeasedScope returns the scope of a hook, or the error lost if the lease was lost.
func (r *AccountReader) LeasedScope(lease Lease, lost error) (model.Scope, error) {
	return one(r.Shared, lost, func(s *model.Scope) []any { return []any{&s.Feed, &s.Folder, &s.View} },
		`SELECT feed_id, folder, view_name FROM hooks WHERE id = ? AND holder = ?`, lease.Hook, lease.Holder)
}

// SaveProgress stores a hook's position and the outcome of its last attempt. It
// reports false, and stores nothing, if the lease was lost.
func (t *AccountTx) SaveProgress(lease Lease, h model.Hook) (bool, error) {
	changed, err := t.Shared.count(`UPDATE hooks SET seq = ?, delivered_at = ?, failures = ?, error = ?, next_try_at = ?, stopped = ?
		WHERE id = ? AND holder = ?`, h.Seq, h.Delivered, h.Failures, h.Error, h.NextTry, h.Stopped, lease.Hook, lease.Holder)
	if err != nil || changed == 0 || h.On != model.OnStarred {
		return changed > 0, err
	}
	return true, t.Shared.Exec(`DELETE FROM hook_stars WHERE account_id = ? AND hook_id = ? AND seq <= ?`, t.account, h.ID, h.Seq)
}

// QueueStars queues those of the entries that have no star yet for the hooks
// that fire on starring. Call it before the entries are starred.
func (t *AccountTx) QueueStars(keys []model.Key, now time.Time) error {
	return t.Shared.Exec(`INSERT INTO hook_stars (account_id, hook_id, seq, key, at)
		SELECT h.account_id, h.id, coalesce((SELECT max(q.seq) FROM hook_stars q WHERE q.account_id = h.account_id AND q.hook_id = h.id), h.seq)
			+ row_number() OVER (PARTITION BY h.id ORDER BY s.key), s.key, CAST(? AS BIGINT)
		FROM hooks h CROSS JOIN states s
		WHERE h.account_id = ? AND h.events = 'starred' AND s.account_id = h.account_id AND s.key IN ?* AND NOT s.starred`, now, t.account, list(keys))
}

// QueuedStars returns at most limit stars that follow after in a hook's queue, as changes of the kind model.Starred.
func (r *AccountReader) QueuedStars(id model.HookID, after model.Seq, limit int) ([]model.Change, error) {
	return collect(r.Shared, func(c *model.Change) []any {
		return []any{&c.Seq, &c.Key, &c.Kind, timestamp{&c.At}, &c.Title, &c.FeedID}
	},
		`SELECT s.seq, s.key, 'starred', s.at, e.title, e.feed_id FROM hook_stars s CROSS JOIN entries e
		WHERE s.account_id = ? AND s.hook_id = ? AND s.seq > ? AND e.key = s.key ORDER BY s.seq LIMIT ?`, r.account, id, after, limit)
}
