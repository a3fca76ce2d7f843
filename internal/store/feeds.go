package store

import (
	"encoding/json"
	"iter"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/match"
)

// Feed is a source of entries, with all that polling it needs. It belongs to no account.
type Feed struct {
	ID      model.FeedID
	Address string
	// State is FeedActive, FeedGone, or FeedRemoved for a feed without subscribers.
	State model.FeedState
	FeedSettings
	// Shareable reports that further accounts may subscribe. That ends when the
	// address or the settings change, since its entries then have another origin.
	Shareable bool
	// AwaitsFirstPoll reports that the entries of the next poll are backlog.
	AwaitsFirstPoll bool

	Description
	// Spared counts the duplicates that a reader which trusts ids would have shown.
	Spared int
	// LastEntry is the date of the newest entry.
	LastEntry time.Time

	// Reach records whether the address was private at the first contact.
	Reach int
	Validators
	LastPoll, NextPoll time.Time
	Failures           int
	Error              string
	Warning            string
	// PollState is what the poller remembers between polls, as JSON.
	PollState string
	Demand    Demand
}

// FeedSettings are the choices that shape the request or the matching. Accounts
// share a feed only where these are equal.
type FeedSettings struct {
	Strict    bool
	UserAgent string
	// Credentials and Headers go only to the host of CredentialsFor, the address that they were given for.
	Credentials    model.Credentials
	Headers        HeaderLines
	CredentialsFor string
	// Proxy may hold a password. With PublicProxy, it must not be at a private address.
	Proxy       string
	PublicProxy bool
	Certificate string // PEM
	Items       string // a CSS selector
}

// HeaderLines are request headers as sorted lines of "Name: value".
type HeaderLines string

// All yields each name with its value.
func (h HeaderLines) All() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for line := range strings.Lines(string(h)) {
			if name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": "); !yield(name, value) {
				return
			}
		}
	}
}

// Description is what the last document said about its feed.
type Description struct {
	// OwnID is the id that the document gave the feed.
	OwnID, Title, Site, OfferedMove string
	// Icon and Artwork are addresses, and may be relative.
	Icon, Artwork string
	// Hints say when to poll, as JSON.
	Hints   []byte
	Learned []match.Trait
}

// Validators tell whether a document is the one that was last stored.
type Validators struct {
	ETag, LastModified string
	BodyHash           Hash
}

// Polled reports whether syncing asks for this feed.
func (f Feed) Polled() bool {
	return f.State == model.FeedActive && !f.Demand.Paused && !model.IsLocal(f.Address)
}

const feedColumns = `f.id, f.address, f.state, f.is_strict, f.user_agent, f.auth_address, f.auth_user, f.auth_password,
	f.shareable, f.awaits_first_poll, f.own_id, f.title, f.site, f.icon, f.artwork, f.offered_move, f.hints, f.learned, f.spared, f.last_entry_at,
	f.reach, f.etag, f.last_modified, f.body_hash, f.polled_at, f.next_poll_at, f.failures, f.error, f.warning, f.poll_state,
	f.headers, f.proxy, f.public_proxy, f.certificate, f.item_selector, f.all_paused, f.min_interval, f.adaptive`

func feedFields(f *Feed) []any {
	return []any{&f.ID, &f.Address, &f.State, &f.Strict, &f.UserAgent, &f.CredentialsFor, &f.Credentials.Username, &f.Credentials.Password,
		&f.Shareable, &f.AwaitsFirstPoll, &f.OwnID, &f.Title, &f.Site, &f.Icon, &f.Artwork, &f.OfferedMove, &f.Hints, jsonText[[]match.Trait]{&f.Learned}, &f.Spared, timestamp{&f.LastEntry},
		&f.Reach, raw{&f.ETag}, raw{&f.LastModified}, &f.BodyHash, timestamp{&f.LastPoll}, timestamp{&f.NextPoll}, &f.Failures, &f.Error, &f.Warning, &f.PollState,
		&f.Headers, &f.Proxy, &f.PublicProxy, &f.Certificate, &f.Items, &f.Demand.Paused, &f.Demand.Interval, &f.Demand.Adaptive}
}

// jsonText scans a column of JSON.
type jsonText[T any] struct{ into *T }

func (j jsonText[T]) Scan(value any) error {
	text, _ := value.(string)
	return json.Unmarshal([]byte(text), j.into)
}

func noFeed(id model.FeedID) error { return model.NotFoundf("no feed has the number %d", id) }

// Feeds returns the feeds of all accounts, with those that nobody follows any more.
func (r *Reader) Feeds() ([]Feed, error) {
	return collect(r, feedFields, `SELECT `+feedColumns+` FROM feeds f ORDER BY f.id`)
}

// Feed returns the feed with that number, in any state.
func (r *Reader) Feed(id model.FeedID) (Feed, error) {
	return one(r, noFeed(id), feedFields, `SELECT `+feedColumns+` FROM feeds f WHERE f.id = ?`, id)
}

// hasOrHadAddress is a condition on the feed f.
const hasOrHadAddress = `f.id IN (SELECT feed_id FROM addresses WHERE address_hash = ? AND address = ?)`

// ShareableFeeds returns the active, shareable feeds at an address, oldest first.
func (r *Reader) ShareableFeeds(address string) ([]Feed, error) {
	return collect(r, feedFields, `SELECT `+feedColumns+` FROM feeds f
		WHERE `+hasOrHadAddress+` AND f.shareable AND f.state = 'active' ORDER BY f.id`, HashOf(address), address)
}

// DueFeeds returns at most limit feeds whose next poll has come, the longest overdue first.
func (r *Reader) DueFeeds(now time.Time, limit int) ([]model.FeedID, error) {
	return column[model.FeedID](r, `SELECT id FROM feeds
		WHERE state = 'active' AND next_poll_at <= ? AND NOT all_paused AND address NOT LIKE 'local:%'
		ORDER BY next_poll_at, id LIMIT ?`, now, limit)
}

// SubscriberFollows reports whether a subscriber of a feed also follows another feed at an address.
func (r *Reader) SubscriberFollows(id model.FeedID, address string) (bool, error) {
	return scalar[bool](r, `SELECT TRUE FROM feeds f CROSS JOIN subscriptions theirs CROSS JOIN subscriptions ours
		WHERE `+hasOrHadAddress+` AND f.address = ? AND f.id <> ? AND theirs.feed_id = f.id AND theirs.state = 'active'
			AND ours.account_id = theirs.account_id AND ours.feed_id = ? AND ours.state = 'active' LIMIT 1`,
		HashOf(address), address, address, id, id)
}

// FeedsNotFollowedBy returns the active feeds that an account does not follow, or has paused.
func (r *Reader) FeedsNotFollowedBy(account model.AccountID) ([]Feed, error) {
	return collect(r, feedFields, `SELECT `+feedColumns+` FROM feeds f WHERE f.state = 'active'
		AND NOT EXISTS (SELECT 1 FROM subscriptions u WHERE u.account_id = ? AND u.feed_id = f.id AND u.state = 'active' AND NOT u.paused) ORDER BY f.id`, account)
}

// FeedsWithFragments returns the feeds whose web address has a #fragment.
func (r *Reader) FeedsWithFragments() ([]Feed, error) {
	return collect(r, feedFields, `SELECT `+feedColumns+` FROM feeds f WHERE f.address LIKE 'http%#%' ORDER BY f.id`)
}
