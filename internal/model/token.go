package model

import "time"

// TokenID numbers a token.
type TokenID int64

// Purpose says what a token lets its holder do.
type Purpose string

// The purposes of tokens.
const (
	ForAPI   Purpose = "api"   // use the JSON API
	ForLogin Purpose = "login" // stay logged in to the web reader
	ForApp   Purpose = "app"   // use the Google Reader API
)

// Token describes a secret that was handed out. Only the secret's hash is stored.
type Token struct {
	ID      TokenID   `json:"id"`
	Account AccountID `json:"-"`
	Purpose Purpose   `json:"purpose"`
	Name    string    `json:"name"`
	Created time.Time `json:"created"`
	// Used is the last use, to within a few minutes.
	Used    time.Time `json:"used,omitzero"`
	Expires time.Time `json:"expires,omitzero"`
}
