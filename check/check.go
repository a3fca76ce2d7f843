// Package check validates a feed against its specification: RSS 0.90 to 2.0,
// Atom 0.3 and 1.0 and JSON Feed, with their common extensions.
//
// Where package feed reads what a publisher meant, check reports what the
// publisher wrote. It fetches nothing, and takes time in proportion to the
// size of the document.
package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/xmlscan"
)

// Severity says whether a finding makes a document invalid.
type Severity string

// The severities.
const (
	// Error breaks a requirement of the specification.
	Error Severity = "error"
	// Warning marks a recommendation, a fragile id, or a rule of a format whose
	// specification survives only in part.
	Warning Severity = "warning"
)

// A Finding is one fault in a document. Its Message may quote the document, so
// escape it as any other feed text. Only Rule and Severity are meant for
// programs; the wording may change.
type Finding struct {
	Rule     Rule     `json:"rule"`
	Severity Severity `json:"severity"`
	Line     int      `json:"line"`    // from 1
	Column   int      `json:"column"`  // from 1, in characters
	Message  string   `json:"message"` // what is wrong
	Fix      string   `json:"fix"`     // what to do about it
	Section  string   `json:"section"` // the specification and its section
}

// String returns the finding on one line, to follow a file name and a colon.
func (f Finding) String() string {
	return fmt.Sprintf("%d:%d: %s: %s [%s]", f.Line, f.Column, f.Severity, f.Message, f.Rule)
}

// A Report is the verdict on one document.
type Report struct {
	// Format is what the document was checked as. It is empty for what is no feed.
	Format feed.Format `json:"format,omitempty"`
	// Findings is in document order, and never nil.
	Findings []Finding `json:"findings"`
	// Omitted counts the findings left out after 10,000 of one rule and severity.
	Omitted int `json:"omitted,omitempty"`
	// Resources lists the enclosures and artwork in document order, if the profile is [Podcast].
	Resources []Resource `json:"-"`
}

// Valid reports whether no finding is an [Error].
func (r Report) Valid() bool {
	return !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity == Error })
}

// An Option adjusts [Document].
type Option func(*settings)

type settings struct {
	charset string
	maxSize int64
	profile Profile
}

// A Profile is a set of requirements beyond the format's own.
type Profile string

// Podcast is what Apple Podcasts and the Podcast Standards Project require.
const Podcast Profile = "podcast"

// WithProfile also checks the document against a profile.
func WithProfile(profile Profile) Option { return func(s *settings) { s.profile = profile } }

// WithCharset gives the charset parameter of the HTTP response that held the
// document. It overrides the XML declaration, but not a byte order mark.
func WithCharset(label string) Option { return func(s *settings) { s.charset = label } }

// WithMaxSize sets the size in bytes of the largest document to check. Zero or
// less means [feed.DefaultMaxSize].
func WithMaxSize(n int64) Option { return func(s *settings) { s.maxSize = n } }

// Document validates a feed in any format. Whatever keeps it from doing so is
// a finding too: bytes that are no feed, or a document past the limits of
// package feed.
func Document(data []byte, options ...Option) Report {
	var s settings
	for _, option := range options {
		option(&s)
	}
	if s.maxSize <= 0 {
		s.maxSize = feed.DefaultMaxSize
	}
	r := &reporter{}
	if int64(len(data)) > s.maxSize {
		r.refuse(0, fmt.Errorf("the document is larger than the limit of %d bytes", s.maxSize))
		return r.finish(&xmlscan.Source{})
	}
	if packing := xmlscan.Packing(data); packing != "" {
		r.report(0, anyFormat, errorf(ruleNotAFeed, "the document is a %s file", packing).
			fix("unpack it; a server that compresses a feed must say so in Content-Encoding"))
		return r.finish(&xmlscan.Source{})
	}
	source := xmlscan.Decode(data, s.charset)
	switch text := strings.TrimLeft(source.Text, xmlSpace); {
	case text == "":
		r.report(0, anyFormat, errorf(ruleNotAFeed, "the document is empty").fix("check the program that wrote it"))
	case text[0] == '{' || text[0] == '[' && !strings.Contains(text, "<?xml"):
		validateJSON(source, r)
	default:
		validateXML(source, r, s.profile)
	}
	if s.profile == Podcast {
		r.podcastDocument(source.Charset)
	}
	return r.finish(source)
}
