package store

import (
	"cmp"
	"slices"

	"github.com/idemfeed/idem/internal/model"
)

// plainHeaders are the request headers that are never secret.
var plainHeaders = []string{"Accept", "Accept-Language", "Cache-Control", "Origin", "Referer", "User-Agent"}

// Secrets returns the password, the cookies and the values of other secret headers.
// A user name without a password is a token, and counts too.
func (f FeedSettings) Secrets() (secrets []string) {
	if secret := cmp.Or(f.Credentials.Password, f.Credentials.Username); secret != "" {
		secrets = append(secrets, secret)
	}
	for name, value := range f.Headers.All() {
		if !slices.Contains(plainHeaders, name) {
			secrets = append(secrets, value)
		}
	}
	return secrets
}

// updateProtected sets Subscription.Protected.
func (t *AccountTx) updateProtected(id model.FeedID) error {
	changed, err := t.Shared.count(`UPDATE subscriptions SET is_protected = TRUE WHERE account_id = ? AND feed_id = ? AND NOT is_protected`, t.account, id)
	if err != nil || changed == 0 {
		return err
	}
	return t.Shared.advanceScopesVersion()
}
