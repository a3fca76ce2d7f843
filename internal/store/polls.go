package store

import (
	"encoding/binary"
	"errors"
	"time"

	"github.com/idemfeed/idem/internal/model"
)

// PollID names an ingested document.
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
	return t.Exec(`INSERT INTO polls (feed_id, at, body_hash, keys) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		id.Feed, id.At, id.BodyHash, blob(string(encoded)))
}

// PollKeys returns the keys that SavePoll recorded, if the document was ingested.
func (r *Reader) PollKeys(id PollID) (keys []model.Key, found bool, err error) {
	rows, err := column[[]byte](r, `SELECT keys FROM polls WHERE feed_id = ? AND at = ? AND body_hash = ?`, id.Feed, id.At, id.BodyHash)
	if err != nil || len(rows) == 0 {
		return nil, false, err
	}
	for encoded := rows[0]; len(encoded) > 0; {
		key, width := binary.Uvarint(encoded)
		if width <= 0 {
			return nil, false, errors.New("the record of an ingested document is damaged")
		}
		keys, encoded = append(keys, model.Key(key)), encoded[width:]
	}
	return keys, true, nil
}

// ForgetPolls drops the records of a feed's ingested documents.
func (t *Tx) ForgetPolls(id model.FeedID) error {
	return t.Exec(`DELETE FROM polls WHERE feed_id = ?`, id)
}

// FirstPoll returns the time of the poll that brought a feed's first entry.
func (r *Reader) FirstPoll(id model.FeedID) (time.Time, error) {
	return one(r, nil, func(at *time.Time) []any { return []any{timestamp{at}} },
		`SELECT first_seen FROM entries WHERE feed_id = ? AND imported_by = 0 ORDER BY key LIMIT 1`, id)
}
