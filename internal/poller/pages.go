package poller

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
	"github.com/idemfeed/idem/match"
)

// The limits on the older pages of one document. The last page may exceed them.
const (
	maxPages       = 100
	maxPageEntries = 10_000
	maxPageBytes   = 64 << 20
)

// errRowsChanged ends a review after which the rows have to be matched again.
var errRowsChanged = errors.New("the rows have changed")

// pages is a feed's document with the entries of its older pages appended: RFC
// 5005 pages and archives, and JSON Feed's next_url. They are stored as one
// poll, so that a crash cannot store the first page and lose the others.
type pages struct {
	poller *Poller
	source store.Feed
	at     time.Time
	// document is a copy of the first page, whose entries are the first firstPage.
	document  feed.Feed
	firstPage int
	// lastPage is the index of the first entry of the page that was appended last.
	lastPage int
	// next is the address of the next older page, or "".
	next    string
	visited []string
	bytes   int
	// gapClosed reports that closeGap has found the end of the gap.
	gapClosed bool
}

func (p *Poller) newPages(source store.Feed, first Fetched) *pages {
	source.Reach = int(first.response.Reach) // the document chooses the pages' addresses
	ps := &pages{
		poller: p, source: source, at: first.requested, document: *first.document, firstPage: len(first.document.Entries),
		visited: []string{source.Address, first.response.URL},
	}
	ps.document.Entries, ps.document.Deleted = slices.Clip(ps.document.Entries), slices.Clip(ps.document.Deleted)
	ps.setNext(first)
	return ps
}

func (ps *pages) setNext(page Fetched) {
	ps.next = ""
	for _, rel := range []string{"prev-archive", "next"} {
		link := page.link(rel)
		if link == "" || page.document.Complete {
			continue
		}
		if next, err := fetch.Resolve(page.response.URL, link); err == nil && !slices.Contains(ps.visited, next) {
			ps.next = next
			return
		}
	}
}

// link returns the address with that relation in the document or else in the Link header, or "".
func (f Fetched) link(rel string) string {
	for _, link := range f.document.Links {
		if strings.EqualFold(link.Rel, rel) {
			return link.Href
		}
	}
	for _, link := range f.response.Links() {
		if slices.Contains(link.Rel, rel) {
			return link.URL
		}
	}
	return ""
}

func (ps *pages) full() bool {
	return len(ps.visited)/2 > maxPages || len(ps.document.Entries)-ps.firstPage >= maxPageEntries || ps.bytes >= maxPageBytes
}

// appendNext fetches the next page, and appends its entries, newest first. Pages
// shift while they are read, so an entry that an earlier page had is left out.
func (ps *pages) appendNext(ctx context.Context) error {
	f := ps.source
	f.Address = ps.next
	page, err := ps.poller.download(ctx, f)
	if err != nil {
		return err
	}
	ps.visited, ps.bytes = append(ps.visited, ps.next, page.response.URL), ps.bytes+len(page.response.Body)
	ps.setNext(page)

	type identity struct{ id, link string }
	had, ids := map[identity]bool{}, map[string]bool{}
	for i := range ps.document.Entries {
		had[identity{ps.document.Entries[i].ID, ps.document.Entries[i].Link}] = true
		ids[ps.document.Entries[i].ID] = true
	}
	for _, tombstone := range page.document.Deleted {
		if !ids[tombstone.Ref] && !page.document.Damaged { // an entry on a newer page was published again
			ps.document.Deleted = append(ps.document.Deleted, tombstone)
		}
	}
	entries := page.document.Entries
	if isOldestFirst(entries) {
		slices.Reverse(entries)
	}
	ps.lastPage = len(ps.document.Entries)
	for i := range entries {
		if entry := &entries[i]; entry.ID == "" || !had[identity{entry.ID, entry.Link}] {
			ps.document.Entries = append(ps.document.Entries, *entry)
		}
	}
	return nil
}

// dropRows removes those rows from start on for which drop is true. If there are any, it returns errRowsChanged.
func (ps *pages) dropRows(start int, drop func(row int) bool) error {
	kept := slices.Clone(ps.document.Entries[:start])
	for i := start; i < len(ps.document.Entries); i++ {
		if !drop(i) {
			kept = append(kept, ps.document.Entries[i])
		}
	}
	if len(kept) == len(ps.document.Entries) {
		return nil
	}
	ps.document.Entries = kept
	return errRowsChanged
}

// store ingests the document. It calls review with the decisions before they are
// committed, and matches again if that returns errRowsChanged.
func (ps *pages) store(ctx context.Context, before func(*store.Tx) error, after ingest.OnCommit, review func([]match.Decision) error) (model.Poll, error) {
	for {
		document := ingest.Document{Feed: &ps.document, Source: ps.source, At: ps.at, PagedRows: len(ps.document.Entries) - ps.firstPage, Review: review}
		if poll, err := ps.poller.ingester.Store(ctx, document, before, after); !errors.Is(err, errRowsChanged) {
			return poll, err
		}
	}
}

func dateOf(entry *feed.Entry) time.Time { return cmp.Or(entry.Published, entry.Updated) }

func isOldestFirst(entries []feed.Entry) bool {
	for i := 1; i < len(entries); i++ {
		if dateOf(&entries[i]).Before(dateOf(&entries[i-1])) {
			return false
		}
	}
	return len(entries) > 1 && dateOf(&entries[0]).Before(dateOf(&entries[len(entries)-1]))
}
