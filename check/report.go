package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/xmlscan"
)

const (
	maxFindingsPerRule = 10000
	anyFormat          = "RSS, Atom and JSON Feed"
)

// fault is a finding that has no place yet.
type fault struct {
	rule     Rule
	severity Severity
	message  string
	remedy   string
}

func errorf(rule Rule, format string, args ...any) *fault {
	return &fault{rule: rule, severity: Error, message: fmt.Sprintf(format, args...)}
}

func warningf(rule Rule, format string, args ...any) *fault {
	return errorf(rule, format, args...).as(Warning)
}

func (f *fault) fix(format string, args ...any) *fault {
	f.remedy = fmt.Sprintf(format, args...)
	return f
}

func (f *fault) as(severity Severity) *fault {
	f.severity = severity
	return f
}

// about completes the fault of a syntax, whose message is only a predicate.
func (f *fault) about(subject, value string) *fault {
	f.message = subject + " " + quote(value) + " " + f.message
	return f
}

// quote makes a piece of the document short, and safe to print on one line.
func quote(value string) string { return strconv.Quote(xmlscan.Excerpt(value)) }

// reporter collects the findings of one document.
type reporter struct {
	format feed.Format
	// advisory turns errors into warnings, in a format that is known only from
	// secondary sources.
	advisory bool

	// ids holds those of the entries so far.
	ids map[string]bool

	resources []Resource

	placed  []placedFault
	counts  map[faultKind]int
	omitted int
}

type placedFault struct {
	*fault
	offset  int
	section string
}

type faultKind struct {
	rule     Rule
	severity Severity
}

func (r *reporter) report(offset int, section string, f *fault) {
	if r.advisory {
		f.severity = Warning
	}
	kind := faultKind{f.rule, f.severity}
	if r.counts[kind] == maxFindingsPerRule {
		r.omitted++
		return
	}
	if r.counts == nil {
		r.counts = map[faultKind]int{}
	}
	r.counts[kind]++
	r.placed = append(r.placed, placedFault{f, offset, section})
}

// retract drops what was found so far, when it may only be the effect of a more basic fault.
func (r *reporter) retract() { *r = reporter{format: r.format} }

func (r *reporter) refuse(offset int, limit error) {
	r.retract()
	r.report(offset, "Idem's limits", errorf(ruleLimit, "%v", limit).fix("simplify the document; readers refuse it too"))
}

// finish sorts first, because positions are cheap only in ascending order.
func (r *reporter) finish(source *xmlscan.Source) Report {
	slices.SortStableFunc(r.placed, func(a, b placedFault) int { return cmp.Compare(a.offset, b.offset) })
	findings := make([]Finding, len(r.placed))
	for i, p := range r.placed {
		line, column := source.Position(p.offset)
		findings[i] = Finding{p.rule, p.severity, line, column, p.message, p.remedy, p.section}
	}
	for i := range r.resources {
		resource := &r.resources[i]
		resource.Line, resource.Column = source.Position(resource.offset)
	}
	return Report{Format: r.format, Findings: findings, Omitted: r.omitted, Resources: r.resources}
}
