package enginetest

import (
	"fmt"
	"html"
	"math/rand/v2"
	"strings"
	"time"
)

// Item is an entry of a document to be built. Empty fields are left out.
type Item struct {
	ID, Title, Link string
	// Text is HTML.
	Text string
	Date time.Time
	// XML is added to the entry's element as it stands.
	XML string
}

// Atom returns an Atom document. head is added to the feed's element as it
// stands; the prefixes at, fh, itunes and thr are declared.
func Atom(head string, items ...Item) []byte {
	var b strings.Builder
	b.WriteString(`<feed xmlns="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0"
 xmlns:fh="http://purl.org/syndication/history/1.0" xmlns:thr="http://purl.org/syndication/thread/1.0"
 xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd">` + head + "\n")
	for _, item := range items {
		b.WriteString("<entry>")
		element(&b, "<id>%s</id>", item.ID)
		element(&b, "<title>%s</title>", item.Title)
		element(&b, `<link href="%s"/>`, item.Link)
		element(&b, `<content type="html">%s</content>`, item.Text)
		if !item.Date.IsZero() {
			element(&b, "<updated>%s</updated>", item.Date.Format(time.RFC3339))
		}
		b.WriteString(item.XML + "</entry>\n")
	}
	return []byte(b.String() + "</feed>\n")
}

func element(b *strings.Builder, format, text string) {
	if text != "" {
		fmt.Fprintf(b, format, html.EscapeString(text))
	}
}

// Epoch is the date of each site's post number 0.
var Epoch = time.Date(2020, time.January, 1, 0, 0, 0, 0, time.UTC)

// Post returns post number n of a site, which is a host name. It is the same on
// every call, and unlike every other. Posts are a minute apart.
func Post(site string, n int) Item {
	seed := uint64(n)
	for _, c := range []byte(site) {
		seed = seed*131 + uint64(c)
	}
	random := rand.New(rand.NewPCG(seed, uint64(n)))
	return Item{
		ID:    fmt.Sprintf("tag:%s,2020:%d", site, n),
		Title: prose(random, 5),
		Link:  fmt.Sprintf("https://%s/posts/%d", site, n),
		Text:  "<p>" + prose(random, 40) + ".</p>",
		Date:  Epoch.Add(time.Duration(n) * time.Minute),
	}
}

// Posts returns a site's posts from first up to but not including end, newest first.
func Posts(site string, first, end int) []Item {
	items := make([]Item, 0, end-first)
	for n := end - 1; n >= first; n-- {
		items = append(items, Post(site, n))
	}
	return items
}

// prose returns random text from a vocabulary of 4,900 two-syllable words.
func prose(random *rand.Rand, words int) string {
	const consonants, vowels = "bdfgklmnprstvz", "aeiou"
	text := make([]byte, 0, 5*words)
	for range words {
		for range 2 {
			text = append(text, consonants[random.IntN(len(consonants))], vowels[random.IntN(len(vowels))])
		}
		text = append(text, ' ')
	}
	return string(text[:len(text)-1])
}

// OPML returns a list of subscriptions.
func OPML(addresses ...string) []byte {
	var b strings.Builder
	b.WriteString(`<opml version="2.0"><body>`)
	for _, address := range addresses {
		element(&b, `<outline xmlUrl="%s"/>`, address)
	}
	return []byte(b.String() + "</body></opml>\n")
}
