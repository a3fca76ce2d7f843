package model

import (
	"cmp"
	"time"
)

// Scope says which entries a share, a planet or a hook is about. Its conditions
// all have to hold, and the zero value is every entry.
type Scope struct {
	Feed   FeedID `json:"feed_id,omitempty"`
	Folder string `json:"folder,omitempty"` // with the folders below it
	View   string `json:"view,omitempty"`   // the name of a saved view
}

// Filter returns the filter that selects the scope's entries.
func (s Scope) Filter() Filter { return Filter{Feed: s.Feed, Folder: s.Folder, View: s.View} }

// Scope returns the filter's feed, folder and view.
func (f Filter) Scope() Scope { return Scope{Feed: f.Feed, Folder: f.Folder, View: f.View} }

// ShareID numbers a share.
type ShareID int64

// Share is a clean feed that the server gives to whoever knows its secret.
type Share struct {
	ID      ShareID   `json:"id"`
	Account AccountID `json:"-"`
	Title   string    `json:"title"`
	Scope
	Secret  string    `json:"-"`
	Created time.Time `json:"created"`
}

// SharePrefix begins the path of every share.
const SharePrefix = "/clean/"

// Path returns where the server has the share in a format: "atom" (also for
// the empty string), "rss" or "json".
func (s Share) Path(format string) string {
	return SharePrefix + s.Secret + "." + cmp.Or(format, "atom")
}

// HookID numbers a hook.
type HookID int64

// HookEvents says what a hook is sent.
type HookEvents string

// The values of HookEvents.
const (
	OnChanges HookEvents = "changes" // every change
	OnNew     HookEvents = "new"     // new entries
	OnStarred HookEvents = "starred" // entries that get a star
)

// Starred is the kind of the changes that a hook with OnStarred is sent. They are not in the log.
const Starred Kind = "starred"

// OwnTemplate is the Template of a hook whose body the account has written.
const OwnTemplate = "own"

// Hook is a webhook: an address that is sent the changes in its scope.
type Hook struct {
	ID HookID `json:"id"`
	// Address holds no user name or password.
	Address string `json:"address"`
	Scope
	On HookEvents `json:"on"`
	// Template is the name of a built-in template, OwnTemplate, or empty for Idem's own JSON.
	Template string `json:"template,omitempty"`
	// Headers has the names of the hook's own headers. Their values are never shown.
	Headers []string `json:"headers,omitempty"`
	// Secret signs the deliveries. It is set only in a hook that was just added.
	Secret  string    `json:"secret,omitempty"`
	Created time.Time `json:"created"`
	// Seq is the last change that was delivered or skipped.
	Seq Seq `json:"seq"`
	// Behind counts the changes after Seq, in the hook's scope or not.
	Behind int `json:"behind"`
	// Delivered is when the receiver last accepted a change.
	Delivered time.Time `json:"delivered,omitzero"`
	// Failures counts the attempts that have failed in a row, and Error gives
	// the last one's cause in plain words.
	Failures int       `json:"failures,omitempty"`
	Error    string    `json:"error,omitempty"`
	NextTry  time.Time `json:"next_try,omitzero"`
	// Stopped reports that the receiver answered 410 Gone. The hook waits until it is retried by hand.
	Stopped bool `json:"stopped,omitempty"`
}
