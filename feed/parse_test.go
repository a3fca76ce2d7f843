package feed_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/idemfeed/idem/feed"
)

var update = flag.Bool("update", false, "rewrite testdata/models")

type readCase struct {
	name, document string
	facts          []string
}

// readCases returns the cases in testdata/*.txtar. Each is a document, a line
// "===", and facts about its model:
//
//	entries.0.id = "7"   the JSON at that path; null if there is none
//	<ttl ! minutes       the next problem: the text at its position ("$" at the
//	                     document's end), and a part of its message
//
// Every problem must be listed, and "damaged" is absent unless it is stated.
func readCases(t testing.TB) (cases []readCase) {
	for _, name := range []string{"testdata/formats.txtar", "testdata/repairs.txtar"} {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			document, facts, _ := strings.Cut(string(file.Data), "\n===\n")
			if !strings.Contains(facts, "damaged = ") {
				facts += "damaged = null"
			}
			cases = append(cases, readCase{file.Name, document, strings.Split(strings.TrimSpace(facts), "\n")})
		}
	}
	return cases
}

// samples returns the documents in testdata/feeds by name.
func samples(t testing.TB) map[string]string {
	files, err := os.ReadDir("testdata/feeds")
	if err != nil {
		t.Fatal(err)
	}
	documents := map[string]string{}
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join("testdata/feeds", file.Name()))
		if err != nil {
			t.Fatal(err)
		}
		documents[file.Name()] = string(data)
	}
	return documents
}

func marshal(t testing.TB, f *feed.Feed) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	if err := encoder.Encode(f); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// valueAt follows a dotted path into a JSON document.
func valueAt(t *testing.T, document, path string) (value any) {
	if err := json.Unmarshal([]byte(document), &value); err != nil {
		t.Fatalf("%s: %v", document, err)
	}
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		list, _ := value.([]any)
		object, _ := value.(map[string]any)
		value = object[step]
		if i, err := strconv.Atoi(step); err == nil && i < len(list) {
			value = list[i]
		}
	}
	return value
}

// textAt returns the rest of a problem's line, and "$".
func textAt(document string, p feed.Problem) string {
	return string([]rune(strings.Split(document, "\n")[p.Line-1])[p.Column-1:]) + "$"
}

func TestCases(t *testing.T) {
	for _, c := range readCases(t) {
		t.Run(c.name, func(t *testing.T) {
			f := parse(t, c.document)
			model, problems := marshal(t, f), f.Problems
			for _, fact := range c.facts {
				text, message, isProblem := strings.Cut(fact, " ! ")
				switch {
				case !isProblem:
					path, want, _ := strings.Cut(fact, " = ")
					if got := valueAt(t, model, path); !reflect.DeepEqual(got, valueAt(t, want, "")) {
						t.Errorf("%s is %#v, want %s", path, got, want)
					}
				case len(problems) == 0 || !strings.HasPrefix(textAt(c.document, problems[0]), text) || !strings.Contains(problems[0].Message, message):
					t.Fatalf("want the problem %s, but the next are %v", fact, problems)
				default:
					problems = problems[1:]
				}
			}
			if len(problems) > 0 {
				t.Errorf("unexpected problems: %v", problems)
			}
		})
	}
}

func TestModels(t *testing.T) {
	for name, document := range samples(t) {
		got, path := marshal(t, parse(t, document)), filepath.Join("testdata/models", name+".json")
		if *update {
			if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path)
		if diff := cmp.Diff(string(want), got); diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestEncodings(t *testing.T) {
	titled := func(encoding, title string) string {
		return `<?xml version="1.0" encoding="` + encoding + `"?><rss><channel><title>` + title + `</title></channel></rss>`
	}
	widened := func(latin1, pattern string) string {
		var out strings.Builder
		for i := range len(latin1) {
			out.WriteString(strings.Replace(pattern, "?", latin1[i:i+1], 1))
		}
		return out.String()
	}
	for _, c := range []struct {
		name, document, charset, title string
		problems                       int
	}{
		{"Latin-1 is Windows-1252", titled("ISO-8859-1", "\x93\xe9\x94"), "", "“é”", 0},
		{"a programmer's label", titled("latin-1", "\xe9"), "", "é", 0},
		{"Shift JIS", titled("Shift_JIS", "\x93\xfa\x96\x7b"), "", "日本", 0},
		{"ISO-2022-JP", titled("ISO-2022-JP", "\x1b$BF|\x1b(B"), "", "日", 0},
		{"GB2312 is GBK", titled("gb2312", "\xd6\xd0\xe9\x46"), "", "中镕", 0},
		{"KOI8-R", titled("KOI8-R", "\xc4\xc1"), "", "да", 0},
		{"HTTP before the declaration", titled("KOI8-R", "\xe9"), "latin1", "é", 0},
		{"the mark before HTTP", "\uFEFF" + titled("KOI8-R", "é"), "latin1", "é", 0},
		{"UTF-16", "\xfe\xff" + widened(titled("UTF-16", "\xe9"), "\x00?"), "", "é", 0},
		{"UTF-16 without a mark", widened(titled("UTF-16LE", "\xe9"), "?\x00"), "", "é", 0},
		{"UTF-16 in name only", titled("UTF-16", "é"), "", "é", 1},
		{"an unknown label", titled("runes", "é"), "", "é", 1},
		{"bad bytes", titled("UTF-8", "a\xe9b"), "", "a\uFFFDb", 1},
		{"a control character", titled("UTF-8", "a\x08b"), "", "ab", 1},
		{"Windows line ends", titled("UTF-8", "a\r\nb"), "", "a\nb", 0},
		{"JSON behind two marks", "\uFEFF\uFEFF" + `{"version":"https://jsonfeed.org/version/1","title":"é","items":[]}`, "", "é", 0},
	} {
		f := parse(t, c.document, feed.WithCharset(c.charset))
		if f.Title.Value != c.title || len(f.Problems) != c.problems {
			t.Errorf("%s: title %q with problems %v, want %q with %d", c.name, f.Title.Value, f.Problems, c.title, c.problems)
		}
	}
}

func TestNotFeed(t *testing.T) {
	for document, want := range map[string]string{
		" \n":                                "empty",
		`<rss version="2`:                    "cut short",
		"\x1F\x8B\x08<rss>":                  "gzip",
		"Not found":                          "neither XML nor JSON",
		"<!doctype html><HTML><feed>":        "web page",
		"<!doctype html><title>x</title>":    "web page",
		`<opml version="2.0"><feed/></opml>`: "<opml>",
		`<RDF><Description/></RDF>`:          "without a channel",
		`{"error": "no", "items": []}`:       "JSON without",
		`[1]`:                                "JSON without",
	} {
		if _, err := feed.Parse([]byte(document)); !errors.Is(err, feed.ErrNotFeed) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want ErrNotFeed with %q", document, err, want)
		}
	}
}

// TestCutShort cuts each sample after every byte.
func TestCutShort(t *testing.T) {
	for name, document := range samples(t) {
		whole := parse(t, document)
		for size := range len(strings.TrimSpace(document)) {
			f, err := feed.Parse([]byte(document[:size]))
			if errors.Is(err, feed.ErrNotFeed) && size < strings.Index(document, "title") {
				continue
			}
			if err != nil || !f.Damaged || len(f.Problems) == 0 {
				t.Fatalf("%s cut at %d is not reported as damaged: %v", name, size, err)
			}
			ended := strings.Count(document[:size], "</item>") + strings.Count(document[:size], "<item/>") + strings.Count(document[:size], "</entry>")
			if f.Format != feed.JSON11 && len(f.Entries) != ended {
				t.Fatalf("%s cut at %d gives %d entries, want %d", name, size, len(f.Entries), ended)
			}
			if len(f.Entries) > 0 && !reflect.DeepEqual(f.Entries, whole.Entries[:len(f.Entries)]) || len(f.Deleted) > 0 && !reflect.DeepEqual(f.Deleted, whole.Deleted) {
				t.Fatalf("%s cut at %d gives a part of an entry or tombstone", name, size)
			}
		}
	}
}

func TestResultOwnsItsMemory(t *testing.T) {
	for _, document := range samples(t) {
		requireOwnMemory(t, document)
	}
	for _, c := range readCases(t) {
		requireOwnMemory(t, c.document)
	}
}

// requireOwnMemory checks that Parse does not change its data, and that its
// result does not change with the data. The reference is a reading with Windows
// line ends, for which the scanner works on a copy and overwrites nothing.
func requireOwnMemory(t *testing.T, document string) {
	t.Helper()
	document = strings.ReplaceAll(document, "\r", "") + "\n"
	data := []byte(document)
	f, _ := feed.Parse(data)
	if string(data) != document {
		t.Fatalf("Parse changed its data:\n%s", data)
	}
	copy(data, bytes.Repeat([]byte("x"), len(data)))
	want, _ := feed.Parse([]byte(strings.TrimSuffix(document, "\n") + "\r\n"))
	if diff := cmp.Diff(want, f); diff != "" {
		t.Fatalf("(-want +got):\n%s\n%s", diff, document)
	}
}

func TestPlain(t *testing.T) {
	for _, c := range []struct {
		kind        feed.TextType
		value, want string
	}{
		{feed.PlainText, " a \n\u00a0<b> &amp; ", "a <b> &amp;"},
		{feed.HTML, `<p title="a>b">un<i>believ</i>able</p><P>1 < 2&hellip;`, "unbelievable 1 < 2…"},
		{feed.HTML, "a<script>x('</b>')</SCRIPT>b<!-- c --><style>p{}", "a b"},
		{feed.XHTML, "a<br/>b", "a b"},
		{"image/png", "AAEC", ""},
	} {
		if got := (feed.Text{Type: c.kind, Value: c.value}).Plain(); got != c.want {
			t.Errorf("%s %q: got %q, want %q", c.kind, c.value, got, c.want)
		}
	}
}
