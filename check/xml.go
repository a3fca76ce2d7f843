package check

import (
	"strings"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/xmlscan"
)

const (
	xmlSpace = " \t\r\n"

	atomNamespace   = "http://www.w3.org/2005/Atom"
	atom03Namespace = "http://purl.org/atom/ns#"
	rdfNamespace    = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
	rss090Namespace = "http://my.netscape.com/rdf/simple/0.9/"
	rss10Namespace  = "http://purl.org/rss/1.0/"
	xhtmlNamespace  = "http://www.w3.org/1999/xhtml"
)

func validateXML(source *xmlscan.Source, r *reporter, profile Profile) {
	v := &validator{reporter: r, scanner: xmlscan.New(source), modules: modules}
	if profile == Podcast {
		v.podcast, v.modules = &podcastProfile{enclosures: map[string]bool{}}, podcastModules()
	}
	s := v.scanner
	if s.Next() == xmlscan.Start {
		v.root()
	} else if s.Err() == nil && !strings.Contains(source.Text, "<") {
		r.report(0, anyFormat, errorf(ruleNotAFeed, "the document is neither XML nor JSON").
			fix("give the feed itself, uncompressed"))
		return
	}
	if r.format == "" && len(r.placed) > 0 {
		return // It is no feed, so faults of its XML do not matter.
	}
	for s.Next() != xmlscan.EOF { //nolint:revive // Reading finds the faults after the root.
	}
	r.advisory = false
	if err := s.Err(); err != nil {
		r.refuse(s.Offset, err)
		return
	}
	v.wellFormedness()
	v.encoding()
}

// root chooses the tree that the document claims to follow, and checks it.
func (v *validator) root() {
	s := v.scanner
	switch name := s.Name; {
	case name.Local == "rss":
		v.rssRoot()
	case name.Local == "RDF":
		v.rdfRoot()
	case name.Local == "feed" && name.Space == atom03Namespace:
		v.format, v.advisory = feed.Atom03, true
		v.element(nil, atom03Feed, name.Space)
	case name.Local == "feed":
		v.atomRoot(atomFeed, atomNamespace)
	case name.Local == "entry":
		v.atomRoot(atomEntry, atomNamespace)
	case name.Local == "deleted-entry":
		v.atomRoot(tombstone, tombstoneNamespace)
	case strings.EqualFold(name.Local, "html"):
		v.report(s.Offset, anyFormat, errorf(ruleNotAFeed, "this is a web page, not a feed").
			fix(`check the address that its <link rel="alternate"> names`))
	default:
		v.report(s.Offset, anyFormat, errorf(ruleNotAFeed, "the root element %s is not that of a feed", tag(name)).
			fix("start a feed with <rss>, <feed> or <rdf:RDF>; case matters"))
	}
}

func (v *validator) atomRoot(root *element, space string) {
	v.format = feed.Atom10
	v.expectNamespace(space, "RFC 4287, 1.2")
	v.element(nil, root, v.scanner.Name.Space)
}

func (v *validator) expectNamespace(want, section string) {
	s := v.scanner
	if s.Name.Space == want {
		return
	}
	f := errorf(ruleNamespace, "%s is in the namespace %s", tag(s.Name), quote(s.Name.Space))
	if s.Name.Space == "" {
		f = errorf(ruleNamespace, "%s is in no namespace", tag(s.Name))
	}
	switch {
	case want == "":
		f.fix("remove its xmlns attribute")
	case s.Name.Prefix == "":
		f.fix("write xmlns=%q", want)
	default:
		f.fix("write xmlns:%s=%q", xmlscan.Excerpt(s.Name.Prefix), want)
	}
	v.report(s.Offset, section, f)
}

// xmlFaults explains the scanner's faults. Its own message may hold a better fix.
var xmlFaults = map[xmlscan.Fault]struct {
	rule         Rule
	section, fix string
}{
	xmlscan.BadEncoding:  {ruleEncoding, "XML 1.0, 4.3.3", `save the document as UTF-8 and declare encoding="utf-8"`},
	xmlscan.BadCharacter: {ruleXMLSyntax, "XML 1.0, 2.2", "remove the character"},
	xmlscan.BadEntity:    {ruleXMLSyntax, "XML 1.0, 4.1", `write the character itself, or "&amp;" for an ampersand`},
	xmlscan.BadNamespace: {ruleNamespace, "Namespaces in XML 1.0", "declare each prefix with xmlns:PREFIX and its namespace"},
	xmlscan.BadNesting:   {ruleXMLSyntax, "XML 1.0, 3", "close each element inside the one that holds it; escape HTML or put it in CDATA"},
	xmlscan.BadSyntax:    {ruleXMLSyntax, "XML 1.0, 2.1", "correct the markup; an XML library writes it reliably"},
	xmlscan.CutShort:     {ruleXMLSyntax, "XML 1.0, 2.1", "check that the whole document was written and transferred"},
}

func (v *validator) wellFormedness() {
	problems := v.scanner.Problems()
	for _, p := range problems {
		if p.Fault == xmlscan.BadNesting || p.Fault == xmlscan.CutShort {
			v.retract() // The tree that was checked is a guess.
			break
		}
	}
	for _, p := range problems {
		known := xmlFaults[p.Fault]
		message, fix := splitAdvice(p.Message, known.fix)
		v.report(p.Offset, known.section, errorf(known.rule, "%s", message).fix("%s", fix))
	}
}

// splitAdvice divides a message of the form "fault; fix".
func splitAdvice(message, otherwise string) (fault, fix string) {
	for _, verb := range []string{"; write ", "; add ", "; declare ", "; remove ", "; use ", "; mint ", "; leave "} {
		if i := strings.LastIndex(message, verb); i >= 0 {
			return message[:i], message[i+len("; "):]
		}
	}
	return message, otherwise
}

// encoding finds the wrong declarations that decoding accepts.
func (v *validator) encoding() {
	s, known := v.scanner, xmlFaults[xmlscan.BadEncoding]
	declared := strings.ToLower(s.Declaration.Encoding)
	if declared != "" && declared != s.Charset && !strings.HasPrefix(s.Charset, declared) {
		v.report(0, "RFC 7303, 3.2", warningf(ruleEncoding,
			"the document declares the encoding %s, but was read as %s", quote(declared), s.Charset).
			fix("make the declaration, the byte order mark and the HTTP charset agree"))
	}
	if s.Charset == "us-ascii" || s.Charset == "ascii" {
		if i := indexBeyondASCII(s.Text); i >= 0 {
			v.report(i, known.section, errorf(ruleEncoding, "the document is labelled ASCII but is not").fix("%s", known.fix))
		}
	}
}

func indexBeyondASCII(s string) int {
	return strings.IndexFunc(s, func(r rune) bool { return r > 0x7F })
}
