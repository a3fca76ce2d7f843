package store

import (
	"database/sql"
	"encoding/binary"
	"errors"
	"time"

	"github.com/idemfeed/idem/internal/model"
)

// PollID identifies an ingested document.
type PollID struct {
	Feed     model.FeedID
	At       time.Time
	BodyHash Hash
}

// SavePoll records that a document was ingested, with the key that each of its rows got.
func (t *Tx) SavePoll(id PollID, keys []model.Key) error {
	var encoded []byte
	for _, key := range keys {
		encoded = binary.AppendUvarint(encoded, uint64(key))
	}
	return t.Exec(`INSERT INTO polls (feed_id, at, body_hash, keys) VALUES (?, ?, ?, ?)
		ON CONFLICT (feed_id, at, body_hash) DO UPDATE SET keys = excluded.keys`, id.Feed, id.At, id.BodyHash, blob(string(encoded)))
}

// PollKeys returns the keys that SavePoll recorded, if the document was ingested.
func (r *Reader) PollKeys(id PollID) (keys []model.Key, found bool, err error) {
	rows, err := column[pollKeys](r, `SELECT keys FROM polls WHERE feed_id = ? AND at = ? AND body_hash = ?`, id.Feed, id.At, id.BodyHash)
	if err != nil || len(rows) == 0 {
		return nil, false, err
	}
	return rows[0], true, nil
}

// IngestedPoll is the time of an ingested document, with the key that each of its rows got.
type IngestedPoll struct {
	At   time.Time
	Keys []model.Key
}

// PollsAround returns the last ingested document with entries up to a time and the first after it, where there are such.
func (r *Reader) PollsAround(feed model.FeedID, at time.Time) ([]IngestedPoll, error) {
	const polls = `SELECT * FROM (SELECT at, keys FROM polls WHERE feed_id = ? AND keys IS NOT NULL AND `
	return collect(r, func(p *IngestedPoll) []any { return []any{timestamp{&p.At}, (*pollKeys)(&p.Keys)} },
		polls+`at <= ? ORDER BY at DESC LIMIT 1) AS earlier UNION ALL `+polls+`at > ? ORDER BY at LIMIT 1) AS later ORDER BY at`, feed, at, feed, at)
}

// pollKeys scans what SavePoll encoded.
type pollKeys []model.Key

func (p *pollKeys) Scan(value any) error {
	for encoded, _ := value.([]byte); len(encoded) > 0; {
		key, width := binary.Uvarint(encoded)
		if width <= 0 {
			return errors.New("the record of an ingested document is damaged")
		}
		*p, encoded = append(*p, model.Key(key)), encoded[width:]
	}
	return nil
}

// ReplacePollKey gives the rows that got the key from the key to, in a feed's ingested documents of a span of time.
func (t *Tx) ReplacePollKey(feed model.FeedID, from, to model.Key, since, until time.Time) error {
	changed := map[PollID]pollKeys{}
	err := t.each(func(rows *sql.Rows) error {
		id, keys := PollID{Feed: feed}, pollKeys{}
		err := rows.Scan(timestamp{&id.At}, &id.BodyHash, &keys)
		for i := range keys {
			if keys[i] == from {
				keys[i], changed[id] = to, keys
			}
		}
		return err
	}, `SELECT at, body_hash, keys FROM polls WHERE feed_id = ? AND at >= ? AND at <= ?`, feed, since, until)
	if err != nil {
		return err
	}
	for id, keys := range changed {
		if err := t.SavePoll(id, keys); err != nil {
			return err
		}
	}
	return nil
}

// FirstPoll returns the time of the poll that brought a feed's first entry.
func (r *Reader) FirstPoll(id model.FeedID) (time.Time, error) {
	return r.time(`SELECT first_seen FROM entries WHERE feed_id = ? AND imported_by = 0 ORDER BY key LIMIT 1`, id)
}
