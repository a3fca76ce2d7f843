package publish

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/feedid"
)

// Record enters a draft in a ledger, and returns the feed to serve and the next
// ledger. A nil ledger starts a new one. Neither argument is changed, and
// recording the same draft again gives the same bytes.
//
// The draft's ids and addresses are published as they are, so parse it without
// the address of a preview server for a base. The error is [ErrLedger] if the
// ledger is at fault, and otherwise names the option or entry that is.
func Record(ledger []byte, document *feed.Feed, options Options) (*Result, error) {
	options.Feed = cmp.Or(options.Feed, "main")
	if options.Self != "" {
		if err := feedid.Validate(options.Self); err != nil {
			return nil, fmt.Errorf("%q cannot be the feed's address: %w", options.Self, err)
		}
	}
	b, err := newBuild(ledger, document, options)
	if err != nil {
		return nil, err
	}
	known := b.ledger.feedsByName()[options.Feed]
	switch {
	case known == nil && len(b.ledger.feeds) > 0:
		b.warn("Feed", "the ledger has no feed called %q, so this draft starts one", options.Feed)
	case known != nil && known.title != document.Title.Plain() && known.address != addressOf(document):
		b.warn("Feed", "the draft is taken for the next of %q (%s), but has another title and address; another feed needs a name of its own",
			known.title, known.address)
	}
	if document.Damaged {
		b.warn("", "the draft is damaged, so entries may be missing from it; those that the ledger has are still served")
	}
	d := b.addDraft(options.Feed, document, known, selfOf(document))
	d.format = cmp.Or(options.Format, feed.Atom10)
	if err := b.record(); err != nil {
		return nil, err
	}
	served, err := d.serve()
	if err != nil {
		return nil, err
	}
	next, err := b.ledger.encode()
	if err != nil {
		return nil, fmt.Errorf("cannot record the draft: %w", err)
	}
	redirects := b.ledger.redirects()
	return &Result{
		Feed: served.Feed, Decisions: served.Decisions, Losses: served.Losses,
		Ledger: next, Warnings: b.warnings, Redirects: redirects.list(), redirects: redirects,
	}, nil
}

// build is a set of drafts that are recorded together: one feed, or a whole site.
type build struct {
	Options
	ledger *ledger
	drafts []*draft
	// site reports that the drafts are all the feeds of a site.
	site bool
	// adopting reports that the drafts are live feeds, whose ids subscribers have.
	adopting bool
	// newLedger reports that the ledger was empty before.
	newLedger bool
	// byID caches entriesByID.
	byID     map[string][]*entry
	warnings []Warning
}

// draft is the generator's document for one feed, with what has been decided about it.
type draft struct {
	*build
	doc *feed.Feed
	// format is the one to serve.
	format feed.Format
	feed   *ledgerFeed
	// first reports that the ledger has had no draft of this feed.
	first bool
	// previous is the feed's last draft before this one.
	previous []*entry

	// rows has one element for each entry of the document.
	rows []draftRow
	// unknownTombstones are those of the document whose entries the ledger never had.
	unknownTombstones []feed.Tombstone
	// outcomes says what this build did to each entry that it concerns.
	outcomes map[*entry]outcome
}

type outcome struct {
	change Change
	reason string
	// notable reports that subscribers are meant to notice, so the feed's date moves.
	notable bool
}

// newBuild opens the ledger. A new one takes its scope from the document.
func newBuild(stored []byte, document *feed.Feed, options Options) (*build, error) {
	options.Now = firstDate(options.Now, time.Now()).UTC().Truncate(time.Second)
	options.Drafted = firstDate(options.Drafted, options.Now).UTC().Truncate(time.Second)
	b := &build{Options: options, newLedger: stored == nil}
	if b.Authority != "" {
		if _, err := b.tag(""); err != nil {
			return nil, err
		}
	}
	if stored == nil {
		b.ledger = &ledger{scope: cmp.Or(document.ID, selfOf(document), document.Link, document.Title.Value)}
		return b, nil
	}
	var err error
	if b.ledger, err = decodeLedger(stored); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrLedger, err)
	}
	return b, nil
}

// addDraft adds the next draft of a known feed, or if that is nil the first of a
// new one. url is where the feed is served, or empty.
func (b *build) addDraft(name string, document *feed.Feed, known *ledgerFeed, url string) *draft {
	d := &draft{build: b, doc: document, format: document.Format, feed: known, first: known == nil, outcomes: map[*entry]outcome{}}
	if d.first {
		d.feed = &ledgerFeed{id: b.feedID(name, document)}
		b.ledger.feeds = append(b.ledger.feeds, d.feed)
	}
	f := d.feed
	f.name, f.title, f.address, f.gone = name, document.Title.Plain(), addressOf(document), false
	f.podcastGUID = cmp.Or(f.podcastGUID, document.PodcastGUID)
	f.moves.add(f.url, url)
	f.url = cmp.Or(url, f.url)
	d.previous, b.drafts = f.lastDraft, append(b.drafts, d)
	return d
}

// record enters the drafts in the ledger. Each step is taken for all drafts
// before the next, so that all feeds agree on what an entry is and what became of it.
func (b *build) record() error {
	for _, d := range b.drafts {
		if ledgerVersion(d.doc) != "" {
			return errors.New("the draft is a ledger; give the feed that your generator wrote")
		}
		d.matchRows()
	}
	if err := b.applyOverrides(); err != nil {
		return err
	}
	b.addNewEntries()
	b.updateListings()
	if err := b.applyRemovals(); err != nil {
		return err
	}
	for _, d := range b.drafts {
		d.updateFeedDates()
	}
	return nil
}

func (b *build) warn(option, format string, args ...any) {
	b.warnings = append(b.warnings, Warning{Message: fmt.Sprintf(format, args...), Option: option})
}

// warn adds a warning about this draft.
func (d *draft) warn(option, format string, args ...any) {
	if d.build.warn(option, format, args...); d.site {
		d.warnings[len(d.warnings)-1].Feed = d.feed.name
	}
}

// idOf returns the id under which this draft's feed serves an entry.
func (d *draft) idOf(e *entry) string { return e.idIn(d.feed, d.format) }

func addressOf(f *feed.Feed) string { return cmp.Or(selfOf(f), f.ID, f.Link) }

func selfOf(f *feed.Feed) string {
	for _, link := range f.Links {
		if link.Rel == "self" {
			return link.Href
		}
	}
	return ""
}
