package ingest

import (
	"cmp"
	"strings"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/copies"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
	"github.com/idemfeed/idem/match"
)

// What lists show of an entry is bounded, in bytes. The revision has all of it.
const (
	maxExcerpt = 160
	maxAuthor  = 256
	// maxParents bounds the entries that one entry can be a reply to.
	maxParents = 16
)

// contentOf prepares one version of an entry for the store.
func contentOf(entry *feed.Entry, digest match.Digest) (*store.Content, error) {
	return contentWith(nil, entry, digest)
}

// contentWith is contentOf with the dictionary of the entry's feed, which makes the body smaller.
func contentWith(dictionary store.Dictionary, entry *feed.Entry, digest match.Digest) (*store.Content, error) {
	body, err := dictionary.Encode(entry)
	if err != nil {
		return nil, err
	}
	stored := &store.Content{
		Body:     body,
		Digest:   digest,
		Title:    titleOf(entry),
		Link:     entry.Link,
		Author:   namesOf(entry.Authors),
		LinkHash: LinkHash(entry.Link),
		TextHash: textHash(entry),
		Parents:  parentHashes(entry),
	}
	stored.TitleHash = titleHash(stored.Title, stored.Link)
	if stored.Title == "" {
		stored.Excerpt = model.Clip(cmp.Or(content.Summary(entry).Plain(), entry.Content.Plain()), maxExcerpt)
	}
	return stored, nil
}

func parentHashes(entry *feed.Entry) (hashes []store.Hash) {
	for _, parent := range ParentsOf(entry) {
		for _, hash := range []store.Hash{store.HashOf(parent.Ref), LinkHash(cmp.Or(parent.Href, parent.Ref))} {
			if hash != 0 {
				hashes = append(hashes, hash)
			}
		}
	}
	return hashes
}

// ParentsOf returns those of an entry's references to other entries that are stored.
func ParentsOf(entry *feed.Entry) []feed.InReplyTo {
	return entry.InReplyTo[:min(len(entry.InReplyTo), maxParents)]
}

func textHash(entry *feed.Entry) store.Hash { return store.Hash(copies.Fingerprint(entry)) }

func titleHash(title, link string) store.Hash { return store.HashOf(copies.TitleKey(title, link)) }

// LinkHash returns the hash under which a link is stored.
func LinkHash(link string) store.Hash { return store.HashOf(content.LinkKey(link)) }

func titleOf(entry *feed.Entry) string { return model.Clip(content.Title(entry), model.MaxTitle) }

func namesOf(authors []feed.Person) string {
	var names []string
	for _, author := range authors {
		if name := content.Name(author); name != "" {
			names = append(names, name)
		}
	}
	return model.Clip(strings.Join(names, ", "), maxAuthor)
}

// dateOf returns the date by which lists sort an entry. A future date would pin
// it to the top, and one before 1970 is a generator's way of saying none.
func dateOf(entry *feed.Entry, polled time.Time) time.Time {
	for _, date := range []time.Time{entry.Published, entry.Updated, entry.Created} {
		if date.Unix() > 0 && date.Before(polled) {
			return store.Truncate(date)
		}
	}
	return polled
}

// feedAuthor returns the author of the entries that name none (RFC 4287, 4.2.1).
// An RSS channel names only its editor.
func feedAuthor(document *feed.Feed) string {
	if strings.HasPrefix(string(document.Format), "rss") {
		return ""
	}
	return namesOf(document.Authors)
}

// assignCleanID fixes the id that a new entry has in clean feeds. An id that
// reveals the feed's address is not kept even for a public feed, since the feed
// can be made private again, and the id cannot change.
func assignCleanID(entry *store.NewEntry, address string, redactor clean.Redactor, idReused bool) {
	identity := clean.NewIdentity(cmp.Or(fetch.HostName(address), address), entry.ID, !idReused && !redactor.Reveals(entry.ID), uint64(entry.Digest))
	entry.FirstID, entry.Seed = identity.First, identity.Seed
}

// offeredMove returns the new address that a document announces, if it is one.
func offeredMove(document *feed.Feed, present string) string {
	if document.ITunes == nil {
		return ""
	}
	address, err := fetch.ParseAddress(document.ITunes.NewFeedURL)
	if err != nil || address.URL == present {
		return ""
	}
	return address.URL
}
