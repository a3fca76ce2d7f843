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

// Words returns invented words that are the same for one seed.
func Words(seed, count int) string {
	random := rand.New(rand.NewPCG(uint64(seed), uint64(count)))
	var text strings.Builder
	for range count {
		for range 1 + random.IntN(3) {
			text.WriteByte("bdfgklmnprstvz"[random.IntN(14)])
			text.WriteByte("aeiou"[random.IntN(5)])
		}
		text.WriteByte(' ')
	}
	return strings.TrimSpace(text.String())
}

// honestFeed invents a feed whose ids are permanent and unique.
type honestFeed struct {
	inventor
	// How this feed writes its entries.
	permalinks, homeLink, undated, scraped, counters bool
	textWords                                        int
	footer                                           string

	entries []feed.Entry
	now     time.Time
}

// WithHonestIDs returns a feed whose labels are its ids. After three calm polls,
// old entries change their title, text, date, link or place, leave and return,
// and new ones have the title, the text or both of old ones.
func WithHonestIDs(seed uint64) History {
	f := &honestFeed{inventor: inventor{Rand: rand.New(rand.NewPCG(seed, 0))}, now: Epoch}
	f.chinese, f.homeLink, f.counters = f.oneIn(3), f.oneIn(4), f.oneIn(5)
	f.permalinks, f.undated, f.scraped = !f.homeLink && f.oneIn(3), f.oneIn(6), f.oneIn(5)
	f.textWords, f.footer = []int{0, 5, 60}[f.IntN(3)], f.words(40*f.IntN(2))
	size, interval := 4+f.IntN(8), []time.Duration{time.Hour, 26 * time.Hour, 200 * time.Hour}[f.IntN(3)]

	h := History{Name: fmt.Sprint("honest ids ", seed)}
	h.Source = h.Name
	for n := range 12 {
		calm := n < 3
		for added := 0; added < 1 || len(f.entries) < size || f.oneIn(3); added++ {
			f.now = f.now.Add(interval/3 + time.Duration(f.Int64N(int64(interval))).Truncate(time.Second))
			f.add(calm)
		}
		f.now = f.now.Add(7 * time.Minute)
		poll := Poll{Poll: match.Poll{Format: feed.RSS20, Time: f.now}}
		for i := len(f.entries) - 1; i >= 0; i-- {
			if listed := len(poll.Entries) < size; listed == (!calm && f.oneIn(15)) {
				continue
			}
			if !calm && slices.Contains(h.Polls[n-1].Labels, f.entries[i].ID) && f.oneIn(5) {
				f.change(i)
			}
			poll.Entries = append(poll.Entries, f.served(f.entries[i], n))
		}
		if !calm && f.oneIn(4) {
			f.Shuffle(len(poll.Entries), func(i, j int) { poll.Entries[i], poll.Entries[j] = poll.Entries[j], poll.Entries[i] })
		}
		for _, e := range poll.Entries {
			poll.Labels = append(poll.Labels, e.ID)
		}
		h.Polls = append(h.Polls, poll)
	}
	return h
}

// inventor makes the random choices for one feed.
type inventor struct {
	*rand.Rand
	chinese bool
}

func (f inventor) oneIn(n int) bool { return f.IntN(n) == 0 }

func (f inventor) words(count int) string {
	if !f.chinese {
		return Words(f.Int(), count)
	}
	characters := make([]rune, 2*count)
	for i := range characters {
		characters[i] = 0x5400 + rune(f.IntN(900))
	}
	return string(characters)
}

func (f *honestFeed) add(calm bool) {
	n := len(f.entries)
	e := feed.Entry{
		ID: fmt.Sprintf("post-%d", 700+n), Link: fmt.Sprintf("https://village.example/news/%d", 700+n), Published: f.now,
		Title: feed.Text{Value: f.words(4)}, Summary: feed.Text{Type: feed.HTML, Value: f.words(f.textWords)},
	}
	if f.permalinks {
		e.ID = e.Link
	} else if f.homeLink {
		e.Link = "https://village.example/"
	}
	if !calm && f.oneIn(2) {
		switch old := f.entries[n-1-f.IntN(min(n, 12))]; f.IntN(4) {
		case 0:
			e.Title = old.Title
		case 1:
			e.Summary = old.Summary
		case 2:
			e.Title.Value, e.Summary = fmt.Sprint(old.Title.Value, " ", n), old.Summary
		default:
			e.Title, e.Summary = old.Title, old.Summary
		}
	}
	f.entries = append(f.entries, e)
}

// change alters one or two things about an entry.
func (f *honestFeed) change(i int) {
	e := &f.entries[i]
	for _, what := range slices.Compact([]int{f.IntN(5), f.IntN(5)}) {
		switch {
		case what == 0:
			e.Title.Value = f.words(4)
		case what == 1:
			e.Summary.Value = f.words(f.textWords)
		case what == 2:
			e.Summary.Value += " " + f.words(f.textWords/5)
		case what == 3:
			e.Published = f.now.Add(-time.Duration(i+1) * time.Second)
		case !f.permalinks && !f.homeLink:
			e.Link += "-moved"
		}
	}
}

func (f *honestFeed) served(e feed.Entry, poll int) feed.Entry {
	if f.textWords > 0 {
		e.Summary.Value += "<p>" + f.footer
	}
	if f.counters {
		e.Title.Value += fmt.Sprintf(" (%d)", 3*poll+f.IntN(3))
	}
	if f.undated {
		e.Published = time.Time{}
	} else if f.scraped {
		e.Published = f.now
	}
	return e
}
