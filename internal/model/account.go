package model

import "time"

// AccountID numbers an account.
type AccountID int64

// OwnerID is the account that every database has. It is an administrator.
const OwnerID AccountID = 1

// Account is one person's subscriptions and marks.
type Account struct {
	ID       AccountID `json:"id"`
	Name     string    `json:"name"`
	Admin    bool      `json:"admin"`
	Disabled bool      `json:"disabled"`
	Created  time.Time `json:"created,omitzero"`
}
