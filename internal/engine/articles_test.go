package engine_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/query"
)

const newsletter = "Sign up for our newsletter, and get every story in your inbox each morning."

// teaserSite serves a feed of teasers, whose pages have the whole posts.
type teaserSite struct{ *enginetest.Origin }

func (s teaserSite) story(n int) string {
	return post("story.example", n).Text + post("more.example", n).Text + fmt.Sprintf("<p>The last word is quokka%d, after all.</p>", n)
}

func (s teaserSite) publish(count int) string {
	items := posts("blog.example", 0, count)
	for i := range items {
		n := count - 1 - i
		items[i].Text = "A teaser for " + items[i].Title
		items[i].Link = s.Serve(fmt.Sprint("/", n), []byte(`<!doctype html><title>Post</title><nav><a href="/">Menu</a></nav><article>`+
			s.story(n)+`<p>`+newsletter+`</p><p class="chart"><img src="charts/`+fmt.Sprint(n)+`.png"></p></article>`))
	}
	return s.Serve("/feed", atom("", items...))
}

func (f *fixture) fetchArticles() {
	f.t.Helper()
	_, err := f.Articles.FetchDue(f.ctx, f.Library, nil)
	f.ok(err)
}

func (f *fixture) shown(key model.Key) string { return f.entry(key).Shown().Content.Value }

func TestArticlesAreFetchedOnceAndAreShownSearchedAndMuted(t *testing.T) {
	f, site := newFixture(t), teaserSite{enginetest.NewOrigin(t)}
	_, err := f.Add(f.ctx, site.publish(2), model.Settings{FullText: new(true)})
	f.ok(err)
	_, err = f.AddMute(f.ctx, "quokka1")
	f.ok(err)
	f.fetchArticles()
	if shown := f.shown(1); !strings.Contains(shown, "quokka0") || !strings.Contains(shown, site.URL+"/charts/0.png") || strings.Contains(shown, "Menu") {
		t.Errorf("the article is %s", shown)
	}
	equal(t, "found", f.list(model.Filter{Query: `"word is quokka0"`}), keys{1})
	equal(t, "found by a pattern", f.list(model.Filter{Query: `text:/quokka\d/`}), keys{1, 2})
	equal(t, "unread", f.unread(), keys{1})
	equal(t, "a block that two pages share", strings.Contains(f.shown(1), newsletter), true)

	site.publish(3)
	equal(t, "the next poll", f.sync(), model.Summary{Feeds: 1, New: 1})
	f.fetchArticles()
	equal(t, "requests for a page", len(site.Requests("/0")), 1)
	equal(t, "revisions", len(f.history(1)), 1)
	for key := model.Key(1); key <= 3; key++ {
		if shown := f.shown(key); strings.Contains(shown, newsletter) || !strings.Contains(shown, "quokka") {
			t.Errorf("once three pages share a block, entry %d is %s", key, shown)
		}
	}
}

func TestAPageThatFailsOrGivesLessLeavesTheFeedsText(t *testing.T) {
	f, site := newFixture(t), teaserSite{enginetest.NewOrigin(t)}
	address := site.publish(3)
	site.Serve("/0", []byte(`<p>Log in.</p>`))
	site.Handle("/1", http.NotFound)
	site.Handle("/2", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	_, err := f.Edit(f.ctx, f.add(address).Subscription.ID, model.Settings{FullText: new(true)})
	f.ok(err)
	f.fetchArticles()
	for key, cause := range map[model.Key]string{1: "no more than the feed", 2: "404", 3: "502"} {
		if entry := f.entry(key); entry.Article != nil || !strings.Contains(entry.ArticleError, cause) {
			t.Errorf("entry %d has the article %v and the error %q", key, entry.Article, entry.ArticleError)
		}
	}
	if _, err := f.Articles.Fetch(f.ctx, f.Library, 1); !errors.Is(err, model.ErrUnreachable) || !strings.Contains(err.Error(), "no more than the feed") {
		t.Errorf("asking for it gave %v", err)
	}

	site.publish(3)
	f.wait(time.Hour)
	f.fetchArticles()
	equal(t, "only the server's failure is tried again", [2]bool{f.entry(2).Article != nil, f.entry(3).Article != nil}, [2]bool{false, true})
	equal(t, "the error of the page that then answered", f.entry(3).ArticleError, "")
}

func TestAnArticleIsOneAccountsOwnAndFollowsItsSelector(t *testing.T) {
	owner, site := newFixture(t), teaserSite{enginetest.NewOrigin(t)}
	other, third := owner.as("other"), owner.as("third")
	address := site.publish(1)
	id := owner.add(address).Subscription.ID
	other.add(address)
	_, err := owner.Articles.Fetch(owner.ctx, owner.Library, 1)
	owner.ok(err)
	equal(t, "found", [2]keys{owner.list(model.Filter{Query: "quokka0"}), other.list(model.Filter{Query: "quokka0"})}, [2]keys{{1}, nil})
	equal(t, "the other's article", other.entry(1).Article, nil)
	if _, err := owner.Articles.Fetch(owner.ctx, owner.Libraries.For(other.Account()), 1); !errors.Is(err, model.ErrUnreachable) {
		t.Errorf("a private page for an account that is no administrator: %v", err)
	}

	_, err = third.Add(third.ctx, address, model.Settings{FullText: new(true)})
	third.ok(err)
	third.fetchArticles()
	equal(t, "a third account's article, and the requests", [2]bool{third.entry(1).Article != nil, len(site.Requests("/0")) == 1}, [2]bool{true, true})

	_, err = other.Edit(other.ctx, id, model.Settings{Selector: new("p.chart")})
	other.ok(err)
	other.fetchArticles()
	equal(t, "what the selector takes", other.shown(1), `<p class="chart"><img src="charts/0.png"/></p>`)
}

func TestArticlesStayWhenAnAccountGetsAFeedOfItsOwn(t *testing.T) {
	f, site := newFixture(t), teaserSite{enginetest.NewOrigin(t)}
	id := f.add(site.publish(1)).Subscription.ID
	f.as("other").add(site.publish(1))
	_, err := f.Articles.Fetch(f.ctx, f.Library, 1)
	f.ok(err)
	f.editFeed(id, model.Settings{UserAgent: new("Mine")})
	equal(t, "found by its article", f.list(model.Filter{Query: "quokka0"}), keys{2})
}

func TestArticlesOfUnusualPages(t *testing.T) {
	f, site := newFixture(t), teaserSite{enginetest.NewOrigin(t)}
	address := site.publish(3)
	serve := func(path, mediaType, body string) {
		site.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", mediaType)
			fmt.Fprint(w, body)
		})
	}
	serve("/0", "text/html", `<meta http-equiv=refresh content="0; url=/moved"><p>Redirecting`)
	serve("/moved", "text/html", "<article>"+site.story(0))
	serve("/1", "text/html", "\x01<article>"+site.story(1))
	serve("/2", "text/plain", strings.Repeat("A line about <quokka2>\n", 20))
	_, err := f.Add(f.ctx, address, model.Settings{FullText: new(true)})
	f.ok(err)
	f.fetchArticles()
	for key, want := range map[model.Key]string{1: "quokka0", 2: "quokka1", 3: "&lt;quokka2&gt;<br/>"} {
		if !strings.Contains(f.shown(key), want) {
			t.Errorf("entry %d is %s (%s)", key, f.shown(key), f.entry(key).ArticleError)
		}
	}
}

func TestAHookWithAViewWaitsForTheArticle(t *testing.T) {
	f, site := newFixture(t), teaserSite{enginetest.NewOrigin(t)}
	_, err := f.Add(f.ctx, site.publish(1), model.Settings{FullText: new(true)})
	f.ok(err)
	f.ok(f.SaveView(f.ctx, model.View{Name: "Q", Query: "quokka1 OR " + query.Quote(post("blog.example", 2).Title)}))
	in := f.hookReceiver(model.Scope{View: "Q"})
	site.publish(2)
	f.sync()
	in.expect("before the article")
	f.fetchArticles()
	in.expect("with the article", "new 2")

	site.publish(3)
	f.sync()
	f.wait(time.Hour)
	in.expect("when nothing fetches the article", "new 3")
}

func TestAnEditThatGivesMoreThanTheArticleIsShown(t *testing.T) {
	f, site := newFixture(t), teaserSite{enginetest.NewOrigin(t)}
	_, err := f.Add(f.ctx, site.publish(1), model.Settings{FullText: new(true)})
	f.ok(err)
	f.fetchArticles()
	whole := post("blog.example", 0)
	whole.Link, whole.Text = site.URL+"/0", site.story(0)+site.story(5)+"<p>A correction.</p>"
	site.Serve("/feed", atom("", whole))
	f.sync()
	equal(t, "the correction is shown", strings.Contains(f.shown(1), "A correction."), true)
}

func TestAnIngestedFeedCannotLeadToAPrivatePage(t *testing.T) {
	f, origin := newFixture(t), enginetest.NewOrigin(t)
	f.poll("saved", item{ID: "1", Title: "Router", Link: origin.Serve("/admin", []byte(article.Text))})
	if _, err := f.Articles.Fetch(f.ctx, f.Library, 1); !errors.Is(err, model.ErrUnreachable) || len(origin.Requests("/admin")) > 0 {
		t.Errorf("got %v", err)
	}
}

func TestAutomaticPruningIsOffUntilSetAndRunsOnceADay(t *testing.T) {
	f := newFixture(t)
	f.poll(blog, posts("blog.example", 0, 2)...)
	f.poll(blog, post("blog.example", 2))
	f.mark(library.Read, 1)
	f.wait(100 * 24 * time.Hour)
	pruned := func() int {
		count, err := f.Maintenance.PruneIfDue(f.ctx)
		f.ok(err)
		return count
	}
	equal(t, "pruned by default", pruned(), 0)
	if err := f.Maintenance.SetPruneAfter(f.ctx, "2020"); !errors.Is(err, model.ErrInvalid) {
		t.Errorf("a date as the age gave %v", err)
	}
	f.ok(f.Maintenance.SetPruneAfter(f.ctx, "90d"))
	equal(t, "pruned", pruned(), 1)
	f.mark(library.Read, 2)
	equal(t, "pruned on the same day", pruned(), 0)
	f.wait(24 * time.Hour)
	equal(t, "pruned on the next", pruned(), 1)
}

func TestHasLooksInTheAccountsOwnArticle(t *testing.T) {
	f, site := newFixture(t), teaserSite{enginetest.NewOrigin(t)}
	other, address := f.as("other"), site.publish(2)
	f.add(address)
	other.add(address)
	_, err := f.AddMute(f.ctx, "has:picture")
	f.ok(err)
	_, err = f.Articles.Fetch(f.ctx, f.Library, 1)
	f.ok(err)
	equal(t, "unread", f.unread(), keys{2})
	equal(t, "with a picture", f.list(model.Filter{Query: "has:picture"}), keys{1})
	equal(t, "without one", f.list(model.Filter{Query: "-has:picture"}), keys{2})
	equal(t, "for the other account", other.list(model.Filter{Query: "has:picture"}), nil)
}
