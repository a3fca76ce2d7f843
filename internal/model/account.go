package model

import "time"

// AccountID numbers an account. A number is never used again.
type AccountID int64

// OwnerID is the account that every database has. It is an administrator.
const OwnerID AccountID = 1

// Account is one person's subscriptions and marks.
type Account struct {
	ID       AccountID `json:"id"`
	Name     string    `json:"name"`
	Admin    bool      `json:"admin"`
	Disabled bool      `json:"disabled"`
	// HasPassword reports that a password is stored. The owner's may be a setting of the server instead.
	HasPassword bool `json:"has_password"`
	// HasIdentity reports that the account is connected to a user of an OpenID Connect provider.
	HasIdentity bool      `json:"has_identity"`
	Created     time.Time `json:"created,omitzero"`
	// Preferences are the web reader's, in its own encoding.
	Preferences string `json:"-"`
}

// Role is "owner", "administrator" or "user".
func (a Account) Role() string {
	switch {
	case a.ID == OwnerID:
		return "owner"
	case a.Admin:
		return "administrator"
	}
	return "user"
}

// Limit is the most of one kind of thing that an account may have, unless it is an administrator.
type Limit struct {
	Things string
	Most   int
}

// The limits. docs/accounts.md states them.
var (
	FeedLimit  = Limit{"feeds", 2000}
	RuleLimit  = Limit{"rules", 200}
	ViewLimit  = Limit{"views", 200}
	ShareLimit = Limit{"shares", 100}
	TokenLimit = Limit{"tokens", 50}
	HookLimit  = Limit{"hooks", 10}
)
