package store

import (
	"time"

	"github.com/idemfeed/idem/internal/model"
)

// WebSub is a feed's subscription at a WebSub hub, active or pending.
type WebSub struct {
	Feed       model.FeedID
	Hub, Topic string
	// Token identifies the callback, and Secret is the key of the hub's signatures.
	Token, Secret string
	// Renew is when the hub is next asked, and Attempts how often it was since it last answered.
	Renew    time.Time
	Attempts int
	// Expires is the end of the lease, and Pushed the time of the last push.
	Expires, Pushed time.Time
}

// selectWebSubs finds only the subscriptions of feeds that are polled.
const selectWebSubs = `SELECT w.feed_id, w.hub, w.topic, w.token, w.secret, w.renew_at, w.attempts, w.expires_at, w.pushed_at
	FROM websub w CROSS JOIN feeds f WHERE f.id = w.feed_id AND f.state = 'active' AND NOT f.all_paused`

func webSubFields(w *WebSub) []any {
	return []any{&w.Feed, &w.Hub, &w.Topic, &w.Token, &w.Secret, timestamp{&w.Renew}, &w.Attempts, timestamp{&w.Expires}, timestamp{&w.Pushed}}
}

// WebSubOf returns the zero value for a feed that has none.
func (r *Reader) WebSubOf(id model.FeedID) (WebSub, error) {
	return one(r, nil, webSubFields, selectWebSubs+` AND w.feed_id = ?`, id)
}

// WebSubWithToken returns the subscription of a callback.
func (r *Reader) WebSubWithToken(token string) (WebSub, error) {
	return one(r, model.NotFoundf("no such subscription"), webSubFields, selectWebSubs+` AND w.token = ?`, token)
}

// DueWebSubs returns at most limit subscriptions whose hubs are to be asked.
func (r *Reader) DueWebSubs(now time.Time, limit int) ([]WebSub, error) {
	return collect(r, webSubFields, selectWebSubs+` AND w.renew_at <= ? ORDER BY w.renew_at LIMIT ?`, now, limit)
}

// ReplaceWebSub drops a feed's subscription and, unless w has no Hub, adds one that is due.
func (t *Tx) ReplaceWebSub(w WebSub) error {
	if err := t.Exec(`DELETE FROM websub WHERE feed_id = ?`, w.Feed); err != nil || w.Hub == "" {
		return err
	}
	return t.Exec(`INSERT INTO websub (feed_id, hub, topic, token, secret) VALUES (?, ?, ?, ?, ?)`, w.Feed, w.Hub, w.Topic, w.Token, w.Secret)
}

// ClaimWebSub counts an attempt and sets the time of the next, unless another process has done so since w was read.
func (t *Tx) ClaimWebSub(w WebSub, retry time.Time) (bool, error) {
	changed, err := t.count(`UPDATE websub SET renew_at = ?, attempts = attempts + 1 WHERE token = ? AND renew_at = ?`, retry, w.Token, w.Renew)
	return changed > 0, err
}

// SaveLease stores Expires and Renew after a hub has answered.
func (t *Tx) SaveLease(w WebSub) error {
	return t.Exec(`UPDATE websub SET expires_at = ?, renew_at = ?, attempts = 0 WHERE token = ?`, w.Expires, w.Renew, w.Token)
}

// SavePush records a push, and makes the feed due.
func (t *Tx) SavePush(id model.FeedID, at time.Time) error {
	return t.execAll(
		sqlOf(`UPDATE websub SET pushed_at = ? WHERE feed_id = ?`, at, id),
		sqlOf(`UPDATE feeds SET next_poll_at = ? WHERE id = ? AND next_poll_at > ?`, at, id, at))
}
