package xmlscan

import (
	"regexp"
	"strings"
)

// NetscapeDTD is the public identifier of Netscape's RSS 0.91, which declares
// HTML's Latin-1 entities.
const NetscapeDTD = "-//Netscape Communications//DTD RSS 0.91//EN"

// Declaration is the XML declaration.
type Declaration struct {
	Present                       bool
	Version, Encoding, Standalone string
}

// Doctype is the document type declaration. Its Name is empty if there is none.
type Doctype struct {
	Name, PublicID, SystemID string
	Offset                   int
}

var declarationSyntax = regexp.MustCompile(`^xml\s+version\s*=\s*("1\.\d+"|'1\.\d+')` +
	`(\s+encoding\s*=\s*("[A-Za-z][\w.-]*"|'[A-Za-z][\w.-]*'))?` +
	`(\s+standalone\s*=\s*("(yes|no)"|'(yes|no)'))?\s*$`)

// maxStylesheets is how many xml-stylesheet instructions are kept.
const maxStylesheets = 100

func (s *Scanner) instruction() Kind {
	start := s.pos + len("<?")
	target := s.Text[start:nameEnd(s.Text, start)]
	if strings.EqualFold(target, "xml") {
		return s.declaration()
	}
	body, ok := s.section("<?", "?>")
	if ok && (!IsLocalName(target) || len(body) > len(target) && !isSpace(body[len(target)])) {
		s.Report(s.Offset, BadSyntax, "malformed processing instruction")
	} else if ok && target == "xml-stylesheet" && !s.rooted && len(s.Stylesheets) < maxStylesheets {
		s.Stylesheets = append(s.Stylesheets, strings.TrimSpace(body[len(target):]))
	}
	return EOF
}

func (s *Scanner) declaration() Kind {
	body, _, ok := strings.Cut(s.Text[s.pos+len("<?"):], ">")
	if !ok {
		return s.cutShort()
	}
	s.pos += len("<?>") + len(body)
	if s.Offset > 0 {
		s.Report(s.Offset, BadSyntax, "the XML declaration is not at the very start of the document; remove what comes before it")
	}
	if body, ok = strings.CutSuffix(body, "?"); !ok || !declarationSyntax.MatchString(body) {
		s.Report(s.Offset, BadSyntax, `malformed XML declaration; write <?xml version="1.0" encoding="utf-8"?>`)
	}
	if !s.Declaration.Present {
		s.Declaration = Declaration{true, pseudoAttribute(body, "version"), pseudoAttribute(body, "encoding"), pseudoAttribute(body, "standalone")}
	}
	return EOF
}

func pseudoAttribute(declaration, name string) string {
	_, rest, _ := strings.Cut(declaration, name)
	rest = strings.TrimLeft(rest, " \t\r\n=\"'")
	if end := strings.IndexAny(rest, " \t\r\n\"'?"); end >= 0 {
		return rest[:end]
	}
	return rest
}

func (s *Scanner) doctype() Kind {
	if s.rooted || s.Doctype.Name != "" || !strings.HasPrefix(s.Text[s.pos:], "<!DOCTYPE") {
		s.Report(s.Offset, BadSyntax, "misplaced or misspelled DOCTYPE")
	}
	s.pos += len("<!DOCTYPE")
	s.Doctype = Doctype{Name: s.word(), Offset: s.Offset}
	s.Doctype.PublicID, s.Doctype.SystemID, _ = s.externalID()
	if s.accept("[") {
		s.internalSubset()
	}
	if s.Doctype.Name == "" || !s.accept(">") {
		s.Report(s.Doctype.Offset, BadSyntax, "malformed DOCTYPE")
		s.skipDeclaration()
	}
	return EOF
}

// internalSubset keeps general entities and passes over other declarations.
func (s *Scanner) internalSubset() {
	for !s.accept("]") && s.pos < len(s.Text) {
		s.Offset = s.pos
		switch rest := s.Text[s.pos:]; {
		case strings.HasPrefix(rest, "<!--"):
			s.comment()
		case strings.HasPrefix(rest, "<?"):
			s.instruction()
		case s.accept("<!ENTITY"):
			s.entityDeclaration()
		case s.accept("<!ELEMENT"), s.accept("<!ATTLIST"), s.accept("<!NOTATION"):
			s.skipDeclaration()
		case s.accept("%") && s.word() != "" && s.accept(";"):
		default:
			return
		}
	}
}

func (s *Scanner) entityDeclaration() {
	parameter := s.accept("%")
	name := s.word()
	value, internal := s.literal()
	external := false
	if !internal {
		_, _, external = s.externalID()
	}
	s.skipDeclaration()
	switch {
	case name == "" || !internal && !external:
		s.Report(s.Offset, BadSyntax, "malformed entity declaration")
	case !parameter && s.declared[name] == nil:
		if s.declared == nil {
			s.declared = map[string]*entity{}
		}
		s.declared[name] = &entity{value: replaceCharacterReferences(value), external: external}
	}
}

// replaceCharacterReferences gives an entity's replacement text (section 4.5).
func replaceCharacterReferences(literal string) string {
	var text strings.Builder
	for literal != "" {
		if r, n := characterReference(literal); n > 0 && IsChar(r) {
			text.WriteRune(r)
			literal = literal[n:]
		} else {
			text.WriteByte(literal[0])
			literal = literal[1:]
		}
	}
	return text.String()
}

func (s *Scanner) externalID() (public, system string, ok bool) {
	if s.accept("PUBLIC") {
		public, _ = s.literal()
	} else if !s.accept("SYSTEM") {
		return "", "", false
	}
	if system, ok = s.literal(); !ok {
		s.Report(s.pos, BadSyntax, "the system identifier is missing")
	}
	return public, system, true
}

// skipDeclaration reads past the next ">" outside quotes, or up to a "<".
func (s *Scanner) skipDeclaration() {
	for !s.accept(">") && s.pos < len(s.Text) && s.Text[s.pos] != '<' {
		if _, ok := s.literal(); !ok {
			s.pos++
		}
	}
}

// accept reads white space, and then token if it is next.
func (s *Scanner) accept(token string) bool {
	s.pos = skipSpace(s.Text, s.pos)
	if !strings.HasPrefix(s.Text[s.pos:], token) {
		return false
	}
	s.pos += len(token)
	return true
}

func (s *Scanner) word() string {
	start := skipSpace(s.Text, s.pos)
	s.pos = nameEnd(s.Text, start)
	return s.Text[start:s.pos]
}

func (s *Scanner) literal() (string, bool) {
	if !s.accept(`"`) && !s.accept("'") {
		return "", false
	}
	value, rest, _ := strings.Cut(s.Text[s.pos:], s.Text[s.pos-1:s.pos])
	s.pos = len(s.Text) - len(rest)
	return value, true
}
