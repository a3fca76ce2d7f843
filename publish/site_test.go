package publish_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/idemfeed/idem/check"
	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/publish"
)

func readSite(t testing.TB, dir string) publish.Site {
	site := publish.Site{}
	for _, name := range must(publish.FindFeeds(os.DirFS(dir))) {
		site[name] = parse(t, must(os.ReadFile(filepath.Join(dir, name))))
	}
	return site
}

// wholeSite publishes one build a day, from 10 May on.
type wholeSite struct {
	*testing.T
	ledger []byte
	runs   int
	*publish.SiteResult
}

// built gives each feed the format that its extension names.
func built(t testing.TB, site publish.Site) publish.Site {
	formats := map[string]feed.Format{".xml": feed.RSS20, ".atom": feed.Atom10, ".json": feed.JSON11}
	files := publish.Site{}
	for name, f := range site {
		files[name] = written(t, f, formats[filepath.Ext(name)])
	}
	return files
}

// publish returns the served feeds. It also requires that they are valid, and that
// neither the same build again nor the served feeds as a build change them.
func (s *wholeSite) publish(site publish.Site, options publish.SiteOptions) publish.Site {
	s.Helper()
	site = built(s, site)
	s.runs++
	options.Now = day(9 + s.runs)
	result, err := publish.RecordSite(s.ledger, site, options)
	if err != nil {
		s.Fatal(err)
	}
	served := publish.Site{}
	for _, f := range result.Feeds {
		served[f.Path] = parse(s, f.Feed)
		if report := check.Document(f.Feed); !report.Valid() || report.Format != site[f.Path].Format {
			s.Errorf("%v in\n%s", report, f.Feed)
		}
	}
	options.Now, options.Same, options.New = options.Now.Add(time.Hour), nil, nil
	for i, next := range []publish.Site{site, served} {
		again := must(publish.RecordSite(result.Ledger, next, options))
		for j, f := range again.Feeds {
			same(s, fmt.Sprint(f.Path, " after repeat ", i), string(f.Feed), string(result.Feeds[j].Feed))
		}
		if i == 0 {
			same(s, "the second ledger", string(again.Ledger), string(result.Ledger))
		}
	}
	s.ledger, s.SiteResult = result.Ledger, result
	return served
}

var defaults = publish.SiteOptions{}

// withTagIDs gives the entries the ids that some Atom templates make.
func withTagIDs(f *feed.Feed) *feed.Feed {
	for i := range f.Entries {
		f.Entries[i].ID = "tag:bees.example.org,2025:" + filepath.Base(f.Entries[i].Link)
	}
	return f
}

func TestAnEntryHasOneIDInAllFeeds(t *testing.T) {
	s := &wholeSite{T: t}
	s.publish(publish.Site{"index.xml": blog(oldHost, 1, 0), "feed.json": blog(oldHost, 1, 0)}, defaults)
	same(t, "warnings", s.Warnings, nil)

	// The site moves, and gains a post, a format, and a feed without ids or texts.
	bare := blog(newHost, 2, 0)
	for i := range bare.Entries {
		bare.Entries[i].ID, bare.Entries[i].Summary = "", feed.Text{}
	}
	served := s.publish(publish.Site{
		"index.xml": blog(newHost, 2, 1, 0), "feed.json": blog(newHost, 2, 1, 0), "feed.atom": withTagIDs(blog(newHost, 2, 1, 0)), "a/index.xml": bare,
	}, defaults)
	want := []string{newHost + "harvest", oldHost + "swarm", oldHost + "inspection"}
	for _, name := range []string{"index.xml", "feed.json", "feed.atom"} {
		same(t, name, ids(served[name]), want)
	}
	same(t, "the bare feed", ids(served["a/index.xml"]), []string{want[0], want[2]})
	same(t, "warnings", s.Warnings, nil)
}

func TestATranslationIsAnotherEntry(t *testing.T) {
	german := blog(oldHost+"de/", 1)
	german.Entries[0].Summary.Value = "Er hing zwei Stunden am Ausleger, bevor er in unsere Kiste lief."
	served := (&wholeSite{T: t}).publish(publish.Site{"index.xml": blog(oldHost, 1), "de/index.xml": german}, defaults)
	same(t, "ids", ids(served["de/index.xml"]), ids(german))
}

func TestAdoptionKeepsTheIDsOfEachFeed(t *testing.T) {
	build := func(host string, numbers ...int) publish.Site {
		bare, podcast := blog(host, numbers...), blog(host, numbers...)
		for i := range numbers {
			bare.Entries[i].ID, podcast.Entries[i].ID = "", ""
			podcast.Entries[i].Enclosures = []feed.Enclosure{{URL: podcast.Entries[i].Link + ".mp3", Type: "audio/mpeg", Length: 1}}
		}
		return publish.Site{"index.xml": blog(host, numbers...), "tags.atom": withTagIDs(blog(host, numbers...)), "a/bare.xml": bare, "a/podcast.xml": podcast}
	}
	s, live := &wholeSite{T: t}, built(t, build(oldHost, 1, 0))
	served := s.publish(build(newHost, 2, 1, 0), publish.SiteOptions{Live: live})
	same(t, "adopted", len(s.Adopted), 4)
	same(t, "warnings", s.Warnings, nil)
	for _, report := range publish.DiffSites(live, served, day(10)) {
		same(t, report.Path, faults(report.Report), nil)
		same(t, "the new post", served[report.Path].Entries[0].ID, newHost+"harvest")
	}
	same(t, "an episode without an id", served["a/podcast.xml"].Entries[1].ID, oldHost+"swarm.mp3")

	served = s.publish(build(newHost, 2, 0), publish.SiteOptions{Live: live})
	same(t, "adopted again", len(s.Adopted), 0)
	same(t, "the tombstone", tombstoneRefs(served["tags.atom"]), []string{"tag:bees.example.org,2025:swarm"})
}

func TestASiteTakesOverTheLedgerOfOneFeed(t *testing.T) {
	single := &site{T: t}
	before := single.publish(blog(oldHost, 1, 0), atom)
	s := &wholeSite{T: t, ledger: single.ledger, runs: 1}
	served := s.publish(publish.Site{"feed.atom": blog(newHost, 2, 1, 0), "a/index.xml": blog(newHost, 0)}, defaults)
	same(t, "faults", faults(publish.Diff(before, served["feed.atom"], day(11))), nil)
	same(t, "the other feed", ids(served["a/index.xml"]), ids(blog(oldHost, 0)))
	same(t, "feeds", must(publish.FeedNames(s.ledger)), []string{"a/index.xml", "feed.atom"})
}

func TestWithdrawalAcrossFeeds(t *testing.T) {
	s := &wholeSite{T: t}
	s.publish(publish.Site{"index.xml": blog(oldHost, 3, 2, 1, 0), "a.xml": blog(oldHost, 3, 2, 1), "b.xml": blog(oldHost, 1), "c.xml": blog(oldHost, 1)}, defaults)

	// Post 1 goes, which was the oldest of its tags, and post 3 loses a tag.
	served := s.publish(publish.Site{"index.xml": blog(oldHost, 3, 2, 0), "a.xml": blog(oldHost, 2), "b.xml": blog(oldHost)}, defaults)
	for name, want := range map[string]string{"index.xml": "3 [swarm]", "a.xml": "1 [wasps swarm]", "b.xml": "0 [swarm]"} {
		same(t, name, fmt.Sprint(len(served[name].Entries), " ", tombstoneRefs(served[name])), want)
	}
	same(t, "gone", s.Gone, []string{"c.xml"})
	s.publish(publish.Site{"index.xml": blog(oldHost, 3, 2, 0), "a.xml": blog(oldHost, 2), "b.xml": blog(oldHost)}, defaults)
	same(t, "warnings the second time", s.Warnings, nil)
}

func TestTheTagsOfAWithdrawnPostAreNotCounted(t *testing.T) {
	tags := generatedFeed("tags/", 5, func(int) bool { return true })
	site := publish.Site{"index.xml": blog(oldHost, 1, 0), "tags/index.xml": tags}
	for i := range 4 {
		tags.Entries[i].Link = fmt.Sprint(oldHost, "tags/", i, "/")
		site[fmt.Sprint("tags/", i, "/index.xml")] = blog(oldHost, 1)
	}
	s := &wholeSite{T: t}
	s.publish(site, defaults)
	tags.Entries = tags.Entries[4:]
	served := s.publish(publish.Site{"index.xml": blog(oldHost, 0), "tags/index.xml": tags}, defaults)
	same(t, "tombstones", []int{len(served["index.xml"].Deleted), len(served["tags/index.xml"].Deleted)}, []int{1, 4})
}

func TestAFooterMovesNoDateInAFeedOfOnePost(t *testing.T) {
	s, site := &wholeSite{T: t}, publish.Site{"index.xml": blog(oldHost, 3, 2, 1), "a.xml": blog(oldHost, 0), "b.xml": blog(oldHost, 2)}
	before := s.publish(site, defaults)
	for _, f := range site {
		for i := range f.Entries {
			f.Entries[i].Summary.Value += map[string]string{stories[2].title: " Nobody was stung."}[f.Entries[i].Title.Value] + footer
		}
	}
	after := s.publish(site, defaults)
	for name, want := range map[string][]int{"index.xml": {1}, "a.xml": nil, "b.xml": {0}} {
		same(t, name, movedDates(before[name], after[name]), want)
	}
	for _, report := range publish.DiffSites(before, after, day(11)) {
		same(t, report.Path, faults(report.Report), nil)
	}
}

func TestOverrulingInASite(t *testing.T) {
	s, site := &wholeSite{T: t}, publish.Site{"index.xml": blog(oldHost, 1, 0), "a.xml": blog(oldHost, 1, 0)}
	s.publish(site, defaults)
	rewritten := s.publish(publish.Site{"index.xml": blog(oldHost, 3, 0), "a.xml": blog(oldHost, 3, 0)},
		publish.SiteOptions{Options: publish.Options{Feed: "index.xml", Same: map[int]string{0: oldHost + "swarm"}}})
	same(t, "the other feed follows --same", ids(rewritten["a.xml"]), ids(site["a.xml"]))

	s = &wholeSite{T: t}
	s.publish(site, defaults)
	for _, f := range site {
		f.Entries[0].Title.Value = "Another swarm on the crane"
	}
	split := s.publish(site, publish.SiteOptions{Options: publish.Options{Feed: "index.xml", New: []int{0}}})
	same(t, "the other feed follows --new", ids(split["a.xml"]), ids(split["index.xml"]))
	same(t, "the id is minted", strings.HasPrefix(split["a.xml"].Entries[0].ID, "urn:uuid:"), true)
}

func TestRedirects(t *testing.T) {
	s := &wholeSite{T: t}
	build := func(host, tagFeed, slug string) publish.Site {
		site := publish.Site{"index.xml": blog(host, 1, 0), tagFeed: blog(host, 0)}
		site["index.xml"].Entries[0].Link = host + slug + "?utm_source=" + fmt.Sprint(s.runs)
		return site
	}
	s.publish(build("http://localhost:1313/", "tags/a.xml", "swarm"), defaults)
	s.publish(build(oldHost, "tags/a.xml", "swarm"), defaults)
	same(t, "after a preview", s.Redirects, nil)
	s.publish(build(oldHost, "tags/a.xml", "crane"), defaults)
	same(t, "after a new slug", s.Redirects, []publish.Redirect{{From: oldHost + "swarm", To: oldHost + "crane"}})
	s.publish(build(oldHost, "tags/a.xml", "swarm"), defaults)
	same(t, "after the old slug", s.Redirects, []publish.Redirect{{From: oldHost + "crane", To: oldHost + "swarm"}})
	s.publish(build(newHost, "topics/a.xml", "a café"), defaults)
	same(t, "after a move", s.Redirects, []publish.Redirect{
		{From: oldHost + "crane", To: newHost + "a%20caf%C3%A9"},
		{From: oldHost + "index.xml", To: newHost + "index.xml"},
		{From: oldHost + "inspection", To: newHost + "inspection"},
		{From: oldHost + "swarm", To: newHost + "a%20caf%C3%A9"},
		{From: oldHost + "tags/a.xml", To: newHost + "topics/a.xml"},
	})
	same(t, "gone", s.Gone, nil)
}

func TestDiffSites(t *testing.T) {
	episodes, local := blog(oldHost, 1, 0), blog(oldHost, 1, 0)
	episodes.Entries[0].Enclosures = []feed.Enclosure{{URL: oldHost + "cover.jpg"}, {URL: oldHost + "1.mp3"}}
	episodes.Entries[1].Enclosures = []feed.Enclosure{{URL: oldHost + "0.pdf"}}
	silent := blog(oldHost, 1, 0)
	silent.Entries[0].Enclosures = episodes.Entries[0].Enclosures[:1]
	local.Entries[1].Link = "http://wiki.internal/inspection"
	var got []string
	for _, report := range publish.DiffSites(
		publish.Site{"empty": blog(oldHost, 0), "gone": blog(oldHost, 0), "intranet": local, "podcast": episodes},
		publish.Site{"empty": blog(oldHost), "intranet": local, "new": blog(oldHost, 0), "podcast": silent}, day(9)) {
		got = append(got, fmt.Sprint(report.Path, " ", report.Failed(), faults(report.Report)))
	}
	same(t, "reports", strings.Join(got, "\n"), `empty true [feed-emptied [] the feed is empty; it had 1 entry]
gone true [feed-vanished [] the feed is gone; it had 1 entry]
intranet false []
new false []
podcast true [enclosure-lost [0 1] 2 entries have lost their enclosures]`)
}

func TestDiffFindsPrivateLinks(t *testing.T) {
	for link, private := range map[string]bool{
		"http://localhost:1313/a": true, "//LOCALHOST./a": true, "http://site.localhost/": true, "http://127.0.0.1/": true, "http://0.0.0.0:4000/": true,
		"http://[::1]:8080/": true, "http://192.168.1.5/": true, "http://10.0.0.1/": true, "http://172.20.0.2/": true, "http://100.100.1.1/": true,
		"http://[fd00::1]/": true, "http://laptop.local/": true, "http://devbox/a b": true,
		"http://blog.test/": true, "http://nas.lan/": true, "file:///home/ann/a": true, "localhost:1313/a": true,
		"https://localhost.example.org/": false, "http://172.32.0.1/": false, "/relative": false, "mailto:a@localhost": false, "ipfs://bafy": false,
	} {
		entry, enclosure, self := blog(oldHost, 0), blog(oldHost, 0), blog(oldHost, 0)
		entry.Entries[0].Link, enclosure.Entries[0].Enclosures, self.Links = link, []feed.Enclosure{{URL: link}}, []feed.Link{{Href: link, Rel: "self"}}
		picture, thumbnail, chapters := blog(oldHost, 0), blog(oldHost, 0), blog(oldHost, 0)
		picture.Entries[0].Summary.Value += `<img src="` + link + `">`
		thumbnail.Entries[0].Media = &feed.Media{Thumbnails: []feed.MediaView{{URL: link}}}
		chapters.Entries[0].Podcast = &feed.Podcast{Chapters: &feed.PodcastChapters{URL: link}}
		for _, after := range []*feed.Feed{entry, enclosure, self, picture, thumbnail, chapters} {
			same(t, link, publish.Diff(nil, after, day(9)).Failed(), private)
		}
	}
}

func TestDiffFindsLinksThatBecamePrivate(t *testing.T) {
	const local = "http://localhost:1313/"
	linking := func(links ...string) *feed.Feed {
		f := blog(oldHost, 1, 0)
		for _, link := range links {
			f.Entries[0].Summary.Value += ` <a href="` + link + `">More</a>`
		}
		return f
	}
	stray, preview := blog(oldHost, 1, 0), blog(oldHost, 1, 0)
	stray.Entries[1].Link = local + "inspection"
	preview.Entries[0].Link, preview.Entries[1].Link = local+"swarm", local+"inspection"
	for name, c := range map[string]struct {
		before, after *feed.Feed
		fails         bool
	}{
		"in the text":               {linking(oldHost + "about"), linking(local + "about"), true},
		"a tutorial":                {linking(oldHost), linking(oldHost, local, local+"admin"), false},
		"beside one that was wrong": {stray, preview, true},
		"an intranet":               {blog("http://wiki/", 0), blog("http://wiki/", 1, 0), false},
	} {
		same(t, name, publish.Diff(c.before, c.after, day(9)).Failed(), c.fails)
	}
}

func TestFindFeeds(t *testing.T) {
	const channel = `<rss version="2.0"><channel><title>T</title></channel></rss>`
	padding := strings.Repeat("x", 5000)
	feeds := map[string]string{
		"index.xml":       "\uFEFF<?xml version=\"1.0\"?>\r\n<!-- " + padding + " -->" + channel,
		"feed/index.html": channel,
		"atom":            `<feed xmlns="http://www.w3.org/2005/Atom"/>`,
		"feed.json":       `{"items": [{"id": "` + padding + `"}], "version": "https:\/\/jsonfeed.org\/version\/1.1"}`,
		"index.rdf":       `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"><channel rdf:about="a:b"></channel></rdf:RDF>`,
	}
	others := map[string]string{
		"sitemap.xml": `<urlset/>`, "empty.xml": "", "foaf.rdf": `<rdf:RDF xmlns:rdf="urn:x"/>`, "printer.xml": `<feed lines="2"/>`,
		"feed.xsl": `<stylesheet>` + channel + `</stylesheet>`, "post.html": `<!DOCTYPE html><p>` + channel, "post.md": "Write this:\n" + channel,
		"search.json": `{"items": [{"text": "Write \"version\": \"https://jsonfeed.org/version/1\""}]}`,
		"ledger.atom": string(ledger1(t)), ".git/feed.xml": channel, "samples/a/feed.xml": channel, "a/comments.xml": channel,
	}
	files := fstest.MapFS{"link.xml": {Mode: fs.ModeSymlink, Data: []byte("index.xml")}}
	for _, group := range []map[string]string{feeds, others} {
		for name, data := range group {
			files[name] = &fstest.MapFile{Data: []byte(data)}
		}
	}
	same(t, "feeds", must(publish.FindFeeds(files, "samples/", "*/comments.xml")), []string{"atom", "feed/index.html", "feed.json", "index.rdf", "index.xml"})
}
