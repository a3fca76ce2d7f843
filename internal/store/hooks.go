package store

import (
	"strconv"
	"time"

	"github.com/idemfeed/idem/internal/model"
)

// Hook is a webhook with all that delivering to it needs.
type Hook struct {
	model.Hook
	Account     model.AccountID
	Credentials model.Credentials
}

// Lease is the right to deliver to a hook, which one holder has at a time.
type Lease struct {
	Hook   model.HookID
	Holder string
}

const hookColumns = `SELECT id, account_id, address, auth_user, auth_password, feed_id, folder, view_name, secret, created_at, seq,
	(SELECT count(*) FROM account_changes a WHERE a.account_id = hooks.account_id AND a.seq > hooks.seq),
	delivered_at, failures, error, next_try_at FROM hooks`

func hookFields(h *Hook) []any {
	return []any{&h.ID, &h.Account, &h.Address, &h.Credentials.Username, &h.Credentials.Password, &h.Feed, &h.Folder, &h.View, &h.Secret,
		timestamp{&h.Created}, &h.Seq, &h.Behind, timestamp{&h.Delivered}, &h.Failures, &h.Error, timestamp{&h.NextTry}}
}

// HookRecipient names the receiver of a hook.
func HookRecipient(id model.HookID) Recipient {
	return Recipient("hook " + strconv.FormatInt(int64(id), 10))
}

func noHook(id model.HookID) error { return model.NotFoundf("no hook has the number %d", id) }

// AddHook stores a hook.
func (t *AccountTx) AddHook(h Hook) (model.HookID, error) {
	id, err := t.Shared.nextNumber("hooks")
	if err != nil {
		return 0, err
	}
	return model.HookID(id), t.Shared.Exec(`INSERT INTO hooks (id, account_id, address, auth_user, auth_password, feed_id, folder, view_name, secret, created_at, seq)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		id, t.account, h.Address, h.Credentials.Username, h.Credentials.Password, h.Feed, h.Folder, h.View, h.Secret, h.Created, h.Seq)
}

// Hooks returns the hooks, oldest first.
func (r *AccountReader) Hooks() ([]Hook, error) {
	return collect(r.Shared, hookFields, hookColumns+` WHERE account_id = ? ORDER BY id`, r.account)
}

// Hook returns the hook with that number.
func (r *AccountReader) Hook(id model.HookID) (Hook, error) {
	return one(r.Shared, noHook(id), hookFields, hookColumns+` WHERE account_id = ? AND id = ?`, r.account, id)
}

// RemoveHook forgets a hook.
func (t *AccountTx) RemoveHook(id model.HookID) error {
	if err := t.Shared.execOne(noHook(id), `DELETE FROM hooks WHERE account_id = ? AND id = ?`, t.account, id); err != nil {
		return err
	}
	return t.forgetDeliveries(HookRecipient(id))
}

// MakeHookDue ends a hook's back-off.
func (t *AccountTx) MakeHookDue(id model.HookID) error {
	return t.Shared.execOne(noHook(id), `UPDATE hooks SET next_try_at = 0 WHERE account_id = ? AND id = ?`, t.account, id)
}

// HookAccount returns the account that a hook belongs to.
func (r *Reader) HookAccount(id model.HookID) (model.Account, error) {
	return one(r, noHook(id), accountFields, accountColumns+` WHERE id = (SELECT account_id FROM hooks WHERE id = ?)`, id)
}

// DueHooks returns the hooks of all accounts that may have something to deliver,
// and are neither leased nor backing off.
func (r *Reader) DueHooks(now time.Time) ([]model.HookID, error) {
	return column[model.HookID](r, `SELECT h.id FROM hooks h JOIN accounts a ON a.id = h.account_id
		WHERE h.next_try_at <= ? AND h.held_until <= ? AND NOT a.disabled AND (a.applied_seq < (SELECT max(seq) FROM changes)
			OR h.seq < (SELECT max(seq) FROM account_changes c WHERE c.account_id = a.id)) ORDER BY h.id`, now, now)
}

// AcquireLease takes or renews a lease. It reports false if the hook is gone, or
// another's lease still runs.
func (t *AccountTx) AcquireLease(lease Lease, now, until time.Time) (bool, error) {
	changed, err := t.Shared.count(`UPDATE hooks SET holder = ?, held_until = ? WHERE account_id = ? AND id = ? AND (holder = ? OR held_until <= ?)`,
		lease.Holder, until, t.account, lease.Hook, lease.Holder, now)
	return changed > 0, err
}

// ReleaseLease ends a lease.
func (t *AccountTx) ReleaseLease(lease Lease) error {
	return t.Shared.Exec(`UPDATE hooks SET held_until = 0 WHERE id = ? AND holder = ?`, lease.Hook, lease.Holder)
}

// SaveProgress stores how far a hook has come and how its last attempt went. It
// reports false, and stores nothing, if another has taken the lease since.
func (t *AccountTx) SaveProgress(lease Lease, h model.Hook) (bool, error) {
	changed, err := t.Shared.count(`UPDATE hooks SET seq = ?, delivered_at = ?, failures = ?, error = ?, next_try_at = ? WHERE id = ? AND holder = ?`,
		h.Seq, h.Delivered, h.Failures, h.Error, h.NextTry, lease.Hook, lease.Holder)
	return changed > 0, err
}
