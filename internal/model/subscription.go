// Package model holds the types that the store, the engine and its frontends share.
package model

import (
	"cmp"
	"strings"
	"time"

	"github.com/idemfeed/idem/match"
)

// FeedID is Idem's own number for a feed. It stays the same when the feed moves.
type FeedID int64

// FeedState says whether a feed is still followed.
type FeedState string

// The states of a feed.
const (
	FeedActive  FeedState = "active"
	FeedGone    FeedState = "gone"    // the server answered 410; it is no longer polled
	FeedRemoved FeedState = "removed" // the owner unsubscribed
	FeedMerged  FeedState = "merged"  // it moved to the address of another subscription
)

// Subscription is a feed that the owner follows.
type Subscription struct {
	ID FeedID `json:"id"`
	// Address is where the feed is polled. It holds no password, but may hold a
	// token, so it is shown to others only if Public is set.
	Address string `json:"feed"`
	// Title is the owner's title for the feed, else its own, else its host.
	Title string `json:"title"`
	Site  string `json:"site,omitempty"`
	// Icon is the path at which the server has the site's icon, once it has found one.
	Icon    string    `json:"icon,omitempty"`
	Folders []string  `json:"folders,omitempty"` // "/" separates levels, and `\/` is a slash in a name
	State   FeedState `json:"state"`
	// Strict feeds are matched by id alone.
	Strict         bool   `json:"strict,omitempty"`
	Public         bool   `json:"public,omitempty"`
	UserAgent      string `json:"user_agent,omitempty"`
	HasCredentials bool   `json:"has_credentials,omitempty"`
	// Headers has the names of the feed's own request headers. Their values are never shown.
	Headers []string `json:"headers,omitempty"`
	// Proxy is the address of the feed's own proxy, without its user name and password.
	Proxy          string `json:"proxy,omitempty"`
	HasCertificate bool   `json:"has_certificate,omitempty"`
	// Items is the CSS selector by which a page without a feed is read.
	Items string `json:"items,omitempty"`
	// FullText has each entry's whole article fetched from its page, by Selector if that is set.
	FullText bool   `json:"full_text,omitempty"`
	Selector string `json:"selector,omitempty"`
	Paused   bool   `json:"paused,omitempty"`
	// Hidden feeds are left out of the main unread list.
	Hidden bool `json:"hidden,omitempty"`
	// IntervalSeconds is the account's own time between polls, or 0.
	IntervalSeconds int64 `json:"interval_seconds,omitempty"`

	Entries int `json:"entries"`
	Unread  int `json:"unread"`
	// Spared counts the duplicates that a reader which trusts ids would have shown.
	Spared int `json:"spared"`
	// Learned lists what the matcher has learned about the feed.
	Learned []match.Trait `json:"learned,omitempty"`
	// OfferedMove is a new address that the feed announces. It is not fetched
	// until the owner moves the feed there.
	OfferedMove string `json:"offered_move,omitempty"`

	Added time.Time `json:"added"`
	// LastEntry is the date of the newest entry.
	LastEntry time.Time `json:"last_entry,omitzero"`
	LastPoll  time.Time `json:"last_poll,omitzero"`
	NextPoll  time.Time `json:"next_poll,omitzero"`
	// Failures counts the polls that have failed in a row, and Error gives the
	// last one's cause in plain words.
	Failures int    `json:"failures,omitempty"`
	Error    string `json:"error,omitempty"`
	// Warning says why entries may be missing although the polls succeed.
	Warning string `json:"warning,omitempty"`
}

// InTrouble reports whether the feed has an error or a warning.
func (s Subscription) InTrouble() bool { return s.Error != "" || s.Warning != "" }

// Interval returns IntervalSeconds as a duration.
func (s Subscription) Interval() time.Duration { return time.Duration(s.IntervalSeconds) * time.Second }

// Polled reports whether syncing asks for this feed. It does not for one that
// is gone or paused, or whose documents only ever come from ingesting.
func (s Subscription) Polled() bool {
	return s.State == FeedActive && !s.Paused && !IsLocal(s.Address)
}

// IconPrefix begins the path of each site's icon.
const IconPrefix = "/icons/"

// LocalScheme begins the address of a feed that has a name but no web address.
const LocalScheme = "local:"

// IsLocal reports whether an address is only a name, with nothing to fetch.
func IsLocal(address string) bool { return strings.HasPrefix(address, LocalScheme) }

// Settings are what the owner chooses for a feed. A nil field keeps its value.
type Settings struct {
	// Title replaces the feed's own title; the empty string brings that back.
	Title *string
	// Folders replaces the feed's folders.
	Folders *[]string
	Strict  *bool
	// Public lets shares, planets and hooks pass on the feed's address, and its
	// entries even if it needs a password or a cookie.
	Public    *bool
	UserAgent *string
	// Credentials are sent to the feed's present host, and to no other.
	Credentials *Credentials
	// MergeCredentials makes an empty user name or password keep the stored one.
	MergeCredentials bool
	// Headers are secret, and are sent as Credentials are. Each replaces the
	// stored one of its name. An empty value removes that one, and an empty map all.
	Headers *Headers
	// Proxy is an http, https or socks5 address, which may hold a password.
	Proxy *string
	// Certificate is trusted for this feed besides the system's. It is PEM or DER.
	Certificate *string
	// Items is a CSS selector. The address is then a web page, and each match an entry.
	Items *string
	// FullText has each entry's whole article fetched from its page.
	FullText *bool
	// Selector is a CSS selector for the article. It turns FullText on, unless that is given too.
	Selector *string
	Paused   *bool
	// Hidden keeps the feed out of the main unread list.
	Hidden *bool
	// Interval is the time between polls. With 0, Idem chooses it.
	Interval *time.Duration
}

// Credentials are a user name and password for HTTP Basic authentication.
type Credentials struct {
	Username string `json:"-"`
	Password string `json:"-"`
}

// String hides the credentials from logs and messages.
func (Credentials) String() string { return "(credentials)" }

// Headers are request headers by name, such as Cookie.
type Headers map[string]string

// String hides the headers from logs and messages.
func (Headers) String() string { return "(headers)" }

// FeedTitle chooses the title to show for a feed. The last resort is the
// host, since the rest of an address may be secret.
func FeedTitle(owners, own, address string) string {
	_, host, found := strings.Cut(address, "://")
	if !found {
		host = strings.TrimPrefix(address, LocalScheme)
	} else if end := strings.IndexAny(host, "/?#"); end >= 0 {
		host = host[:end]
	}
	return cmp.Or(owners, own, host)
}

// InFolder reports whether the feed is in that folder or one below it.
func (s Subscription) InFolder(name string) bool {
	for _, folder := range s.Folders {
		if WithinFolder(folder, name) {
			return true
		}
	}
	return false
}

// WithinFolder reports whether folder is outer or lies below it.
func WithinFolder(folder, outer string) bool {
	return folder == outer || strings.HasPrefix(folder, outer+"/")
}

// Activity is the number of a feed's entries that are dated on one day (UTC).
type Activity struct {
	Day     time.Time `json:"day"`
	Entries int       `json:"entries"`
}
