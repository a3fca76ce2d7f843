package store

import "github.com/idemfeed/idem/internal/model"

// AccountReader runs queries on one account's data. It finds an entry or a feed
// only if the account has it.
type AccountReader struct {
	// Shared reads the tables that all accounts share. Pass it only
	// keys and feeds that this reader has returned.
	Shared  *Reader
	account model.AccountID
}

// For returns a reader of one account's data.
func (r *Reader) For(account model.AccountID) *AccountReader { return &AccountReader{r, account} }

// AccountTx changes one account's data within a transaction.
type AccountTx struct {
	*AccountReader
	// Shared is the whole transaction, for changes to the tables that all accounts share.
	Shared *Tx
}

// For returns the transaction, limited to one account's data.
func (t *Tx) For(account model.AccountID) *AccountTx { return &AccountTx{t.Reader.For(account), t} }

const accountColumns = `SELECT id, name, is_admin, disabled, password_hash <> '', identity <> '', created_at, preferences FROM accounts`

func accountFields(a *model.Account) []any {
	return []any{&a.ID, &a.Name, &a.Admin, &a.Disabled, &a.HasPassword, &a.HasIdentity, timestamp{&a.Created}, &a.Preferences}
}

// accountEnabled is a condition on the column account_id.
const accountEnabled = `account_id IN (SELECT id FROM accounts WHERE NOT disabled)`

// ConfiguredPassword is the hash of the password that the server was last started with.
const ConfiguredPassword Setting = "configured password"

func noAccount(id model.AccountID) error { return model.NotFoundf("no account has the number %d", id) }

// Accounts returns all accounts, oldest first.
func (r *Reader) Accounts() ([]model.Account, error) {
	return collect(r, accountFields, accountColumns+` ORDER BY id`)
}

// Account returns the account with that number.
func (r *Reader) Account(id model.AccountID) (model.Account, error) {
	return one(r, noAccount(id), accountFields, accountColumns+` WHERE id = ?`, id)
}

// AccountNamed returns the account with that name.
func (r *Reader) AccountNamed(name string) (model.Account, error) {
	return one(r, model.NotFoundf("no account is named %q", name), accountFields, accountColumns+` WHERE name = ?`, name)
}

// AccountWithIdentity returns the account that is connected to a provider's user.
func (r *Reader) AccountWithIdentity(identity string) (model.Account, error) {
	return one(r, model.NotFoundf("no account is connected to this user"), accountFields, accountColumns+` WHERE identity <> '' AND identity = ?`, identity)
}

// NeedsLogin reports whether there is a second account, or the owner has a stored password.
func (r *Reader) NeedsLogin() (bool, error) {
	return scalar[bool](r, `SELECT TRUE FROM accounts WHERE id <> ? OR password_hash <> '' LIMIT 1`, model.OwnerID)
}

// SharesSubscriber reports whether one account follows, or once followed, both a feed and one of the others.
func (r *Reader) SharesSubscriber(feed model.FeedID, others []model.FeedID) (bool, error) {
	if len(others) == 0 {
		return false, nil
	}
	return scalar[bool](r, `SELECT TRUE FROM subscriptions ours CROSS JOIN subscriptions theirs
		WHERE ours.feed_id = ? AND theirs.account_id = ours.account_id AND theirs.feed_id IN ?* LIMIT 1`, feed, list(others))
}

// OtherSubscribers returns the other accounts that follow a feed.
func (r *AccountReader) OtherSubscribers(id model.FeedID) ([]model.AccountID, error) {
	return column[model.AccountID](r.Shared, `SELECT account_id FROM subscriptions WHERE feed_id = ? AND account_id <> ? AND state = 'active'`, id, r.account)
}

// AddAccount stores an account that has nothing yet, with the name, Admin and Created of a.
func (t *Tx) AddAccount(a model.Account) (model.AccountID, error) {
	number, err := t.nextNumber("accounts")
	if err != nil {
		return 0, err
	}
	id := model.OwnerID + model.AccountID(number)
	return id, t.Exec(`INSERT INTO accounts (id, name, is_admin, created_at, applied_seq)
		VALUES (?, ?, ?, ?, (SELECT coalesce(max(seq), 0) FROM changes))`, id, a.Name, a.Admin, a.Created)
}

// PasswordHash returns the hash of the account's password, or "" if it has none or does not exist.
func (r *AccountReader) PasswordHash() (string, error) {
	return scalar[string](r.Shared, `SELECT password_hash FROM accounts WHERE id = ?`, r.account)
}

// SetPasswordHash replaces the hash of the account's password.
func (t *AccountTx) SetPasswordHash(hash string) error { return t.setColumn(`password_hash`, hash) }

// SetName renames the account.
func (t *AccountTx) SetName(name string) error { return t.setColumn(`name`, name) }

// SetDisabled disables or enables the account.
func (t *AccountTx) SetDisabled(disabled bool) error { return t.setColumn(`disabled`, disabled) }

// SetIdentity connects the account to a provider's user, or with "" to none.
func (t *AccountTx) SetIdentity(identity string) error { return t.setColumn(`identity`, identity) }

// SetPreferences replaces model.Account.Preferences.
func (t *AccountTx) SetPreferences(encoded string) error { return t.setColumn(`preferences`, encoded) }

func (t *AccountTx) setColumn(name string, value any) error {
	return t.Shared.execOne(noAccount(t.account), `UPDATE accounts SET `+name+` = ? WHERE id = ?`, value, t.account)
}

// CheckFeedLimit is checkLimit for the feeds that the account follows.
func (r *AccountReader) CheckFeedLimit() error {
	return r.checkLimit(model.FeedLimit, `subscriptions`, `state = 'active'`)
}

// checkLimit returns an error unless the account may add one more row to those
// of a table for which a condition holds. An account that was removed may not.
func (r *AccountReader) checkLimit(limit model.Limit, table, condition string, args ...any) error {
	count, err := one(r.Shared, noAccount(r.account), func(n *int) []any { return []any{n} },
		`SELECT CASE WHEN a.is_admin THEN 0 ELSE (SELECT count(*) FROM `+table+` WHERE account_id = a.id AND `+condition+`) END
		FROM accounts a WHERE a.id = ?`, append(args, r.account)...)
	if err == nil && count >= limit.Most {
		return model.Forbiddenf("an account can have at most %d %s", limit.Most, limit.Things)
	}
	return err
}

// AccountID returns the account whose data the reader finds.
func (r *AccountReader) AccountID() model.AccountID { return r.account }
