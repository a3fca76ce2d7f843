// Command reader is a feed reader with a database of its own, which uses package
// match to recognise entries. It takes each file as one poll of a feed:
//
//	go run ./examples/reader reader.db https://harbourbees.example/feed.xml examples/polls/*.xml
package main

import (
	"database/sql"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	_ "modernc.org/sqlite"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/match"
)

// The table articles is the reader's own, and matcher is all that package match needs.
const schema = `
CREATE TABLE IF NOT EXISTS articles (id INTEGER PRIMARY KEY AUTOINCREMENT, feed TEXT, guid TEXT, link TEXT, title TEXT);
CREATE TABLE IF NOT EXISTS matcher (feed TEXT, name TEXT, value BLOB, PRIMARY KEY (feed, name))`

func main() {
	if len(os.Args) < 4 {
		log.Fatal("usage: reader DATABASE FEED-ADDRESS FILE...")
	}
	if err := run(os.Stdout, os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer, database, address string, files []string) error {
	db, err := sql.Open("sqlite", database)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }() // all is committed or rolled back by then
	if _, err := db.Exec(schema); err != nil {
		return err
	}
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after Commit
	s := store{tx, address}
	if err := adopt(s); err != nil {
		return err
	}
	for _, file := range files {
		if err := poll(out, s, file); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	return tx.Commit()
}

func poll(out io.Writer, s store, file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	doc, err := feed.Parse(data, feed.WithBase(s.feed))
	if err != nil {
		return err
	}
	decisions, err := match.Record(s, match.Poll{Entries: doc.Entries, Format: doc.Format, Damaged: doc.Damaged, Time: time.Now()})
	if err != nil {
		return err
	}
	for i, d := range decisions {
		e := &doc.Entries[i]
		if d.Action != match.Keep {
			if _, err := s.tx.Exec(`UPDATE articles SET link = ?, title = ? WHERE id = ?`, e.Link, e.Title.Plain(), d.Key); err != nil {
				return err
			}
		}
		if d.Change == match.New || d.Edited {
			if _, err := fmt.Fprintf(out, "%d %s %q\n", d.Key, d.Change, e.Title.Plain()); err != nil {
				return err
			}
		}
	}
	return nil
}

// adopt hands the matcher the articles from before the reader used it.
func adopt(s store) error {
	rows, err := s.tx.Query(`SELECT id, guid, link, title FROM articles
		WHERE feed = ?1 AND NOT EXISTS (SELECT 1 FROM matcher WHERE feed = ?1)`, s.feed)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }() // rows.Err has any error
	entries := map[match.Key]feed.Entry{}
	for rows.Next() {
		var key match.Key
		var e feed.Entry
		if err := rows.Scan(&key, &e.ID, &e.Link, &e.Title.Value); err != nil {
			return err
		}
		entries[key] = e
	}
	if err := rows.Err(); err != nil {
		return err
	}
	return match.Adopt(s, entries)
}
