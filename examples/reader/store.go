package main

import (
	"database/sql"
	"errors"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/match"
)

// store is the match.Store of one feed, within one transaction.
type store struct {
	tx   *sql.Tx
	feed string
}

func (s store) Get(name string) (value []byte, err error) {
	err = s.tx.QueryRow(`SELECT value FROM matcher WHERE feed = ? AND name = ?`, s.feed, name).Scan(&value)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return value, err
}

func (s store) Put(name string, value []byte) error {
	_, err := s.tx.Exec(`INSERT INTO matcher VALUES (?, ?, ?)
		ON CONFLICT (feed, name) DO UPDATE SET value = excluded.value`, s.feed, name, value)
	return err
}

func (s store) Insert(e *feed.Entry) (key match.Key, err error) {
	err = s.tx.QueryRow(`INSERT INTO articles (feed, guid, link, title) VALUES (?, ?, ?, ?) RETURNING id`,
		s.feed, e.ID, e.Link, e.Title.Plain()).Scan(&key)
	return key, err
}
