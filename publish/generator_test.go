package publish_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/publish"
)

// Hugo lists a page without a date last, and dates it in the year 1.
func TestAdoptingUndatedPages(t *testing.T) {
	for _, document := range []string{
		`<rss version="2.0"><channel><title>Bees</title><link>https://bees.example/</link><description/>
		<lastBuildDate>today</lastBuildDate>
		<item><title>Swarm</title><guid>https://bees.example/swarm</guid><pubDate>Fri, 02 May 2025 09:17:05 GMT</pubDate></item>
		<item><title>About</title><guid>https://bees.example/about</guid><pubDate>Mon, 01 Jan 0001 00:00:00 +0000</pubDate></item>
		</channel></rss>`,
		`{"version": "https://jsonfeed.org/version/1.1", "title": "Bees", "items": [
		{"id": "https://bees.example/about", "content_text": "About", "date_published": "0001-01-01T00:00:00Z"},
		{"id": "https://bees.example/swarm", "content_text": "Swarm", "date_published": "2025-05-02T09:17:05Z"}]}`,
	} {
		draft := parse(t, []byte(document))
		served := (&site{T: t}).publish(draft, publish.Options{Format: draft.Format})
		same(t, "the order", ids(served), ids(draft))
		same(t, "the dates", []time.Time{served.Entries[0].Published, served.Entries[1].Published}, []time.Time{day(2), day(2)})
		same(t, "problems", len(served.Problems), 0)
	}
}

func TestALaterUndatedEntryIsDatedNow(t *testing.T) {
	s, draft := &site{T: t}, blog(oldHost, 0, 1)
	s.publish(blog(oldHost, 0), rss)
	draft.Entries[1].Published = time.Time{}
	newest := s.publish(draft, rss).Entries[0]
	same(t, "the newest", newest.ID+newest.Published.String(), oldHost+"swarm"+s.today().String())
}

func TestPodcastGUIDSurvivesAMove(t *testing.T) {
	const first = "5d1f0c2e-7b0a-5c44-9a57-1f6f3a9e0b11"
	s, before, after := &site{T: t}, blog(oldHost, 0), blog(newHost, 0)
	before.PodcastGUID, after.PodcastGUID = first, "c3a8d6f4-20be-5e1d-8c03-77aa41d2e9f0"
	s.publish(before, rss)
	same(t, "podcast:guid", s.publish(after, rss).PodcastGUID, first)
}

func TestNothingLeavesADamagedDraft(t *testing.T) {
	s, draft := &site{T: t}, blog(oldHost)
	for n := range 25 {
		draft.Entries = append(draft.Entries, feed.Entry{ID: "urn:example:" + string(rune('a'+n)), Title: feed.Text{Value: day(n).String()}})
	}
	whole := ids(s.publish(draft, rss))
	cut := written(t, draft, feed.RSS20)
	cut.Entries, cut.Damaged = cut.Entries[:1], true
	same(t, "served", ids(s.publish(cut, rss)), whole)
	same(t, "changes", s.changes(), []publish.Change{publish.Unchanged})
	same(t, "warnings", len(s.Warnings), 1)
}

func TestSelfLinkDoesNotClaimTheDraftsFormat(t *testing.T) {
	draft := blog(oldHost, 0)
	draft.Links = []feed.Link{{Href: oldHost + "index.xml", Rel: "self", Type: "application/rss+xml"}}
	same(t, "in RSS", (&site{T: t}).publish(draft, rss).Links[1], draft.Links[0])
	same(t, "in Atom", (&site{T: t}).publish(draft, atom).Links[1], feed.Link{Href: oldHost + "index.xml", Rel: "self"})
}

// A build on another system may spell an accent as a character of its own.
func TestAnotherUnicodeFormIsNoEdit(t *testing.T) {
	s, before, after := &site{T: t}, blog(oldHost, 1, 0), blog(oldHost, 1, 0)
	before.Entries[0].Title.Value, after.Entries[0].Title.Value = "A swarm at the caf\u00e9", "A swarm at the cafe\u0301"
	s.publish(before, atom)
	same(t, "updated", s.publish(after, atom).Entries[0].Updated, day(2))
	same(t, "faults", faults(publish.Diff(before, after, day(9))), nil)
}

func TestLinksBeyondASCIIAreEncodedForRSS(t *testing.T) {
	const link = "https://bees.example/café"
	draft := parse(t, []byte(`<?xml-stylesheet href="/feed.xsl"?><rss version="2.0"><channel><title>Bees</title><link>`+link+`</link><description/>
		<item><title>Swarm</title><guid>`+link+`</guid></item></channel></rss>`))
	served := (&site{T: t}).publish(draft, rss)
	same(t, "id and link", served.Entries[0].ID+" "+served.Entries[0].Link, link+" https://bees.example/caf%C3%A9")
	same(t, "stylesheets", served.Stylesheets, draft.Stylesheets)
}

func TestEarlyRSSKeepsTheIDsThatItHas(t *testing.T) {
	draft := written(t, generatedFeed("", 16, func(int) bool { return true }), feed.RSS20)
	draft.Format = feed.RSS091
	same(t, "ids", ids((&site{T: t}).publish(draft, publish.Options{Format: feed.RSS091})), ids(draft))
}

// generatedPost returns a post with a title of 5 and a summary of 70 made-up words.
func generatedPost(n int) feed.Entry {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	words := func(count int) string {
		var text strings.Builder
		for range count {
			for range 2 + random.IntN(7) {
				text.WriteByte(byte('a' + random.IntN(26)))
			}
			text.WriteByte(' ')
		}
		return strings.TrimSpace(text.String())
	}
	link := fmt.Sprintf("%sposts/%d/", oldHost, n)
	return feed.Entry{
		ID: link, IsPermaLink: true, Link: link, Published: day(1).AddDate(-10, 0, 0).Add(time.Duration(n) * time.Hour),
		Title: feed.Text{Value: words(5)}, Summary: feed.Text{Type: feed.HTML, Value: words(70)},
	}
}

// generatedFeed returns a feed of those of the posts that it is to have, newest first.
func generatedFeed(name string, posts int, has func(n int) bool) *feed.Feed {
	f := &feed.Feed{Title: feed.Text{Value: "Harbour Bees " + name}, Link: oldHost + name}
	for n := posts - 1; n >= 0; n-- {
		if has(n) {
			f.Entries = append(f.Entries, generatedPost(n))
		}
	}
	return f
}
