package feed

import (
	"cmp"
	"strings"

	"github.com/idemfeed/idem/internal/xmlscan"
)

const (
	nsAtom    = "http://www.w3.org/2005/Atom"
	nsAtom03  = "http://purl.org/atom/ns#"
	nsRSS090  = "http://my.netscape.com/rdf/simple/0.9/"
	nsRSS10   = "http://purl.org/rss/1.0/"
	nsRDF     = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
	nsXHTML   = "http://www.w3.org/1999/xhtml"
	nsXML     = xmlscan.XMLNamespace
	nsContent = "http://purl.org/rss/1.0/modules/content/"
	nsSy      = "http://purl.org/rss/1.0/modules/syndication/"
	nsDC      = "http://purl.org/dc/elements/1.1/"
	nsDCTerms = "http://purl.org/dc/terms/"
	nsThread  = "http://purl.org/syndication/thread/1.0"
	nsHistory = "http://purl.org/syndication/history/1.0"
	nsDeleted = "http://purl.org/atompub/tombstones/1.0"
	nsITunes  = "http://www.itunes.com/dtds/podcast-1.0.dtd"
	nsPodcast = "https://podcastindex.org/namespace/1.0"
	nsMedia   = "http://search.yahoo.com/mrss/"

	// nsUndeclared, followed by the prefix, stands in for a missing declaration.
	nsUndeclared = "urn:x-undeclared:"
)

// spaceOfPrefix gives the prefixes that Write uses, and that Parse assumes
// where a declaration is missing.
var spaceOfPrefix = map[string]string{
	"atom": nsAtom, "rdf": nsRDF, "xhtml": nsXHTML, "xml": nsXML, "content": nsContent, "sy": nsSy,
	"dc": nsDC, "dcterms": nsDCTerms, "thr": nsThread, "fh": nsHistory, "at": nsDeleted,
	"itunes": nsITunes, "podcast": nsPodcast, "media": nsMedia,
}

// spaceOfSpelling maps each loosely spelled URI to the proper one.
var spaceOfSpelling = func() map[string]string {
	spaces := map[string]string{
		"purl.org/dc/elements/1.0":                                            nsDC,
		"www.rssboard.org/media-rss":                                          nsMedia,
		"video.search.yahoo.com/mrss":                                         nsMedia,
		"github.com/podcastindex-org/podcast-namespace/blob/main/docs/1.0.md": nsPodcast,
	}
	for _, space := range []string{nsAtom03, nsRSS090, nsRSS10} {
		spaces[looseSpelling(space)] = space
	}
	for _, space := range spaceOfPrefix {
		spaces[looseSpelling(space)], spaces[space] = space, space
	}
	return spaces
}()

// looseSpelling drops what publishers get wrong in a namespace's URI: case,
// scheme and the last character.
func looseSpelling(space string) string {
	_, rest, _ := strings.Cut(strings.ToLower(space), "://")
	return strings.TrimRight(rest, "/# ")
}

// properSpace corrects the spelling of a well-known namespace's URI.
func properSpace(uri string) string {
	const longestKnown = 100
	if space, ok := spaceOfSpelling[uri]; ok || len(uri) > longestKnown {
		return cmp.Or(space, uri)
	}
	return cmp.Or(spaceOfSpelling[looseSpelling(uri)], uri)
}

// spaceOf returns a name's namespace, even if its prefix is undeclared.
func spaceOf(name *xmlscan.Name) string {
	if name.Space != "" || name.Prefix == "" {
		return name.Space
	}
	return cmp.Or(spaceOfPrefix[name.Prefix], nsUndeclared+name.Prefix)
}

// space returns the namespace of the current element. All the ways to spell
// the format's own namespace give r.core.
func (r *reader) space() string {
	if r.Name.Prefix == r.root.Prefix && r.Name.Space == r.root.Space && r.root.Local != "RDF" && r.root.Local != "deleted-entry" {
		return r.core
	}
	space := spaceOf(&r.Name)
	if space == "" || !r.atom && (space == nsRSS10 || space == nsRSS090) {
		return r.core
	}
	return space
}
