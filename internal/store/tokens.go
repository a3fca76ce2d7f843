package store

import (
	"crypto/sha256"
	"time"

	"github.com/idemfeed/idem/internal/model"
)

const tokenColumns = `SELECT id, account_id, purpose, name, created_at, used_at, expires_at FROM tokens`

func tokenFields(t *model.Token) []any {
	return []any{&t.ID, &t.Account, &t.Purpose, &t.Name, timestamp{&t.Created}, timestamp{&t.Used}, timestamp{&t.Expires}}
}

// hashOfSecret is a fast hash, which is enough for a long, random secret.
func hashOfSecret(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// AddToken stores a token under the hash of its secret, and drops expired ones.
func (t *AccountTx) AddToken(token model.Token, secret string) (model.TokenID, error) {
	if err := t.Shared.Exec(`DELETE FROM tokens WHERE expires_at <> 0 AND expires_at <= ?`, token.Created); err != nil {
		return 0, err
	}
	if token.Purpose == model.ForAPI {
		if err := t.checkLimit(model.TokenLimit, `tokens`, `purpose = 'api'`); err != nil {
			return 0, err
		}
	}
	id, err := t.Shared.nextNumber("tokens")
	if err != nil {
		return 0, err
	}
	return model.TokenID(id), t.Shared.Exec(`INSERT INTO tokens (id, account_id, purpose, name, secret_hash, created_at, used_at, expires_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?)`, id, t.account, token.Purpose, token.Name, hashOfSecret(secret), token.Created, token.Used, token.Expires)
}

// Tokens returns the tokens that have not expired, oldest first.
func (r *AccountReader) Tokens(now time.Time) ([]model.Token, error) {
	return collect(r.Shared, tokenFields, tokenColumns+` WHERE account_id = ? AND (expires_at = 0 OR expires_at > ?) ORDER BY id`, r.account, now)
}

// Token returns the token that was stored with a secret, or with that secret and
// a suffix, unless it has expired or its account is disabled.
func (r *Reader) Token(secret, suffix string, now time.Time) (model.Token, error) {
	return one(r, model.NotFoundf("the token is unknown, expired or revoked"), tokenFields,
		tokenColumns+` WHERE secret_hash IN (?, ?) AND (expires_at = 0 OR expires_at > ?) AND `+accountEnabled,
		hashOfSecret(secret), hashOfSecret(secret+suffix), now)
}

// SetTokenUsed records a token's last use.
func (t *Tx) SetTokenUsed(id model.TokenID, at time.Time) error {
	return t.Exec(`UPDATE tokens SET used_at = ? WHERE id = ?`, at, id)
}

// RemoveToken revokes a token.
func (t *AccountTx) RemoveToken(id model.TokenID) error {
	return t.Shared.execOne(model.NotFoundf("no token has the number %d", id), `DELETE FROM tokens WHERE account_id = ? AND id = ?`, t.account, id)
}

// RemoveLogins revokes the logins of browsers and apps, and leaves the API's tokens.
func (t *AccountTx) RemoveLogins() error {
	return t.Shared.Exec(`DELETE FROM tokens WHERE account_id = ? AND purpose <> ?`, t.account, model.ForAPI)
}

// TrimLogins keeps only the most recently used logins of a purpose: some for each name, and some in all.
func (t *AccountTx) TrimLogins(purpose model.Purpose, perName, inAll int) error {
	return t.Shared.Exec(`DELETE FROM tokens WHERE id IN (SELECT id FROM (
			SELECT id, row_number() OVER (PARTITION BY name ORDER BY used_at DESC, id DESC) AS of_name,
				row_number() OVER (ORDER BY used_at DESC, id DESC) AS of_all
			FROM tokens WHERE account_id = ? AND purpose = ?) AS ranked
		WHERE of_name > ? OR of_all > ?)`, t.account, purpose, perName, inAll)
}
