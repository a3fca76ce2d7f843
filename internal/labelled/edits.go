package labelled

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/match"
)

// editedFeed invents a small feed whose author corrects one entry at a time.
type editedFeed struct {
	inventor
	ids, links, dates string // the feed's style of each
	textWords         int
}

// draft is an entry before the feed's style is applied.
type draft struct {
	id                      int
	host, slug, title, text string
	date                    time.Time
}

// WithEdits returns a feed in which each poll makes one or two corrections to
// one entry, such as a typo, a new address or a new id. Two of the entry's
// values stay recognisable. New entries arrive too, and old ones are withdrawn.
func WithEdits(seed uint64) History {
	f := &editedFeed{inventor: inventor{Rand: rand.New(rand.NewPCG(seed, 1))}}
	f.chinese, f.textWords = f.oneIn(3), []int{0, 6, 15, 80}[f.IntN(4)]
	f.ids, f.links, f.dates = f.pick("own", "link", "none"), f.pick("slug", "slug", "number", "none"), f.pick("time", "time", "day", "none")
	size, now := 1+f.IntN(6), Epoch

	h := History{Name: fmt.Sprint("edits ", seed)}
	h.Source = h.Name
	var drafts []draft // newest first
	var labels []string
	for n := range 6 {
		if len(drafts) > 2 && f.oneIn(5) {
			at := f.IntN(len(drafts))
			drafts, labels = slices.Delete(drafts, at, at+1), slices.Delete(labels, at, at+1)
		}
		if n > 0 {
			f.correct(&drafts[f.IntN(len(drafts))])
		}
		for len(drafts) < size || f.oneIn(3) {
			now = now.Add(day + time.Duration(f.IntN(200_000))*time.Second)
			d := draft{id: f.IntN(1e6), host: "village", slug: Words(f.Int(), 1+f.IntN(3)), title: f.words(2 + f.IntN(5)), text: f.words(f.textWords), date: now}
			drafts, labels = slices.Insert(drafts, 0, d), slices.Insert(labels, 0, fmt.Sprint(d.id))
		}
		drafts, labels, now = drafts[:size], labels[:size], now.Add(time.Duration(1+f.IntN(30))*time.Hour)
		poll := Poll{Poll: match.Poll{Format: feed.RSS20, Time: now}, Labels: slices.Clone(labels)}
		for _, d := range drafts {
			poll.Entries = append(poll.Entries, f.entry(d))
		}
		h.Polls = append(h.Polls, poll)
	}
	return h
}

const day = 24 * time.Hour

func (f *editedFeed) pick(styles ...string) string { return styles[f.IntN(len(styles))] }

// correct changes the draft, unless too little of it would be left.
func (f *editedFeed) correct(d *draft) {
	next := *d
	kept := map[string]bool{"id": f.ids == "own", "link": f.links != "none", "title": true, "text": f.textWords > 0, "date": f.dates != "none"}
	for range 1 + f.IntN(2) {
		switch f.IntN(9) {
		case 0:
			next.title = f.misspell(next.title)
		case 1:
			next.title, kept["title"] = f.words(4), false
		case 2:
			next.text = f.misspell(next.text)
		case 3:
			next.text += " " + f.words(f.textWords/3)
		case 4:
			next.text, kept["text"] = f.words(f.textWords), false
		case 5:
			next.host = Words(f.Int(), 1)
		case 6:
			next.slug, kept["link"] = Words(f.Int(), 3), f.links == "number"
		case 7:
			next.id, kept["id"], kept["link"] = f.IntN(1e6), false, kept["link"] && f.links == "slug"
		default:
			next.date, kept["date"] = next.date.Add(-time.Duration(1+f.IntN(2000))*time.Minute), false
		}
	}
	left := 0
	for _, recognisable := range kept {
		if recognisable {
			left++
		}
	}
	// A new id is the publisher's word that the entry is new, and takes more to overrule.
	if left >= 3 || left == 2 && next.id == d.id {
		*d = next
	}
}

func (f *editedFeed) misspell(text string) string {
	runes := []rune(text)
	if len(runes) > 3 {
		at := f.IntN(len(runes) - 1)
		runes[at], runes[at+1] = runes[at+1], runes[at]
	}
	return string(runes)
}

func (f *editedFeed) entry(d draft) feed.Entry {
	e := feed.Entry{Title: feed.Text{Value: d.title}, Summary: feed.Text{Type: feed.HTML, Value: strings.TrimSpace(d.text)}}
	e.Link = map[string]string{
		"slug":   fmt.Sprintf("https://%s.example/%s", d.host, strings.ReplaceAll(d.slug, " ", "-")),
		"number": fmt.Sprintf("https://%s.example/%s-%06d", d.host, strings.ReplaceAll(d.slug, " ", "-"), d.id),
	}[f.links]
	e.ID = map[string]string{"own": fmt.Sprint("post-", d.id), "link": e.Link}[f.ids]
	e.Published = map[string]time.Time{"time": d.date, "day": d.date.Truncate(day)}[f.dates]
	return e
}
