package publish

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/feedid"
)

// Site holds the feeds of a site by their paths from its root, such as
// "tags/honey/index.xml". [FindFeeds] lists those of a folder.
type Site map[string]*feed.Feed

// paths returns the site's paths, those nearest to the root first.
func (s Site) paths() []string {
	return slices.SortedFunc(maps.Keys(s), func(a, b string) int {
		return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), strings.Compare(a, b))
	})
}

// SiteOptions says how to publish a site.
type SiteOptions struct {
	// Options apply to every feed, but Format and Self are ignored. Feed is the
	// path of the feed to whose entries Same and New refer.
	Options
	// Base is the site's address, from which a feed without a self link gets its
	// own. If it is empty, the other feeds' links decide.
	Base string
	// Live holds the feeds that subscribers have. Those that the ledger lacks are
	// recorded first, and each keeps its ids even where they differ between feeds.
	Live Site
}

// SiteResult is the outcome of publishing a site.
type SiteResult struct {
	// Feeds is in the order of the paths, those nearest to the root first.
	Feeds []FeedResult
	// Ledger replaces the one that was given. Store it before serving Feeds.
	Ledger []byte
	// Adopted holds the paths of the live feeds that were new to the ledger.
	Adopted []string
	// Gone holds the paths of the feeds that the last build had and this one lacks.
	Gone      []string
	Warnings  []Warning
	Redirects []Redirect

	redirects redirectTable
}

// FeedResult is one feed of a [SiteResult]. Its fields are those of a [Result].
type FeedResult struct {
	Path      string
	Feed      []byte
	Decisions []Decision
	Losses    []feed.Loss
}

// RecordSite is [Record] for all the feeds of a site at once. Each is served in
// its own format, and an entry has one id in all of them. A feed is known by its
// path; one that has moved to another is recognised by its entries.
func RecordSite(ledger []byte, site Site, options SiteOptions) (*SiteResult, error) {
	if len(site) == 0 {
		return nil, errors.New("the site has no feed")
	}
	options.Self = ""
	b, err := newBuild(ledger, site[site.paths()[0]], options.Options)
	if err != nil {
		return nil, err
	}
	b.site = true
	result := &SiteResult{}
	if result.Adopted, err = b.adopt(options.Live); err != nil {
		return nil, err
	}
	if result.Gone, err = b.addSite(site, options.Base); err != nil {
		return nil, err
	}
	if err := b.record(); err != nil {
		return nil, err
	}
	served := map[string]FeedResult{}
	for _, d := range b.drafts {
		if served[d.feed.name], err = d.serve(); err != nil {
			return nil, fmt.Errorf("%s: %w", d.feed.name, err)
		}
	}
	for _, name := range site.paths() {
		result.Feeds = append(result.Feeds, served[name])
	}
	b.drafts = nil // Checking the encoded ledger needs the most memory.
	if result.Ledger, err = b.ledger.encode(); err != nil {
		return nil, fmt.Errorf("cannot record the site: %w", err)
	}
	result.redirects = b.ledger.redirects()
	result.Warnings, result.Redirects = b.warnings, result.redirects.list()
	return result, nil
}

// FeedNames returns the names of a ledger's feeds, which for a site are their paths.
func FeedNames(ledger []byte) ([]string, error) {
	l, err := decodeLedger(ledger)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrLedger, err)
	}
	return slices.Sorted(maps.Keys(l.feedsByName())), nil
}

// adopt records the live feeds that the ledger lacks, as a build of their own.
func (b *build) adopt(live Site) (paths []string, err error) {
	unknown := maps.Clone(live)
	for _, f := range b.ledger.feeds {
		delete(unknown, f.name)
	}
	// A feed that was published by itself is in the ledger under another name.
	for name := range findMovedFeeds(unknown, filter(b.ledger.feeds, func(f *ledgerFeed) bool { return live[f.name] == nil && !f.gone })) {
		delete(unknown, name)
	}
	if len(unknown) == 0 {
		return nil, nil
	}
	adoption := &build{Options: Options{Authority: b.Authority, Now: b.Now, Drafted: b.Drafted}, ledger: b.ledger, site: true, adopting: true}
	base := live.address()
	for _, name := range unknown.paths() {
		if live[name].Damaged {
			return nil, fmt.Errorf("cannot adopt the live %s: it is cut short or ill-formed, so entries may be missing from it", name)
		}
		adoption.addDraft(name, live[name], nil, live.urlOf(name, base))
	}
	b.newLedger = false
	return unknown.paths(), adoption.record()
}

// addSite adds a draft for each feed, and returns the paths of those that are gone.
func (b *build) addSite(site Site, base string) (gone []string, err error) {
	known, unknown := b.ledger.feedsByName(), Site{}
	for name, document := range site {
		if known[name] == nil {
			unknown[name] = document
		}
	}
	missing := filter(b.ledger.feeds, func(f *ledgerFeed) bool { return site[f.name] == nil && !f.gone })
	maps.Copy(known, findMovedFeeds(unknown, missing))
	base = cmp.Or(base, site.address())
	// The first feed to list a new entry gives it its id and date. That should be
	// one whose past tells new entries from old ones.
	paths := site.paths()
	slices.SortStableFunc(paths, func(a, b string) int { return countTrue(known[a] == nil) - countTrue(known[b] == nil) })
	for _, name := range paths {
		if site[name].Damaged {
			return nil, fmt.Errorf("%s is cut short or ill-formed, so entries may be missing from it", name)
		}
		b.addDraft(name, site[name], known[name], site.urlOf(name, base))
	}
	for _, f := range missing {
		if site[f.name] == nil { // it has not been renamed
			f.gone, gone = true, append(gone, f.name)
			b.warnings = append(b.warnings, Warning{Message: "the site no longer has this feed, so its subscribers get nothing more", Feed: f.name})
		}
	}
	return gone, nil
}

// findMovedFeeds pairs new paths with feeds of the ledger that have lost theirs.
// A pair has the same self link, or shares most of its entries' titles.
func findMovedFeeds(added Site, missing []*ledgerFeed) map[string]*ledgerFeed {
	type pair struct {
		name  string
		feed  *ledgerFeed
		score float64
	}
	byTitle, sizes := map[string][]*ledgerFeed{}, map[*ledgerFeed]int{}
	byAddress := map[string]*ledgerFeed{}
	for _, f := range missing {
		byAddress[f.address] = f
		for _, e := range f.lastDraft {
			title := titleOrID(e.listing(f).content())
			if feeds := byTitle[title]; len(feeds) == 0 || feeds[len(feeds)-1] != f {
				byTitle[title] = append(feeds, f)
				sizes[f]++
			}
		}
	}
	var pairs []pair
	for _, name := range added.paths() {
		document, titles, shared := added[name], map[string]bool{}, map[*ledgerFeed]int{}
		for i := range document.Entries {
			titles[titleOrID(&document.Entries[i])] = true
		}
		for title := range titles {
			for _, f := range byTitle[title] {
				shared[f]++
			}
		}
		if f := byAddress[selfOf(document)]; f != nil && selfOf(document) != "" {
			pairs = append(pairs, pair{name, f, 10})
		}
		for f, n := range shared {
			if overlap := float64(2*n) / float64(len(titles)+sizes[f]); overlap > 0.5 {
				// A site often has the same entries in several feeds and formats.
				sameFormat := f.lastDraft[0].listing(f).format == document.Format
				hints := 5*countTrue(f.title == document.Title.Plain()) + countTrue(sameFormat, path.Ext(f.name) == path.Ext(name))
				pairs = append(pairs, pair{name, f, overlap + float64(hints)/10})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int {
		return cmp.Or(cmp.Compare(b.score, a.score), strings.Compare(a.feed.name, b.feed.name))
	})
	moved, paired := map[string]*ledgerFeed{}, map[*ledgerFeed]bool{}
	for _, p := range pairs {
		if moved[p.name] == nil && !paired[p.feed] {
			moved[p.name], paired[p.feed] = p.feed, true
		}
	}
	return moved
}

func titleOrID(e *feed.Entry) string { return cmp.Or(e.Title.Plain(), readerID(e)) }

// address returns the site's address as its feeds give it, or "": a self link
// less the feed's path, or else a link to the feed's folder less that folder.
func (s Site) address() string {
	paths := s.paths()
	for _, name := range paths {
		if base, found := strings.CutSuffix(selfOf(s[name]), "/"+name); found && isWebAddress(base) {
			return base
		}
	}
	for _, name := range paths {
		if link := strings.TrimSuffix(s[name].Link, "/"); isWebAddress(link) {
			return strings.TrimSuffix(link, "/"+path.Dir(name))
		}
	}
	return ""
}

// urlOf returns where a feed is served.
func (s Site) urlOf(name, base string) string {
	if self := selfOf(s[name]); isWebAddress(self) {
		return self
	}
	return strings.TrimSuffix(base, "/") + "/" + feedid.EscapeURI(name)
}
