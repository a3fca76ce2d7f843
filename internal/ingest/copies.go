package ingest

import (
	"maps"
	"slices"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/copies"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// MaxCandidates bounds the entries that are compared for sharing one id or link.
const MaxCandidates = 12

// copyQuery is an entry whose copies in other feeds are looked for.
type copyQuery struct {
	key     model.Key
	entry   *feed.Entry
	content *store.Content
	// idReused is set by the search if a different entry has had this one's id.
	idReused bool
}

// alike reports whether two entries that share an id or a link are one article.
func (c *copySearch) alike(a, b *store.CopyCandidate) (bool, error) {
	switch {
	case !copies.SimilarTitles(a.Title, b.Title):
		return false, nil
	case a.TextHash == 0 && b.TextHash == 0: // the title is all the text, too little to go with an id alone
		return a.Title != "" && a.Link != "" && LinkHash(a.Link) == LinkHash(b.Link), nil
	case a.TextHash == b.TextHash:
		return true, nil
	}
	ours, theirs, err := c.contents.Pair(a.Key, b.Key)
	return err == nil && copies.SimilarTexts(ours, theirs), err
}

// copySearch finds the copies of some entries of one feed.
type copySearch struct {
	reader       *store.Reader
	contents     *store.ContentCache
	feed         store.Feed
	byID, byLink map[store.Hash][]model.Key
	candidates   map[model.Key]*store.CopyCandidate
	// carried has the articles that the feed has a copy of. It cannot have two:
	// within a feed, only the matcher says what is the same.
	carried     map[store.Article]bool
	lastArticle store.Article
	members     []store.Membership
}

// linkCopies joins each entry, which must be a copy of nothing so far, to its
// copies in other feeds.
func linkCopies(tx *store.Tx, f store.Feed, queries []*copyQuery) error {
	if len(queries) == 0 {
		return nil
	}
	search := &copySearch{reader: &tx.Reader, contents: tx.NewContentCache(), feed: f, carried: map[store.Article]bool{}}
	if err := search.lookUp(queries); err != nil {
		return err
	}
	ids := make(map[string]bool, len(queries))
	for _, s := range queries {
		if err := search.place(s); err != nil {
			return err
		}
		s.idReused = s.idReused || ids[s.entry.ID]
		ids[s.entry.ID] = true
	}
	return tx.AddMemberships(search.members)
}

// relinkCopies does the same for entries whose text has changed.
func relinkCopies(tx *store.Tx, f store.Feed, queries []*copyQuery) error {
	keys := make([]model.Key, len(queries))
	for i, s := range queries {
		keys[i] = s.key
	}
	if err := tx.RemoveMemberships(keys); err != nil {
		return err
	}
	return linkCopies(tx, f, queries)
}

func (c *copySearch) lookUp(queries []*copyQuery) (err error) {
	ids, links := map[store.Hash]bool{}, map[store.Hash]bool{}
	for _, s := range queries {
		ids[store.HashOf(s.entry.ID)], links[s.content.LinkHash] = true, true
	}
	delete(ids, 0)
	delete(links, 0)
	if c.byID, err = c.reader.WithID(slices.Collect(maps.Keys(ids)), MaxCandidates); err != nil {
		return err
	}
	if c.byLink, err = c.reader.WithLink(slices.Collect(maps.Keys(links)), MaxCandidates); err != nil {
		return err
	}
	keys := slices.Concat(append(slices.Collect(maps.Values(c.byID)), slices.Collect(maps.Values(c.byLink))...)...)
	if c.candidates, err = c.reader.CopyCandidates(keys); err != nil || len(c.candidates) == 0 {
		return err
	}
	var articles []store.Article
	for _, candidate := range c.candidates {
		if candidate.Article != 0 {
			articles = append(articles, candidate.Article)
		}
	}
	carried, err := c.reader.ArticlesIn(c.feed.ID, articles)
	for _, article := range carried {
		c.carried[article] = true
	}
	if err == nil {
		c.lastArticle, err = c.reader.LastArticle()
	}
	return err
}

// place joins an entry to the article of its latest copy.
func (c *copySearch) place(s *copyQuery) error {
	holders := c.byID[store.HashOf(s.entry.ID)]
	keys := slices.Compact(slices.Sorted(slices.Values(slices.Concat(holders, c.byLink[s.content.LinkHash]))))
	self := &store.CopyCandidate{Key: s.key, FeedID: c.feed.ID, Feed: c.feed.Address, ID: s.entry.ID, Title: s.content.Title, Link: s.content.Link, TextHash: s.content.TextHash}
	c.contents.Put(s.key, s.entry)
	rank := copies.Carried
	for _, key := range slices.Backward(keys) {
		other := c.candidates[key]
		if other == nil || other.FeedID == self.FeedID {
			continue
		}
		if self.Article == 0 && !c.carried[other.Article] {
			if err := c.joinIfAlike(self, other); err != nil {
				return err
			}
		}
		if self.Article != 0 && other.Article == self.Article && other.RanksFirst {
			rank = rankBeside(self, other)
		}
	}
	if self.Article != 0 {
		c.join(self, rank)
	}
	s.idReused = slices.ContainsFunc(holders, func(key model.Key) bool { return tookID(c.candidates[key], self) })
	return nil
}

func (c *copySearch) joinIfAlike(self, other *store.CopyCandidate) error {
	alike, err := c.alike(self, other)
	if err != nil || !alike {
		return err
	}
	if other.Article == 0 {
		c.lastArticle++
		other.Article = c.lastArticle
		c.join(other, rankBeside(other, self))
	}
	self.Article = other.Article
	c.carried[other.Article] = true
	return nil
}

func (c *copySearch) join(entry *store.CopyCandidate, rank copies.Rank) {
	c.members = append(c.members, store.Membership{Key: entry.Key, Article: entry.Article, FeedID: entry.FeedID, Rank: int(rank)})
}

// rankBeside ranks an entry against a copy. The later of the two can come first
// only by owning the link or id that they share: a link to itself proves nothing.
func rankBeside(entry, other *store.CopyCandidate) copies.Rank {
	if entry.Key < other.Key || LinkHash(entry.Link) == LinkHash(other.Link) || entry.ID == other.ID && copies.OwnsID(entry.Feed, entry.ID) {
		return copies.RankOf(entry.Feed, entry.ID, entry.Link)
	}
	return copies.Carried
}

// tookID reports whether an earlier holder of an id spoils it for self, as all
// but a copy do. Even the id's rightful owner gives way: the readers of a clean
// feed know that id already, and would take its entry for one that they have.
func tookID(holder, self *store.CopyCandidate) bool {
	return holder != nil && (self.Article == 0 || holder.Article != self.Article)
}
