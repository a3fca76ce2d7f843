package library

import (
	"context"
	"errors"
	"time"

	"github.com/idemfeed/idem/internal/episode"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Episode describes the recording of an entry that [Library.Entry] has returned.
func (l *Library) Episode(ctx context.Context, entry model.Entry) (model.Episode, error) {
	reader := l.data.readAsStored(ctx)
	marks, err := reader.Marks(entry.Key)
	if err != nil {
		return model.Episode{}, err
	}
	f, err := reader.Shared.Feed(entry.FeedID)
	described := episode.Describe(entry, f.Artwork)
	described.Played = marks.Played
	return described, err
}

// SetPlayed stores how far the account has played an entry's recording. 0 is its start.
func (l *Library) SetPlayed(ctx context.Context, key model.Key, played time.Duration) error {
	if played < 0 || played > episode.MaxDuration {
		return model.Invalidf("a time in a recording is from 0 to %.0f hours", episode.MaxDuration.Hours())
	}
	return l.data.Write(ctx, func(tx *store.AccountTx) error {
		keys, err := resolveKeys(tx.AccountReader, key)
		if err != nil {
			return err
		}
		return tx.SetPlayed(keys[0], played)
	})
}

// Chapters returns the chapters of an entry's recording, in order. It fetches
// them if the feed only links to them.
func (l *Library) Chapters(ctx context.Context, key model.Key) ([]model.Chapter, error) {
	entry, err := l.Entry(ctx, key)
	if err != nil {
		return nil, err
	}
	chapters, address := episode.InlineChapters(entry), episode.ChaptersFile(entry)
	if len(chapters) > 0 || address == "" {
		return chapters, nil
	}
	f, err := l.data.readAsStored(ctx).Shared.Feed(entry.FeedID)
	if err != nil {
		return nil, err
	}
	request := fetch.Request{URL: address, Resource: fetch.Other, MaxSize: episode.MaxChaptersSize, PublicOnly: l.publicOnly}
	response, err := l.parts.Poller.GetLinked(ctx, f, request)
	if err == nil {
		chapters, err = episode.ParseChapters(response.Body)
	} else if _, isFetch := errors.AsType[*fetch.Error](err); !isFetch {
		return nil, err
	}
	if err != nil {
		return nil, model.Unreachablef("the chapters cannot be read: %w", err)
	}
	return chapters, nil
}
