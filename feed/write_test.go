package feed_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/idemfeed/idem/check"
	"github.com/idemfeed/idem/feed"
)

func TestLosses(t *testing.T) {
	const atom = `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:x="urn:x"><id>a:f</id>`
	for _, c := range []struct {
		document string
		to       feed.Format
		want     string
	}{
		{inChannel("<ttl>5</ttl><mood>calm</mood>"), feed.Atom10, "[extra.mood ttl]"},
		{inChannel("<item><guid>1</guid></item><item><guid>2</guid></item>"), feed.Atom10, "[entries.id (2 values)]"},
		{inChannel("<item><guid>1</guid><comments>https://a.example/c</comments></item>"), feed.RSS092, "[entries.comments entries.id]"},
		{inChannel(`<item><enclosure url="https://a.example/e"/><comments>https://a.example/c</comments></item>`), feed.Atom10, "[]"},
		{atom + `<x:a/><title type="html">&lt;b>A&lt;/b></title></feed>`, feed.RSS20, "[]"},
		{atom + `<x:a/><title type="html">&lt;b>A&lt;/b></title></feed>`, feed.JSON11, "[extra.x:a id title.markup]"},
		{atom + `<entry><content type="image/png">AAEC</content></entry></feed>`, feed.RSS20, "[entries.content]"},
		{jsonStart + `"_a":1,"title":"a\u0008b","items":[]}`, feed.Atom10, "[extra._a title]"},
	} {
		if _, losses := write(t, parse(t, c.document), c.to); fmt.Sprint(losses) != c.want {
			t.Errorf("%s to %s: lost %v, want %s", c.document, c.to, losses, c.want)
		}
	}
}

func TestConvertedIDs(t *testing.T) {
	ids := func(items string) (ids []string) {
		document, _ := write(t, parse(t, inChannel("<link>https://a.example/</link>"+items)), feed.Atom10)
		for _, e := range parse(t, string(document)).Entries {
			ids = append(ids, e.ID)
		}
		return ids
	}
	const items = `<item><guid>tag:A.example,2025:É</guid></item><item><link>https://a.example/2</link></item>
		<item><guid>3</guid></item><item><title>Four</title></item><item><title>Four</title></item>`
	got := ids(items)
	if got[0] != "tag:A.example,2025:É" || got[1] != "https://a.example/2" || !strings.HasPrefix(got[2], "urn:uuid:") || got[3] == got[4] {
		t.Errorf("got %q", got)
	}
	if later := ids("<item><guid>0</guid></item>" + items); !slices.Equal(later[1:], got) {
		t.Errorf("a new entry changed the ids %q to %q", got, later[1:])
	}
}

func TestConvertedSamplesAreValid(t *testing.T) {
	// Write corrects no value, such as a season 0.
	correct := strings.NewReplacer("season>0", "season>1")
	for name, sample := range samples(t) {
		f := parse(t, correct.Replace(sample))
		for _, format := range []feed.Format{feed.Atom10, feed.RSS20, feed.JSON11} {
			document, _ := write(t, f, format)
			if again, _ := write(t, f, format); !bytes.Equal(document, again) {
				t.Errorf("%s as %s gives other bytes each time", name, format)
			}
			if report := check.Document(document); !report.Valid() {
				t.Errorf("%s as %s: %v", name, format, report.Findings)
			}
		}
	}
}

func TestConvertedAddresses(t *testing.T) {
	const id = "https://bücher.example/café"
	f := parse(t, `<feed xmlns="http://www.w3.org/2005/Atom"><title>T</title><link rel="self" href="https://a.example/x/feed"/>
		<entry><id>`+id+`</id><title>A</title><link href="`+id+`"/><link rel="enclosure" type="audio/mpeg" href="a b%.mp3?é=[1]%20"/></entry></feed>`)
	for format, want := range map[feed.Format][2]string{
		feed.RSS20:  {"https://xn--bcher-kva.example/caf%C3%A9", "https://a.example/x/a%20b%25.mp3?%C3%A9=%5B1%5D%20"},
		feed.RSS10:  {"https://xn--bcher-kva.example/caf%C3%A9", "https://a.example/x/a%20b%25.mp3?%C3%A9=%5B1%5D%20"},
		feed.Atom03: {id, "a%20b%25.mp3?é=%5B1%5D%20"},
	} {
		document, losses := write(t, f, format)
		e := parse(t, string(document)).Entries[0]
		if got := [2]string{e.Link, e.Enclosures[0].URL}; got != want || e.ID != id || losses != nil || !check.Document(document).Valid() {
			t.Errorf("%s has %q, lost %v, and is %v:\n%s", format, got, losses, check.Document(document), document)
		}
	}
	if f.Entries[0].Links[0].Href != id {
		t.Error("the model was changed")
	}

	f = parse(t, inChannel("<item><guid>"+id+"</guid></item>"))
	document, _ := write(t, feed.WithValidAddresses(f, feed.RSS20), feed.RSS20)
	if e := parse(t, string(document)).Entries[0]; e.ID != id || e.IsPermaLink || e.Link != "https://xn--bcher-kva.example/caf%C3%A9" {
		t.Errorf("a guid that was the only link:\n%s", document)
	}
}

func TestALinkToTheDocumentItselfKeepsItsHref(t *testing.T) {
	f := parse(t, `<feed xmlns="http://www.w3.org/2005/Atom"><link rel="self" href=""/></feed>`)
	if document, _ := write(t, f, feed.Atom10); !bytes.Contains(document, []byte(`<link rel="self" href=""/>`)) {
		t.Errorf("got\n%s", document)
	}
}

func TestStylesheetsAreWrittenInEveryXMLFormat(t *testing.T) {
	want := []string{`type="text/xsl" href="/feed.xsl?a=1&amp;b=2"`, `href='plain.css'`}
	f := parse(t, "<?xml-stylesheet "+want[0]+" ?><?other a?><?xml-stylesheet\n"+want[1]+"?>"+inChannel(`<?xml-stylesheet href="inside"?>`))
	for _, format := range feed.Formats() {
		document, losses := write(t, f, format)
		if strings.HasPrefix(string(format), "json") {
			if fmt.Sprint(losses) != "[stylesheets (2 values)]" {
				t.Errorf("%s lost %v", format, losses)
			}
		} else if got := parse(t, string(document)).Stylesheets; !slices.Equal(got, want) {
			t.Errorf("%s has %q", format, got)
		}
	}
}

func TestWriteIsWellFormedWhateverTheModel(t *testing.T) {
	const bad = "a\x00\xff\uFFFF</title>"
	f := &feed.Feed{
		ID: bad, Title: feed.Text{Type: feed.XHTML, Value: "</div></title><entry>"}, Link: bad, Language: bad,
		Stylesheets: []string{bad, "?><entry>", "?\x00><entry>"},
		Extra: &feed.Extra{
			Attrs:    []feed.Attr{{Space: "urn:x", Name: `a="1" b`}, {Space: "urn:x", Prefix: "xmlns", Name: "a", Value: bad}},
			Elements: []feed.Element{{Space: "urn:x", Name: "a><b"}, {Space: `"`, Prefix: "<", Name: "a", Text: bad}},
			Members:  []feed.Member{{Name: bad, JSON: "}"}},
		},
		Entries: []feed.Entry{{Content: feed.Text{Type: "application/xml", Value: "<a>"}}},
	}
	for _, format := range feed.Formats() {
		document, losses := write(t, f, format)
		if requireWellFormed(t, document); len(parse(t, string(document)).Entries) != 1 || losses == nil {
			t.Errorf("%s lost %v:\n%s", format, losses, document)
		}
	}
}

func TestWriteErrors(t *testing.T) {
	if _, err := feed.Write(io.Discard, &feed.Feed{}, "rss-3.0"); err == nil {
		t.Error("an unknown format was written")
	}
	reader, writer := io.Pipe()
	_ = reader.Close()
	if _, err := feed.Write(writer, &feed.Feed{}, feed.RSS20); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want the writer's error", err)
	}
}

// TestFeedparserReadsConversions has an independent reader judge the output.
func TestFeedparserReadsConversions(t *testing.T) {
	const python, script = "/usr/bin/python3", `import feedparser, json, sys
feeds = [feedparser.parse(document.encode()) for document in json.load(sys.stdin)]
json.dump([["ill-formed"] if f.bozo else [e.link for e in f.entries] for f in feeds], sys.stdout)`
	if err := exec.Command(python, "-c", "import feedparser").Run(); err != nil && os.Getenv("IDEM_TEST_REQUIRE") != "1" {
		t.Skip("python3-feedparser is not installed")
	}
	var documents []string
	var want, got [][]string
	for _, sample := range samples(t) {
		f := parse(t, sample)
		// Where an Atom entry has no link, feedparser gives its id for one.
		f.Entries = slices.DeleteFunc(f.Entries, func(e feed.Entry) bool { return e.Link == "" })
		for _, format := range []feed.Format{feed.Atom10, feed.Atom03, feed.RSS20, feed.RSS10, feed.RSS091} {
			f := feed.WithValidAddresses(f, format)
			var links []string
			for _, e := range f.Entries {
				links = append(links, e.Link)
			}
			document, _ := write(t, f, format)
			documents, want = append(documents, string(document)), append(want, links)
		}
	}
	input, _ := json.Marshal(documents)
	cmd := exec.Command(python, "-c", script)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	output, err := cmd.Output()
	if err != nil || json.Unmarshal(output, &got) != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("links (-model +feedparser):\n%s", diff)
	}
}
