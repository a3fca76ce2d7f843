package store

import (
	"strconv"

	"github.com/idemfeed/idem/internal/model"
)

const shareColumns = `SELECT id, account_id, title, feed_id, folder, view_name, secret, created_at FROM shares`

func shareFields(s *model.Share) []any {
	return []any{&s.ID, &s.Account, &s.Title, &s.Feed, &s.Folder, &s.View, &s.Secret, timestamp{&s.Created}}
}

// ShareRecipient names the readers of a share.
func ShareRecipient(id model.ShareID) Recipient {
	return Recipient("share " + strconv.FormatInt(int64(id), 10))
}

// AddShare stores a share, to be found by its secret.
func (t *AccountTx) AddShare(s model.Share) (model.ShareID, error) {
	if err := t.checkLimit(model.ShareLimit, `shares`, `TRUE`); err != nil {
		return 0, err
	}
	id, err := t.Shared.nextNumber("shares")
	if err != nil {
		return 0, err
	}
	return model.ShareID(id), t.Shared.Exec(`INSERT INTO shares (id, account_id, title, feed_id, folder, view_name, secret, secret_hash, created_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`, id, t.account, s.Title, s.Feed, s.Folder, s.View, s.Secret, hashOfSecret(s.Secret), s.Created)
}

// Shares returns the shares, oldest first.
func (r *AccountReader) Shares() ([]model.Share, error) {
	return collect(r.Shared, shareFields, shareColumns+` WHERE account_id = ? ORDER BY id`, r.account)
}

// Share returns the share that has a secret, unless its account is disabled.
func (r *Reader) Share(secret string) (model.Share, error) {
	return one(r, model.NotFoundf("no feed has this address; it is mistyped or has been revoked"), shareFields,
		shareColumns+` WHERE secret_hash = ? AND `+accountEnabled, hashOfSecret(secret))
}

// RemoveShare revokes a share.
func (t *AccountTx) RemoveShare(id model.ShareID) error {
	if err := t.Shared.execOne(model.NotFoundf("no share has the number %d", id), `DELETE FROM shares WHERE account_id = ? AND id = ?`, t.account, id); err != nil {
		return err
	}
	return t.forgetDeliveries(ShareRecipient(id))
}
