package extract

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/background"
	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/discover"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/poller"
	"github.com/idemfeed/idem/internal/sanitize"
	"github.com/idemfeed/idem/internal/store"
)

const (
	// fetchedAtOnce is how many of an account's pages are requested and stored together.
	fetchedAtOnce = 16
	// claimTime is how long other processes leave a page to the one that requests it.
	claimTime = 5 * time.Minute
	// A page whose failure may pass is tried maxTries times. The wait starts at firstRetry, and quadruples.
	maxTries   = 3
	firstRetry = 15 * time.Minute
	// maxAge is the age beyond which an entry that has been read gets no article unasked.
	maxAge = 30 * 24 * time.Hour
	// maxForwardingPage is the size, in bytes, above which a page has more to it than a meta refresh.
	maxForwardingPage = 2 << 10
)

var errNoMore = errors.New("the page gives no more than the feed does")

// Service fetches articles. It is safe for concurrent use, also by several processes.
type Service struct {
	store     *store.Store
	libraries *library.Service
	client    *fetch.Client
	now       func() time.Time
}

// New returns the service of a store.
func New(s *store.Store, libraries *library.Service, client *fetch.Client, now func() time.Time) *Service {
	return &Service{store: s, libraries: libraries, client: client, now: now}
}

// Due reports whether an account waits for an article.
func (s *Service) Due(ctx context.Context) (bool, error) {
	accounts, err := s.store.Read(ctx).AccountsWithDueArticles(s.now())
	return len(accounts) > 0, err
}

// Step fetches some of the articles that each account waits for, and reports whether it found any.
func (s *Service) Step(ctx context.Context) (more bool, err error) {
	accounts, err := s.store.Read(ctx).AccountsWithDueArticles(s.now())
	for _, account := range accounts {
		_, failure := s.fetchSome(ctx, s.libraries.For(account))
		err = errors.Join(err, failure)
	}
	return len(accounts) > 0, err
}

// FetchDueForAll is FetchDue for every account, as the server would do it.
func (s *Service) FetchDueForAll(ctx context.Context) error {
	accounts, err := s.store.Read(ctx).AccountsWithFullText()
	for _, account := range accounts {
		_, failure := s.FetchDue(ctx, s.libraries.For(account), nil)
		err = errors.Join(err, failure)
	}
	return err
}

// Failures are the pages of one feed that could not be fetched, or had no article.
type Failures struct {
	Pages int
	// Last is why the last of them failed.
	Last error
}

// FetchDue fetches all the articles that an account waits for. A page's failure
// is no error, and is in the result. progress, unless nil, is called with the number of pages done.
func (s *Service) FetchDue(ctx context.Context, lib *library.Library, progress func(done, total int)) (map[model.FeedID]Failures, error) {
	reader, err := lib.Data().Read(ctx)
	if err != nil {
		return nil, err
	}
	total, err := reader.CountDueArticles(s.now())
	if err != nil || total == 0 {
		return nil, err
	}
	failures := map[model.FeedID]Failures{}
	for done := 0; ; {
		pages, err := s.fetchSome(ctx, lib)
		if err != nil || len(pages) == 0 {
			return failures, err
		}
		for _, p := range pages {
			if p.failure != nil && !errors.Is(p.failure, errNoMore) {
				failures[p.Feed] = Failures{failures[p.Feed].Pages + 1, p.failure}
			}
		}
		if done += len(pages); progress != nil {
			progress(min(done, total), total)
		}
	}
}

// Fetch gets the article of one entry now, unless it has one, and returns the entry.
// If the page fails or gives no more than the feed, the error is ErrUnreachable.
func (s *Service) Fetch(ctx context.Context, lib *library.Library, key model.Key) (model.Entry, error) {
	entry, err := lib.Entry(ctx, key)
	if err != nil || entry.Article != nil {
		return entry, err
	}
	pages, err := s.fetchAll(fetch.OnDemand(ctx), lib, []store.PageTask{{Key: entry.Key, Tries: maxTries}}, true)
	if err != nil {
		return entry, err
	}
	if failure := pages[0].failure; failure != nil {
		return entry, model.Unreachablef("the feed's text stays: %w", failure)
	}
	return lib.Entry(ctx, entry.Key)
}

// fetchSome returns the pages that it has dealt with.
func (s *Service) fetchSome(ctx context.Context, lib *library.Library) ([]*page, error) {
	var tasks []store.PageTask
	err := lib.Data().Write(ctx, func(tx *store.AccountTx) (err error) {
		tasks, err = tx.ClaimArticles(s.now(), s.now().Add(claimTime), fetchedAtOnce)
		return err
	})
	if err != nil || len(tasks) == 0 {
		return nil, err
	}
	return s.fetchAll(ctx, lib, tasks, false)
}

// page is the work on one entry's article.
type page struct {
	store.FullText
	entry   model.Entry
	failure error
}

// outcome returns what is stored of the page.
func (p *page) outcome() store.FullText {
	outcome := p.FullText
	if p.failure != nil {
		outcome.Failure = p.failure.Error()
	}
	return outcome
}

// fetchAll requests the entries' pages, and stores how each went.
func (s *Service) fetchAll(ctx context.Context, lib *library.Library, tasks []store.PageTask, asked bool) ([]*page, error) {
	reader, err := lib.Data().Read(ctx)
	if err != nil {
		return nil, err
	}
	pages := make([]*page, len(tasks))
	var requests errgroup.Group
	for i, task := range tasks {
		p := &page{FullText: store.FullText{PageTask: task}}
		pages[i] = p
		requests.Go(func() error { return s.fetchOne(ctx, lib, reader, p, asked) })
	}
	if err := errors.Join(requests.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	changed, err := dropRecurring(reader, pages)
	if err != nil {
		return nil, err
	}
	return pages, lib.Data().SaveArticles(ctx, changed)
}

// fetchOne returns only a failure of the database.
func (s *Service) fetchOne(ctx context.Context, lib *library.Library, reader *store.AccountReader, p *page, asked bool) error {
	entries, err := reader.Entries([]model.Key{p.Key}, true)
	if err != nil || len(entries) == 0 {
		return err
	}
	p.entry = entries[0]
	subscription, err := reader.Subscription(p.entry.ListedIn)
	if err != nil {
		return err
	}
	p.Feed, p.Selector = subscription.ID, subscription.Selector
	if !asked {
		if !subscription.FullText || p.entry.Status != model.StatusLive || p.entry.Read && s.now().Sub(p.entry.Arrived) > maxAge {
			return nil
		}
		if fetched, found, err := reader.Shared.FetchedArticle(p.Key, p.Selector); err != nil || found {
			p.HTML, p.Base, p.Blocks = fetched.HTML, fetched.Base, fetched.Blocks // another account has it
			return err
		}
	}
	p.failure = background.Recover(func() error { return s.request(ctx, subscription.Feed, lib.PublicOnly(), p) })
	if p.Tries++; mayPass(p.failure) && p.Tries < maxTries {
		p.NextTry = s.now().Add(firstRetry << (2 * (p.Tries - 1)))
	}
	return nil
}

func (s *Service) request(ctx context.Context, f store.Feed, publicOnly bool, p *page) error {
	if p.entry.Link == "" {
		return errors.New("the entry links to no page")
	}
	if f.Reach == int(fetch.ReachUnknown) { // the feed chose the link, and has not shown itself to be private
		f.Reach = int(fetch.ReachPublic)
	}
	response, err := s.getPage(ctx, f, publicOnly, p.entry.Link)
	if err != nil {
		return err
	}
	defer response.Release()
	article, err := articleIn(response, p.Selector)
	if err != nil {
		return err
	}
	if p.Blocks, err = blocksOf(article.HTML); err == nil {
		p.HTML, p.Base = article.HTML, article.Base
	}
	return err
}

// getPage requests a page, or the one to which it only forwards, as static sites do for a post that has moved.
func (s *Service) getPage(ctx context.Context, f store.Feed, publicOnly bool, address string) (*fetch.Response, error) {
	get := func(address string) (*fetch.Response, error) {
		request := poller.RequestFor(f, address)
		request.Resource, request.PublicOnly = fetch.Page, request.PublicOnly || publicOnly
		return s.client.Get(ctx, request)
	}
	response, err := get(address)
	if err != nil || len(response.Body) > maxForwardingPage {
		return response, err
	}
	target := discover.Read(response).Refresh
	if target == "" || target == response.URL {
		return response, nil
	}
	defer response.Release()
	if fetch.HostName(target) != fetch.HostName(response.URL) { // the page may be public although the feed is not
		f.Reach = int(fetch.ReachPublic)
	}
	return get(target)
}

func articleIn(response *fetch.Response, selector string) (Article, error) {
	kind := http.DetectContentType(response.Body)
	switch {
	case kind == "application/octet-stream" && strings.Contains(response.ContentType, "html"): // a page with a control character
	case !strings.HasPrefix(kind, "text/"):
		return Article{}, fmt.Errorf("the link leads to a file of the type %s, and to no page", kind)
	case strings.HasPrefix(kind, "text/plain") && response.ContentType == "text/plain":
		text, err := io.ReadAll(response.HTML())
		return Article{HTML: sanitize.HTML(feed.Text{Value: string(text)}, ""), Base: response.URL}, err
	}
	return Page{Data: response.Body, Charset: response.Charset, Address: response.URL}.Article(selector)
}

// mayPass reports whether a page is worth another try: its server did not answer, or was overloaded.
func mayPass(err error) bool {
	failure, ok := errors.AsType[*fetch.Error](err)
	return ok && (failure.Status == 0 || failure.Status == http.StatusTooManyRequests || failure.Status >= http.StatusInternalServerError)
}

// dropRecurring takes the blocks that recur on a feed's pages out of the new
// articles and the last ones. It returns the articles that are to be stored.
func dropRecurring(reader *store.AccountReader, pages []*page) (changed []store.FullText, err error) {
	byFeed := map[model.FeedID][]*page{}
	for _, p := range pages {
		if p.HTML == "" {
			changed = append(changed, p.outcome())
		} else {
			byFeed[p.Feed] = append(byFeed[p.Feed], p)
		}
	}
	for id, fetched := range byFeed {
		earlier, err := lastPages(reader, id, fetched)
		if err != nil {
			return nil, err
		}
		all := slices.Concat(fetched, earlier)
		blocks := map[string][]uint64{} // entries may link to parts of one page
		for _, p := range all {
			address, _, _ := strings.Cut(p.entry.Link, "#")
			blocks[address] = p.Blocks
		}
		recurring := recurringBlocks(slices.Collect(maps.Values(blocks)))
		for i, p := range all {
			before := p.HTML
			if p.HTML, err = withoutBlocks(p.HTML, recurring); err != nil {
				return nil, err
			}
			if before != "" && content.Size(feed.Text{Type: feed.HTML, Value: p.HTML}) <= content.Size(content.Text(p.entry.Content)) {
				p.HTML, p.failure = "", errNoMore
			}
			if i < len(fetched) || p.HTML != before {
				changed = append(changed, p.outcome())
			}
		}
	}
	return changed, nil
}

// lastPages returns the last pages that were fetched for a subscription, other than some.
func lastPages(reader *store.AccountReader, id model.FeedID, except []*page) (pages []*page, err error) {
	articles, err := reader.LastArticles(id, comparedPages-1)
	if err != nil {
		return nil, err
	}
	for _, article := range articles {
		entries, err := reader.Entries([]model.Key{article.Key}, true)
		if err != nil {
			return nil, err
		}
		if len(entries) > 0 && !slices.ContainsFunc(except, func(p *page) bool { return p.Key == article.Key }) {
			pages = append(pages, &page{FullText: article, entry: entries[0]})
		}
	}
	return pages, nil
}
