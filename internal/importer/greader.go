package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"html"
	"iter"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/opml"
)

const (
	readerAPI   = "/reader/api/0/"
	statePrefix = "user/-/state/com.google/"

	// idsPerPage is the most that Miniflux gives. FreshRSS has no limit.
	idsPerPage = 10000
	// itemsPerPage stays below the 1,000 fields of a form that PHP reads by default.
	itemsPerPage = 250
	// maxItems bounds the memory for ids, and the time for a server that never ends its list.
	maxItems = 5_000_000
	// freshRSSMaxText is where FreshRSS cuts an item's text, in bytes.
	freshRSSMaxText = 500_000
)

type readerSubscriptions struct {
	Subscriptions *[]struct {
		ID         string `json:"id"`
		Title      string `json:"title"`
		Address    string `json:"url"`
		Site       string `json:"htmlUrl"`
		Categories []struct {
			ID    string `json:"id"`
			Label string `json:"label"`
		} `json:"categories"`
	} `json:"subscriptions"`
}

// looseText is a value that some servers send as a string and others as a number.
type looseText string

func (t *looseText) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || string(data) == "null" {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = looseText(data)
	return nil
}

// number returns the value as a number, or 0.
func (t looseText) number() int64 {
	n, _ := strconv.ParseInt(string(t), 10, 64)
	return n
}

type readerIDs struct {
	Refs []struct {
		ID looseText `json:"id"`
	} `json:"itemRefs"`
	Continuation looseText `json:"continuation"`
}

type readerLink struct {
	Address string    `json:"href"`
	URL     string    `json:"url"` // Miniflux's name for the address of an enclosure
	Type    string    `json:"type"`
	Length  looseText `json:"length"`
}

type readerText struct {
	HTML string `json:"content"`
}

type readerItem struct {
	ID         string       `json:"id"`
	Title      string       `json:"title"`
	Author     string       `json:"author"`
	Published  looseText    `json:"published"`
	Crawled    looseText    `json:"crawlTimeMsec"`
	Canonical  []readerLink `json:"canonical"`
	Alternate  []readerLink `json:"alternate"`
	Enclosures []readerLink `json:"enclosure"`
	Summary    readerText   `json:"summary"`
	Content    readerText   `json:"content"`
	Categories []string     `json:"categories"`
	Origin     struct {
		ID    string `json:"streamId"`
		Title string `json:"title"`
	} `json:"origin"`
}

// googleReader reads a server of the Google Reader API.
type googleReader struct {
	*server
	source *Source
	// token is sent with each POST. Miniflux authenticates those by it alone.
	token string
	// ids are the items to read, in decimal.
	ids []string
	// folders has the labels that are folders. labels counts the items that have another.
	folders map[string]bool
	labels  map[string]int
	cut     int
}

func readGoogleReader(ctx context.Context, s *server, source *Source) error {
	g := &googleReader{server: s, source: source, folders: map[string]bool{}, labels: map[string]int{}}
	if err := g.logIn(ctx); err != nil {
		return err
	}
	if err := g.readFeeds(ctx); err != nil {
		return s.readError(ctx, "feeds", err)
	}
	if err := g.readIDs(ctx); err != nil {
		return s.readError(ctx, "entries", err)
	}
	source.Total, source.Pages = len(g.ids), g.pages
	source.warnf("the Google Reader API does not give the feeds' passwords, settings and rules; set again those that you need")
	return nil
}

func (g *googleReader) logIn(ctx context.Context) error {
	if g.User == "" {
		return model.Invalidf("give the user name")
	}
	g.base = strings.TrimSuffix(strings.TrimSuffix(g.base, "/accounts/ClientLogin"), strings.TrimSuffix(readerAPI, "/"))
	answer, err := g.request(ctx, "/accounts/ClientLogin", url.Values{"Email": {g.User}, "Passwd": {g.Password}})
	for line := range strings.Lines(string(answer)) {
		if auth, found := strings.CutPrefix(strings.TrimSpace(line), "Auth="); found {
			g.auth.Header, g.token = http.Header{"Authorization": {"GoogleLogin auth=" + auth}}, auth
		}
	}
	if g.token == "" {
		return g.loginError(ctx, cmp.Or(err, errNotTheAPI),
			"check the user name, and give the password for the API, which in FreshRSS and Miniflux is not that of the web pages",
			"Google Reader API at that address; for FreshRSS the address ends in /api/greader.php")
	}
	// Not every server has a separate token.
	if token, err := g.request(ctx, readerAPI+"token", nil); err == nil {
		g.token = strings.TrimSpace(string(token))
	}
	return nil
}

func (g *googleReader) readFeeds(ctx context.Context) error {
	list, err := requestJSON[readerSubscriptions](ctx, g.server, readerAPI+"subscription/list?output=json", nil)
	if err != nil || list.Subscriptions == nil {
		return cmp.Or(err, errNotTheAPI)
	}
	for _, s := range *list.Subscriptions {
		f := Feed{ID: s.ID, Address: cmp.Or(s.Address, strings.TrimPrefix(s.ID, "feed/")), Title: g.plain(s.Title), Site: s.Site}
		for _, category := range s.Categories {
			_, name, _ := strings.Cut(category.ID, "/label/")
			g.folders[name], f.Folders = true, append(f.Folders, opml.JoinFolder(cmp.Or(category.Label, name)))
		}
		g.source.Feeds = append(g.source.Feeds, f)
	}
	return nil
}

// readIDs lists all items. The reading list may leave out starred items of former feeds, and in
// FreshRSS the feeds that are archived, so the stars and each feed that it left out are listed too.
func (g *googleReader) readIDs(ctx context.Context) error {
	for _, state := range []string{"reading-list", "starred"} {
		if err := g.addIDs(ctx, statePrefix+state); err != nil {
			return err
		}
	}
	if g.isFreshRSS() {
		for _, f := range g.source.Feeds {
			if err := g.addIDs(ctx, f.ID); err != nil {
				return err
			}
		}
	}
	g.sortIDs()
	return nil
}

// sortIDs puts the ids in ascending order, which is that of their arrival, and drops repeats.
func (g *googleReader) sortIDs() {
	slices.SortFunc(g.ids, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	g.ids = slices.Compact(g.ids)
}

// addIDs lists a stream from its oldest item, since new ones would shift the pages of a server that pages by offset.
func (g *googleReader) addIDs(ctx context.Context, stream string) error {
	parameters := url.Values{"output": {"json"}, "s": {stream}, "n": {strconv.Itoa(idsPerPage)}, "r": {"o"}}
	for seen := map[looseText]bool{}; ; {
		page, err := requestJSON[readerIDs](ctx, g.server, readerAPI+"stream/items/ids?"+parameters.Encode(), nil)
		if err != nil {
			return err
		}
		for _, ref := range page.Refs {
			g.ids = append(g.ids, string(ref.ID))
		}
		switch {
		case len(g.ids) > maxItems:
			return fmt.Errorf("it lists more than %d", maxItems)
		case len(page.Refs) == 0 || page.Continuation == "" || page.Continuation == "0":
			return nil
		case seen[page.Continuation]:
			return fmt.Errorf("%w: it repeats a page", errNotTheAPI)
		}
		seen[page.Continuation] = true
		parameters.Set("c", string(page.Continuation))
	}
}

func (g *googleReader) pages(ctx context.Context) iter.Seq2[[]Entry, error] {
	return func(yield func([]Entry, error) bool) {
		ensureFeed, missing := g.source.feedAdder(), 0
		for ids, size := g.ids, itemsPerPage; len(ids) > 0; {
			asked := ids[:min(size, len(ids))]
			items, err := g.items(ctx, asked)
			if needsSmallerPage(err) && size > 1 {
				size /= 2
				continue
			}
			if err != nil {
				yield(nil, g.readError(ctx, "entries", err))
				return
			}
			entries := make([]Entry, len(items))
			for i, item := range items {
				entries[i] = g.entry(item)
				ensureFeed(item.Origin.ID, g.plain(item.Origin.Title))
			}
			if !yield(entries, nil) {
				return
			}
			ids, missing = ids[len(asked):], missing+max(len(asked)-len(items), 0)
		}
		g.warnOfEntries(missing)
	}
}

func (g *googleReader) items(ctx context.Context, ids []string) ([]readerItem, error) {
	form := url.Values{"T": {g.token}, "output": {"json"}, "r": {"o"}}
	for _, id := range ids {
		// The long form is the only one that all servers read alike: Miniflux takes 16 digits for hex.
		if number, err := strconv.ParseInt(id, 10, 64); err == nil {
			id = fmt.Sprintf("tag:google.com,2005:reader/item/%016x", uint64(number))
		}
		form.Add("i", id)
	}
	answer, err := requestJSON[struct{ Items []readerItem }](ctx, g.server, readerAPI+"stream/items/contents?output=json", form)
	return answer.Items, err
}

func (g *googleReader) entry(item readerItem) Entry {
	var link string
	for _, candidate := range slices.Concat(item.Canonical, item.Alternate) {
		link = cmp.Or(link, candidate.Address)
	}
	text := cmp.Or(item.Content.HTML, item.Summary.HTML)
	if g.isFreshRSS() && len(text) > freshRSSMaxText-4 && len(text) <= freshRSSMaxText { // it cuts between characters
		g.cut++
	}
	e := Entry{
		ID: fmt.Sprint(GoogleReader, " ", item.ID, " ", item.Crawled), FeedID: item.Origin.ID,
		Content: contentOf(g.plain(item.Title), link, g.plain(item.Author), withoutProxy(text, html.EscapeString), unixTime(item.Published.number())),
	}
	if crawled := item.Crawled.number(); crawled > 0 {
		e.Stored = time.UnixMilli(crawled)
	}
	for _, file := range item.Enclosures {
		e.Content.Enclosures = append(e.Content.Enclosures, enclosureOf(cmp.Or(file.Address, file.URL), file.Type, file.Length.number()))
	}
	for _, category := range item.Categories {
		if !strings.HasPrefix(category, "user/") {
			continue
		}
		if _, label, isLabel := strings.Cut(category, "/label/"); isLabel && !g.folders[label] {
			g.labels[label]++
		} else if !isLabel {
			e.Read = e.Read || strings.HasSuffix(category, "/state/com.google/read")
			e.Starred = e.Starred || strings.HasSuffix(category, "/state/com.google/starred")
		}
	}
	return e
}

func (g *googleReader) warnOfEntries(missing int) {
	for _, label := range slices.Sorted(maps.Keys(g.labels)) {
		g.source.warnf("the label %.100q of %s was not carried over", label, plural(g.labels[label], "entry", "entries"))
	}
	if g.cut > 0 {
		g.source.warnf("FreshRSS gave only the first 500 kB of the text of %s", plural(g.cut, "entry", "entries"))
	}
	if missing > 0 {
		g.source.warnf("%s listed %s that it then did not give; import again to get any that still exist", g.host, plural(missing, "entry", "entries"))
	}
}

func (g *googleReader) isFreshRSS() bool { return strings.HasSuffix(g.base, "greader.php") }

// freshRSSEscapes undoes how FreshRSS keeps markup out of titles.
var freshRSSEscapes = strings.NewReplacer("＆", "&", "＜", "<", "＞", ">")

// plain returns a title or name as text. Servers differ in whether they escape it as HTML.
func (g *googleReader) plain(text string) string {
	if g.isFreshRSS() {
		return freshRSSEscapes.Replace(text)
	}
	return html.UnescapeString(text)
}
