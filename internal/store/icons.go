package store

import (
	"time"

	"github.com/idemfeed/idem/internal/model"
)

// Icon is the result of looking for a feed's icon. Data is empty if none was found.
type Icon struct {
	// Token is the random name under which the icon is served, or "" without Data.
	Token string
	// Source is equal for feeds whose icons are looked for in the same way.
	Source    Hash
	NextCheck time.Time
	Type      string
	Data      []byte
}

const iconColumns = `SELECT token, source_hash, next_check_at, media_type, data FROM icons`

func iconFields(i *Icon) []any {
	return []any{&i.Token, &i.Source, timestamp{&i.NextCheck}, &i.Type, &i.Data}
}

// iconPath selects the path of the icon of the feed f, or "".
const iconPath = `coalesce((SELECT '` + model.IconPrefix + `' || token FROM icons i WHERE i.feed_id = f.id AND token <> ''), '')`

var errNoIcon = model.NotFoundf("there is no such icon")

// FeedsNeedingIcons returns at most limit feeds whose icon is due to be looked
// for. That needs a successful poll since it became due.
func (r *Reader) FeedsNeedingIcons(now time.Time, limit int) ([]model.FeedID, error) {
	return column[model.FeedID](r, `SELECT f.id FROM feeds f LEFT JOIN icons i ON i.feed_id = f.id
		WHERE f.state = 'active' AND f.failures = 0 AND f.reach <> 0 AND f.polled_at > coalesce(i.next_check_at, 0)
			AND coalesce(i.next_check_at, 0) <= ? ORDER BY f.id LIMIT ?`, now, limit)
}

// IconOf returns a feed's icon, which is the zero value if it has not been looked for.
func (r *Reader) IconOf(id model.FeedID) (Icon, error) {
	return one(r, nil, iconFields, iconColumns+` WHERE feed_id = ?`, id)
}

// FreshIcon returns an icon from a source that is not due yet, or the zero value.
func (r *Reader) FreshIcon(source Hash, now time.Time) (Icon, error) {
	return one(r, nil, iconFields, iconColumns+` WHERE source_hash = ? AND next_check_at > ? LIMIT 1`, source, now)
}

// IconNamed returns the icon that has a token.
func (r *Reader) IconNamed(token string) (Icon, error) {
	return one(r, errNoIcon, iconFields, iconColumns+` WHERE token = ? AND token <> ''`, token)
}

// SaveIcon replaces a feed's icon.
func (t *Tx) SaveIcon(id model.FeedID, i Icon) error {
	return t.Exec(`INSERT INTO icons (feed_id, token, source_hash, next_check_at, media_type, data) VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT (feed_id) DO UPDATE SET token = excluded.token, source_hash = excluded.source_hash,
			next_check_at = excluded.next_check_at, media_type = excluded.media_type, data = excluded.data`,
		id, i.Token, i.Source, i.NextCheck, i.Type, blob(string(i.Data)))
}
