package feed

import (
	"fmt"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/uri"
	"github.com/idemfeed/idem/internal/xmlscan"
)

// hints are facts that are known only when the whole document has been read,
// but change how its parts are read. If the first reading finds any, Parse
// reads the document again with them.
type hints struct {
	unclosed map[int]bool // offsets of the elements whose end tags are missing
	dayFirst bool         // 05/12/2024 is in December
	site     string       // the base for the entries' addresses, if not the document's
}

func (h hints) isZero() bool { return len(h.unclosed) == 0 && !h.dayFirst && h.site == "" }

// scope is what an element inherits.
type scope struct {
	base       string
	language   string // as stated within the entry or feed
	offset     int    // of the element or JSON value, for problems
	hasXMLBase bool   // the document states base, so addresses are resolved against it as they are
	inEntry    bool
}

// valueReader reads addresses and dates, which are the same in XML and JSON.
type valueReader struct {
	limits
	hints
	problems *xmlscan.Source

	// What this reading has met, from which findHints concludes.
	dateOrders           map[dateOrder]bool
	hasRelativeEntryLink bool
}

func newValueReader(source *xmlscan.Source, o options, h hints, stop func(error)) valueReader {
	return valueReader{limits: newLimits(len(source.Text), o.maxSize, stop), hints: h, problems: source}
}

// addProblem reports a problem that is not one of syntax but of the feed's format.
func (v *valueReader) addProblem(offset int, message string) {
	v.problems.Report(offset, "mistake", message)
}

// findHints returns the hints for a second reading of f, whose address is base.
func (v *valueReader) findHints(f *Feed, base string) (h hints) {
	if seen := v.dateOrders; !seen[monthThenDay] {
		h.dayFirst = seen[dayThenMonth] && (seen[eitherOrder] || seen[eitherOrderAfterWord]) ||
			seen[eitherOrder] && writesDayFirst(f.Language)
	}
	// Atom defines the base as the document's address (RFC 4287, 2). The other
	// formats define none, and are often served by another host than their site.
	if site := hostOf(f.Link); v.hasRelativeEntryLink && !f.Format.isAtom() && isHostName(site) && !sameHost(site, hostOf(base)) {
		h.site = f.Link
	}
	return h
}

// resolve repairs an address and makes it absolute. An empty one stays empty.
func (v *valueReader) resolve(sc scope, address string) string {
	if unescaped := unescapeAmpersands(address); unescaped != address {
		v.addProblem(sc.offset, `the address is escaped once too often; it is read with a plain "&"`)
		address = unescaped
	}
	if strings.IndexByte(address, '\n') >= 0 { // browsers ignore a line break
		v.addProblem(sc.offset, "the address has a line break; it is read without")
		address = lineBreak.ReplaceAllString(address, "")
	}
	if repaired := uri.RepairSlashes(address, sc.base); repaired != address {
		v.addProblem(sc.offset, fmt.Sprintf("the address %q should have two slashes after its scheme", xmlscan.Excerpt(address)))
		address = repaired
	}
	if address == "" || isWebAddress(address) {
		return address
	}
	base, mayUseSite := sc.base, sc.inEntry && !sc.hasXMLBase
	if mayUseSite && v.site != "" {
		base = v.site
	}
	v.countRepeat(base)
	if scheme := missingScheme(address, base); scheme != "" && !sc.hasXMLBase {
		v.addProblem(sc.offset, fmt.Sprintf("the address %q has no scheme; it is read with %q", xmlscan.Excerpt(address), scheme))
		return scheme + address
	}
	if base == "" || schemeEnd(address) > 0 {
		return address
	}
	v.hasRelativeEntryLink = v.hasRelativeEntryLink || mayUseSite
	return resolveReference(base, address)
}

// parseDate reads a date, with day and month in the document's order.
func (v *valueReader) parseDate(text string) (time.Time, bool) {
	parts := splitDate(text)
	t, ok := parts.time(v.dayFirst)
	if order := parts.order(); ok && order != knownOrder {
		if v.dateOrders == nil {
			v.dateOrders = map[dateOrder]bool{}
		}
		v.dateOrders[order] = true
	}
	return t, ok
}

func notADate(text string) string {
	if strings.Contains(text, "01 Jan 0001") || strings.HasPrefix(text, "0001-01-01") {
		// Hugo, and other programs in Go or .NET, write it for a page without one.
		return fmt.Sprintf("%q stands for no date, and is read as none", xmlscan.Excerpt(text))
	}
	return fmt.Sprintf("%q is not a date", xmlscan.Excerpt(text))
}

// misspeltDate says how a date was read, since 01/02/2024 has two readings.
func misspeltDate(text, standard string, t time.Time) string {
	return fmt.Sprintf("%q is not an %s date; it is read as %s", text, standard, t.Format("2 January 2006, 15:04:05 -0700"))
}
