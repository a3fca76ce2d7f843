// Package ingest parses, matches and commits one poll of a feed, and splits and
// merges entries. It knows no account: what it does reaches the accounts through
// the change log.
package ingest

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/background"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
	"github.com/idemfeed/idem/match"
)

// Ingester stores documents. It is safe for concurrent use, also by several processes.
type Ingester struct {
	store   *store.Store
	maxSize int64
	now     func() time.Time
	// parsing and matching limit the polls that do so at one time. With one limit for
	// both, the first poll would be matched only when all others had been parsed.
	parsing, matching *semaphore.Weighted
}

// New returns an Ingester that refuses documents of more than maxSize bytes.
func New(s *store.Store, maxSize int64, now func() time.Time) *Ingester {
	// One processor is left for the writer, for which all polls wait. If all are
	// busy, Go also takes up to 10 ms to notice each answer from PostgreSQL.
	workers := int64(max(1, runtime.GOMAXPROCS(0)-1))
	return &Ingester{store: s, maxSize: maxSize, now: now, parsing: semaphore.NewWeighted(workers), matching: semaphore.NewWeighted(workers)}
}

// Document is one parsed poll of a feed.
type Document struct {
	*feed.Feed
	Source store.Feed
	At     time.Time
	// PagedRows counts the rows at the end that come from the feed's older pages.
	PagedRows int
	// Review, unless nil, is called with the decision for each row before the
	// commit, with no lock held. If it returns an error, nothing is stored.
	Review func([]match.Decision) error
	// reportRows asks for model.Poll.Rows.
	reportRows bool
}

// OnCommit is more work for the end of a poll's transaction. It may change the
// poll's report. Like all work in a transaction, it may be run more than once.
type OnCommit func(*store.Tx, *model.Poll) error

// Parse reads a document that came from base, which may be empty.
func (in *Ingester) Parse(ctx context.Context, data []byte, base, charset string) (parsed *feed.Feed, err error) {
	err = runLimited(ctx, in.parsing, func() (err error) {
		parsed, err = feed.Parse(data, feed.WithBase(base), feed.WithCharset(charset), feed.WithMaxSize(in.maxSize))
		return err
	})
	return parsed, err
}

// Store stores a poll. It matches without a lock
// and commits in one transaction, and starts over if another process changed the
// feed in between. before runs first in that transaction, and must update the
// feed's row. Without after, the transaction is in the queue store.Polls.
func (in *Ingester) Store(ctx context.Context, doc Document, before func(*store.Tx) error, after OnCommit) (model.Poll, error) {
	queue := store.Serial
	if after == nil {
		queue = store.Polls
	}
	for {
		var matched *matchedDocument
		err := runLimited(ctx, in.matching, func() (err error) {
			// These reads are short, and a context that can end costs each a goroutine.
			matched, err = matchDocument(in.store.Read(context.WithoutCancel(ctx)), doc)
			return err
		})
		if err == nil && doc.Review != nil {
			err = doc.Review(matched.result.Decisions)
		}
		if err != nil {
			return model.Poll{}, err
		}
		var poll model.Poll
		err = in.store.WriteIn(ctx, queue, func(tx *store.Tx) (err error) {
			if err := before(tx); err != nil {
				return err
			}
			// The feed's earlier polls come first in the log. One that was
			// committed after this transaction began makes this poll stale.
			if !tx.HasNumbered() {
				if err := NumberChanges(tx); err != nil {
					return err
				}
			}
			if poll, err = commit(tx, matched, in.now()); err != nil || after == nil {
				return err
			}
			return after(tx, &poll)
		})
		if !errors.Is(err, store.ErrStale) {
			return poll, err
		}
	}
}

// runLimited runs work on an untrusted document. A panic in it is that poll's error.
func runLimited(ctx context.Context, limit *semaphore.Weighted, work func() error) error {
	if err := limit.Acquire(ctx, 1); err != nil {
		return err
	}
	defer limit.Release(1)
	return background.Recover(work)
}

// matchedDocument is a document with the matcher's decisions, which hold for as
// long as the feed's memory is at that version.
type matchedDocument struct {
	Document
	version store.Version
	// previous is the memory that it was matched against.
	previous match.Memory
	result   *match.Result
	// contents has the stored form of each row that has to be stored.
	contents []*store.Content
	// newDictionary is set if the contents need a dictionary that is not stored yet.
	newDictionary store.Dictionary
}

func matchDocument(reader *store.Reader, doc Document) (*matchedDocument, error) {
	memory, version, err := reader.Memory(doc.Source.ID)
	if err != nil {
		return nil, err
	}
	matched, err := matchAgainst(reader, doc, memory, reader.Archive(doc.Source.ID))
	if err == nil {
		matched.version = version
	}
	return matched, err
}

func matchAgainst(reader *store.Reader, doc Document, memory match.Memory, archive match.Archive) (*matchedDocument, error) {
	poll := match.Poll{Entries: doc.Entries, Format: doc.Format, Time: doc.At, Strict: doc.Source.Strict, Damaged: doc.Damaged}
	result, err := match.Match(poll, memory, archive)
	if err != nil {
		return nil, fmt.Errorf("matching: %w", err)
	}
	matched := &matchedDocument{Document: doc, previous: memory, result: result, contents: make([]*store.Content, len(doc.Entries))}
	if !slices.ContainsFunc(result.Decisions, func(d match.Decision) bool { return d.Action != match.Keep }) {
		return matched, nil
	}
	dictionary, err := reader.Dictionary(doc.Source.ID)
	if err == nil && dictionary == nil {
		dictionary, err = store.NewDictionary(doc.Entries)
		matched.newDictionary = dictionary
	}
	if err != nil {
		return nil, err
	}
	for i, decision := range result.Decisions {
		if decision.Action == match.Keep {
			continue
		}
		if matched.contents[i], err = contentWith(dictionary, &doc.Entries[i], decision.Digest); err != nil {
			return nil, err
		}
		if matched.contents[i].Author == "" {
			matched.contents[i].Author = feedAuthor(doc.Feed)
		}
	}
	return matched, nil
}

// EmptyPoll returns the report of a poll that changed nothing.
func EmptyPoll(f store.Feed) model.Poll {
	return model.Poll{Feed: f.Address, FeedID: f.ID, Title: model.FeedTitle("", f.Title, f.Address)}
}
