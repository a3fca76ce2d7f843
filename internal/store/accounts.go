package store

import "github.com/idemfeed/idem/internal/model"

// AccountReader runs queries on one account's data. It finds an entry or a feed
// only if the account has it.
type AccountReader struct {
	// Shared reads what belongs to no account. Give it only keys and feeds that
	// this reader has returned.
	Shared  *Reader
	account model.AccountID
}

// For returns a reader of one account's data.
func (r *Reader) For(account model.AccountID) *AccountReader { return &AccountReader{r, account} }

// AccountTx changes one account's data within a transaction.
type AccountTx struct {
	*AccountReader
	// Shared is the whole transaction, for changes to what belongs to no account.
	Shared *Tx
}

// For returns the transaction, limited to one account's data.
func (t *Tx) For(account model.AccountID) *AccountTx { return &AccountTx{t.Reader.For(account), t} }

const accountColumns = `SELECT id, name, is_admin, disabled, created_at FROM accounts`

func accountFields(a *model.Account) []any {
	return []any{&a.ID, &a.Name, &a.Admin, &a.Disabled, timestamp{&a.Created}}
}

// Accounts returns all accounts, oldest first.
func (r *Reader) Accounts() ([]model.Account, error) {
	return collect(r, accountFields, accountColumns+` ORDER BY id`)
}

// Account returns the account with that number.
func (r *Reader) Account(id model.AccountID) (model.Account, error) {
	return one(r, model.NotFoundf("no account has the number %d", id), accountFields, accountColumns+` WHERE id = ?`, id)
}

// AccountNamed returns the account with that name.
func (r *Reader) AccountNamed(name string) (model.Account, error) {
	return one(r, model.NotFoundf("no account is named %q", name), accountFields, accountColumns+` WHERE name = ?`, name)
}

// AddAccount stores an account that has nothing yet.
func (t *Tx) AddAccount(a model.Account) (model.AccountID, error) {
	number, err := t.nextNumber("accounts")
	if err != nil {
		return 0, err
	}
	id := model.OwnerID + model.AccountID(number)
	return id, t.Exec(`INSERT INTO accounts (id, name, is_admin, created_at, applied_seq)
		VALUES (?, ?, ?, ?, (SELECT coalesce(max(seq), 0) FROM changes))`, id, a.Name, a.Admin, a.Created)
}

// accountEnabled is a condition on the column account_id.
const accountEnabled = `account_id IN (SELECT id FROM accounts WHERE NOT disabled)`
