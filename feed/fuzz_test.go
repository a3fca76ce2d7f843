package feed_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/xmlscan"
)

// FuzzParse requires that whatever is read can be written in any format: as a
// well-formed document, with all its entries.
func FuzzParse(f *testing.F) {
	for _, document := range samples(f) {
		for format := range feed.Formats() {
			f.Add(document, uint8(format))
		}
	}
	for i, c := range readCases(f) {
		f.Add(c.document, uint8(i))
	}
	f.Fuzz(func(t *testing.T, document string, choice uint8) {
		read, err := feed.Parse([]byte(document))
		if err != nil {
			return
		}
		requireSurvivesJSON(t, read)
		if !strings.Contains(document, "\x00") { // UTF-16 has other line ends
			requireOwnMemory(t, document)
		}
		for _, format := range []feed.Format{read.Format, feed.Formats()[int(choice)%len(feed.Formats())]} {
			written, _ := write(t, read, format)
			requireWellFormed(t, written)
			if again := parse(t, string(written)); len(again.Entries) != len(read.Entries) || again.Damaged {
				t.Fatalf("%d entries became %d:\n%s", len(read.Entries), len(again.Entries), written)
			}
		}
	})
}

func requireWellFormed(t *testing.T, document []byte) {
	t.Helper()
	if document[0] == '{' {
		if !json.Valid(document) {
			t.Fatalf("invalid JSON:\n%s", document)
		}
		return
	}
	s := xmlscan.New(xmlscan.Decode(document, ""))
	if s.Next(); !s.Skip() || s.Next() != xmlscan.EOF || len(s.Problems()) > 0 {
		t.Fatalf("ill-formed: %v\n%s", s.Problems(), document)
	}
}

// FuzzTitleAgainstEncodingXML puts any content into a title and a guid. Where
// that is well-formed and holds no elements, encoding/xml is the oracle.
func FuzzTitleAgainstEncodingXML(f *testing.F) {
	for _, content := range []string{"a", " &lt;b>&#x26;amp; ", "\n<![CDATA[ <a> ]]>\n", "a<!-- b -->c<?d e?>", "a\r\nb&#13;c", "<![CDATA[]]]]><![CDATA[>]]> "} {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		document := "<feed><entry><id>" + content + "</id><title>" + content + "</title></entry></feed>"
		want, ok := charactersOf(content)
		if !ok {
			return
		}
		if e := parse(t, document).Entries[0]; e.ID != want || e.Title.Value != want {
			t.Fatalf("got the id %q and the title %q, encoding/xml gives %q", e.ID, e.Title.Value, want)
		}
	})
}

func charactersOf(content string) (text string, ok bool) {
	for decoder := xml.NewDecoder(strings.NewReader(content)); ; {
		token, err := decoder.Token()
		if err != nil {
			// It takes a reference to a surrogate for U+FFFD, and an XML declaration anywhere.
			return strings.Trim(text, " \t\r\n"), errors.Is(err, io.EOF) && !strings.ContainsRune(text, utf8.RuneError) && !strings.Contains(strings.ToLower(content), "<?xml")
		}
		switch token := token.(type) {
		case xml.CharData:
			text += string(token)
		case xml.StartElement, xml.Directive:
			return "", false
		}
	}
}

// FuzzStringAgainstEncodingJSON puts any value into a title and an extension.
func FuzzStringAgainstEncodingJSON(f *testing.F) {
	for _, value := range []string{`"a"`, `" \"\\\/\u00e9\ud83d\ude00\ud83d "`, `["a", true, {"b": "c"}, "d", null, -1.5e3]`, `"a" `} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		var compact bytes.Buffer
		if !utf8.ValidString(value) || strings.ContainsAny(value, "\uFFFE\uFFFF") || json.Compact(&compact, []byte(value)) != nil {
			return
		}
		got := parse(t, jsonStart+`"title":`+value+`,"_":`+value+`,"items":[]}`)
		if got.Damaged || got.Extra.Members[0].JSON != compact.String() {
			t.Fatalf("got %+v with problems %v", got.Extra, got.Problems)
		}
		var want string
		if json.Unmarshal([]byte(value), &want) == nil && got.Title.Value != strings.Trim(strings.ReplaceAll(want, "\x00", ""), " \t\r\n") {
			t.Fatalf("got %q, encoding/json gives %q", got.Title.Value, want)
		}
	})
}
