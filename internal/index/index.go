// Package index keeps the search index up to date with the change log. Polls
// leave that undone, since indexing an entry costs several times as much as storing it.
package index

import (
	"context"
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// batchSize keeps a transaction of the indexer short, so that polls and marks go on.
const batchSize = 200

// Indexer follows the change log. It is safe for concurrent use, also by several processes.
type Indexer struct {
	store *store.Store
	// running keeps this process from indexing the same changes twice.
	running *semaphore.Weighted
}

// New returns the indexer of a store.
func New(s *store.Store) *Indexer { return &Indexer{store: s, running: semaphore.NewWeighted(1)} }

// Behind reports whether the log has changes that the index lacks.
func (x *Indexer) Behind(ctx context.Context) (bool, error) {
	indexed, last, err := x.progress(ctx)
	return indexed < last, err
}

func (x *Indexer) progress(ctx context.Context) (indexed, last model.Seq, err error) {
	reader := x.store.Read(ctx)
	if last, err = reader.LastSeq(); err != nil {
		return 0, 0, err
	}
	indexed, err = reader.Indexed()
	return indexed, last, err
}

// Update brings the index up to the end of the log as it is now. progress may be nil.
func (x *Indexer) Update(ctx context.Context, progress func(done, total int)) error {
	start, end, err := x.progress(ctx)
	for at := start; err == nil && at < end; {
		if at, err = x.indexBatch(ctx); err == nil && progress != nil {
			progress(int(min(at, end)-start), int(end-start))
		}
	}
	if err != nil || end-start <= max(start, batchSize) {
		return err
	}
	return x.merge(ctx)
}

// merge joins the parts that the batches have left, which makes the index smaller and
// searches faster. It rewrites the whole index, so it is done only when that has doubled.
func (x *Indexer) merge(ctx context.Context) (err error) {
	for step, more := 0, true; more && err == nil; step++ {
		err = x.store.WriteIn(ctx, store.Indexing, func(tx *store.Tx) (err error) {
			more, err = tx.MergeIndex(step)
			return err
		})
	}
	return err
}

// Step indexes one batch of changes, and reports whether more are left.
func (x *Indexer) Step(ctx context.Context) (more bool, err error) {
	if _, err := x.indexBatch(ctx); err != nil {
		return false, err
	}
	return x.Behind(ctx)
}

// indexBatch indexes the next changes, and returns the last that the index has.
func (x *Indexer) indexBatch(ctx context.Context) (model.Seq, error) {
	if err := x.running.Acquire(ctx, 1); err != nil {
		return 0, err
	}
	defer x.running.Release(1)
	reader := x.store.Read(ctx)
	from, err := reader.Indexed()
	if err != nil {
		return 0, err
	}
	rewrites, err := reader.Rewrites(from, batchSize)
	if err != nil || len(rewrites) == 0 {
		return from, err
	}
	keys := make([]model.Key, len(rewrites))
	for i, rewrite := range rewrites {
		keys[i] = rewrite.Key
	}
	documents, err := documentsOf(reader, slices.Compact(slices.Sorted(slices.Values(keys))))
	if err != nil {
		return 0, err
	}
	var reached model.Seq
	err = x.store.WriteIn(ctx, store.Indexing, func(tx *store.Tx) (err error) {
		if reached, err = tx.Indexed(); err != nil || reached != from { // another process was quicker
			return err
		}
		if err := tx.Index(documents); err != nil {
			return err
		}
		reached = rewrites[len(rewrites)-1].Seq
		return tx.SetIndexed(reached)
	})
	return reached, err
}

// Reindex stores the words of entries as the transaction has them. It is for a
// change of text that the log does not show.
func Reindex(tx *store.Tx, keys []model.Key) error {
	if len(keys) == 0 {
		return nil
	}
	documents, err := documentsOf(&tx.Reader, keys)
	if err != nil {
		return err
	}
	return tx.Index(documents)
}

// Rebuild indexes every entry within one transaction.
func Rebuild(ctx context.Context, tx *store.Tx, progress func(done, total int)) error {
	last, err := tx.LastKey()
	for done := model.Key(0); err == nil && done < last; err = ctx.Err() {
		keys := model.KeyRange(done+1, min(done+batchSize, last))
		if err := Reindex(tx, keys); err != nil {
			return err
		}
		done += model.Key(len(keys))
		progress(int(done), int(last))
	}
	return err
}

func documentsOf(reader *store.Reader, keys []model.Key) ([]store.Document, error) {
	articles, err := reader.ArticlesOf(keys)
	if err != nil {
		return nil, err
	}
	inArticles := map[model.Key][]string{}
	for _, article := range articles {
		inArticles[article.Key] = append(inArticles[article.Key], articleWords(article)...)
	}
	entries, err := reader.FeedEntries(keys, true)
	documents := make([]store.Document, len(entries))
	for i, entry := range entries {
		document := Document{Title: entry.Title, Link: entry.Link, Author: entry.Author, Content: entry.Content}
		documents[i] = store.Document{Key: entry.Key, Words: append(document.words(entry.FirstSeen), inArticles[entry.Key]...)}
	}
	return documents, err
}
