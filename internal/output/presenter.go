package output

import (
	"cmp"
	"slices"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Presenter gives an account's feeds and entries as other people may see them.
type Presenter struct {
	reader    *store.AccountReader
	feeds     map[model.FeedID]store.Subscription
	addresses map[model.FeedID][]string
	// private has the addresses of subscriptions, except the present ones of public feeds.
	private map[string]bool
	members map[model.FeedID]clean.Member
}

// NewPresenter returns a Presenter for the feeds that the account has now.
func NewPresenter(reader *store.AccountReader) (*Presenter, error) {
	p := &Presenter{reader: reader, feeds: map[model.FeedID]store.Subscription{}, private: map[string]bool{}, members: map[model.FeedID]clean.Member{}}
	feeds, err := p.reader.AllSubscriptions()
	if err != nil {
		return nil, err
	}
	p.addresses, err = p.reader.Addresses()
	for _, f := range feeds {
		p.feeds[f.ID] = f
		for _, address := range p.addresses[f.ID] {
			p.private[address] = p.private[address] || !f.Public || address != f.Address
		}
	}
	return p, err
}

func (p *Presenter) member(id model.FeedID) clean.Member {
	member, known := p.members[id]
	if !known {
		f := p.feeds[id]
		member = clean.NewMember(f.Subscription, f.Feed.OwnID, f.Feed.Title, p.addresses[id], f.Feed.Secrets()...)
		p.members[id] = member
	}
	return member
}

// cleanID returns an entry's id in a format.
func (p *Presenter) cleanID(s store.OutputEntry, format feed.Format) string {
	// An earlier release recognised fewer tokens when it kept the id.
	if p.member(s.FeedID).HasToken(s.FirstID) {
		s.FirstID = ""
	}
	return clean.Identity{First: s.FirstID, Seed: s.Seed}.In(format)
}

// present returns an entry. idFor gives its id, and those of the entries that it replies to.
func (p *Presenter) present(entry model.Entry, s store.OutputEntry, idFor func(store.OutputEntry) string) (clean.Entry, error) {
	parents := slices.Clone(ingest.ParentsOf(entry.Content))
	for i, reference := range parents {
		key, err := library.ResolveReply(p.reader, entry, reference)
		if err != nil {
			return clean.Entry{}, err
		}
		entries, err := p.reader.OutputEntries([]model.Key{key})
		if err != nil {
			return clean.Entry{}, err
		}
		if parent, found := entries[key]; found {
			parents[i].Ref = idFor(parent)
			parents[i].Href = cmp.Or(reference.Href, p.member(parent.FeedID).Link(parent.Link))
		}
	}
	entry.Content.InReplyTo = parents
	if source := entry.Content.Source; source != nil { // an aggregator may name a feed that is subscribed to as well
		for _, address := range []*string{&source.URL, &source.ID} {
			if p.private[*address] {
				*address = ""
			}
		}
	}
	return p.member(entry.FeedID).Entry(entry, idFor(s), s.Changed), nil
}

// Entry returns one entry, with the id that it has in Atom.
func (p *Presenter) Entry(key model.Key) (clean.Entry, error) {
	entry, err := p.reader.Entry(key)
	if err != nil {
		return clean.Entry{}, err
	}
	entries, err := p.reader.OutputEntries([]model.Key{entry.Key})
	if err != nil {
		return clean.Entry{}, err
	}
	return p.present(entry, entries[entry.Key], func(s store.OutputEntry) string { return p.cleanID(s, feed.Atom10) })
}
