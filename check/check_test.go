package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/idemfeed/idem/check"
	"github.com/idemfeed/idem/feed"
)

func readFile(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func fixture(t testing.TB, name string) string { return readFile(t, filepath.Join("testdata", name)) }

// documents are valid, and use most of what their versions define.
var documents = map[string]feed.Format{
	"atom-1.0.xml": feed.Atom10, "atom-0.3.xml": feed.Atom03, "json-1.1.json": feed.JSON11,
	"rss-0.90.xml": feed.RSS090, "rss-0.91.xml": feed.RSS091, "rss-0.91-netscape.xml": feed.RSS091,
	"rss-0.92.xml": feed.RSS092, "rss-1.0.xml": feed.RSS10, "rss-2.0.xml": feed.RSS20,
}

func TestValidDocuments(t *testing.T) {
	for name, format := range documents {
		if report := check.Document([]byte(fixture(t, name))); len(report.Findings) > 0 || report.Format != format {
			t.Errorf("%s is %s with %v; want %s without findings", name, report.Format, report.Findings, format)
		}
	}
}

// testCase is one case of testdata/cases.txt, which describes its own format.
type testCase struct {
	line     int
	document string
	options  []check.Option
	want     []string
}

func readCases(t testing.TB) (cases []testCase) {
	var base string
	var options []check.Option
	for i, line := range strings.Split(fixture(t, "cases.txt"), "\n") {
		old, replacement, replaces := strings.Cut(line, " =>")
		switch {
		case line == "" || line[0] == '#':
		case strings.HasPrefix(line, "== "):
			if base, options = fixture(t, line[len("== "):]), nil; line == "== podcast.xml" {
				options = []check.Option{check.WithProfile(check.Podcast)}
			}
		case replaces:
			if len(cases) == 0 || cases[len(cases)-1].want != nil {
				cases = append(cases, testCase{line: i + 1, document: base, options: options})
			}
			c := &cases[len(cases)-1]
			if !strings.Contains(c.document, old) {
				t.Fatalf("cases.txt:%d: the document has no %q", i+1, old)
			}
			c.document = strings.Replace(c.document, old, strings.ReplaceAll(strings.TrimSpace(replacement), `\n`, "\n"), 1)
		default:
			cases[len(cases)-1].want = append(cases[len(cases)-1].want, strings.TrimSpace(line))
		}
	}
	return cases
}

// describe gives each finding with the rest of the line that it points at.
func describe(document string, findings []check.Finding) (described []string) {
	lines := strings.Split(document, "\n")
	for _, f := range findings {
		described = append(described, fmt.Sprintf("%s %s %s", f.Severity, f.Rule, string([]rune(lines[f.Line-1])[f.Column-1:])))
	}
	if described == nil {
		return []string{"valid"}
	}
	return described
}

func expect(t *testing.T, name, document string, options []check.Option, want ...string) {
	t.Helper()
	findings := check.Document([]byte(document), options...).Findings
	if got := describe(document, findings); !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("%s:\n got %.200q\nwant %q", name, got, want)
	}
	for _, f := range findings {
		if f.Message == "" || f.Fix == "" || f.Section == "" || strings.Contains(f.Message+f.Fix, "%!") {
			t.Errorf("%s: the finding %#v is incomplete", name, f)
		}
	}
}

func TestCases(t *testing.T) {
	for _, c := range readCases(t) {
		expect(t, fmt.Sprint("cases.txt:", c.line), c.document, c.options, c.want...)
	}
}

// Each text is made as long as its version allows, and then one character longer.
func TestLengths(t *testing.T) {
	rss091 := map[string]int{
		"Tides": 100, "http://example.org/": 500, "Ours": 100, "editor@example.org": 100, "office@example.org": 100,
		"(PICS-1.1)": 500, "http://example.org/docs": 500,
		"Logo": 100, "http://example.org/logo.png": 500, "http://example.org/logo": 500,
		"Search": 100, "Find a tide": 500, "query": 20, "http://example.org/find": 500,
		"Spring tide": 100, "http://example.org/spring": 500, "To the steps": 500,
	}
	for name, limits := range map[string]map[string]int{
		"rss-0.91.xml":          rss091,
		"rss-0.91-netscape.xml": rss091,
		"rss-0.90.xml": {
			"Tides": 40, "http://example.org/": 500, "High and low": 500,
			"Logo": 40, "http://example.org/logo.png": 500, "http://example.org/logo": 500,
			"Search": 40, "Find a tide": 100, "query": 500, "http://example.org/find": 500,
			"Spring tide": 100, "http://example.org/spring": 500,
		},
	} {
		for text, limit := range limits {
			stretched := func(length int) string {
				return strings.Replace(fixture(t, name), ">"+text+"<", ">"+text+strings.Repeat("x", length-len(text))+"<", 1)
			}
			expect(t, name+" "+text, stretched(limit), nil, "valid")
			expect(t, name+" "+text, stretched(limit+1), nil, "warning too-long")
		}
	}
	for name, title := range map[string]string{"rss-0.91.xml": strings.Repeat("潮", 100), "rss-0.92.xml": strings.Repeat("x", 999), "rss-1.0.xml": strings.Repeat("x", 999)} {
		expect(t, name, strings.Replace(fixture(t, name), "Tides", title, 1), nil, "valid")
	}
	expect(t, "8 KB", fixture(t, "rss-0.90.xml")+strings.Repeat(" ", 8<<10), nil, "warning too-long <rdf:RDF")
}

func TestCounts(t *testing.T) {
	item := regexp.MustCompile(`(?s)<item>.*</item>`)
	for name, want := range map[string]string{
		"rss-0.90.xml": "warning repeated-element <item>", "rss-0.91.xml": "warning repeated-element <item>",
		"rss-0.91-netscape.xml": "warning repeated-element <item>", "rss-0.92.xml": "valid",
	} {
		expect(t, name+" with 15 items", item.ReplaceAllString(fixture(t, name), strings.Repeat("$0", 15)), nil, "valid")
		expect(t, name+" with 16 items", item.ReplaceAllString(fixture(t, name), strings.Repeat("$0", 16)), nil, want)
	}
}

func TestWholeDocuments(t *testing.T) {
	const atom = ` xmlns="http://www.w3.org/2005/Atom"`
	const entry = "<entry" + atom + "><id>urn:example:a</id><title>A</title><updated>2024-05-17T09:30:00Z</updated><content>A</content>"
	for document, want := range map[string]string{
		"":                                    "error not-a-feed",
		"\x1F\x8B\x08<rss>":                   "error not-a-feed",
		"plain words":                         "error not-a-feed",
		"<!DOCTYPE html><html><p>Not found":   "error not-a-feed <html>",
		"<opml/>":                             "error not-a-feed <opml/>",
		`[{"id": "1"}]`:                       "error not-a-feed [",
		`{"error": 404}`:                      "error not-a-feed {",
		`<rss version="2.0"><channel><title>`: "error xml-syntax",
		entry + "</entry>":                    "error missing-author <entry",
		entry + "<author><name>A</name></author></entry>":                                                                 "valid",
		`<deleted-entry xmlns="http://purl.org/atompub/tombstones/1.0" ref="urn:example:a" when="2024-05-17T09:30:00Z"/>`: "valid",
		"<feed" + atom + ">" + strings.Repeat("<a>", 2000):                                                                "error limit",
		`{"items": ` + strings.Repeat("[", 2000):                                                                          "error limit",
	} {
		expect(t, fmt.Sprintf("%.40q", document), document, nil, want)
	}
}

func TestSuggestions(t *testing.T) {
	for written, meant := range map[string]string{"autor": "<author>", "Title": "<title>", "udpated": "<updated>", "weather": ""} {
		document := strings.Replace(fixture(t, "atom-1.0.xml"), "<icon>", "<"+written+"/><icon>", 1)
		message := check.Document([]byte(document)).Findings[0].Message
		if _, got, _ := strings.Cut(strings.TrimSuffix(message, "?"), "did you mean "); got != meant {
			t.Errorf("<%s> gives %q, want the suggestion %q", written, message, meant)
		}
	}
}

func TestOptions(t *testing.T) {
	latin := []byte(strings.Replace(fixture(t, "rss-0.92.xml"), "Tides", "Mar\xe9es", 1))
	if check.Document(latin).Valid() || !check.Document(latin, check.WithCharset("iso-8859-1")).Valid() {
		t.Error("Latin-1 should be valid with its charset, and only with it")
	}
	if findings := check.Document(latin, check.WithMaxSize(10)).Findings; len(findings) != 1 || findings[0].Rule != "limit" {
		t.Errorf("past the size limit: %v", findings)
	}
}

func TestFindingsAreBounded(t *testing.T) {
	report := check.Document([]byte(strings.Replace(fixture(t, "rss-2.0.xml"), "<ttl>", strings.Repeat("<x/>", 10_005)+"<ttl>", 1)))
	if len(report.Findings) != 10_000 || report.Omitted != 5 {
		t.Errorf("%d findings and %d omitted, want 10000 and 5", len(report.Findings), report.Omitted)
	}
}

func TestEveryRuleIsTestedAndDocumented(t *testing.T) {
	tests := fixture(t, "cases.txt") + readFile(t, "check_test.go") + readFile(t, "podcast_test.go")
	rules := regexp.MustCompile(`Rule = "(.+?)"(.*)`).FindAllStringSubmatch(readFile(t, "rules.go"), -1)
	if len(rules) == 0 {
		t.Fatal("rules.go names no rule")
	}
	for _, rule := range rules {
		if !strings.Contains(tests, "error "+rule[1]) && !strings.Contains(tests, "warning "+rule[1]) {
			t.Errorf("no test expects %s", rule[1])
		}
		if !strings.Contains(rule[2], "// ") {
			t.Errorf("rules.go does not describe %s", rule[1])
		}
	}
}

// What check accepts, feed.Parse must read.
func FuzzDocument(f *testing.F) {
	for _, c := range readCases(f) {
		f.Add([]byte(c.document))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		check.Document(data, check.WithProfile(check.Podcast))
		report := check.Document(data)
		var last check.Finding
		for _, finding := range report.Findings {
			if finding.Line < max(last.Line, 1) || finding.Column < 1 || finding.Line == last.Line && finding.Column < last.Column {
				t.Errorf("%v follows %v", finding, last)
			}
			if finding.Rule == "" || finding.Message == "" || finding.Fix == "" || finding.Section == "" {
				t.Errorf("the finding %#v is incomplete", finding)
			}
			last = finding
		}
		if len(report.Findings) > 0 {
			return
		}
		if parsed, err := feed.Parse(data); err != nil || parsed.Format != report.Format || parsed.Damaged {
			t.Errorf("a faultless %s is parsed as %+v, %v", report.Format, parsed, err)
		}
	})
}
