package store

import "github.com/idemfeed/idem/internal/model"

// Recipient names a share, a planet or a hook of an account.
type Recipient string

// MarkDelivered records that a recipient has been given entries.
func (t *AccountTx) MarkDelivered(recipient Recipient, keys []model.Key) error {
	return insert(t.Shared, `deliveries (account_id, recipient, key)`, `ON CONFLICT DO NOTHING`, keys,
		func(key *model.Key) []any { return []any{int64(t.account), string(recipient), int64(*key)} })
}

// Delivered returns those of the entries that a recipient has been given.
func (r *AccountReader) Delivered(recipient Recipient, keys []model.Key) ([]model.Key, error) {
	return column[model.Key](r.Shared, `SELECT key FROM deliveries WHERE account_id = ? AND recipient = ? AND key IN ?*`, r.account, recipient, list(keys))
}

// DeliveredCopies returns the copies of an entry that a recipient has been given.
func (r *AccountReader) DeliveredCopies(recipient Recipient, key model.Key) ([]model.Key, error) {
	return column[model.Key](r.Shared, `SELECT o.key FROM copies c CROSS JOIN copies o CROSS JOIN deliveries d
		WHERE c.key = ? AND o.article = c.article AND o.key <> c.key AND d.account_id = ? AND d.recipient = ? AND d.key = o.key`,
		key, r.account, recipient)
}

func (t *AccountTx) forgetDeliveries(recipient Recipient) error {
	return t.Shared.Exec(`DELETE FROM deliveries WHERE account_id = ? AND recipient = ?`, t.account, recipient)
}
