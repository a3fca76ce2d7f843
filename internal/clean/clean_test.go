package clean

import (
	"bytes"
	"flag"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/idemfeed/idem/check"
	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/model"
)

// A seed for the property test, which -rapid.seed overrides.
var _ = flag.Set("rapid.seed", "1")

func TestRedactorFindsAddressesAndTokens(t *testing.T) {
	for _, c := range []struct {
		address, site string
		hidden, shown []string
	}{
		{"https://www.blog.example/feed", "",
			[]string{"http://blog.example/feed/", "https://blog.example/feed#1", "See blog.example/feed.", "?u=https%3A%2F%2Fblog.example%2Ffeed"},
			[]string{"https://blog.example/", "https://blog.example/feeding-bees", "https://blog.example/feed/1", "https://blog.example/feed.png"}},
		{"https://blog.example/", "", nil, []string{"https://blog.example/", "https://blog.example/#1"}},
		{"https://blog.example/notes/atom.xml", "https://blog.example/", nil, []string{"https://blog.example/notes/1"}},
		{"https://blog.example/?feed=rss2&tag=beekeeping", "", []string{"https://blog.example/?feed=rss2&tag=beekeeping"}, []string{"https://blog.example/?p=1", "beekeeping"}},
		{"https://pod.example/rss?feed_token=open%2Fsesame&key=abc", "",
			[]string{"https://cdn.example/1.mp3?t=open/sesame", "https://pod.example/1?key=abc"}, []string{"https://pod.example/abc"}},
		{"https://pod.example/rss/0f8fad5b-d9cb-469f-a165-70867728950e.xml", "https://pod.example/0f8fad5b-d9cb-469f-a165-70867728950e",
			[]string{"https://cdn.example/0F8FAD5B-D9CB-469F-A165-70867728950E/1.mp3"}, []string{"https://pod.example/rss/1"}},
		{"https://pod.example/rss?u=Zq8Lm3xTv9", "", []string{"episode-Zq8Lm3xTv9"}, nil},
		{"https://pod.example/secret/sesame/rss", "https://pod.example/secret/sesame/", []string{"https://pod.example/secret/sesame/1"}, []string{"sesame"}},
		{"https://forge.example/AnnLee/hive2000/releases.atom", "https://forge.example/AnnLee/hive2000/releases",
			nil, []string{"https://forge.example/AnnLee/hive2000/releases/tag/v1"}},
		{"https://host.example/feeds/4211880963417752093/posts", "", nil, []string{"tag:host.example,1999:blog-4211880963417752093.post-1"}},
		{"https://relay.example/TheHarbourBeesDaily", "", nil, []string{"https://theharbourbeesdaily.example/1"}},
		{"https://blog.example/tags/top-10-of-2024-in-5-charts.xml", "", nil, []string{"https://blog.example/top-10-of-2024-in-5-charts"}},
		{"https://pod.example/rss/my-secret/all.xml", "https://pod.example/", []string{"https://pod.example/rss/my-secret/1"}, nil},
		{"https://pod.example/rss?u=opensesame&v=731905&lang=de-CH-1996", "", []string{"Log in with opensesame", "/stop?v=731905", "member 731905"}, []string{"1731905 bees", "de-CH-1996"}},
		{"https://pod.example/rss?auth=sesame", "", []string{"/stop?u=sesame", "https://cdn.example/sesame/1.mp3"}, []string{"Roasted sesame", "/sesame-cake"}},
		{"https://pod.example/rss;jsessionid=opensesame", "", []string{"/stop?u=opensesame"}, nil},
		{"https://pod.example/rss?plum.tree~ladder", "", []string{"/stop?u=plum.tree%7Eladder"}, nil},
		{"https://pod.example/rss?u=opensesame", "https://pod.example/?u=opensesame", []string{"/stop?u=opensesame"}, nil},
		{"https://pod.example/rss?show=beekeeping", "https://pod.example/beekeeping", nil, []string{"https://pod.example/beekeeping/1"}},
		{"https://news.example/international/rightsholders/2024-01-15/1234567.rss", "", []string{"member 1234567"}, []string{"international rightsholders"}},
		{"https://relay.example/theharbourbeesdaily", "https://theharbourbeesdaily.example/", nil, []string{"https://theharbourbeesdaily.example/1"}},
		{"local:notes", "", nil, []string{"local:notes"}},
	} {
		redactor := NewRedactor(c.site, c.address)
		for want, texts := range map[bool][]string{true: c.hidden, false: c.shown} {
			for _, text := range texts {
				if redactor.Reveals(text) != want {
					t.Errorf("%s: whether %q reveals it is %t", c.address, text, !want)
				}
			}
		}
	}
}

func TestATokenIsFoundWhateverItsCharacters(t *testing.T) {
	alphabets := []string{"0123456789", "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789abcdef", "абвгдежзиклмн"}
	rapid.Check(t, func(t *rapid.T) {
		token := rapid.StringOfN(rapid.RuneFrom([]rune(rapid.SampledFrom(alphabets).Draw(t, "alphabet"))), 16, 40, -1).Draw(t, "token")
		for _, address := range []string{"/rss?u=%s", "/rss?%s", "/%s/rss", "/rss/%s.xml"} {
			address = "https://pod.example" + fmt.Sprintf(address, url.PathEscape(token))
			if !NewRedactor("https://pod.example/", address).Reveals("https://cdn.example/1.mp3?t=" + token) {
				t.Fatalf("the token of %s is not found", address)
			}
		}
	})
}

func TestRedactorRemovesPasswordsAndCookies(t *testing.T) {
	got := Redactor{}.With("plum-tree", "theme=dark; session=c2VzYW1lMQ==").Text("dark session plum-tree /stop?s=c2VzYW1lMQ%3D%3D")
	if want := "dark session […] […]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRedactorRemovesOnlyTheSecret(t *testing.T) {
	got := NewRedactor("", "https://blog.example/feed?a=1&key=abc").HTML(
		`<p>Yours: https://blog.example/feed?a=1&amp;key=abc &lt;3 <a href="https://blog.example/1?key=abc" title="one">1</a></p>`)
	if want := `<p>Yours: […] &lt;3 <a title="one">1</a></p>`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// Readers have stored these, so they are part of the format.
func TestDerivedIDsAreTheSameInEveryRelease(t *testing.T) {
	for want, identity := range map[string]Identity{
		"urn:uuid:68b2d806-1693-551b-997b-5a53be3dd277": NewIdentity("blog.example", "17", true, 1),
		"urn:uuid:a1ede38d-a8db-519c-9c74-7a30f5a1fa80": NewIdentity("blog.example", "", true, 1),
	} {
		if got := identity.In(feed.Atom10); got != want {
			t.Errorf("%+v gives %s, want %s", identity, got, want)
		}
	}
}

func TestAnyEntryGivesAValidFeed(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"", "https://a.example/", "http://[::1]", "mailto:a@b.example", "javascript:", "//", "?", "#", "%", "%zz", "[", "|", " ", "é", "\x01", "\uffff",
		"<b>", "</p>", "<script>", "&", "&amp;", "]]>", `"`, "audio/mpeg", "en", "x", "1", ":", "@", "tag:",
	})
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.TrimSpace(strings.Join(rapid.SliceOfN(pieces, 0, 4).Draw(t, "pieces"), ""))
	})
	rapid.Check(t, func(t *rapid.T) {
		s := func() string { return text.Draw(t, "text") }
		content := &feed.Entry{
			Title: feed.Text{Value: s()}, Link: s(), Comments: s(), Language: s(), Image: s(), Rights: feed.Text{Value: s()},
			Summary: feed.Text{Value: s()}, Content: feed.Text{Type: feed.HTML, Value: s()},
			Links:      []feed.Link{{Rel: "replies", Href: s(), Type: s(), Title: s()}},
			Authors:    []feed.Person{{Name: s(), Email: s(), URI: s(), Avatar: s()}},
			Categories: []feed.Category{{Term: s(), Scheme: s(), Label: s()}},
			Enclosures: []feed.Enclosure{{URL: s(), Type: s(), Length: -1}},
			InReplyTo:  []feed.InReplyTo{{Ref: s(), Href: s(), Type: s()}},
			Source:     &feed.Source{ID: s(), Title: s(), Link: s(), URL: s()},
			ITunes:     &feed.ITunes{Duration: s(), Image: s()},
		}
		member := NewMember(model.Subscription{Address: "https://a.example/feed", Title: "A", Site: s()}, s(), "A", nil)
		identity := NewIdentity("a.example", s(), true, 1)
		for _, format := range []feed.Format{feed.Atom10, feed.RSS20, feed.JSON11} {
			entry := member.Entry(model.Entry{Content: content, Date: time.Unix(1e9, 0).UTC()}, identity.In(format), time.Time{})
			var out bytes.Buffer
			if err := (&Feed{Format: format, ID: Derive("feed"), Title: "Feed", Link: member.Site, Entries: []Entry{entry}}).Write(&out, nil); err != nil {
				t.Fatal(err)
			}
			for _, finding := range check.Document(out.Bytes()).Findings {
				if finding.Severity == check.Error {
					t.Fatalf("%+v\n%s", finding, &out)
				}
			}
			if read, err := feed.Parse(out.Bytes()); err != nil || read.Entries[0].ID != identity.In(format) {
				t.Fatalf("the id %q did not survive: %v\n%s", identity.In(format), err, &out)
			}
		}
	})
}
