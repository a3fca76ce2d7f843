package labelled

import (
	"cmp"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/match"
)

// Place is where and when a row is served.
type Place struct {
	Poll, Row, Story int
	Time             time.Time
}

// Fault is one way in which a publisher spoils every row of a feed.
type Fault struct {
	Name string
	// field is what it spoils. Two faults of one field are not combined.
	field string
	Spoil func(e *feed.Entry, at Place)
}

// late applies a fault from the third poll on, as after a change of software.
func late(spoil func(*feed.Entry)) func(*feed.Entry, Place) {
	return func(e *feed.Entry, at Place) {
		if at.Poll >= 2 {
			spoil(e)
		}
	}
}

func nonce(at Place) string {
	return fmt.Sprintf("%016x", uint64(at.Poll*100+at.Row+1)*0x9e3779b97f4a7c15)
}

// site matches a link's host, and the folder of the invented stories.
var site = regexp.MustCompile(`//[^/]*(/news)?`)

// Faults lists the faults.
var Faults = []Fault{
	{"nothing", "", func(*feed.Entry, Place) {}},

	{"no links", "link", func(e *feed.Entry, _ Place) { e.Link = "" }},
	{"home page as link", "link", func(e *feed.Entry, _ Place) { e.Link = "https://village.example/" }},
	{"token in link", "link", func(e *feed.Entry, at Place) { e.Link += "?t=" + nonce(at) }},
	{"redirector as link", "link", func(e *feed.Entry, at Place) { e.Link = "https://click.example/" + nonce(at) }},
	{"site moves", "link", late(func(e *feed.Entry) { e.Link = site.ReplaceAllString(e.Link, "//town.example") })},
	{"links become numbers", "link", late(func(e *feed.Entry) { e.Link = "https://village.example/?p=" + e.ID })},
	{"links get wrapped", "link", late(func(e *feed.Entry) { e.Link = "https://out.example/go?to=" + url.QueryEscape(e.Link) })},

	{"no ids", "id", func(e *feed.Entry, _ Place) { e.ID = "" }},
	{"random ids", "id", func(e *feed.Entry, at Place) { e.ID = nonce(at) }},
	{"one id for all", "id", func(e *feed.Entry, _ Place) { e.ID = "entry" }},
	{"position as id", "id", func(e *feed.Entry, at Place) { e.ID = strconv.Itoa(at.Row) }},
	{"link as id", "id", func(e *feed.Entry, _ Place) { e.ID = e.Link }},
	{"ids renumbered", "id", func(e *feed.Entry, at Place) { e.ID = strconv.Itoa(at.Story + min(at.Poll/2, 1)) }},

	{"no dates", "date", func(e *feed.Entry, _ Place) { e.Published = time.Time{} }},
	{"fetch time as date", "date", func(e *feed.Entry, at Place) { e.Published = at.Time }},
	{"days only", "date", func(e *feed.Entry, _ Place) { e.Published = e.Published.Truncate(24 * time.Hour) }},
	{"zone changes", "date", late(func(e *feed.Entry) { e.Published = e.Published.Add(9 * time.Hour) })},

	{"no titles", "title", func(e *feed.Entry, _ Place) { e.Title = feed.Text{} }},
	{"one title for all", "title", func(e *feed.Entry, _ Place) { e.Title.Value = "Village news" }},
	{"titles gain the site's name", "title", late(func(e *feed.Entry) { e.Title.Value += " | The Village" })},
	{"counter in title", "title", func(e *feed.Entry, at Place) { e.Title.Value += fmt.Sprintf(" (%d)", at.Poll*3+at.Story) }},

	{"no texts", "text", func(e *feed.Entry, _ Place) { e.Summary = feed.Text{} }},
	{"one text for all", "text", func(e *feed.Entry, _ Place) {
		e.Summary.Value = "Read the whole story on our site, where you can also subscribe."
	}},
	{"token in text", "text", func(e *feed.Entry, at Place) { e.Summary.Value += "<p>Request " + nonce(at) }},
	{"texts are cut", "text", late(func(e *feed.Entry) { e.Summary.Value = fmt.Sprintf("%.28s…", e.Summary.Value) })},
	{"texts gain a footer", "text", late(func(e *feed.Entry) {
		e.Summary.Value += "<p>Sent to you by the parish council. Unsubscribe at any time."
	})},
}

// WithFaults returns a feed for any two faults, at several sizes of window and in
// several scripts, and likewise for each kind of series.
func WithFaults() (all []History) {
	for i, first := range Faults {
		for j, second := range Faults[i+1:] {
			for n, size := range []int{1, 2, 4} {
				// A lone entry with a later date, and a new id or figure, is the next item.
				lateZone := size == 1 && (first.Name == "zone changes" || second.Name == "zone changes")
				if first.field == second.field || lateZone && (first.field == "id" || second.Name == "token in text") {
					continue
				}
				all = append(all, FaultyFeed([]string{"en", "ja", "zh"}[(i+j+n)%3], size, first, second))
				// A fault of title or text would erase the number by which a series differs.
				if second.field != "title" && second.field != "text" && !lateZone {
					for _, kind := range series {
						all = append(all, FaultyFeed("en", size, kind, first, second))
					}
				}
			}
		}
	}
	return all
}

// FaultyFeed returns six polls of a feed with the faults. A story is added before every other poll.
func FaultyFeed(language string, size int, spoilers ...Fault) History {
	s := History{Name: fmt.Sprintf("%d rows of %s", size, language)}
	for _, f := range spoilers {
		s.Name += ", " + f.Name
	}
	s.Source = s.Name
	for n := range 6 {
		newest := size - 1 + (n+1)/2
		poll := Poll{Poll: match.Poll{Format: feed.RSS20, Time: Noon(newest).Add(time.Duration(n) * time.Hour)}}
		for row := range size {
			entry := Post(language, newest-row)
			for _, f := range spoilers {
				f.Spoil(&entry, Place{Poll: n, Row: row, Story: newest - row, Time: poll.Time})
			}
			poll.Entries, poll.Labels = append(poll.Entries, entry), append(poll.Labels, strconv.Itoa(newest-row))
		}
		s.Polls = append(s.Polls, poll)
	}
	return s
}

// WithFault returns a copy of the history in which every row has the fault. The
// faults know one text and one date, so a row keeps only one of each that is spoiled.
func (h History) WithFault(f Fault) History {
	stories := map[string]int{}
	h.Polls = slices.Clone(h.Polls)
	for n := range h.Polls {
		poll := &h.Polls[n]
		poll.Entries = slices.Clone(poll.Entries)
		for row, label := range slices.Backward(poll.Labels) {
			if _, seen := stories[label]; !seen {
				stories[label] = len(stories)
			}
			e := &poll.Entries[row]
			switch f.field {
			case "text":
				e.Summary, e.Content = feed.Text{Type: feed.HTML, Value: html.EscapeString(content.Text(e).Plain())}, feed.Text{}
			case "date":
				e.Published, e.Created, e.Updated = cmp.Or(e.Published, e.Created, e.Updated), time.Time{}, time.Time{}
			}
			f.Spoil(e, Place{Poll: n, Row: row, Story: stories[label], Time: poll.Time})
		}
	}
	return h
}

// series holds kinds of feed whose entries are much alike.
var series = []Fault{
	{"numbered episodes", "", func(e *feed.Entry, at Place) {
		e.Title.Value = fmt.Sprintf("The Harbour Hour, episode %d", 40+at.Story)
		e.Summary.Value = "Our weekly talk about boats, tides and whatever else has washed up on the quay."
		e.Link = fmt.Sprintf("https://village.example/news/episode-%d", 40+at.Story)
		e.Enclosures = []feed.Enclosure{{URL: e.Link + ".mp3", Type: "audio/mpeg"}}
	}},
	{"releases", "", func(e *feed.Entry, at Place) {
		e.Title.Value = fmt.Sprintf("v1.8.%d", at.Story)
		e.Summary.Value = "Bug fixes and small improvements."
		e.Link = "https://village.example/news/" + e.Title.Value
	}},
	{"readings", "", func(e *feed.Entry, at Place) {
		e.Title.Value = "Water level at the mill"
		e.Summary.Value = fmt.Sprintf("The gauge shows %d cm this morning, and the ford is open to all traffic.", 100+7*at.Story)
		e.Link = fmt.Sprintf("https://village.example/news/%d", 5000+at.Story)
	}},
	{"comic strips", "", func(e *feed.Entry, at Place) {
		e.Title.Value = "Heron and Otter"
		e.Summary.Value = fmt.Sprintf(`<img src="https://village.example/strips/%d.png">`, 300+at.Story)
		e.Link = fmt.Sprintf("https://village.example/news/%d", 300+at.Story)
	}},
}
