package check

import (
	"slices"
	"strings"

	"github.com/idemfeed/idem/feed"
)

const (
	threadNamespace    = "http://purl.org/syndication/thread/1.0"
	tombstoneNamespace = "http://purl.org/atompub/tombstones/1.0"
	historyNamespace   = "http://purl.org/syndication/history/1.0"
	itunesNamespace    = "http://www.itunes.com/dtds/podcast-1.0.dtd"
	podcastNamespace   = "https://podcastindex.org/namespace/1.0"

	// longestNamespace bounds the work for each use of a prefix.
	longestNamespace = 256
)

// module is the vocabulary of an extension. Its elements may stand wherever
// extensions may, any number of times, and those it lacks are passed over.
type module struct {
	section  string
	elements map[string]*element
}

// unchecked is an element that may hold anything.
var unchecked = &element{content: markup}

var modules = map[string]module{
	atomNamespace: {"RFC 4287", atomElements()},
	threadNamespace: {"RFC 4685", map[string]*element{
		"in-reply-to": {
			section: "RFC 4685, 3",
			attributes: []attribute{
				required("ref", nil), optional("href", iriReference), optional("type", mediaType), optional("source", iriReference),
			},
			content: mixed,
			exact:   true,
			rules:   referenceRules,
		},
		"total": text(wholeNumber).in("RFC 4685, 5").then(func(v *validator, n *node) {
			if n.parent.note("thr", "total") {
				v.at(n, tooMany(n.parent, n, 1).as(Warning))
			}
		}),
	}},
	tombstoneNamespace: {"RFC 6721", map[string]*element{"deleted-entry": tombstone}},
	historyNamespace: {"RFC 5005", map[string]*element{
		"complete": {section: "RFC 5005, 2", rules: noteHistory},
		"archive":  {section: "RFC 5005, 4", rules: noteHistory},
	}},
	"http://purl.org/dc/elements/1.1/": {"RSS 1.0 Dublin Core module", map[string]*element{
		"date":     literal(w3cDate),
		"language": literal(languageTag),
	}},
	"http://purl.org/dc/terms/": {"RSS 1.0 Qualified Dublin Core module", map[string]*element{
		"created":         literal(w3cDate),
		"issued":          literal(w3cDate),
		"modified":        literal(w3cDate),
		"dateAccepted":    literal(w3cDate),
		"dateCopyrighted": literal(w3cDate),
		"dateSubmitted":   literal(w3cDate),
	}},
	"http://purl.org/rss/1.0/modules/content/": {"RSS 1.0 Content module", map[string]*element{"encoded": text(nil)}},
	"http://purl.org/rss/1.0/modules/syndication/": {"RSS 1.0 Syndication module", map[string]*element{
		"updatePeriod":    text(oneOf("hourly", "daily", "weekly", "monthly", "yearly")),
		"updateFrequency": text(positiveNumber),
		"updateBase":      text(w3cDate),
	}},
	"http://purl.org/rss/1.0/modules/slash/": {"RSS 1.0 Slash module", map[string]*element{
		"comments":   text(wholeNumber),
		"hit_parade": text(matching(ruleInvalidNumber, `\d+(\s*,\s*\d+)*`, "a list of whole numbers", "12,7,3")),
	}},
	"http://purl.org/rss/1.0/modules/event/": {"RSS 1.0 Event module", map[string]*element{
		"startdate": literal(localW3CDate),
		"enddate":   literal(localW3CDate),
	}},
	podcastNamespace: {"Podcast namespace", map[string]*element{
		"guid": text(advised(matching(ruleInvalidID, `(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`, "a UUID", "9b024349-ccf0-5f69-a609-6b82873eab3c"))),
	}},
	itunesNamespace:                 itunesModule,
	"http://search.yahoo.com/mrss/": mediaModule,
}

// literal is an RDF property, which holds either a value or a description.
func literal(value syntax) *element {
	return &element{content: markup, rules: func(v *validator, n *node) {
		if _, refers := n.attrOf(rdfNamespace, "resource"); !refers && n.markup.elements == 0 {
			v.value(n.offset, n.section, n.String, n.text, value, false)
		}
	}}
}

// atomElements are those that RSS and tombstones borrow.
func atomElements() map[string]*element {
	elements := map[string]*element{}
	for _, row := range slices.Concat(atomSource.children, atomEntry.children) {
		elements[row.name] = row.element
	}
	return elements
}

// extension reads the element of another namespace that has just started.
func (v *validator) extension(parent *node) {
	s := v.scanner
	space := s.Name.Space[:min(len(s.Name.Space), longestNamespace)]
	switch {
	case space == rdfNamespace && s.Name.Local == "Seq" && parent.name.Local == "items":
		v.element(parent, rdfSequence, space)
		return
	case v.moduleElement(parent):
		return
	case strings.ContainsAny(space, xmlSpace):
		v.report(s.Offset, "Namespaces in XML 1.0, 2.2", errorf(ruleNamespace, "the namespace of %s, %s, has white space", tag(s.Name), quote(space)).
			fix("declare it as a URI"))
	case space == "" && s.Name.Prefix == "":
		v.report(s.Offset, parent.section, warningf(ruleNamespace, "%s is in no namespace, so readers cannot tell what it means", tag(s.Name)).
			fix("put it in the namespace that defines it"))
	}
	s.Skip()
}

// moduleElement checks the element that has just started, if a module has it.
func (v *validator) moduleElement(parent *node) bool {
	name := v.scanner.Name
	if len(name.Space) > longestNamespace {
		return false
	}
	m := v.modules[name.Space]
	spec := m.elements[name.Local]
	if spec == nil {
		return false
	}
	if spec.section == "" {
		spec = spec.in(m.section)
	}
	outer := v.inModule
	v.inModule = true
	n := v.element(parent, spec, name.Space)
	v.inModule = outer
	if spec == atomSource && parent.note("atom", "source") {
		v.report(n.offset, parent.section, tooMany(parent, n, 1))
	}
	return true
}

var tombstone = &element{
	section:    "RFC 6721, 3",
	attributes: []attribute{required("ref", nil), required("when", atomDate)},
	children: []child{
		has("by", atMostOnce, atomPerson.holding(atomNamespace)),
		has("comment", atMostOnce, atomText),
	},
	exact: true,
	rules: tombstoneRules,
}

// referenceRules checks a ref, which is built like atom:id. In RSS it may have
// to repeat a guid, and those need not be IRIs.
func referenceRules(v *validator, n *node) {
	for _, a := range n.attrs {
		if a.Local != "ref" || a.Prefix != "" {
			continue
		}
		id := iriID
		if v.format == feed.RSS20 && a.Value != "" {
			id = advised(iriID)
		}
		v.value(a.Offset, n.section, func() string { return n.String() + " ref" }, a.Value, id, true)
	}
}

func tombstoneRules(v *validator, n *node) {
	referenceRules(v, n)
	ref, _ := n.attr("ref")
	when, _ := n.attr("when")
	switch {
	case n.parent == nil:
	case n.parent.name.Local != "feed" && n.parent.name.Local != "channel":
		v.at(n, warningf(ruleMisplacedElement, "%s stands in %s, where readers do not look for it", n, n.parent).fix("make it a child of the feed"))
	case ref != "" && n.parent.note("tombstone", ref+" "+when):
		v.at(n, errorf(ruleRepeatedValue, "an earlier tombstone has the same ref and when").fix("remove one"))
	}
}

func noteHistory(_ *validator, n *node) { n.parent.note("history", n.name.Local) }

// historyRules implements the recommendations of RFC 5005.
func historyRules(v *validator, head *node) {
	links := func(rels ...string) bool {
		return slices.ContainsFunc(rels, func(rel string) bool { return head.noted("rel", rel) })
	}
	if head.noted("history", "complete") && links("previous", "next", "prev-archive", "next-archive") {
		v.report(head.offset, "RFC 5005, 2", warningf(ruleFeedHistory, "the feed is marked complete, but links to more pages").
			fix("remove <fh:complete/>, or readers may drop the entries of those pages"))
	}
	if head.noted("history", "archive") && !links("current") {
		v.report(head.offset, "RFC 5005, 4", warningf(ruleFeedHistory, `the archive has no link with rel="current"`).
			fix("link to the feed that readers subscribe to"))
	}
}
