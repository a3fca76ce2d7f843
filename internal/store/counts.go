package store

import (
	"database/sql"
	"time"

	"github.com/idemfeed/idem/internal/model"
)

// Stats sums up the feeds of all accounts without loading them.
func (r *Reader) Stats(now time.Time) (model.Stats, error) {
	var firstDue time.Time
	stats, err := one(r, nil, func(s *model.Stats) []any {
		return []any{&s.Working, &s.Failing, &s.Gone, &s.Entries, &s.Unread, &s.Spared, timestamp{&firstDue}}
	}, `SELECT count(*) FILTER (WHERE state = 'active' AND failures = 0),
			count(*) FILTER (WHERE state = 'active' AND failures > 0),
			count(*) FILTER (WHERE state = 'gone'),
			(SELECT CAST(coalesce(sum(entries), 0) AS BIGINT) FROM subscriptions),
			(SELECT CAST(coalesce(sum(unread), 0) AS BIGINT) FROM subscriptions),
			CAST(coalesce(sum(spared), 0) AS BIGINT),
			coalesce(min(coalesce(nullif(next_poll_at, 0), added_at)) FILTER (WHERE state = 'active' AND NOT all_paused AND address NOT LIKE ?), 0)
		FROM feeds WHERE state IN ('active', 'gone')`, model.LocalScheme+"%")
	if !firstDue.IsZero() {
		stats.Overdue = max(0, now.Sub(firstDue))
	}
	return stats, err
}

// LatestUnread returns, for each feed that has unread entries, when the last of them arrived.
func (r *AccountReader) LatestUnread() (map[model.FeedID]time.Time, error) {
	latest := map[model.FeedID]time.Time{}
	err := r.Shared.each(func(rows *sql.Rows) error {
		var id model.FeedID
		var arrived time.Time
		err := rows.Scan(&id, timestamp{&arrived})
		latest[id] = arrived
		return err
	}, `SELECT latest.feed_id, `+arrivedAt+` FROM (SELECT feed_id + 0 AS feed_id, max(key) AS key FROM states
			WHERE account_id = ? AND unread AND listed AND NOT muted GROUP BY 1) AS latest
		JOIN entries e ON e.key = latest.key JOIN subscriptions u ON u.account_id = ? AND u.feed_id = e.feed_id`,
		r.account, r.account) // the sum keeps the planner on the index of unread entries
	return latest, err
}

// UnreadCount has the fields of a subscription that are needed to count unread entries.
type UnreadCount struct {
	ID      model.FeedID
	Unread  int
	Hidden  bool
	Folders []string
}

// UnreadCounts returns those of the active subscriptions.
func (r *AccountReader) UnreadCounts() ([]UnreadCount, error) {
	counts, err := collect(r.Shared, func(c *UnreadCount) []any { return []any{&c.ID, &c.Unread, &c.Hidden} },
		`SELECT feed_id, unread, hidden FROM subscriptions WHERE account_id = ? AND state = 'active'`, r.account)
	if err != nil {
		return nil, err
	}
	folders, err := r.folders(sqlOf(`TRUE`))
	for i := range counts {
		counts[i].Folders = folders[counts[i].ID]
	}
	return counts, err
}

// Activity counts a subscription's entries for each day since a time. Days without any are left out.
func (r *AccountReader) Activity(id model.FeedID, since time.Time) ([]model.Activity, error) {
	return collect(r.Shared, func(a *model.Activity) []any { return []any{timestamp{&a.Day}, &a.Entries} },
		`SELECT dated - dated % 86400000000, count(*) FROM states
		WHERE account_id = ? AND feed_id = ? AND dated >= ? AND listed GROUP BY 1 ORDER BY 1`, r.account, id, since)
}
