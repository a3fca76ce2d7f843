package idem

import (
	"time"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/match"
)

// FeedID is Idem's own number for a feed. It stays the same when the feed moves.
type FeedID int64

// FeedState says whether a feed is still polled.
type FeedState string

// The states of a subscription.
const (
	FeedActive FeedState = "active"
	FeedGone   FeedState = "gone" // its server answered 410
)

// Subscription is a feed that is followed.
type Subscription struct {
	ID FeedID `json:"id"`
	// Address is where the feed is polled. It holds no password, but may hold a
	// token, so it is shown to others only if Public is set.
	Address string `json:"feed"`
	// Title is your title for the feed, else its own, else its host.
	Title   string    `json:"title"`
	Site    string    `json:"site,omitempty"`
	Folders []string  `json:"folders,omitempty"` // "/" separates levels, and `\/` is a slash in a name
	State   FeedState `json:"state"`
	// Strict feeds are matched by id alone.
	Strict    bool   `json:"strict,omitempty"`
	Public    bool   `json:"public,omitempty"`
	UserAgent string `json:"user_agent,omitempty"`
	// FullText has each entry's whole article fetched from its page, by Selector if that is set.
	FullText       bool   `json:"full_text,omitempty"`
	Selector       string `json:"selector,omitempty"`
	HasCredentials bool   `json:"has_credentials,omitempty"`
	// Proxy is the address of the feed's own proxy, without its user name and password.
	Proxy          string `json:"proxy,omitempty"`
	HasCertificate bool   `json:"has_certificate,omitempty"`
	Paused         bool   `json:"paused,omitempty"`
	// Hidden feeds are left out of the main unread list.
	Hidden bool `json:"hidden,omitempty"`

	Entries int `json:"entries"`
	Unread  int `json:"unread"`
	// Spared counts the duplicates that a reader which trusts ids would have shown.
	Spared int `json:"spared"`
	// Learned lists what the matcher has learned about the feed.
	Learned []match.Trait `json:"learned,omitempty"`
	// OfferedMove is a new address that the feed announces. It is not fetched
	// until you move the feed there.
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

func subscriptionOf(s model.Subscription) Subscription {
	return Subscription{
		ID: FeedID(s.ID), Address: s.Address, Title: s.Title, Site: s.Site, Folders: s.Folders, State: FeedState(s.State),
		Strict: s.Strict, Public: s.Public, UserAgent: s.UserAgent, FullText: s.FullText, Selector: s.Selector,
		HasCredentials: s.HasCredentials, Proxy: s.Proxy, HasCertificate: s.HasCertificate, Paused: s.Paused, Hidden: s.Hidden,
		Entries: s.Entries, Unread: s.Unread, Spared: s.Spared, Learned: s.Learned, OfferedMove: s.OfferedMove,
		Added: s.Added, LastEntry: s.LastEntry, LastPoll: s.LastPoll, NextPoll: s.NextPoll, Failures: s.Failures, Error: s.Error, Warning: s.Warning,
	}
}

// Polled reports whether Sync requests this feed. It does not for one that is
// gone or paused, or whose documents only come from Ingest.
func (s Subscription) Polled() bool {
	return model.Subscription{State: model.FeedState(s.State), Address: s.Address, Paused: s.Paused}.Polled()
}

// InFolder reports whether the feed is in that folder or one below it.
func (s Subscription) InFolder(name string) bool {
	return model.Subscription{Folders: s.Folders}.InFolder(name)
}

// Settings are your choices for a feed. A nil field keeps its value.
type Settings struct {
	// Title replaces the feed's own title; the empty string brings that back.
	Title *string
	// Folders replaces the feed's folders.
	Folders *[]string
	// Strict has the feed's entries matched by id alone.
	Strict *bool
	// Public lets shares, planets and hooks pass on the feed's address, and its
	// entries even if it needs a password or a cookie.
	Public    *bool
	UserAgent *string
	// Credentials are sent to the feed's present host, and to no other.
	Credentials *Credentials
	// Headers, such as Cookie, are sent as Credentials are. Each replaces the stored
	// one of its name. An empty value removes that one, and an empty map all.
	Headers *map[string]string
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
	// Paused stops polling the feed.
	Paused *bool
	// Hidden keeps the feed out of the main unread list.
	Hidden *bool
	// Interval is the time between the feed's polls. With 0, Idem chooses it.
	Interval *time.Duration
}

func (s Settings) internal() model.Settings {
	return model.Settings{
		Title: s.Title, Folders: s.Folders, Strict: s.Strict, Public: s.Public,
		UserAgent: s.UserAgent, Credentials: (*model.Credentials)(s.Credentials),
		Headers: (*model.Headers)(s.Headers), Proxy: s.Proxy, Certificate: s.Certificate,
		Items: s.Items, FullText: s.FullText, Selector: s.Selector, Paused: s.Paused, Hidden: s.Hidden, Interval: s.Interval,
	}
}

// Credentials are a user name and password for HTTP Basic authentication.
type Credentials struct {
	Username string `json:"-"`
	Password string `json:"-"`
}

// String hides the credentials from logs and messages.
func (c Credentials) String() string { return model.Credentials(c).String() }
