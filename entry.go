package idem

import (
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/match"
)

// Key is Idem's own number for an entry: positive, below 10^15, never changed
// and never reused.
type Key = match.Key

// Status says whether an entry is still part of a followed feed.
type Status string

// The statuses of an entry. None of them takes its text away.
const (
	StatusLive    Status = "live"
	StatusDeleted Status = "deleted" // its publisher deleted it
	StatusRemoved Status = "removed" // its feed was removed
)

// Entry is an entry as it stands now. Its strings come from the feed, and are
// neither escaped nor sanitised.
type Entry struct {
	Key Key `json:"key"`
	// Feed is the address of the entry's feed.
	Feed      string `json:"feed"`
	FeedID    FeedID `json:"feed_id"`
	FeedTitle string `json:"feed_title"`
	// ListedIn is the feed whose list has the entry: its own, or the one that
	// that was merged into.
	ListedIn FeedID `json:"-"`
	// ID is the publisher's latest id for the entry.
	ID string `json:"id"`
	// Title is plain text. For an entry without one it is empty, and Excerpt
	// has the first words of the text.
	Title   string `json:"title"`
	Excerpt string `json:"excerpt,omitempty"`
	Link    string `json:"link"`
	Author  string `json:"author,omitempty"`
	// Date is what lists are sorted by: the entry's first date, or the time of
	// its first poll if it had none or a later one.
	Date time.Time `json:"date"`
	// Arrived is when the entry was first stored.
	Arrived time.Time `json:"arrived"`
	Status  Status    `json:"status"`
	// Revision is the number of the current revision, from 1.
	Revision int  `json:"revision"`
	Read     bool `json:"read"`
	Starred  bool `json:"starred"`
	// Updated reports an edit since the entry was read.
	Updated bool `json:"updated"`
	Muted   bool `json:"muted,omitempty"`
	// Pruned reports that the text was dropped to save space.
	Pruned bool `json:"pruned,omitempty"`
	// CopyOf is the entry of another feed that lists show in place of this one.
	CopyOf Key `json:"copy_of,omitempty"`
	// FirstID is the id that the entry arrived with. It is empty if there was
	// none, if a different entry already had it, or if it holds the feed's address.
	FirstID string `json:"-"`
	// Content is the current revision in full. Lists fill it only with Filter.Content.
	Content *feed.Entry `json:"content,omitempty"`
	// Article comes with Content. It is the HTML of the whole text, if that was taken
	// from the entry's page; see Settings.FullText.
	Article feed.Text `json:"article,omitzero"`
	// ArticleError says why the entry's page gave no Article.
	ArticleError string `json:"article_error,omitempty"`
}

func entryOf(e model.Entry) Entry {
	var article feed.Text
	if e.Article != nil {
		article = e.Article.Text()
	}
	return Entry{
		Key: e.Key, Feed: e.Feed, FeedID: FeedID(e.FeedID), FeedTitle: e.FeedTitle, ListedIn: FeedID(e.ListedIn),
		ID: e.ID, Title: e.Title, Excerpt: e.Excerpt, Link: e.Link, Author: e.Author, Date: e.Date, Arrived: e.Arrived,
		Status: Status(e.Status), Revision: e.Revision, Read: e.Read, Starred: e.Starred, Updated: e.Updated,
		Muted: e.Muted, Pruned: e.Pruned, CopyOf: e.CopyOf, FirstID: e.FirstID, Content: e.Content, Article: article, ArticleError: e.ArticleError,
	}
}

// Heading returns the words to show for the entry in a list, even if it has no title.
func (e Entry) Heading() string { return model.Entry{Title: e.Title, Excerpt: e.Excerpt}.Heading() }

// Position returns the entry's place in a list, for Filter.After.
func (e Entry) Position() Position { return Position{Date: e.Date, Key: e.Key} }

// Revision is one version of an entry's content.
type Revision struct {
	// Number counts from 1. Revisions that the account had before this feed brought
	// the entry, as in another Idem, count up to -1.
	Number int `json:"number"`
	// At and LastSeen are the times of the first and the last poll that had it.
	At       time.Time  `json:"at"`
	LastSeen time.Time  `json:"last_seen"`
	Current  bool       `json:"current"`
	Content  feed.Entry `json:"content"`
}

func revisionOf(r model.Revision) Revision {
	return Revision{Number: r.Number, At: r.At, LastSeen: r.LastSeen, Current: r.Current, Content: r.Content}
}

// Alias is an id that an entry has had.
type Alias struct {
	ID    string    `json:"id"`
	Since time.Time `json:"since"`
}

// Explanation has the decisions that were made about an entry.
type Explanation struct {
	Entry   Entry   `json:"entry"`
	Aliases []Alias `json:"aliases"`
	// Changes holds every logged decision about the entry with its reason, oldest first.
	Changes []Change `json:"changes"`
	// Learned lists what the matcher has learned about the entry's feed.
	Learned []match.Trait `json:"learned,omitempty"`
}

func explanationOf(e model.Explanation) Explanation {
	aliases := convertAll(e.Aliases, func(a model.Alias) Alias { return Alias(a) })
	return Explanation{Entry: entryOf(e.Entry), Aliases: aliases, Changes: convertAll(e.Changes, changeOf), Learned: e.Learned}
}

// Mark is a change to an entry's read or starred state.
type Mark int

// The marks. Each also holds for the entry's copies in other feeds.
const (
	Read Mark = iota
	Unread
	Star
	Unstar
)
