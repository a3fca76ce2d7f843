package store

import (
	"encoding/json"
	"time"

	"github.com/idemfeed/idem/internal/model"
)

// AddFeed adds a feed that is due at once, with the address, settings, reach and Shareable of f.
func (t *Tx) AddFeed(f Feed, now time.Time) (model.FeedID, error) {
	last, err := scalar[model.FeedID](&t.Reader, `SELECT coalesce(max(id), 0) FROM feeds`)
	if err != nil {
		return 0, err
	}
	id := last + 1
	if err := t.dialect.Grew(t, int64(last), int64(id)); err != nil {
		return 0, err
	}
	err = t.execAll(
		sqlOf(`INSERT INTO feeds (id, address, state, added_at, reach, shareable) VALUES (?, ?, 'active', ?, ?, ?)`, id, f.Address, now, f.Reach, f.Shareable),
		sqlOf(`INSERT INTO addresses (address_hash, feed_id, address) VALUES (?, ?, ?)`, HashOf(f.Address), id, f.Address),
		sqlOf(`INSERT INTO memories (feed_id, version) VALUES (?, 0)`, id))
	if err != nil || f.FeedSettings == (FeedSettings{}) {
		return id, err
	}
	return id, t.SaveFeedSettings(id, f.FeedSettings)
}

// endSharing is the assignment for a change of address or settings. A feed that
// has stored no poll yet has no entries of another origin.
const endSharing = `shareable = shareable AND (SELECT version = 0 FROM memories m WHERE m.feed_id = feeds.id)`

// SaveFeedSettings replaces a feed's settings.
func (t *Tx) SaveFeedSettings(id model.FeedID, s FeedSettings) error {
	return t.Exec(`UPDATE feeds SET is_strict = ?, user_agent = ?, auth_address = ?, auth_user = ?, auth_password = ?,
		headers = ?, proxy = ?, public_proxy = ?, certificate = ?, item_selector = ?, `+endSharing+` WHERE id = ?`,
		s.Strict, s.UserAgent, s.CredentialsFor, s.Credentials.Username, s.Credentials.Password,
		string(s.Headers), s.Proxy, s.PublicProxy, s.Certificate, s.Items, id)
}

// MoveFeed gives a feed a new address. The old one still finds it.
func (t *Tx) MoveFeed(id model.FeedID, address string) error {
	return t.execAll(
		sqlOf(`UPDATE feeds SET address = ?, `+endSharing+` WHERE id = ?`, address, id),
		sqlOf(`UPDATE feeds SET offered_move = '' WHERE id = ? AND offered_move = address`, id),
		sqlOf(`INSERT INTO addresses (address_hash, feed_id, address) VALUES (?, ?, ?) ON CONFLICT DO NOTHING`, HashOf(address), id, address))
}

// EndSharing keeps further accounts from subscribing to a feed.
func (t *Tx) EndSharing(id model.FeedID) error {
	return t.Exec(`UPDATE feeds SET shareable = FALSE WHERE id = ?`, id)
}

// OfferMove sets Feed.OfferedMove.
func (t *Tx) OfferMove(id model.FeedID, address string) error {
	return t.Exec(`UPDATE feeds SET offered_move = ? WHERE id = ?`, address, id)
}

// RestartPolling clears the results of a feed's earlier polls, and makes it due at once.
func (t *Tx) RestartPolling(id model.FeedID, reach int) error {
	if err := t.ReplaceWebSub(WebSub{Feed: id}); err != nil {
		return err
	}
	return t.Exec(`UPDATE feeds SET awaits_first_poll = awaits_first_poll OR state = 'removed', state = 'active', reach = ?,
		etag = NULL, last_modified = NULL, body_hash = 0, next_poll_at = 0, failures = 0, error = '', warning = '', poll_state = '' WHERE id = ?`, reach, id)
}

// RetireIfUnused stops polling a feed that has no subscriber left, and deletes its secrets.
func (t *Tx) RetireIfUnused(id model.FeedID) error {
	if err := t.updateDemand(id); err != nil {
		return err
	}
	return t.Exec(`UPDATE feeds SET state = 'removed', shareable = shareable AND auth_address = '' AND proxy = '',
			auth_address = '', auth_user = '', auth_password = '', headers = '', proxy = '', public_proxy = FALSE
		WHERE id = ? AND NOT EXISTS (SELECT 1 FROM subscriptions u WHERE u.feed_id = feeds.id AND u.state = 'active')`, id)
}

// Outcome is the result of a request for a feed.
type Outcome struct {
	// Requested is when the request was started.
	Requested time.Time
	NextPoll  time.Time
	// Seen is Requested if the last stored entries are still there, and otherwise zero.
	Seen  time.Time
	State model.FeedState
	Reach int
	Validators
	Failures  int
	Error     string
	Warning   string
	PollState string
}

// SaveOutcome stores how a request went, given the feed as it was before. It
// reports false, and stores nothing, if meanwhile the feed was moved or removed,
// or a request that was started later has been stored.
func (t *Tx) SaveOutcome(before Feed, o Outcome) (bool, error) {
	changed, err := t.count(`UPDATE feeds SET polled_at = ?, next_poll_at = ?, state = ?, reach = ?,
			etag = ?, last_modified = ?, body_hash = ?, failures = ?, error = ?, warning = ?, poll_state = ?,
			seen_at = coalesce(nullif(CAST(? AS BIGINT), 0), seen_at)
		WHERE id = ? AND address = ? AND state = ? AND (polled_at = ? OR polled_at <= ?)`,
		o.Requested, o.NextPoll, o.State, o.Reach, blob(o.ETag), blob(o.LastModified), o.BodyHash, o.Failures, o.Error, o.Warning, o.PollState, o.Seen,
		before.ID, before.Address, before.State, before.LastPoll, o.Requested)
	return changed > 0, err
}

// Postpone moves the next poll of a feed that is still due at now.
func (t *Tx) Postpone(id model.FeedID, now, until time.Time) error {
	return t.Exec(`UPDATE feeds SET next_poll_at = ? WHERE id = ? AND next_poll_at <= ?`, until, id, now)
}

// PollTotals is what a poll's entries add to the row of their feed.
type PollTotals struct {
	// Spared counts the rows that a reader without a matcher would have shown again.
	Spared int
	// Seen is the time of the poll, or zero if it had no entries.
	Seen time.Time
	// Newest is the latest date of a new entry, or zero.
	Newest time.Time
}

// SaveDescription stores what a document said about its feed, together with the
// totals of its poll. A missing title or site keeps its old value.
func (t *Tx) SaveDescription(id model.FeedID, d Description, totals PollTotals) error {
	learned, err := json.Marshal(d.Learned)
	if err != nil {
		return err
	}
	return t.Exec(`UPDATE feeds SET title = coalesce(nullif(?, ''), title), site = coalesce(nullif(?, ''), site),
			icon = ?, artwork = ?, own_id = ?, offered_move = ?, hints = ?, learned = ?, awaits_first_poll = FALSE,
			spared = spared + ?, seen_at = coalesce(nullif(CAST(? AS BIGINT), 0), seen_at), `+raiseLastEntry+`
		WHERE id = ?`, d.Title, d.Site, d.Icon, d.Artwork, d.OwnID, d.OfferedMove, string(d.Hints), string(learned),
		totals.Spared, totals.Seen, totals.Newest, totals.Newest, id)
}

// raiseLastEntry is an assignment that takes an entry's date twice.
const raiseLastEntry = `last_entry_at = CASE WHEN last_entry_at < ? THEN ? ELSE last_entry_at END`

// RaiseLastEntry records the date of an entry that a feed has gained by a split or an older poll.
func (t *Tx) RaiseLastEntry(id model.FeedID, date time.Time) error {
	return t.Exec(`UPDATE feeds SET `+raiseLastEntry+` WHERE id = ?`, date, date, id)
}
