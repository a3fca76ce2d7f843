package clean

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/model"
)

// written returns the clean feed of one entry of the feed with that address and title.
func written(t *testing.T, address, title string, entry feed.Entry) string {
	t.Helper()
	member := NewMember(model.Subscription{Address: address, Title: title, Site: "https://a.example/"}, "", title, nil)
	out := Feed{Format: feed.Atom10, ID: "urn:x:feed", Entries: []Entry{member.Entry(model.Entry{Content: &entry}, "urn:x:1", time.Time{})}}
	var document bytes.Buffer
	if err := out.Write(&document, nil); err != nil {
		t.Fatal(err)
	}
	return document.String()
}

func TestASecretThatLooksLikeANumberOrANameIsRemoved(t *testing.T) {
	for _, secret := range []string{"48213", "482139775", "plum-tree-ladder", "plum_tree", "opensesame", "PlumTree", "сезам"} {
		for _, path := range []string{"/rss/%s/feed.xml", "/feeds/%s.xml", "/rss/feed-%s.xml", "/members/%s/all/", "/rss?u=%s", "/?feed=%s", "/rss?%s"} {
			address := "https://a.example" + fmt.Sprintf(path, secret)
			for _, entry := range []feed.Entry{
				{Link: "https://a.example/1?from=" + secret},
				{Link: "https://a.example/1", Content: feed.Text{Value: "Leave at https://a.example/stop/" + secret + "."}},
				{Link: "https://a.example/1", Content: feed.Text{Type: feed.HTML, Value: `<img src="https://t.example/p.gif?m=` + secret + `&amp;e=1">`}},
				{Link: "https://a.example/1", Enclosures: []feed.Enclosure{{URL: "https://cdn.example/" + secret + "/1.mp3"}}},
			} {
				if document := written(t, address, "Harbour", entry); strings.Contains(fold(document), fold(secret)) {
					t.Errorf("%s is revealed by %s", address, document)
				}
			}
		}
	}
	document := written(t, "https://a.example/48213/rss", "Feed for 48213", feed.Entry{Title: feed.Text{Value: "Welcome, 48213"}})
	if strings.Contains(document, "48213") {
		t.Errorf("a title that quotes the secret reveals it: %s", document)
	}
}

func TestAPartThatThePublisherUsesInPublicIsKept(t *testing.T) {
	for _, c := range []struct {
		path, title, text string
		entry             feed.Entry
	}{
		{path: "/harbour-hour.xml", title: "The Harbour Hour", text: "https://cdn.example/harbour-hour/1.mp3"},
		{path: "/boards/48213/rss", text: "https://a.example/48213/2", entry: feed.Entry{Link: "https://a.example/48213/1"}},
		{path: "/monkey/island/feed", text: "https://a.example/monkey/island/2", entry: feed.Entry{Link: "https://a.example/monkey/island/1"}},
		{path: "/bee-keeping/feed", text: "bee-keeping", entry: feed.Entry{Categories: []feed.Category{{Term: "Bee keeping"}}}},
		{path: "/feed/@ann-lee", text: "https://b.example/ann-lee", entry: feed.Entry{Authors: []feed.Person{{Name: "Ann Lee"}}}},
		{path: "/category/bee-keeping/feed", text: "https://a.example/bee-keeping/1"},
		{path: "/rss?tag=bee-keeping", text: "https://a.example/bee-keeping/1"},
		{path: "/sport/rss", text: "https://a.example/sport/2 is about sport, as are https://b.example/sport-news and https://b.example/tag/sport"},
		{path: "/sermons/feed.xml", text: "https://cdn.example/sermons/1.mp3"},
		{path: "/feeds/sport.xml", text: "https://a.example/2?utm_campaign=sport"},
		{path: "/podcast/episodes.xml", text: "https://cdn.example/podcast/episodes/1.mp3"},
	} {
		c.entry.Content.Value = c.text
		if document := written(t, "https://a.example"+c.path, c.title, c.entry); strings.Contains(document, omission) {
			t.Errorf("%s: %s", c.path, document)
		}
	}
}

func TestWarningsHideWhatMayBeASecret(t *testing.T) {
	for path, hidden := range map[string]bool{
		"/48213/rss": true, "/feed/plum-tree-ladder": true, "/rss/opensesame.xml": true, "/rss?u=48213": true,
		"/feed.xml": false, "/about.html": false, "/notes/atom.xml": false, "/category/bee-keeping/feed": false, "/feeds/posts/default": false,
	} {
		if address := "https://a.example" + path; (RedactAddress(address) != address) != hidden {
			t.Errorf("%s is given as %s", address, RedactAddress(address))
		}
	}
}
