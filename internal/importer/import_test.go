package importer_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/importer"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

const site = "https://harbour.example"

var (
	gone, purged, tides = post(site, "Gone", 1), post(site, "Purged", 2), post(site, "Tides", 3)
	ferry, news         = post(site, "Ferry", 4), post(site, "News", 5)
)

const wholeArticle = "<p>The whole article about the tides, which only its page has.</p>"

// harbour returns a feed's address and a reader that has followed it. The reader
// has purged one entry, has scraped one, and has not seen the newest.
func harbour(t *testing.T) (origin *enginetest.Origin, address string, source func() *importer.Source) {
	origin = enginetest.NewOrigin(t)
	address = origin.Serve("/feed", enginetest.Atom("", news, ferry, tides, purged))
	return origin, address, func() *importer.Source {
		scraped := stored(tides, "read star")
		scraped.Content.Content.Value = wholeArticle
		return sourceOf(address, stored(gone, "read"), scraped, stored(ferry, ""))
	}
}

func (u user) expectHarbour() {
	u.t.Helper()
	u.expectTitles("all", all, "Gone", "Purged", "Tides", "Ferry", "News")
	u.expectTitles("unread", unread, "Ferry", "News")
	u.expectTitles("starred", starred, "Tides")
	u.expectTitles("updated", updated)
	u.expectTitles("a search in the scraped text", model.Filter{Query: "whole article"}, "Tides")
	expect(u.t, "the scraped text", u.text("Tides"), wholeArticle)
	feeds := must(u.Feeds(u.t.Context()))
	expect(u.t, "counts", []int{len(feeds), feeds[0].Entries, feeds[0].Unread}, []int{1, 5, 2})
}

func TestTheFirstPollKeepsKeysAndMarks(t *testing.T) {
	origin, _, source := harbour(t)
	u := newUser(t)
	imported := u.importFrom(source())
	expect(t, "counts", []int{imported.Added, imported.Entries, imported.Unread, imported.Starred}, []int{1, 3, 1, 1})
	expect(t, "requests", len(origin.Requests("/feed")), 0)
	u.expectTitles("a search", model.Filter{Query: "whole article"}, "Tides")
	key := u.entry("Tides").Key

	expect(t, "the poll", u.sync(), model.Summary{Feeds: 1, New: 2})
	u.expectHarbour()
	expect(t, "the key", u.entry("Tides").Key, key)
	expect(t, "the id", u.entry("Tides").ID, tides.ID)

	edited := tides
	edited.Text = "<p>A correction: the tide turns at noon.</p>"
	origin.Serve("/feed", enginetest.Atom("", post(site, "Backdated", 0), news, ferry, edited))
	u.sync()
	u.expectTitles("a later edit", updated, "Tides")
	u.expectTitles("a later entry with an old date", unread, "Backdated", "Ferry", "News")
}

func TestAnImportAddsToWhatTheAccountHas(t *testing.T) {
	_, address, source := harbour(t)
	u := newUser(t)
	must(u.Add(t.Context(), address, model.Settings{}))
	u.importFrom(source())
	u.expectHarbour()

	other := source()
	other.Name = "the same reader by another API"
	pages := other.Pages
	other.Pages = func(ctx context.Context) iterOfPages {
		return func(yield func([]importer.Entry, error) bool) {
			for page, err := range pages(ctx) {
				if page[0].ID += " again"; !yield(page, err) {
					return
				}
			}
		}
	}
	u.importFrom(other)
	u.expectHarbour()
}

func TestAccountsShareAFeedButNotWhatTheyImport(t *testing.T) {
	origin, address, source := harbour(t)
	e := enginetest.New(t)
	owner, ann, bob := user{t, e.Library}, user{t, e.AddAccount(t, "ann")}, user{t, e.AddAccount(t, "bob")}
	ann.importFrom(source())
	bob.importFrom(source())
	before := ann.entry("Tides").Key
	ann.sync()
	expect(t, "requests", len(origin.Requests("/feed")), 1)
	ann.expectHarbour()
	bob.expectHarbour()
	expect(t, "where the former key leads", must(ann.Entry(t.Context(), before)).Key, ann.entry("Tides").Key)

	must(owner.Add(t.Context(), address, model.Settings{}))
	must(ann.Merge(t.Context(), ann.entry("Gone").Key, ann.entry("News").Key))
	owner.expectTitles("another account's entries", unread, "Purged", "Tides", "Ferry", "News")
	owner.expectTitles("another account's search", model.Filter{Query: "whole OR gone"})
	expect(t, "another account's text", owner.text("Tides"), tides.Text)
	expect(t, "another account's revisions", owner.entry("News").Revision, 1)

	// A complete feed deletes what it does not list, but it does not know of imported entries.
	origin.Serve("/feed", enginetest.Atom("<fh:complete/>", news, ferry, tides, purged))
	bob.sync()
	bob.expectHarbour()

	if err := e.Accounts.Remove(t.Context(), bob.Account().ID); err != nil {
		t.Fatal(err)
	}
	var dump bytes.Buffer
	if err := e.Maintenance.Dump(t.Context(), &dump, func(int, int) {}); err != nil {
		t.Fatal(err)
	}
	expect(t, "rows with the title, which are Ann's entry, its import and its merge", strings.Count(dump.String(), `"Gone"`), 3)
}

func TestEntriesThatLookAlikeStayApart(t *testing.T) {
	forecast := func(day int, title, text string) enginetest.Item {
		return enginetest.Item{ID: "urn:x:today", Title: title, Link: site + "/today", Text: text, Date: enginetest.Epoch.AddDate(0, 0, day)}
	}
	for name, test := range map[string]struct{ had, listed []enginetest.Item }{
		"one slot": {[]enginetest.Item{forecast(1, "Rain", "Wet")}, []enginetest.Item{forecast(2, "Sun", "Dry")}},
		"one title": {
			[]enginetest.Item{forecast(1, "Forecast", "Rain"), forecast(2, "Forecast", "Fog")},
			[]enginetest.Item{forecast(3, "Forecast", "Sun")},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var entries []importer.Entry
			for _, item := range test.had {
				entry := stored(item, "read")
				entry.Content.ID = item.ID
				entries = append(entries, entry)
			}
			u := newUser(t)
			u.importFrom(sourceOf(enginetest.NewOrigin(t).Serve("/feed", enginetest.Atom("", test.listed...)), entries...))
			u.sync()
			u.expectTitles("unread", unread, test.listed[0].Title)
			expect(t, "entries", len(u.titles(all)), len(test.had)+1)
		})
	}
}

func TestWhatAReaderMadeUpDoesNotDoubleAnEntry(t *testing.T) {
	for name, alter := range map[string]func(listed, had *enginetest.Item){
		"its own time for a date, and its own link": func(listed, had *enginetest.Item) {
			listed.Link, had.Link, had.Date = "", site, had.Date.AddDate(1, 0, 0)
		},
		"the link for a title": func(listed, had *enginetest.Item) { listed.Date, had.Title = time.Time{}, had.Link },
		"a link without its parameters": func(listed, _ *enginetest.Item) {
			listed.Date, listed.Link = time.Time{}, listed.Link+"?campaign_of_ours=1"
		},
	} {
		listed, had := tides, tides
		had.Text = "<div>" + had.Text + "</div>"
		alter(&listed, &had)
		u := newUser(t)
		u.importFrom(sourceOf(enginetest.NewOrigin(t).Serve("/feed", enginetest.Atom("", listed)), stored(had, "read")))
		expect(t, name, u.sync(), model.Summary{Feeds: 1})
	}
}

func TestAnEntryWithOnlyATitleIsFoundAmongTheReadersDuplicates(t *testing.T) {
	listed, had := tides, tides
	listed.ID, listed.Link, had.Link, had.Date, had.Text = "", "", site, had.Date.AddDate(1, 0, 0), "<p>An earlier text.</p>"
	again := had
	again.Date = had.Date.Add(time.Hour)
	u := newUser(t)
	u.importFrom(sourceOf(enginetest.NewOrigin(t).Serve("/feed", enginetest.Atom("", listed)), stored(had, "read"), stored(again, "read")))
	expect(t, "the poll", u.sync(), model.Summary{Feeds: 1})
}

func TestAFeedThatWasPurgedWholeBringsOnlyWhatCameLater(t *testing.T) {
	_, address, _ := harbour(t)
	source := sourceOf(address)
	source.Feeds[0].LastPoll = news.Date.Add(time.Hour)
	u := newUser(t)
	u.importFrom(source)
	u.sync()
	u.expectTitles("unread", unread, "News")
}

func TestAnInterruptedImportGoesOn(t *testing.T) {
	_, _, harbour := harbour(t)
	source := func() *importer.Source {
		source := harbour()
		source.Feeds = append(source.Feeds, importer.Feed{ID: "2", Address: site + "/former", Removed: true})
		return source
	}
	u := newUser(t)
	ctx, cancel := context.WithCancel(t.Context())
	imported, err := u.ImportFrom(ctx, source(), func(library.Imported) { cancel() })
	if !errors.Is(err, context.Canceled) || imported.Entries != 1 {
		t.Fatalf("got %+v, %v", imported, err)
	}
	u.sync()
	expect(t, "entries of the second run", u.importFrom(source()).Entries, 2)
	u.expectHarbour()
}

func TestImportingAgainAppliesOnlyWhatChanged(t *testing.T) {
	_, address, source := harbour(t)
	u := newUser(t)
	first := source()
	first.Rules = []model.Rule{{Action: model.MuteAction, Query: "advert"}}
	u.importFrom(first)
	u.sync()
	ctx := t.Context()
	err := errors.Join(u.Mark(ctx, library.Unstar, u.entry("Tides").Key), u.RemoveRule(ctx, must(u.Rules(ctx))[0].ID))
	if err != nil {
		t.Fatal(err)
	}
	again := source()
	again.Rules = first.Rules
	expect(t, "an import without changes", u.importFrom(again), library.Imported{Already: 1, Total: 3, Done: 3})

	rewritten := stored(gone, "")
	rewritten.Content.Content.Value = "<p>A quokka.</p>"
	imported := u.importFrom(sourceOf(address, rewritten, stored(ferry, "read star"), stored(news, "read")))
	expect(t, "new and changed", []int{imported.Entries, imported.Changed}, []int{1, 2})
	u.expectTitles("unread", unread, "Gone")
	u.expectTitles("starred", starred, "Ferry")
	u.expectTitles("the new text", model.Filter{Query: "quokka"}, "Gone")
	expect(t, "entries", len(u.titles(all)), 5)
	if _, err := u.Split(ctx, u.entry("Gone").Key, 1); !errors.Is(err, model.ErrInvalid) {
		t.Errorf("splitting an imported entry gave %v", err)
	}

	if err := u.Remove(ctx, u.entry("News").FeedID); err != nil {
		t.Fatal(err)
	}
	u.importFrom(source())
	expect(t, "feeds after unsubscribing", len(must(u.Feeds(ctx))), 0)
}

func TestASettingThatIsRefusedCostsOnlyItself(t *testing.T) {
	source := sourceOf(site + "/feed")
	source.Feeds[0].Proxy, source.Feeds[0].UserAgent = "ftp://secret@proxy.example", "Mine"
	source.Rules = []model.Rule{{Action: model.MuteAction, Query: "title:/(/"}}
	u := newUser(t)
	imported := u.importFrom(source)
	expectWarning(t, imported, "harbour.example: not carried over: its proxy", `the rule "title:/(/"`)
	expect(t, "the user agent", must(u.Feeds(t.Context()))[0].UserAgent, "Mine")
}

func TestOPMLBringsMinifluxSettings(t *testing.T) {
	address := enginetest.NewOrigin(t).Serve("/feed", enginetest.Atom("", news, ferry, tides, gone))
	file := []byte(`<opml xmlns:miniflux="https://miniflux.app/opml" xmlns:frss="https://freshrss.org/opml"><body>
		<outline text="Harbour" description="News" xmlUrl="` + address + `" miniflux:userAgent="Mine" miniflux:hideGlobally="true"
			miniflux:blocklistRules="(?i)FERRY" miniflux:keepFilterEntryRules="EntryTitle=^[FN]&#xA;EntryDate=before:2020-01-03&#xA;Nonsense=1"
			miniflux:rewriteRules="add_dynamic_image" miniflux:future="1" frss:cssFullContent="main"/></body></opml>`)
	u := newUser(t)
	imported := must(u.Import(t.Context(), file))
	expectWarning(t, imported, "Harbour: not carried over: frss:cssFullContent, miniflux:future", "add_dynamic_image", "Nonsense=1")
	expect(t, "rules added again", must(u.Import(t.Context(), file)).Rules, 0)
	u.sync()
	u.expectTitles("unread", unread, "News", "Gone")
	f := must(u.Feeds(t.Context()))[0]
	expect(t, "settings", []any{f.UserAgent, f.Hidden}, []any{"Mine", true})
}

func TestAnExportMovesAnAccount(t *testing.T) {
	origin, address, source := harbour(t)
	ctx, from := t.Context(), newUser(t)
	first := source()
	first.Feeds[0].Folders, first.Feeds[0].Username, first.Feeds[0].Password = []string{"Local/Sea"}, "ann", "sesame"
	first.Rules, first.Views = []model.Rule{{Action: model.StarAction, Query: "title:gone"}}, []model.View{{Name: "sea", Query: "folder:Local"}}
	from.importFrom(first)
	from.sync()
	note := post(site, "Note", 9)
	must(from.Ingest(ctx, "notes", enginetest.Atom("", note), time.Time{}))
	note.Text = "<p>All about note, and an addition.</p>"
	notes := must(from.Ingest(ctx, "notes", enginetest.Atom("", note, post(site, "Dropped", 8)), time.Time{}))
	if err := errors.Join(from.Mark(ctx, library.Star, from.entry("Note").Key), from.Remove(ctx, notes.FeedID)); err != nil {
		t.Fatal(err)
	}
	export := func(options library.ExportOptions) []byte {
		var file bytes.Buffer
		if err := from.ExportAll(ctx, &file, options); err != nil {
			t.Fatal(err)
		}
		return file.Bytes()
	}
	read := func(file []byte) *importer.Source { return must(importer.ReadFile(bytes.NewReader(file), 0)) }

	to := newUser(t)
	file := export(library.ExportOptions{Secrets: true, Compress: true})
	to.importFrom(read(file))
	expect(t, "the first poll", to.sync(), model.Summary{Feeds: 1})
	expect(t, "entries imported again", to.importFrom(read(file)).Entries, 0)
	for _, filter := range []model.Filter{all, unread, starred, updated, {View: "sea"}} {
		expect(t, "a list", to.titles(filter), from.titles(filter))
	}
	feeds := must(to.Feeds(ctx))
	expect(t, "feeds", []any{len(feeds), feeds[0].Address, feeds[0].Folders}, []any{1, address, []string{"Local/Sea"}})
	expect(t, "rules", must(to.Rules(ctx)), must(from.Rules(ctx)))
	expect(t, "the scraped text", to.text("Tides"), wholeArticle)
	expect(t, "revisions", to.entry("Note").Revision, 2)
	requests := origin.Requests("/feed")
	expect(t, "the password", requests[len(requests)-1].Get("Authorization"), "Basic YW5uOnNlc2FtZQ==")

	plain := export(library.ExportOptions{})
	expect(t, "a password without Secrets", bytes.Contains(plain, []byte("sesame")), false)
	expectWarning(t, newUser(t).importFrom(read(plain)), "its password")
	// PowerShell redirects to UTF-16.
	utf16 := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(plain))
	expect(t, "entries of an export in UTF-16", newUser(t).importFrom(read(utf16)).Entries, 6)
	cut := plain[:bytes.LastIndex(plain, []byte(`{"end"`))]
	if _, err := newUser(t).ImportFrom(ctx, read(cut), nil); err == nil || !strings.Contains(err.Error(), "cut short") {
		t.Errorf("an export without its end gave %v", err)
	}
}

func TestTheServerRunsOneImportForAnAccountAndStopsIt(t *testing.T) {
	e, logger := enginetest.New(t), slog.New(slog.DiscardHandler)
	endless := sourceOf(site + "/feed")
	endless.Pages = func(ctx context.Context) iterOfPages {
		return func(yield func([]importer.Entry, error) bool) {
			<-ctx.Done()
			yield(nil, ctx.Err())
		}
	}
	expect(t, "running", must(e.StartImport(t.Context(), endless, logger)).Running, true)
	if _, err := e.StartImport(t.Context(), sourceOf(site+"/other"), logger); !errors.Is(err, model.ErrInvalid) {
		t.Errorf("a second import gave %v", err)
	}
	e.Libraries.Close()
	status := must(e.ImportStatus(t.Context()))
	expect(t, "the end", []any{status.Running, status.Error}, []any{false, "the server was stopped"})
}
