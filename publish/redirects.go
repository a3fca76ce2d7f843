package publish

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/idemfeed/idem/feedid"
	"github.com/idemfeed/idem/internal/content/tracking"
)

// Redirect says where an entry's page or a feed has moved. Both addresses are
// ASCII without white space, and either absolute or a path from the site's root.
type Redirect struct{ From, To string }

// moves holds the former addresses of one entry or feed, each with the current one.
type moves []Redirect

// add records a move, if it is one.
func (m *moves) add(from, to string) {
	if from == to {
		return
	}
	from, to = pageAddress(from), pageAddress(to)
	if from == to || from == "" || to == "" {
		return
	}
	for i := range *m {
		if (*m)[i].To == from {
			(*m)[i].To = to
		}
	}
	*m = slices.DeleteFunc(*m, func(r Redirect) bool { return r.From == from || r.From == to })
	*m = append(*m, Redirect{from, to})
	if oldest := len(*m) - keptLatest - 1; oldest >= keptFirst {
		*m = slices.Delete(*m, oldest, oldest+1)
	}
}

// pageAddress returns a link without what does not select a page on the server:
// its fragment and tracking parameters. It is empty if the link cannot be redirected.
func pageAddress(link string) string {
	link, _, _ = strings.Cut(feedid.EscapeURI(link), "#")
	link, query, _ := strings.Cut(link, "?")
	parameters := slices.DeleteFunc(strings.Split(query, "&"), func(parameter string) bool {
		name, value, _ := strings.Cut(parameter, "=")
		return parameter == "" || tracking.IsParameter(name, value)
	})
	if len(parameters) > 0 {
		link += "?" + strings.Join(parameters, "&")
	}
	if !isWebAddress(link) && !strings.HasPrefix(link, "/") {
		return ""
	}
	return link
}

func isWebAddress(link string) bool {
	scheme, _, found := strings.Cut(link, "://")
	return found && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

// redirectTable has the target of each address that a move was from or to. That is
// empty for an address that must not be redirected.
type redirectTable map[string]string

// redirects leaves out an address that is in use again, that led to several
// pages, or that was a local preview's.
func (l *ledger) redirects() redirectTable {
	table := redirectTable{}
	var addresses []string
	add := func(m moves, served bool) {
		for _, r := range m {
			addresses = append(addresses, r.From, r.To)
			if !served {
				continue
			}
			if to, seen := table[r.From]; seen && to != r.To || privateHost(r.From) != "" && privateHost(r.To) == "" {
				r.To = ""
			}
			table[r.From] = r.To
		}
	}
	for _, e := range l.entries {
		add(e.moves, slices.ContainsFunc(e.listings, func(l *listing) bool { return l.tombstone() == nil }))
	}
	for _, f := range l.feeds {
		add(f.moves, !f.gone)
	}
	if len(addresses) == 0 {
		return nil
	}
	for _, address := range addresses {
		if _, listed := table[address]; !listed {
			table[address] = ""
		}
	}
	inUse := func(link string) {
		if address := pageAddress(link); table[address] != "" {
			table[address] = ""
		}
	}
	for _, f := range filter(l.feeds, func(f *ledgerFeed) bool { return !f.gone }) {
		inUse(f.url)
		for _, e := range f.lastDraft {
			inUse(e.listing(f).content().Link)
		}
	}
	return table
}

// list returns the redirects in the order of their old addresses.
func (t redirectTable) list() (redirects []Redirect) {
	for _, from := range slices.Sorted(maps.Keys(t)) {
		if t[from] != "" {
			redirects = append(redirects, Redirect{from, t[from]})
		}
	}
	return redirects
}

// mergeInto returns the redirects, followed by those lines of a file that an
// earlier run cannot have written. Servers use the first line that fits.
func (t redirectTable) mergeInto(file []byte) []byte {
	var out bytes.Buffer
	for _, r := range t.list() {
		fmt.Fprintf(&out, "%s %s 301\n", r.From, r.To)
	}
	for line := range strings.Lines(strings.TrimPrefix(string(file), "\uFEFF")) {
		if fields := strings.Fields(line); len(fields) == 3 && fields[2] == "301" {
			if _, ours := t[fields[0]]; ours {
				continue
			}
		}
		out.WriteString(line)
	}
	return out.Bytes()
}
