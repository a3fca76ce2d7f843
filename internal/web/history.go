package web

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/worddiff"
)

const (
	// revisionsPerPage bounds the differences that one page computes.
	revisionsPerPage = 5
	// maxReasons bounds the decisions and the ids that a page lists.
	maxReasons = 30
	// unchangedContext is how many bytes of unchanged text stay on each side of a change.
	unchangedContext = 90
	// addressContext is the same within an address that has changed.
	addressContext = 30
)

// history is what has happened to an entry, and why.
type history struct {
	// SinceRead is set if the entry was edited since it was read.
	SinceRead *difference
	// Revisions has some of the Total revisions, newest first. Older, unless 0,
	// is the number of the next one.
	Revisions    []revision
	Total, Older int
	// Decisions and Aliases have the latest, newest first.
	Decisions []decision
	Aliases   []model.Alias
	Learned   []string
	// Recognised counts the times that the entry came back changed and was known again.
	Recognised int
}

// HasChanged reports whether anything has happened to the entry since it arrived.
func (h history) HasChanged() bool {
	return h.Total > 1 || slices.ContainsFunc(h.Decisions, func(d decision) bool { return d.Kind != model.New })
}

// decision is a change of an entry, worded for a reader.
type decision struct {
	model.Change
	Label string
	// Other, unless 0, is an entry that the reason names. A link to it stands between Before and After.
	Before, After string
	Other         model.Key
}

var kindLabels = map[model.Kind]string{model.Reidentified: "new id", model.Updated: "changed"}

// keyInReason matches where a reason from a database of format 1 names an entry by its key, which these pages never show.
var keyInReason = regexp.MustCompile(`\b([Nn]ot|as|off|into) entry (\d+)`)

func decisionOf(change model.Change) decision {
	d := decision{Change: change, Label: cmp.Or(kindLabels[change.Kind], string(change.Kind)), Before: sentence(change.Reason)}
	if change.Kind == model.Updated && change.Edited {
		d.Label = "edited"
	}
	if match := keyInReason.FindStringSubmatch(d.Before); match != nil {
		d.Other, _ = positive[model.Key](match[2])
		d.Before, d.After, _ = strings.Cut(d.Before, match[0])
		if d.Before += match[1] + " "; strings.EqualFold(match[1], "not") {
			d.Before += "the same as "
		}
	} else if change.Kind == model.Split {
		d.Other, d.Before, d.After = change.From, d.Before+" Its earlier text is in ", "."
	}
	return d
}

type revision struct {
	model.Revision
	// Difference is from the revision before, and nil for the first.
	Difference *difference
}

// difference is what changed between two versions. It has no spans if their words are the same.
type difference struct {
	Spans []worddiff.Span
}

func (h *reader) history(r *http.Request, entry model.Entry) (result history, err error) {
	ctx := r.Context()
	from, err := strconv.Atoi(cmp.Or(r.FormValue("revision"), "0"))
	if err != nil {
		return result, model.Invalidf("“revision” must be a number")
	}
	revisions, err := h.library.History(ctx, entry.Key)
	if err != nil {
		return result, err
	}
	result.Total = len(revisions)
	result.Revisions, result.Older = pageOfRevisions(revisions, from)
	if entry.Updated {
		seen, err := h.library.SeenRevision(ctx, entry.Key)
		if err != nil {
			return result, err
		}
		// The revision that was read may have been thinned out as noise.
		if after, _ := slices.BinarySearchFunc(revisions, seen+1, func(r model.Revision, n int) int { return r.Number - n }); after > 0 {
			result.SinceRead = differenceOf(&revisions[after-1].Content, entry.Content)
		}
	}
	explanation, err := h.library.Explain(ctx, entry.Key)
	for _, change := range explanation.Changes {
		if change.Kind == model.Updated || change.Kind == model.Reidentified {
			result.Recognised++
		}
	}
	for _, trait := range explanation.Learned {
		result.Learned = append(result.Learned, string(trait))
	}
	for _, change := range latest(explanation.Changes) {
		result.Decisions = append(result.Decisions, decisionOf(change))
	}
	result.Aliases = latest(explanation.Aliases)
	return result, err
}

// pageOfRevisions begins with the revision numbered from, or with 0 the newest.
func pageOfRevisions(revisions []model.Revision, from int) (page []revision, older int) {
	for i, r := range slices.Backward(revisions) {
		switch {
		case from != 0 && r.Number > from:
		case len(page) == revisionsPerPage:
			return page, r.Number
		case i == 0:
			page = append(page, revision{Revision: r})
		default:
			page = append(page, revision{r, differenceOf(&revisions[i-1].Content, &r.Content)})
		}
	}
	return page, 0
}

func latest[T any](all []T) []T {
	kept := slices.Clone(all[max(0, len(all)-maxReasons):])
	slices.Reverse(kept)
	return kept
}

func differenceOf(before, after *feed.Entry) *difference {
	spans := worddiff.Diff(content.Transcript(before), content.Transcript(after))
	if !slices.ContainsFunc(spans, func(span worddiff.Span) bool { return span.Kind != worddiff.Same }) {
		return &difference{}
	}
	for i, span := range spans {
		if span.Kind == worddiff.Same {
			spans[i].Text = abridge(span.Text, i > 0, i < len(spans)-1)
		} else if span.Kind == worddiff.Added && i > 0 && spans[i-1].Kind == worddiff.Removed {
			spans[i-1].Text, spans[i].Text = abridgeAddresses(spans[i-1].Text, span.Text)
		}
	}
	return &difference{spans}
}

var webAddress = regexp.MustCompile(`^https?://\S+$`)

// abridgeAddresses cuts the long start and end that two addresses share, which
// would bury the words that have changed. It leaves any other text as it is.
func abridgeAddresses(before, after string) (string, string) {
	if !webAddress.MatchString(before) || !webAddress.MatchString(after) {
		return before, after
	}
	start, end, shorter := 0, 0, min(len(before), len(after))
	for start < shorter && before[start] == after[start] {
		start++
	}
	for end < shorter-start && before[len(before)-1-end] == after[len(after)-1-end] {
		end++
	}
	cut := func(address string) string {
		if end > 2*addressContext {
			address = firstBytes(address, len(address)-end+addressContext) + "…"
		}
		if start > 3*addressContext {
			address = firstBytes(address, addressContext) + "…" + address[characterStart(address, start-addressContext):]
		}
		return address
	}
	return cut(before), cut(after)
}

// abridge keeps of unchanged text only the words that share a paragraph with a change.
func abridge(text string, afterChange, beforeChange bool) string {
	const paragraphBreak = "\n\n"
	first, _, broken := strings.Cut(text, paragraphBreak)
	last := text
	if broken {
		last = text[strings.LastIndex(text, paragraphBreak)+len(paragraphBreak):]
	}
	if len(first) > unchangedContext {
		first = firstWords(first, unchangedContext) + " …"
	}
	if len(last) > unchangedContext {
		last = "… " + lastWords(last, unchangedContext)
	}
	switch {
	case !afterChange:
		return last
	case !beforeChange:
		return first
	case !broken && len(text) <= 3*unchangedContext:
		return text
	}
	return first + paragraphBreak + last
}
