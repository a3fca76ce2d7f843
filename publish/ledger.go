package publish

import (
	"slices"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
)

// ledger is all that a site has published.
type ledger struct {
	// scope makes the ledger's derived ids differ from those of other sites.
	scope string
	feeds []*ledgerFeed
	// entries are in the order in which they were first published.
	entries []*entry
}

// ledgerFeed is one of the feeds that a ledger serves.
type ledgerFeed struct {
	name, id string
	// podcastGUID is the first that a draft gave. Generators derive it from the
	// address, but it has to survive a move.
	podcastGUID string
	// title and address are those of the last draft. address is whichever of its
	// self link, id and link the draft had.
	title, address string
	// url is where the feed is served, if that is known.
	url                string
	moves              moves
	published, updated time.Time
	// gone reports that the last build of the site did not have the feed.
	gone bool
	// habits is what the matcher has learned about the generator.
	habits map[string]int
	// lastDraft names the entry of each row of the last draft that had any.
	lastDraft []*entry
	// listings are in the order of the ledger's entries.
	listings []*listing
}

// entry is one published entry, in however many feeds.
type entry struct {
	// index is its place in the ledger.
	index int
	// id is as first published, and iri its form in the formats that need an IRI.
	id, iri string
	// aliases are the other ids that drafts have given it, oldest first.
	aliases  []string
	moves    moves
	listings []*listing
	// tombstone is set while the entry is deleted from every feed.
	tombstone *feed.Tombstone
	// restored is when its deletion was last undone. Older tombstones are ignored.
	restored time.Time
	// mergedInto is the entry that the publisher has declared this one a duplicate of.
	mergedInto *entry
	// stored is the atom:entry that was read from the ledger, and storedRow the
	// content that it stood for. They spare converting an unchanged entry again.
	stored, storedRow *feed.Entry
}

// listing is an entry as one feed has it. Feeds may differ in how much of an
// entry they give, so each has its own content.
type listing struct {
	entry *entry
	feed  *ledgerFeed
	// id replaces the entry's, in a feed that was adopted with another id for it.
	id     string
	format feed.Format // of the draft
	// seen is when the feed's first draft with the entry was written.
	seen time.Time
	dates
	// withdrawn is set from when the entry vanishes from the feed's drafts until
	// one lists it again.
	withdrawn time.Time
	// rows are what the last draft with the entry listed for it: nearly always one.
	rows []row
	// served is the index of the row that subscribers get.
	served int
}

// row is one entry element, as the generator wrote it.
type row struct {
	// Entry is shared with the draft or with other listings, and never changed.
	*feed.Entry
	overruled override
}

// override is the publisher's decision on which entry a row is. The values are stored.
type override string

const (
	asSame override = "same"
	asNew  override = "new"
)

func (l *ledger) feedsByName() map[string]*ledgerFeed {
	byName := make(map[string]*ledgerFeed, len(l.feeds))
	for _, f := range l.feeds {
		byName[f.name] = f
	}
	return byName
}

func (l *ledger) add(e *entry) {
	e.index = len(l.entries)
	l.entries = append(l.entries, e)
}

// listing returns nil if the feed has never had the entry.
func (e *entry) listing(f *ledgerFeed) *listing {
	if i := slices.IndexFunc(e.listings, func(l *listing) bool { return l.feed == f }); i >= 0 {
		return e.listings[i]
	}
	return nil
}

// listingOrFirst returns the feed's listing, or else the entry's first.
func (e *entry) listingOrFirst(f *ledgerFeed) *listing {
	if l := e.listing(f); l != nil {
		return l
	}
	return e.listings[0]
}

// survivor returns the entry itself, or the one that it was merged into.
func (e *entry) survivor() *entry {
	for e.mergedInto != nil {
		e = e.mergedInto
	}
	return e
}

// ids returns every id that the entry has had, in a draft or a served feed.
func (e *entry) ids() []string {
	ids := append(slices.Compact([]string{e.id, e.iri}), e.aliases...)
	for _, l := range e.listings {
		if l.id != "" && !slices.Contains(ids, l.id) {
			ids = append(ids, l.id)
		}
	}
	return ids
}

// idIn returns the id under which a feed serves the entry in a format.
func (e *entry) idIn(f *ledgerFeed, format feed.Format) string {
	switch l := e.listing(f); {
	case l != nil && l.id != "" && needsIRIs(format):
		return iriOf(e.iri, l.id)
	case l != nil && l.id != "":
		return l.id
	case needsIRIs(format):
		return e.iri
	}
	return e.id
}

// isEpisode reports whether any feed has the entry with audio or video.
func (e *entry) isEpisode() bool {
	return slices.ContainsFunc(e.listings, func(l *listing) bool { return recordingOf(l.content()) != "" })
}

// recordingOf returns the address of an entry's audio or video, if it has any.
func recordingOf(e *feed.Entry) string {
	for _, file := range content.Files(e) {
		if file.Medium.Plays() {
			return file.URL
		}
	}
	return ""
}

func (l *listing) content() *feed.Entry { return l.rows[l.served].Entry }

// tombstone returns nil unless the entry is deleted, or withdrawn from this feed.
func (l *listing) tombstone() *feed.Tombstone {
	if l.entry.tombstone == nil && !l.withdrawn.IsZero() {
		return &feed.Tombstone{When: l.withdrawn}
	}
	return l.entry.tombstone
}

func needsIRIs(format feed.Format) bool {
	return format == feed.Atom10 || format == feed.Atom03 || format == feed.RSS10
}
