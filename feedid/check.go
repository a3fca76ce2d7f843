package feedid

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/content/tracking"
)

// A Problem is a reason not to mint an id.
type Problem struct {
	Kind    ProblemKind
	Message string // the fault and its fix, as a clause about the id: "it has a space; ..."
}

// ProblemKind is the stable name of a kind of [Problem], and that of the rule by
// which package check reports it. Later versions may add kinds.
type ProblemKind string

// Only an id that is NotIRI is unfit for atom:id. Readers must accept the rest.
const (
	NotIRI        ProblemKind = "invalid-id"        // not [Valid]
	SchemeSyntax  ProblemKind = "id-scheme-syntax"  // breaks the rules of tags, URNs or web addresses
	NotNormalized ProblemKind = "id-not-normalized" // [Normalize] would change it
	Volatile      ProblemKind = "volatile-id"       // holds a session or tracking parameter
)

// Check returns what is wrong or fragile about id, or nil if it is fit to mint.
func Check(id string) []Problem {
	var problems []Problem
	p := split(id)
	if normal, err := Normalize(id); err != nil {
		problems = append(problems, Problem{NotIRI, err.Error()})
	} else {
		if err := validateScheme(p); err != nil {
			problems = append(problems, Problem{SchemeSyntax, err.Error()})
		} else if isFutureTag(p) {
			problems = append(problems, Problem{SchemeSyntax, "its date is in the future; use a day on which you held the name"})
		}
		if normal != id {
			problems = append(problems, Problem{NotNormalized, fmt.Sprintf("it is not normalized; mint new ids in the form %q", normal)})
		}
	}
	if name := firstVolatile(p); name != "" {
		problems = append(problems, Problem{Volatile, fmt.Sprintf(
			"it holds the session or tracking parameter %q, which tends to change; leave that out of new ids", name)})
	}
	return problems
}

func validateScheme(p parts) error {
	switch strings.ToLower(p.scheme) {
	case "tag:":
		return validateTag(p)
	case "urn:":
		return validateURN(p)
	case "http:", "https:":
		if p.host == "" {
			return errors.New("it has no host; a web address starts like https://example.com/")
		}
	}
	return nil
}

// validateTag implements RFC 4151, 2.1.
func validateTag(p parts) error {
	authority, date, _, err := splitTag(p.slashes + p.user + p.host + p.port + p.path)
	if err != nil {
		return err
	}
	if err := validateAuthority(authority); err != nil {
		return err
	}
	_, err = parseTagDate(date)
	return err
}

func isFutureTag(p parts) bool {
	if !p.hasScheme("tag:") {
		return false
	}
	_, date, _, _ := splitTag(p.path) // A malformed tag gives no date.
	day, err := parseTagDate(date)
	return err == nil && day.After(time.Now())
}

// validateURN implements RFC 8141, 2 and RFC 4122, 3.
func validateURN(p parts) error {
	namespace, name, _ := strings.Cut(p.path, ":")
	if !isLabel(namespace) || len(namespace) < 2 || len(namespace) > 32 || name == "" {
		return errors.New("a URN has the form urn:NAMESPACE:NAME, with a namespace of 2 to 32 letters, digits and inner hyphens")
	}
	if strings.EqualFold(namespace, "uuid") && !isUUID(name) {
		return errors.New("a UUID is hex digits in groups of 8-4-4-4-12, such as urn:uuid:f81d4fae-7dec-11d0-a765-00a0c91e6bf6")
	}
	return nil
}

func isVolatile(parameter string) bool {
	name, value, found := strings.Cut(parameter, "=")
	return found && tracking.IsParameter(name, value)
}

// firstVolatile returns the name of a volatile parameter in the query, the
// fragment or the path, where Java servers put their sessions.
func firstVolatile(p parts) string {
	_, matrix := cutBefore(p.path, ";")
	for parameter := range strings.FieldsFuncSeq(matrix+p.query+p.fragment, isSeparator) {
		if isVolatile(parameter) {
			name, _, _ := strings.Cut(parameter, "=")
			return name
		}
	}
	return ""
}

func isSeparator(r rune) bool { return strings.ContainsRune("?&;#", r) }

func dropVolatile(p *parts) {
	filter := func(s, lead string) string {
		all := strings.FieldsFunc(s, isSeparator)
		if !slices.ContainsFunc(all, isVolatile) {
			return s
		}
		if kept := slices.DeleteFunc(all, isVolatile); len(kept) > 0 {
			return lead + strings.Join(kept, "&")
		}
		return ""
	}
	path, matrix := cutBefore(p.path, ";")
	p.path, p.query, p.fragment = path+filter(matrix, ";"), filter(p.query, "?"), filter(p.fragment, "#")
}
