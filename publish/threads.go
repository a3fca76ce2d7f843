package publish

import (
	"slices"
	"sort"

	"github.com/idemfeed/idem/feed"
)

// entriesByID returns the entries that have had each id, oldest first. The link of
// an entry without an id counts as one (RFC 4685, 3). Call it only after updateListings.
func (b *build) entriesByID() map[string][]*entry {
	if b.byID != nil {
		return b.byID
	}
	b.byID = map[string][]*entry{}
	for _, e := range b.ledger.entries {
		ids := e.ids()
		for _, l := range e.listings {
			if content := l.content(); content.ID == "" && content.Link != "" {
				ids = append(ids, content.Link)
			}
		}
		for _, id := range ids {
			b.byID[id] = append(b.byID[id], e)
		}
	}
	return b.byID
}

// publishedParents returns a reply's references with the published ids of their
// entries. An id that was reused means the last entry to have it before the reply came.
func (d *draft) publishedParents(reply *listing) []feed.InReplyTo {
	parents := slices.Clone(reply.content().InReplyTo)
	for i, parent := range parents {
		if entries := d.entriesByID()[parent.Ref]; len(entries) > 0 {
			before := sort.Search(len(entries), func(j int) bool { return entries[j].index >= reply.entry.index })
			parents[i].Ref = d.idOf(entries[max(before-1, 0)].survivor())
		}
	}
	return parents
}
