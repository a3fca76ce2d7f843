package output

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
	"github.com/idemfeed/idem/internal/version"
)

const (
	// cleanWindow is how long a clean feed keeps an arrival or a tombstone: 30
	// days, and one for a reader that is late.
	cleanWindow = 31 * 24 * time.Hour
	// cleanFloor is how many of the newest entries and tombstones it keeps beyond that.
	cleanFloor = 50
	// pageSize is how many entries are read at a time.
	pageSize = 500
)

// Feed is what a clean feed holds at one time. Its texts are not read until
// Document is called, so its Version is cheap.
type Feed struct {
	head      clean.Feed
	presenter *Presenter
	items     []item
}

// item is an entry of a Feed.
type item struct {
	store.OutputEntry
	id string
	// copies has the entry's copies, which are left out.
	copies []model.Key
}

// request says what a Feed is to hold.
type request struct {
	format    feed.Format
	title     string
	scope     model.Scope
	selection store.Selection
	// since, unless zero, adds all that arrived from then on to what the
	// selection's limit lets through.
	since time.Time
	// recipient, unless empty, keeps getting the copies that it has been given.
	recipient store.Recipient
}

// List returns the entries that a filter selects as a clean feed, each article once.
func (s *Service) List(ctx context.Context, lib *library.Library, filter model.Filter, format feed.Format) (*Feed, error) {
	selection, err := lib.Data().Selection(ctx, filter)
	if err != nil {
		return nil, err
	}
	selection.Limit = cmp.Or(filter.Limit, math.MaxInt32)
	return s.build(ctx, lib.Data(), request{format: format, scope: filter.Scope(), selection: selection})
}

// Shared returns the clean feed of the share that has a secret, or ErrNotFound.
func (s *Service) Shared(ctx context.Context, secret string, format feed.Format) (*Feed, error) {
	reader := s.store.Read(ctx)
	share, err := reader.Share(secret)
	if err != nil {
		return nil, err
	}
	account, err := reader.Account(share.Account)
	if err != nil {
		return nil, err
	}
	data := s.libraries.For(account).Data()
	r, err := s.polledRequest(ctx, data, share.Scope, cleanFloor)
	if err != nil {
		return nil, err
	}
	r.format, r.title, r.recipient = format, share.Title, store.ShareRecipient(share.ID)
	built, err := s.build(ctx, data, r)
	if err == nil {
		built.head.ID = clean.Derive("share " + secret)
	}
	return built, err
}

// Planet returns the clean feed of a scope with at least its newest entries, and
// the feeds that make it up, by title. Of a view, those are the ones with an entry there.
func (s *Service) Planet(ctx context.Context, lib *library.Library, scope model.Scope, title string, newest int) (*clean.Feed, []clean.Member, error) {
	data := lib.Data()
	reader, err := data.Read(ctx)
	if err != nil {
		return nil, nil, err
	}
	if scope, err = data.CheckScope(reader, scope); err != nil {
		return nil, nil, err
	}
	r, err := s.polledRequest(ctx, data, scope, max(newest, cleanFloor))
	if err != nil {
		return nil, nil, err
	}
	r.format, r.title, r.recipient = feed.Atom10, title, store.Recipient(fmt.Sprintf("planet %d %q %q", scope.Feed, scope.Folder, scope.View))
	built, err := s.build(ctx, data, r)
	if err != nil {
		return nil, nil, err
	}
	document, err := built.Document()
	return document, built.members(scope), err
}

// polledRequest asks for a feed that readers poll.
func (s *Service) polledRequest(ctx context.Context, data library.Data, scope model.Scope, floor int) (request, error) {
	selection, err := data.ScopeSelection(ctx, scope)
	selection.Limit = floor
	if slices.ContainsFunc(selection.Terms, func(t store.Term) bool { return t.Test == store.IsStarred && !t.Not }) {
		selection.Limit = math.MaxInt32 // an entry joins such a view when it is starred, however old it is
	}
	return request{scope: scope, selection: selection, since: s.now().Add(-cleanWindow)}, err
}

func (s *Service) build(ctx context.Context, data library.Data, r request) (*Feed, error) {
	reader, err := data.Read(ctx)
	if err != nil {
		return nil, err
	}
	items, err := choose(reader, r)
	if err != nil {
		return nil, err
	}
	built := &Feed{head: clean.Feed{Format: r.format, Title: r.title}, items: items}
	if built.head.Deleted, err = tombstones(reader, r, items, s.now().Add(-cleanWindow)); err != nil {
		return nil, err
	}
	// The presenter is made after the entries are read, so that it has the feed of each.
	if built.presenter, err = NewPresenter(reader); err != nil {
		return nil, err
	}
	if r.title == "" {
		if built.head.Title, err = titleOfScope(reader, r.scope); err != nil {
			return nil, err
		}
	}
	if r.scope.Feed != 0 {
		built.head.Link = built.presenter.member(r.scope.Feed).Site
	}
	built.head.ID = clean.Derive(fmt.Sprintf("scope %d %q %q", r.scope.Feed, r.scope.Folder, r.scope.View))
	if r.recipient == "" {
		return built, nil
	}
	keys := keysOfItems(items)
	delivered, err := reader.Delivered(r.recipient, keys)
	if err != nil || len(delivered) == len(keys) { // as for most polls
		return built, err
	}
	known := model.KeySet(delivered)
	keys = slices.DeleteFunc(keys, func(key model.Key) bool { return known[key] })
	return built, data.Write(ctx, func(tx *store.AccountTx) error { return tx.MarkDelivered(r.recipient, keys) })
}

func keysOfItems(items []item) []model.Key {
	keys := make([]model.Key, len(items))
	for i := range items {
		keys[i] = items[i].Key
	}
	return keys
}

func (f *Feed) members(scope model.Scope) []clean.Member {
	within := map[model.FeedID]bool{}
	for _, it := range f.items {
		within[it.FeedID] = true
	}
	var members []clean.Member
	for _, id := range slices.Sorted(maps.Keys(f.presenter.feeds)) {
		s := f.presenter.feeds[id]
		named := scope.View == "" && (scope.Feed == 0 || scope.Feed == id) && (scope.Folder == "" || s.InFolder(scope.Folder))
		if (named || within[id]) && s.Followed() {
			members = append(members, f.presenter.member(id))
		}
	}
	return members
}

// Version differs between feeds that a reader could tell apart.
func (f *Feed) Version() string {
	sum := xxh3.New()
	fmt.Fprintln(sum, version.String(), f.head)
	described := map[model.FeedID]bool{}
	for _, it := range f.items {
		fmt.Fprintln(sum, it.Key, it.id, it.Digest, it.Pruned, it.Changed.Unix())
		if !described[it.FeedID] {
			described[it.FeedID] = true
			fmt.Fprintln(sum, f.presenter.member(it.FeedID))
		}
	}
	return fmt.Sprintf("%016x", sum.Sum64())
}

// Document reads the entries. It works under the context that the Feed was made with.
func (f *Feed) Document() (*clean.Feed, error) {
	byKey := make(map[model.Key]item, len(f.items))
	for _, it := range f.items {
		for _, key := range it.copies {
			byKey[key] = it
		}
	}
	for _, it := range f.items {
		byKey[it.Key] = it
	}
	idFor := func(s store.OutputEntry) string { return cmp.Or(byKey[s.Key].id, cleanID(s, f.head.Format)) }
	document := f.head
	for chunk := range slices.Chunk(keysOfItems(f.items), pageSize) {
		entries, err := f.presenter.reader.Entries(chunk, true)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			presented, err := f.presenter.present(entry, byKey[entry.Key].OutputEntry, idFor)
			if err != nil {
				return nil, err
			}
			document.Entries = append(document.Entries, presented)
		}
	}
	return &document, nil
}
