package model

import (
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/match"
)

// Key is Idem's own number for an entry: positive, never changed, never reused.
type Key = match.Key

// Status says whether an entry is still part of a followed feed.
type Status string

// The statuses of an entry. None of them takes its text away.
const (
	StatusLive    Status = "live"
	StatusDeleted Status = "deleted" // its publisher deleted it
	StatusRemoved Status = "removed" // the owner removed its feed
	StatusMerged  Status = "merged"  // the owner joined it to another entry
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
	// CopyOf is the entry of another feed that stands for this one in lists.
	CopyOf Key `json:"copy_of,omitempty"`
	// FirstID is the id that the entry arrived with. It is empty if there was
	// none, if a different entry already had it, or if it holds the feed's address.
	FirstID string `json:"-"`
	// Content is the current revision in full. Lists fill it only on request.
	Content *feed.Entry `json:"content,omitempty"`
	// Article comes with Content, if the whole text was taken from the entry's page.
	Article *Article `json:"article,omitempty"`
	// ArticleError comes with Content, and says why the entry's page gave no Article.
	ArticleError string `json:"article_error,omitempty"`
}

// Heading returns the words to show for the entry in a list.
func (e Entry) Heading() string {
	switch {
	case e.Title != "":
		return e.Title
	case e.Excerpt != "":
		return e.Excerpt
	}
	return "(untitled)"
}

// Revision is one version of an entry's content.
type Revision struct {
	// Number is negative for a former revision: one that the account had before this feed brought the entry.
	Number int `json:"number"`
	// At and LastSeen are the times of the first and the last poll that had it.
	At       time.Time  `json:"at"`
	LastSeen time.Time  `json:"last_seen"`
	Current  bool       `json:"current"`
	Content  feed.Entry `json:"content"`
}

// Alias is an id that an entry has had.
type Alias struct {
	ID    string    `json:"id"`
	Since time.Time `json:"since"`
}

// Explanation says how an entry came to be what it is.
type Explanation struct {
	Entry   Entry   `json:"entry"`
	Aliases []Alias `json:"aliases"`
	// Changes holds every logged decision about the entry, oldest first.
	Changes []Change `json:"changes"`
	// Learned lists what the matcher has learned about the entry's feed.
	Learned []match.Trait `json:"learned,omitempty"`
}

// Post is an entry's place in a thread. Depth is 0 for the thread's start.
type Post struct {
	Entry Entry `json:"entry"`
	Depth int   `json:"depth"`
}

// KeyRange returns the keys from first to last, both included.
func KeyRange(first, last Key) []Key {
	keys := make([]Key, 0, max(0, last-first+1))
	for key := first; key <= last; key++ {
		keys = append(keys, key)
	}
	return keys
}

// KeySet returns keys as a set.
func KeySet(keys []Key) map[Key]bool {
	set := make(map[Key]bool, len(keys))
	for _, key := range keys {
		set[key] = true
	}
	return set
}
