package store

import (
	"crypto/sha256"
	"time"

	"github.com/idemfeed/idem/internal/model"
)

const tokenColumns = `SELECT id, account_id, purpose, name, created_at, expires_at FROM tokens`

func tokenFields(t *model.Token) []any {
	return []any{&t.ID, &t.Account, &t.Purpose, &t.Name, timestamp{&t.Created}, timestamp{&t.Expires}}
}

// hashOfSecret is a fast hash, which is enough for a long, random secret.
func hashOfSecret(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// AddToken stores a token under the hash of its secret, and drops expired ones.
func (t *AccountTx) AddToken(token model.Token, secret string) (model.TokenID, error) {
	id, err := t.Shared.nextNumber("tokens")
	if err != nil {
		return 0, err
	}
	return model.TokenID(id), t.Shared.execAll(
		sqlOf(`DELETE FROM tokens WHERE expires_at <> 0 AND expires_at <= ?`, token.Created),
		sqlOf(`INSERT INTO tokens (id, account_id, purpose, name, secret_hash, created_at, expires_at) VALUES (?, ?, ?, ?, ?, ?, ?)`,
			id, t.account, token.Purpose, token.Name, hashOfSecret(secret), token.Created, token.Expires))
}

// Tokens returns the tokens that have not expired, oldest first.
func (r *AccountReader) Tokens(now time.Time) ([]model.Token, error) {
	return collect(r.Shared, tokenFields, tokenColumns+` WHERE account_id = ? AND (expires_at = 0 OR expires_at > ?) ORDER BY id`, r.account, now)
}

// Token returns the token that has a secret, unless it has expired or its account is disabled.
func (r *Reader) Token(secret string, now time.Time) (model.Token, error) {
	return one(r, model.NotFoundf("the token is unknown, expired or revoked"), tokenFields,
		tokenColumns+` WHERE secret_hash = ? AND (expires_at = 0 OR expires_at > ?) AND `+accountEnabled, hashOfSecret(secret), now)
}

// RemoveToken revokes a token.
func (t *AccountTx) RemoveToken(id model.TokenID) error {
	return t.Shared.execOne(model.NotFoundf("no token has the number %d", id), `DELETE FROM tokens WHERE account_id = ? AND id = ?`, t.account, id)
}

// KeepLatestTokens revokes all but the latest few tokens of one purpose and name.
func (t *AccountTx) KeepLatestTokens(purpose model.Purpose, name string, keep int) error {
	const alike = `account_id = ? AND purpose = ? AND name = ?`
	return t.Shared.Exec(`DELETE FROM tokens WHERE `+alike+` AND id NOT IN (SELECT id FROM tokens WHERE `+alike+` ORDER BY id DESC LIMIT ?)`,
		t.account, purpose, name, t.account, purpose, name, keep)
}
