package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/check"
	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/output"
)

var cleanFormats = []feed.Format{feed.Atom10, feed.RSS20, feed.JSON11}

// served is a clean feed as a reader gets it.
type served struct {
	*feed.Feed
	text, version string
}

func (f *fixture) share(scope model.Scope) model.Share {
	f.t.Helper()
	share, err := f.Outputs.AddShare(f.ctx, f.Library, "", scope)
	f.ok(err)
	return share
}

func (f *fixture) fetch(share model.Share, format feed.Format) served {
	f.t.Helper()
	return f.written(f.Outputs.Shared(f.ctx, share.Secret, format, 0))
}

func (f *fixture) everything(format feed.Format) served {
	f.t.Helper()
	return f.written(f.Outputs.List(f.ctx, f.Library, model.Filter{}, format))
}

// written also validates the document.
func (f *fixture) written(built *output.Feed, err error) served {
	f.t.Helper()
	f.ok(err)
	var out bytes.Buffer
	_, err = built.Write(&out, clean.Links{})
	f.ok(err)
	for _, finding := range check.Document(out.Bytes()).Findings {
		if finding.Severity == check.Error {
			f.t.Errorf("the clean feed is invalid: %+v\n%s", finding, &out)
		}
	}
	parsed, err := feed.Parse(out.Bytes())
	f.ok(err)
	return served{parsed, out.String(), built.Version()}
}

// ids returns the entries' ids, oldest first.
func (s served) ids() (ids []string) {
	for _, entry := range slices.Backward(s.Entries) {
		ids = append(ids, entry.ID)
	}
	return ids
}

func (s served) titled(title string) feed.Entry {
	for _, entry := range s.Entries {
		if entry.Title.Plain() == title {
			return entry
		}
	}
	return feed.Entry{}
}

func (f *fixture) file(feed string, folders ...string) {
	f.t.Helper()
	_, err := f.Edit(f.ctx, f.feed(feed).ID, model.Settings{Folders: &folders})
	f.ok(err)
}

func withID(original item, id string) item {
	original.ID = id
	return original
}

func TestCleanIDsAreTheFirstOrDerivedAndNeverChange(t *testing.T) {
	history := func(f *fixture) map[feed.Format][]string {
		p := posts("blog.example", 0, 5)
		slices.Reverse(p)
		f.poll(hostile, withID(post("hostile.example", 9), p[3].ID))
		f.poll(blog, p[0], withID(p[1], ""), withID(p[2], "17"), p[3], withID(p[4], p[0].ID))
		before := map[feed.Format][]string{}
		for _, format := range cleanFormats {
			before[format] = f.everything(format).ids()
		}
		for i := range p {
			p[i] = withID(edited(p[i], "Moved."), fmt.Sprint("tag:new.example,2020:", i))
		}
		f.poll(blog, p...)
		_, err := f.Move(f.ctx, f.feed(blog).ID, "https://new.example/feed")
		f.ok(err)
		for _, format := range cleanFormats {
			equal(t, "the ids after a migration", f.everything(format).ids(), before[format])
			equal(t, "the ids in the feed's own share", f.fetch(f.share(model.Scope{Feed: f.feed(blog).ID}), format).ids(), before[format][:5])
		}
		return before
	}
	f := newFixture(t)
	ids := history(f)
	var derived []bool
	for _, id := range ids[feed.Atom10] {
		derived = append(derived, strings.HasPrefix(id, "urn:uuid:"))
	}
	equal(t, "which ids are derived in Atom", derived, []bool{false, true, true, true, true, false})
	equal(t, "the number of distinct ids", len(slices.Compact(slices.Sorted(slices.Values(ids[feed.Atom10])))), 6)
	equal(t, "the first id", ids[feed.Atom10][0], post("blog.example", 0).ID)
	equal(t, "an id that is no IRI", []string{ids[feed.RSS20][2], ids[feed.JSON11][2]}, []string{"17", "17"})
	t.Run("again", func(t *testing.T) {
		f := newFixture(t)
		f.poll(planet, post("planet.example", 20))
		f.ok(f.Remove(f.ctx, f.feed(planet).ID))
		equal(t, "the ids in another database", history(f), ids)
	})
}

func TestASplitEntryGetsAnIDOfItsOwn(t *testing.T) {
	f := newFixture(t)
	original := withID(post("blog.example", 0), "")
	key := f.poll(blog, original)[0]
	f.poll(blog, edited(original, "More."))
	before := f.everything(feed.Atom10).ids()
	_, err := f.Split(f.ctx, key, 1)
	f.ok(err)
	if after := f.everything(feed.Atom10).ids(); len(after) != 2 || after[0] != before[0] || after[1] == before[0] {
		t.Errorf("the ids were %v, and are %v", before, after)
	}
}

func TestAShareKeepsTheCopyThatItsReadersHave(t *testing.T) {
	f := newFixture(t)
	relayed := withID(article, "tag:planet.example,2020:relayed")
	f.poll(category, withID(article, "tag:blog.example,2020:elsewhere"))
	f.poll(planet, relayed)
	f.file(planet, "Shared")
	share := f.share(model.Scope{Folder: "shared"})
	for _, step := range []struct {
		name string
		take func()
	}{
		{"at first", func() {}},
		{"when the original has come", func() { f.poll(blog, article); f.file(blog, "Shared") }},
		{"when an earlier copy has joined", func() { f.file(category, "Shared/Go") }},
		{"when the folder has been renamed", func() { f.ok(f.RenameFolder(f.ctx, "Shared", "Ours")) }},
		{"when its own feed has gone", func() { f.ok(f.Remove(f.ctx, f.feed(planet).ID)) }},
	} {
		step.take()
		equal(t, "the ids "+step.name, f.fetch(share, feed.Atom10).ids(), []string{relayed.ID})
	}
	equal(t, "the original's own id", f.fetch(f.share(model.Scope{Feed: f.feed(blog).ID}), feed.Atom10).ids(), []string{article.ID})
	f.ok(f.RenameFolder(f.ctx, "Ours", ""))
	equal(t, "the ids when the folder has been dissolved", f.fetch(share, feed.Atom10).ids(), nil)
}

func TestNoFeedAltersOrDeletesAnothersEntryDownstream(t *testing.T) {
	for _, first := range []string{hostile, blog} {
		t.Run(first, func(t *testing.T) {
			f := newFixture(t)
			share := f.share(model.Scope{})
			f.poll(first, article)
			f.fetch(share, feed.Atom10)
			f.poll(blog, article)
			f.poll(hostile, article)
			intact := func(when string, entries int) {
				t.Helper()
				got := f.fetch(share, feed.Atom10)
				if genuine := got.titled(article.Title); len(got.Entries) != entries || genuine.ID != article.ID ||
					genuine.Content.Value != article.Text || len(got.Deleted) > 0 {
					t.Errorf("%s, the feed is\n%s", when, got.text)
				}
			}
			intact("with a faithful copy", 1)
			forgery := article
			forgery.Text = post("hostile.example", 0).Text
			f.poll(hostile, forgery)
			intact("after the copy was rewritten", 1)
			f.ingest(hostile, atom(tombstone(article.ID, f.now())))
			intact("after the copy was deleted", 1)
		})
	}
}

func TestARewrittenCopyCannotHideAnEntryThatIsServedOffItsSite(t *testing.T) {
	const relay = "https://relay.example/blog.xml"
	for _, first := range []string{hostile, relay} {
		for _, link := range []string{article.Link, "https://hostile.example/mine"} {
			t.Run(first+" "+link, func(t *testing.T) {
				f := newFixture(t)
				f.poll(first, article)
				f.poll(relay, article)
				f.poll(hostile, article)
				forgery := article
				forgery.Text, forgery.Link = post("hostile.example", 0).Text, link
				f.poll(hostile, forgery)
				got := f.everything(feed.Atom10)
				genuine := slices.IndexFunc(got.Entries, func(e feed.Entry) bool { return e.Content.Value == article.Text })
				if genuine < 0 || first == relay && got.Entries[genuine].ID != article.ID {
					t.Errorf("the feed is\n%s", got.text)
				}
			})
		}
	}
}

func TestAShareHoldsThirtyDaysOfArrivals(t *testing.T) {
	f := newFixture(t)
	share := f.share(model.Scope{})
	old := f.poll(blog, posts("blog.example", 1000, 1060)...)
	f.wait(10 * 24 * time.Hour)
	f.poll(planet, posts("planet.example", 0, 600)...) // later to arrive, with earlier dates
	f.wait(20*24*time.Hour - time.Hour)
	equal(t, "entries after 30 days", len(f.fetch(share, feed.JSON11).Entries), 660)
	f.wait(2 * 24 * time.Hour)
	equal(t, "entries once the first have aged", len(f.fetch(share, feed.JSON11).Entries), 650)
	f.wait(365 * 24 * time.Hour)
	equal(t, "entries of a quiet feed", len(f.fetch(share, feed.JSON11).Entries), 50)

	f.ok(f.SaveView(f.ctx, model.View{Name: "stars", Query: "is:starred"}))
	f.mark(library.Star, old...)
	equal(t, "old entries that were starred", len(f.fetch(f.share(model.Scope{View: "stars"}), feed.JSON11).Entries), 60)
	f.ok(f.Outputs.RevokeShare(f.ctx, f.Library, share.ID))
	if _, err := f.Outputs.Shared(f.ctx, share.Secret, feed.Atom10, 0); !errors.Is(err, model.ErrNotFound) {
		t.Errorf("a revoked share gave %v", err)
	}
}

func TestTheVersionChangesWithTheDocument(t *testing.T) {
	f := newFixture(t)
	key := f.poll(blog, article)[0]
	share := f.share(model.Scope{Feed: f.feed(blog).ID})
	edit := func(settings model.Settings) {
		_, err := f.Edit(f.ctx, f.feed(blog).ID, settings)
		f.ok(err)
	}
	for i, step := range []struct {
		take    func()
		changes bool
	}{
		{func() { f.poll(blog, withID(article, "tag:new.example,2020:0")) }, false},
		{func() { f.poll(planet, post("planet.example", 0)); f.mark(library.Read, key) }, false},
		{func() { f.poll(blog, edited(article, "More.")) }, true},
		{func() { edit(model.Settings{Title: new("Renamed")}) }, true},
		{func() { edit(model.Settings{Public: new(true)}) }, true},
		{func() { f.ingest(blog, atom(tombstone(article.ID, f.now()))) }, true},
	} {
		before := f.fetch(share, feed.Atom10)
		step.take()
		after := f.fetch(share, feed.Atom10)
		equal(t, fmt.Sprint("whether version and text change in step ", i),
			[]bool{after.version != before.version, after.text != before.text}, []bool{step.changes, step.changes})
	}
}

func TestACleanFeedCarriesSourcesRepliesTombstonesAndEnclosures(t *testing.T) {
	f := newFixture(t)
	parent, deleted, reply := post("blog.example", 0), post("blog.example", 1), post("planet.example", 2)
	parent.XML = `<link rel="enclosure" href="/a b.mp3?x={1}" type="audio/mpeg" length="7"/><link rel="enclosure" href="javascript:x"/>`
	parent.Text += `<script>alert(1)</script><img src="bee.png" onerror="alert(2)">`
	reply.XML = `<thr:in-reply-to ref="tag:new.example,2020:0"/>`
	key := f.poll(blog, parent, deleted)[1]
	f.mark(library.Star, key)
	f.poll(blog, withID(parent, "tag:new.example,2020:0"), withID(deleted, "tag:new.example,2020:1"))
	f.ingest(blog, atom(tombstone("tag:new.example,2020:1", f.now())))
	f.poll(planet, reply)
	_, err := f.Edit(f.ctx, f.feed(blog).ID, model.Settings{Public: new(true), Title: new("The blog")})
	f.ok(err)
	for _, format := range cleanFormats {
		got := f.everything(format)
		equal(t, "the ids", got.ids(), []string{parent.ID, reply.ID})
		first := got.titled(parent.Title)
		equal(t, "the enclosures", first.Enclosures, []feed.Enclosure{{URL: "https://blog.example/a%20b.mp3?x=%7B1%7D", Type: "audio/mpeg", Length: 7}})
		if strings.Contains(got.text, "alert") || !strings.Contains(first.Content.Value, `src="https://blog.example/posts/bee.png"`) {
			t.Errorf("the content is %s", first.Content.Value)
		}
		if format == feed.JSON11 {
			for _, want := range []string{`"ref": "` + parent.ID, `"ref": "` + deleted.ID, `"url": "` + blog} {
				equal(t, "whether the extension has "+want, strings.Contains(got.text, want), true)
			}
			continue
		}
		equal(t, "the source", []string{first.Source.Title, first.Source.URL}, []string{"The blog", blog})
		equal(t, "the parent", got.titled(reply.Title).InReplyTo, []feed.InReplyTo{{Ref: parent.ID, Href: parent.Link}})
		if len(got.Deleted) != 1 || got.Deleted[0].Ref != deleted.ID {
			t.Errorf("the tombstones are %+v", got.Deleted)
		}
	}
}

func TestAPrivateAddressStaysOutOfCleanFeeds(t *testing.T) {
	for address, token := range map[string]string{
		"https://blog.example/feed?token=opensesame":           "opensesame",
		"https://blog.example/u/k3jX9qLm2Zp7/feed.xml":         "k3jX9qLm2Zp7",
		"https://blog.example/private/opensesame/all/feed.xml": "opensesame",
		"https://blog.example/rss/SESAME42/feed.xml":           "SESAME42",
		"https://blog.example/feeds/opensesame.xml":            "opensesame",
	} {
		t.Run(address, func(t *testing.T) {
			f := newFixture(t)
			escaped := html.EscapeString(address)
			withToken, withoutToken := post("blog.example", 0), post("blog.example", 1)
			withToken.ID, withToken.Link = address+"#0", "#0"
			withToken.Text += fmt.Sprintf(`<a href="#note">1</a><img src="bee.png">Your feed is %s. <a href="https://app.example/?add=%s">Add</a>`,
				escaped, url.QueryEscape(address))
			withToken.XML = fmt.Sprintf(`<link rel="enclosure" href="a.mp3"/><link rel="replies" href="#c"/><thr:in-reply-to ref="%s#9" href="#9"/>
				<author><name>Ann</name><uri>ann</uri></author><category term="x" scheme="%[1]s"/>
				<summary type="html" xml:base="%[1]s">&lt;a href="#more">more&lt;/a></summary>
				<source><id>%[1]s</id><title>%[1]s</title><link rel="self" href="%[1]s"/></source>`, escaped)
			relayed := post("planet.example", 2)
			relayed.XML = fmt.Sprintf(`<source><id>%s</id><title>Blog</title><link rel="self" href="%[1]s"/></source>`, escaped)
			f.ingest(address, atom(fmt.Sprintf(`<id>%s</id><link href="%[1]s"/>`, escaped), withToken, withoutToken))
			f.poll(planet, relayed)
			id := f.feed(address).ID
			hidden := func(when string) {
				t.Helper()
				for _, format := range cleanFormats {
					got := f.everything(format)
					if strings.Contains(got.text, token) || got.titled(withoutToken.Title).Link != withoutToken.Link || len(got.Entries) != 3 {
						t.Errorf("%s, the feed is\n%s", when, got.text)
					}
				}
			}
			hidden("while it is private")
			before := f.everything(feed.Atom10)
			_, err := f.Edit(f.ctx, id, model.Settings{Public: new(true)})
			f.ok(err)
			public := f.everything(feed.Atom10)
			equal(t, "the ids once it is public", public.ids(), before.ids())
			equal(t, "the link once it is public", public.titled(withToken.Title).Link, address+"#0")
			_, err = f.Move(f.ctx, id, "https://blog.example/open.xml")
			f.ok(err)
			hidden("after a move to a public address")
		})
	}
}
