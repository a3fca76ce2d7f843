package xmlscan

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

// scan renders a document's tokens, and lists its faults with their positions.
func scan(document, charset string) (tokens string, faults []string, err error) {
	var out strings.Builder
	s := New(DecodeOverwritable([]byte(document), charset))
	for kind := s.Next(); kind != EOF; kind = s.Next() {
		switch kind {
		case Start:
			out.WriteString("(" + render(s.Name.Space, s.Name.Local))
			for _, a := range s.Attrs {
				out.WriteString(" " + render(a.Space, a.Local) + "=" + a.Value)
			}
			out.WriteString("|")
		case End:
			out.WriteString(")")
		case Text:
			out.WriteString(s.Data)
		}
	}
	for _, p := range s.Problems() {
		line, column := s.Position(p.Offset)
		faults = append(faults, fmt.Sprintf("%d:%d %s", line, column, p.Fault))
	}
	return out.String(), faults, s.Err()
}

func render(space, local string) string {
	if space == "" {
		return local
	}
	return "{" + space + "}" + local
}

var cases = []struct{ name, document, tokens, faults string }{
	{"elements", `<?xml version="1.0"?><!-- c --><a x='1'><b/>t<?p i?></a >`, "(a x=1|(b|)t)", ""},
	{"namespaces", `<a xmlns="u" xmlns:p="v" p:x="1"><p:b xmlns:p="w"/><p:c/><d xmlns=""/></a>`, "({u}a {v}x=1|({w}b|)({v}c|)(d|))", ""},
	{"references", `<a x="&#10;&amp;">&lt;&#xe9;&#233;&apos;<![CDATA[&amp;<]]></a>`, "(a x=\n&|<éé'&amp;<)", ""},
	{"references that grow", `<!DOCTYPE a [<!ENTITY e "a long text">]><a>&lt;&e;&amp;b</a>`, "(a|<a long text&b)", ""},
	{"a position after many references", "<a>" + strings.Repeat("&lt;p&gt;tide&#10;&#233;", 9) + "<b/>&</a>", "(a|" + strings.Repeat("<p>tide\né", 9) + "(b|)&)", "1:224 entity"},
	{"line ends", "<a x='1\r\n2'>1\r\n2\r3</a>", "(a x=1 2|1\n2\n3)", ""},
	{"declared entity", `<!DOCTYPE a [<!ENTITY x "1&y;"><!ENTITY y "&#50;"><!ELEMENT a ANY>]><a>&x;</a>`, "(a|12)", ""},
	{"external entity", `<!DOCTYPE a [<!ENTITY x SYSTEM "other.txt">]><a>&x;</a>`, "(a|)", "1:49 entity"},
	{"Netscape entities", `<!DOCTYPE a PUBLIC "` + NetscapeDTD + `" "x"><a>&eacute;</a>`, "(a|é)", ""},
	{"HTML entities", "<a>\n é&mdash;&notes;</a>", "(a|\n é—&notes;)", "2:3 entity,2:10 entity"},
	{"bare ampersand", `<a x="?a&b=1">R&D</a>`, "(a x=?a&b=1|R&D)", "1:9 entity,1:16 entity"},
	{"surrogate pair", `<a>&#xD83D;&#xDE00;</a>`, "(a|😀)", "1:4 character"},
	{"prose in angle brackets", `<a><b@c> <d://e></a>`, "(a|<b@c> <d://e>)", "1:4 syntax,1:10 syntax"},
	{"bare less-than", `<a>1 < 2 <b</a>`, "(a|1 < 2 <b)", "1:6 syntax,1:10 syntax"},
	{"control character", "<a>x\x0by</a>", "(a|xy)", "1:5 character"},
	{"bad bytes", "<a>x\xe9y</a>", "(a|x\uFFFDy)", "1:5 encoding"},
	{"undeclared prefix", `<a><p:b/></a>`, "(a|(b|))", "1:4 namespace"},
	{"unclosed element", `<a><b>x</a>`, "(a|(b|x))", "1:4 nesting"},
	{"stray end tag", `<a></b>x</A>`, "(a|x)", "1:4 nesting,1:9 nesting"},
	{"loose attributes", `<a x=1 y x="2"/>`, "(a x=1 y=|)", "1:6 syntax,1:8 syntax,1:10 syntax"},
	{"unclosed quote", `<a><b x="1>t</b><c y="2"/></a>`, "(a|(b x=1|t)(c y=2|))", "1:9 syntax"},
	{"unclosed CDATA", `<a><b><![CDATA[x</b></a>`, "(a|(b|x))", "1:7 syntax"},
	{"text first", "oops<?xml version='1.0'?><a/>", "(a|)", "1:1 syntax,1:5 syntax"},
	{"cut short", `<a><b x="1`, "(a|", "1:11 truncated"},
	{"Latin-1", "<?xml version='1.0' encoding='ISO-8859-1'?><a>\xe9\x80</a>", "(a|é€)", ""},
	{"UTF-16", "\xff\xfe<\x00a\x00/\x00>\x00", "(a|)", ""},
	{"bad UTF-16", "\xff\xfe<\x00a\x00>\x00\x00\xd8<\x00/\x00a\x00>\x00", "(a|\uFFFD)", "1:4 encoding"},
	{"unknown encoding", "<?xml version='1.0' encoding='x'?><a>é</a>", "(a|é)", "1:1 encoding"},
}

func TestTokensAndFaults(t *testing.T) {
	for _, c := range cases {
		tokens, faults, err := scan(c.document, "")
		if got := strings.Join(faults, ","); tokens != c.tokens || got != c.faults || err != nil {
			t.Errorf("%s: got %q, faults %q, error %v; want %q, faults %q", c.name, tokens, got, err, c.tokens, c.faults)
		}
	}
}

func TestCharsetPrecedence(t *testing.T) {
	const declared = "<?xml version='1.0' encoding='koi8-r'?>"
	for document, want := range map[string]string{
		declared + "<a>\xe9</a>":               "(a|é)",
		"\xef\xbb\xbf" + declared + "<a>ü</a>": "(a|ü)",
	} {
		if got, _, _ := scan(document, "latin1"); got != want {
			t.Errorf("%q: got %q, want %q", document, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	bomb := `<!DOCTYPE a [<!ENTITY e0 "">`
	for i := range 30 {
		bomb += fmt.Sprintf(`<!ENTITY e%d "&e%d;&e%[2]d;">`, i+1, i)
	}
	for document, want := range map[string]error{
		strings.Repeat("<a>", MaxDepth):                   nil,
		strings.Repeat("<a>", MaxDepth+1):                 ErrTooDeep,
		"<a" + strings.Repeat(` b=""`, MaxAttrs+1) + "/>": ErrTooManyAttrs,
		bomb + `]><a>&e30;</a>`:                           ErrEntityExpansion,
		`<!DOCTYPE a [<!ENTITY e "&e;">]><a x="&e;"/>`:    ErrEntityExpansion,
	} {
		if _, _, err := scan(document, ""); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", Excerpt(document), err, want)
		}
	}
	if _, faults, _ := scan("<a>"+strings.Repeat("& ", 2*MaxProblems)+"</a>", ""); len(faults) != MaxProblems+1 {
		t.Errorf("got %d problems, want %d", len(faults), MaxProblems+1)
	}
}

// oracle renders a document as scan does, by way of encoding/xml.
func oracle(document string) (string, error) {
	var out strings.Builder
	decoder := xml.NewDecoder(strings.NewReader(document))
	for depth := 0; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return out.String(), nil
		} else if err != nil {
			return "", err
		}
		switch token := token.(type) {
		case xml.StartElement:
			depth++
			out.WriteString("(" + render(token.Name.Space, token.Name.Local))
			for _, a := range token.Attr {
				if a.Name.Space != "xmlns" && a.Name != (xml.Name{Local: "xmlns"}) {
					out.WriteString(" " + render(a.Name.Space, a.Name.Local) + "=" + a.Value)
				}
			}
			out.WriteString("|")
		case xml.EndElement:
			depth--
			out.WriteString(")")
		case xml.CharData:
			if depth > 0 {
				out.Write(token)
			}
		}
	}
}

func FuzzScanner(f *testing.F) {
	for _, c := range cases {
		f.Add(c.document)
	}
	f.Fuzz(func(t *testing.T, document string) {
		got, faults, err := scan(document, "")
		if got != strings.ToValidUTF8(got, "") {
			t.Fatalf("invalid UTF-8 in %q", got)
		}
		// encoding/xml does not read a DOCTYPE's declarations.
		if err != nil || len(faults) > 0 || strings.Contains(document, "<!DOCTYPE") {
			return
		}
		want, err := oracle(document)
		if err != nil {
			// It also knows only UTF-8, version 1.0 and the names of the fourth edition.
			if ascii := !strings.ContainsFunc(document, func(r rune) bool { return r > '~' }); ascii && !strings.Contains(document, "<?xml") {
				t.Fatalf("no problem reported, but encoding/xml says: %v", err)
			}
			return
		}
		// And it leaves the white space of attribute values as it is.
		if attributeSpaces.Replace(got) != attributeSpaces.Replace(want) {
			t.Fatalf("got %q, encoding/xml gives %q", got, want)
		}
	})
}
