package output

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

const (
	// retention is how long a clean feed keeps an entry or a tombstone: 30 days,
	// and one more for a reader that is late.
	retention = 31 * 24 * time.Hour
	// minEntries is how many of the newest entries and tombstones it keeps beyond that.
	minEntries = 50
	// sharePageSize is how many arrivals one page of a share has. A reader that
	// does not follow links to further pages must poll before more have arrived.
	sharePageSize = 1000
	// starredPageSize is larger, since an old entry that gets a star is far down the list.
	starredPageSize = 10 * sharePageSize
)

// Feed is what a clean feed, or a page of one, holds at one time. The entries'
// texts are not read until it is written, so its Version is cheap.
type Feed struct {
	// Next, unless 0, is the value of before that gives the next page.
	Next model.Key

	head      clean.Feed
	presenter *Presenter
	items     []item
	// undelivered has the items that are new to the request's recipient.
	undelivered []model.Key
	outgoing    library.Outgoing
}

// item is an entry of a Feed.
type item struct {
	store.OutputEntry
	id string
	// copies has the keys of the article's copies, its own included.
	copies []model.Key
}

// request says what a Feed is to hold.
type request struct {
	format feed.Format
	title  string
	// filterOf returns the conditions, and as the limit the number of newest entries to have.
	filterOf func(*store.AccountReader) (model.Filter, error)
	// polled adds what arrived within the retention time.
	polled bool
	// paged divides that into pages by arrival. before is 0 for the first page.
	paged  bool
	before model.Key
	// recipient, unless empty, keeps getting the copies that it has been given.
	recipient store.Recipient
}

func constantFilter(filter model.Filter) func(*store.AccountReader) (model.Filter, error) {
	return func(*store.AccountReader) (model.Filter, error) { return filter, nil }
}

// List returns the entries that a filter selects as a clean feed, each article once.
func (s *Service) List(ctx context.Context, lib *library.Library, filter model.Filter, format feed.Format) (*Feed, error) {
	scope, err := lib.Data().CheckScope(s.reader(ctx, lib), filter.Scope())
	if err != nil {
		return nil, err
	}
	filter.Folder, filter.Limit = scope.Folder, cmp.Or(filter.Limit, math.MaxInt32)
	return s.build(ctx, lib, request{format: format, filterOf: constantFilter(filter)})
}

// Shared returns a page of the share that has a secret, or ErrNotFound. before is
// 0 for the first page, and else the Next of the previous one.
func (s *Service) Shared(ctx context.Context, secret string, format feed.Format, before model.Key) (*Feed, error) {
	reader := s.store.Read(ctx)
	share, err := reader.Share(secret)
	if err != nil {
		return nil, err
	}
	account, err := reader.Account(share.Account)
	if err != nil {
		return nil, err
	}
	built, err := s.build(ctx, s.libraries.For(account), request{
		format: format, title: share.Title, polled: true, paged: true, before: before, recipient: store.ShareRecipient(share.ID),
		filterOf: func(reader *store.AccountReader) (model.Filter, error) {
			share, err := reader.Shared.Share(secret)
			filter := share.Filter()
			filter.Limit = minEntries
			return filter, err
		},
	})
	if err == nil {
		built.head.ID = clean.Derive("share " + secret)
	}
	return built, err
}

// Planet returns the clean feed of a scope with at least its newest entries, and
// the feeds that make it up. Of a view, those are the ones with an entry there.
func (s *Service) Planet(ctx context.Context, lib *library.Library, scope model.Scope, title string, newest int) (*clean.Feed, []clean.Member, error) {
	scope, err := lib.Data().CheckScope(s.reader(ctx, lib), scope)
	if err != nil {
		return nil, nil, err
	}
	filter := scope.Filter()
	filter.Limit = max(newest, minEntries)
	built, err := s.build(ctx, lib, request{
		format: feed.Atom10, title: title, filterOf: constantFilter(filter), polled: true,
		recipient: store.Recipient(fmt.Sprintf("planet %d %q %q", scope.Feed, scope.Folder, scope.View)),
	})
	if err != nil {
		return nil, nil, err
	}
	document := built.head
	for entry, err := range built.entries() {
		if err != nil {
			return nil, nil, err
		}
		document.Entries = append(document.Entries, entry)
	}
	return &document, built.members(scope), nil
}

func (s *Service) build(ctx context.Context, lib *library.Library, r request) (built *Feed, err error) {
	err = lib.Data().ReadOutgoing(ctx, r.filterOf, func(reader *store.AccountReader, outgoing library.Outgoing) (err error) {
		built, err = newFeed(reader, outgoing, r, s.now().Add(-retention))
		return err
	})
	if err != nil {
		return nil, err
	}
	if len(built.undelivered) == 0 {
		return built, nil
	}
	return built, lib.Data().Write(ctx, func(tx *store.AccountTx) error { return tx.MarkDelivered(r.recipient, built.undelivered) })
}

func newFeed(reader *store.AccountReader, outgoing library.Outgoing, r request, since time.Time) (_ *Feed, err error) {
	scope := outgoing.Scope()
	f := &Feed{outgoing: outgoing, head: clean.Feed{
		Format: r.format, Title: r.title, ID: clean.Derive(fmt.Sprintf("scope %d %q %q", scope.Feed, scope.Folder, scope.View)),
	}}
	if f.presenter, err = NewPresenter(reader); err != nil {
		return nil, err
	}
	if r.title == "" {
		if f.head.Title, err = titleOfScope(reader, scope); err != nil {
			return nil, err
		}
	}
	if scope.Feed != 0 {
		f.head.Link = f.presenter.member(scope.Feed).Site
	}
	c := &chooser{Presenter: f.presenter, Outgoing: outgoing, request: r, since: since}
	if f.items, f.Next, err = c.choose(); err != nil {
		return nil, err
	}
	if r.before == 0 {
		if f.head.Deleted, err = c.tombstones(f.items); err != nil {
			return nil, err
		}
	}
	if r.recipient == "" {
		return f, nil
	}
	keys := keysOfItems(f.items)
	delivered, err := reader.Delivered(r.recipient, keys)
	known := model.KeySet(delivered)
	f.undelivered = slices.DeleteFunc(keys, func(key model.Key) bool { return known[key] })
	return f, err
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
		if (named || within[id]) && s.Followed() && !f.outgoing.Withheld[id] {
			members = append(members, f.presenter.member(id))
		}
	}
	return members
}
