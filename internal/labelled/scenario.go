package labelled

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/match"
)

// readScenarios reads the notation that match/testdata/README.md describes.
func readScenarios(name string) (all []History, err error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	for _, text := range strings.Split("\n"+string(data), "\n== ")[1:] {
		var p scenarioParser
		h := p.parse(text)
		if p.err != nil {
			return nil, fmt.Errorf("%s: %s: %w", name, h.Name, p.err)
		}
		all = append(all, h)
	}
	return all, nil
}

// scenarioParser goes on after an error, and keeps the last.
type scenarioParser struct{ err error }

func (p *scenarioParser) parse(text string) History {
	lines := strings.Split(text, "\n")
	s := History{Name: lines[0], Source: lines[0]}
	latest := map[string]feed.Entry{}
	var everyRow []string
	for _, line := range lines[1:] {
		fields := strings.Split(strings.TrimSpace(line), " | ")
		head := strings.Fields(fields[0])
		switch {
		case len(head) == 0 || head[0] == "#":
		case head[0] == "*":
			everyRow = fields[1:]
		case head[0] == "@":
			s.Polls = append(s.Polls, Poll{Poll: p.parsePoll(head[1:])})
		case len(s.Polls) == 0:
			p.err = fmt.Errorf("%q comes before the first poll", line)
		default:
			poll := &s.Polls[len(s.Polls)-1]
			for _, name := range head {
				label, source, copied := strings.Cut(name, "<")
				if !copied {
					source = label
				}
				entry, known := latest[source]
				if n, err := strconv.Atoi(source[min(2, len(source)):]); !known && err == nil {
					entry = Post(source[:2], n)
				}
				w := p.setFields(&entry, slices.Concat(everyRow, fields[1:]))
				latest[label] = entry
				poll.Entries, poll.Labels, poll.Wants = append(poll.Entries, entry), append(poll.Labels, label), append(poll.Wants, w)
			}
		}
	}
	return s
}

func (p *scenarioParser) parsePoll(words []string) match.Poll {
	poll := match.Poll{Format: feed.RSS20, Time: p.parseTime(words[0])}
	for _, word := range words[1:] {
		switch word {
		case "atom":
			poll.Format = feed.Atom10
		case "strict":
			poll.Strict = true
		case "damaged":
			poll.Damaged = true
		default:
			p.err = fmt.Errorf("unknown kind of poll %q", word)
		}
	}
	return poll
}

// parseTime reads a duration since the epoch, with days: "3d8h15m".
func (p *scenarioParser) parseTime(text string) time.Time {
	if text == "" {
		return time.Time{}
	}
	days, rest, _ := strings.Cut(text, "d")
	n, err := strconv.Atoi(days)
	if err != nil {
		p.err = err
	}
	since, err := time.ParseDuration("0h" + rest)
	if err != nil {
		p.err = err
	}
	return Epoch.AddDate(0, 0, n).Add(since)
}

// setFields applies "name=value" fields, and returns what they want of the decision.
func (p *scenarioParser) setFields(e *feed.Entry, fields []string) (w Want) {
	for _, field := range fields {
		name, value, _ := strings.Cut(field, "=")
		with := func(old string) string { return strings.ReplaceAll(value, "$", old) }
		switch name {
		case "id":
			e.ID = with(e.ID)
		case "link":
			e.Link = with(e.Link)
		case "permalink":
			e.Link = with(e.Link)
			e.ID = e.Link
		case "title":
			e.Title = feed.Text{Type: feed.PlainText, Value: with(e.Title.Value)}
		case "text":
			e.Summary = feed.Text{Type: feed.HTML, Value: with(e.Summary.Value)}
		case "content":
			e.Content = feed.Text{Type: feed.HTML, Value: with(e.Summary.Value)}
		case "date":
			e.Published = p.parseTime(value)
		case "updated":
			e.Updated = p.parseTime(value)
		case "author":
			e.Authors = []feed.Person{{Name: value}}
		case "category":
			e.Categories = []feed.Category{{Term: value}}
		case "file":
			url, length, _ := strings.Cut(value, " ")
			size, _ := strconv.ParseInt(length, 10, 64) // optional
			e.Enclosures = []feed.Enclosure{{URL: url, Type: "audio/mpeg", Length: size}}
		case "want":
			w.Outcome = value
		case "why":
			w.Reason = value
		default:
			p.err = fmt.Errorf("unknown field %q", field)
		}
	}
	return w
}
