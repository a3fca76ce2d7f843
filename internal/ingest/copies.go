package ingest

import (
	"cmp"
	"maps"
	"slices"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/copies"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// MaxCandidates bounds the entries that are compared for sharing one id, link or title.
const MaxCandidates = 12

// copyQuery is an entry whose copies in other feeds are looked for.
type copyQuery struct {
	key     model.Key
	entry   *feed.Entry
	content *store.Content
	// candidates are the keys of the entries to compare it with.
	candidates []model.Key
	// exactCopy is the first candidate if that has the same link and text, and a similar title.
	exactCopy model.Key
	// idReused is set by the search if a different entry has had this one's id.
	idReused bool
}

// copySearch finds the copies of some entries of one feed.
type copySearch struct {
	reader   *store.Reader
	contents *store.ContentCache
	feed     store.Feed

	byID, byLink, byTitle map[store.Hash][]model.Key
	// candidates has the loaded entries, and nil for one that was merged into another.
	candidates map[model.Key]*store.CopyCandidate
	// articles has those of the candidates. A feed cannot have two copies of one:
	// within a feed, only the matcher says what is the same.
	articles map[store.Article]store.ArticleInfo
	// started counts the articles that the search has started. They have negative numbers until it ends.
	started int
	members []store.Membership
}

// linkCopies joins each entry, which must be a copy of nothing so far, to its
// copies in other feeds.
func linkCopies(tx *store.Tx, f store.Feed, queries []*copyQuery) error {
	if len(queries) == 0 {
		return nil
	}
	search := &copySearch{
		reader: &tx.Reader, contents: tx.NewContentCache(), feed: f,
		candidates: map[model.Key]*store.CopyCandidate{}, articles: map[store.Article]store.ArticleInfo{},
	}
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
	articles, err := tx.NewArticles(search.started)
	if err != nil {
		return err
	}
	for i, member := range search.members {
		if member.Article < 0 {
			search.members[i].Article = articles[-member.Article-1]
		}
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

// lookUp loads the entries that share an id, a link, or a site and title with one of the queries.
func (c *copySearch) lookUp(queries []*copyQuery) (err error) {
	hashes := func(of func(*copyQuery) store.Hash) []store.Hash {
		all := make([]store.Hash, len(queries))
		for i, s := range queries {
			all[i] = of(s)
		}
		slices.Sort(all)
		return slices.DeleteFunc(slices.Compact(all), func(hash store.Hash) bool { return hash == 0 })
	}
	if c.byID, err = c.reader.WithID(hashes(func(s *copyQuery) store.Hash { return store.HashOf(s.entry.ID) }), MaxCandidates); err != nil {
		return err
	}
	if c.byLink, err = c.reader.WithLink(hashes(func(s *copyQuery) store.Hash { return s.content.LinkHash }), MaxCandidates); err != nil {
		return err
	}
	if c.byTitle, err = c.reader.WithTitle(hashes(func(s *copyQuery) store.Hash { return s.content.TitleHash }), MaxCandidates); err != nil {
		return err
	}
	return c.preload(queries)
}

// preload loads, in a few statements, the candidates that place is likely to need.
// Where an entry's first candidate is an exact copy, that is the only one.
func (c *copySearch) preload(queries []*copyQuery) error {
	var first, others []model.Key
	for _, s := range queries {
		s.candidates = c.candidatesOf(s)
		first = append(append(first, c.byID[store.HashOf(s.entry.ID)]...), s.candidates[:min(len(s.candidates), 1)]...)
	}
	if err := c.load(first); err != nil {
		return err
	}
	for _, s := range queries {
		if len(s.candidates) > 0 && isExactCopy(s, c.eligible(s.candidates[0])) {
			s.exactCopy = s.candidates[0]
		} else {
			others = append(others, s.candidates...)
		}
	}
	return c.load(others)
}

// load loads those of the entries that it has not loaded yet, with their articles.
func (c *copySearch) load(keys []model.Key) error {
	var missing []model.Key
	for _, key := range keys {
		if _, loaded := c.candidates[key]; !loaded {
			missing, c.candidates[key] = append(missing, key), nil
		}
	}
	found, err := c.reader.CopyCandidates(missing)
	if err != nil {
		return err
	}
	articles := map[store.Article]bool{}
	for key, candidate := range found {
		c.candidates[key] = candidate
		if _, loaded := c.articles[candidate.Article]; !loaded && candidate.Article != 0 {
			articles[candidate.Article] = true
		}
	}
	infos, err := c.reader.Articles(c.feed.ID, slices.Collect(maps.Keys(articles)))
	for _, info := range infos {
		c.articles[info.Article] = info
	}
	return err
}

// eligible returns a loaded candidate, or nil if no entry of the feed can be its copy.
func (c *copySearch) eligible(key model.Key) *store.CopyCandidate {
	other := c.candidates[key]
	if other == nil || other.FeedID == c.feed.ID || c.articles[other.Article].InFeed {
		return nil
	}
	return other
}

// candidatesOf returns the keys to compare an entry with, the latest first.
func (c *copySearch) candidatesOf(s *copyQuery) []model.Key {
	keys := slices.Concat(c.byID[store.HashOf(s.entry.ID)], c.byLink[s.content.LinkHash], c.byTitle[s.content.TitleHash])
	slices.SortFunc(keys, func(a, b model.Key) int { return cmp.Compare(b, a) })
	keys = slices.Compact(keys)
	return keys[:min(len(keys), 2*MaxCandidates)]
}

// place joins an entry to the article of its latest copy.
func (c *copySearch) place(s *copyQuery) error {
	c.contents.Put(s.key, s.entry)
	var article store.Article
	for i, key := range s.candidates {
		if i == 1 {
			if err := c.load(s.candidates); err != nil {
				return err
			}
		}
		other := c.eligible(key)
		if other == nil {
			continue
		}
		if same, err := c.same(s, other); err != nil {
			return err
		} else if same {
			if err := c.join(s, other); err != nil {
				return err
			}
			article = other.Article
			break
		}
	}
	// An earlier entry with the same id makes that id useless in clean feeds, unless
	// it is a copy. That holds even for the id's rightful owner: the readers of a
	// clean feed know the id already, and would take the entry for one that they have.
	// Only feeds that an account has together with this one count, or the id would
	// show what other accounts follow.
	var holders []model.FeedID
	for _, key := range c.byID[store.HashOf(s.entry.ID)] {
		if holder := c.candidates[key]; holder != nil && (article == 0 || holder.Article != article) {
			holders = append(holders, holder.FeedID)
		}
	}
	var err error
	s.idReused, err = c.reader.SharesSubscriber(c.feed.ID, holders)
	return err
}

// same is copies.Same, which it spares for the many copies that have the same link and text.
func (c *copySearch) same(s *copyQuery, other *store.CopyCandidate) (bool, error) {
	if other.Key == s.exactCopy || isExactCopy(s, other) {
		return true, nil
	}
	if !copies.SimilarTitles(s.content.Title, other.Title) {
		return false, nil
	}
	ours, theirs, err := c.contents.Pair(s.key, other.Key)
	return err == nil && copies.Same(copies.Entry{Entry: ours, Feed: c.feed.Address}, copies.Entry{Entry: theirs, Feed: other.Feed}), err
}

// isExactCopy reports the same link and text, and a similar title. other may be nil.
func isExactCopy(s *copyQuery, other *store.CopyCandidate) bool {
	return other != nil && s.content.TextHash != 0 && s.content.TextHash == other.TextHash &&
		s.content.Link != "" && s.content.Link == other.Link && copies.SimilarTitles(s.content.Title, other.Title)
}

// join adds an entry to the article of its copy, which it starts if need be.
func (c *copySearch) join(s *copyQuery, other *store.CopyCandidate) error {
	if other.Article == 0 {
		c.started++
		other.Article = store.Article(-c.started)
		c.articles[other.Article] = store.ArticleInfo{First: other.Key, FirstID: other.ID, FirstLink: other.Link}
		rank, err := c.rankOf(s, other)
		if err != nil {
			return err
		}
		c.members = append(c.members, store.Membership{Key: other.Key, Article: other.Article, FeedID: other.FeedID, Rank: int(rank)})
	}
	info := c.articles[other.Article]
	info.InFeed = true
	c.articles[other.Article] = info
	rank := copies.OffSite
	if s.key < info.First || ownsArticle(c.feed.Address, s.entry.ID, info.FirstID, info.FirstLink) {
		rank = copies.RankOf(c.feed.Address, s.entry)
	}
	c.members = append(c.members, store.Membership{Key: s.key, Article: other.Article, FeedID: c.feed.ID, Rank: int(rank)})
	return nil
}

// rankOf ranks the copy with which an entry starts an article.
func (c *copySearch) rankOf(s *copyQuery, other *store.CopyCandidate) (copies.Rank, error) {
	if !copies.OnSite(other.Feed, other.Link) || other.Key > s.key && !ownsArticle(other.Feed, other.ID, s.entry.ID, s.entry.Link) {
		return copies.OffSite, nil
	}
	if s.content.TextHash == other.TextHash { // which saves loading it
		theirs := *s.entry
		theirs.ID, theirs.Link = other.ID, other.Link
		return copies.RankOf(other.Feed, &theirs), nil
	}
	_, theirs, err := c.contents.Pair(s.key, other.Key)
	if err != nil {
		return 0, err
	}
	return copies.RankOf(other.Feed, theirs), nil
}

// ownsArticle reports whether the entry of a feed may rank before an earlier copy. The
// feed must own that copy's link, or the id that they share: a link to itself proves nothing.
func ownsArticle(feedAddress, id, earlierID, earlierLink string) bool {
	return copies.OnSite(feedAddress, earlierLink) || id == earlierID && copies.OwnsID(feedAddress, id)
}
