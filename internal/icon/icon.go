// Package icon finds and stores the icon of each feed's site, behind the polls.
//
// Each feed's icon has a random address of its own. An app can load it without a
// login, and nobody can tell from it which feeds other accounts follow.
package icon

import (
	"bytes"
	"context"
	"crypto/rand"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/idemfeed/idem/internal/background"
	"github.com/idemfeed/idem/internal/picture"
	"github.com/idemfeed/idem/internal/poller"
	"github.com/idemfeed/idem/internal/store"
)

const (
	// An icon is fetched again after refreshInterval. Where none was found, it is looked for again after retryInterval.
	refreshInterval = 30 * 24 * time.Hour
	retryInterval   = 7 * 24 * time.Hour

	// idleInterval is the least time between two scans of the feeds that find nothing to do.
	idleInterval = 3 * time.Second
	// feedsPerStep is also the most requests at a time.
	feedsPerStep = 4
)

// Service looks for icons, and returns the stored ones.
type Service struct {
	store  *store.Store
	poller *poller.Poller
	now    func() time.Time
	// idleUntil is in Unix nanoseconds.
	idleUntil atomic.Int64
}

// New returns a Service.
func New(s *store.Store, p *poller.Poller, now func() time.Time) *Service {
	return &Service{store: s, poller: p, now: now}
}

// Named returns the icon whose path is model.IconPrefix followed by token.
func (s *Service) Named(ctx context.Context, token string) (picture.Picture, error) {
	stored, err := s.store.Read(ctx).IconNamed(token)
	return picture.Picture{Type: stored.Type, Data: stored.Data}, err
}

// Due reports whether Step has work.
func (s *Service) Due(ctx context.Context) (bool, error) {
	if time.Now().UnixNano() < s.idleUntil.Load() {
		return false, nil
	}
	due, err := s.store.Read(ctx).FeedsNeedingIcons(s.now(), 1)
	if len(due) == 0 {
		s.idleUntil.Store(time.Now().Add(idleInterval).UnixNano())
	}
	return len(due) > 0, err
}

// Step updates the icons of a few feeds, and reports whether there may be more.
func (s *Service) Step(ctx context.Context) (more bool, err error) {
	reader := s.store.Read(ctx)
	due, err := reader.FeedsNeedingIcons(s.now(), feedsPerStep)
	if err != nil {
		return false, err
	}
	// Feeds of one source take turns, so that only the first makes requests.
	bySource := map[store.Hash][]store.Feed{}
	for _, id := range due {
		f, err := reader.Feed(id)
		if err != nil {
			return false, err
		}
		source := sourceOf(f).hash()
		bySource[source] = append(bySource[source], f)
	}
	var group errgroup.Group
	for _, feeds := range bySource {
		group.Go(func() (err error) {
			for i := 0; i < len(feeds) && err == nil; i++ {
				err = background.Recover(func() error { return s.update(ctx, feeds[i]) })
			}
			return err
		})
	}
	return len(due) == feedsPerStep, group.Wait()
}

// update stores a feed's icon. If none is found, the feed keeps the one that it has.
func (s *Service) update(ctx context.Context, f store.Feed) error {
	reader, source := s.store.Read(ctx), sourceOf(f)
	stored, err := reader.IconOf(f.ID)
	if err != nil {
		return err
	}
	latest, err := reader.FreshIcon(source.hash(), s.now())
	if err != nil {
		return err
	}
	if latest.NextCheck.IsZero() {
		latest.NextCheck = s.now().Add(retryInterval)
		if found, ok := s.find(ctx, f, source); ok {
			latest = store.Icon{Type: found.Type, Data: found.Data, NextCheck: s.now().Add(refreshInterval)}
		}
	}
	stored.Source, stored.NextCheck = source.hash(), latest.NextCheck
	if len(latest.Data) > 0 && !bytes.Equal(latest.Data, stored.Data) {
		stored.Token, stored.Type, stored.Data = rand.Text(), latest.Type, latest.Data
	}
	return s.store.Write(ctx, func(tx *store.Tx) error { return tx.SaveIcon(f.ID, stored) })
}
