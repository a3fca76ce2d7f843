package planet

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/model"
)

// siteOf returns a site whose every text and address ends in a tail.
func siteOf(entries int, tail string) Site {
	member := clean.NewMember(model.Subscription{Address: "https://a.example/feed" + tail, Public: true, Title: "A" + tail, Site: "https://a.example/" + tail}, "", "", nil)
	document := &clean.Feed{Format: feed.Atom10, ID: clean.Derive("planet"), Title: "Planet" + tail}
	for i := range entries {
		link := fmt.Sprint("https://a.example/", i, tail)
		document.Entries = append(document.Entries, member.Entry(model.Entry{Date: time.Unix(1e9, 0), Content: &feed.Entry{
			Title: feed.Text{Value: fmt.Sprint("Entry ", i, tail)}, Link: link, Comments: link, Language: "en" + tail,
			Content:    feed.Text{Type: feed.HTML, Value: "<p>Text" + tail},
			Authors:    []feed.Person{{Name: "Ann" + tail}},
			Categories: []feed.Category{{Term: "bees" + tail}},
			Enclosures: []feed.Enclosure{{URL: link, Type: "audio/mpeg", Title: "Talk" + tail}},
		}}, clean.Derive(link), time.Time{}))
	}
	return Site{Feed: document, Members: []clean.Member{member}, Description: "About" + tail, Limit: 5, PerPage: 2}
}

func contents(t *testing.T, directory string) map[string]string {
	t.Helper()
	found := map[string]string{}
	err := fs.WalkDir(os.DirFS(directory), ".", func(name string, file fs.DirEntry, err error) error {
		if err == nil && !file.IsDir() {
			var data []byte
			data, err = os.ReadFile(filepath.Join(directory, name))
			found[name] = string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func write(t *testing.T, site Site, directory string) map[string]string {
	t.Helper()
	if err := site.Write(directory); err != nil {
		t.Fatal(err)
	}
	return contents(t, directory)
}

func directoryWith(t *testing.T, written map[string]string) string {
	t.Helper()
	directory, source := t.TempDir(), fstest.MapFS{}
	for name, text := range written {
		source[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(directory, source); err != nil {
		t.Fatal(err)
	}
	return directory
}

// outline lists a page's elements with their depth and the names of their attributes.
func outline(t *testing.T, page string) (elements []string) {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	for node := range root.Descendants() {
		if node.Type != html.ElementNode {
			continue
		}
		line := strings.Repeat(" ", len(slices.Collect(node.Ancestors()))) + node.Data
		for _, attribute := range node.Attr {
			if attribute.Key != "lang" {
				line += " " + attribute.Key
			}
		}
		elements = append(elements, line)
	}
	return elements
}

func TestHostileTextLeavesThePagesAsTheyAre(t *testing.T) {
	harmless := write(t, siteOf(2, ""), t.TempDir())
	for _, tail := range []string{
		`"><script>alert(1)</script>`, `' onclick='alert(1)`, `</title></div></article></main><style>*{}</style>`, `<!--`, `{{.Title}}`,
	} {
		hostile := write(t, siteOf(2, tail), t.TempDir())
		for _, name := range []string{indexFile, membersFile} {
			if diff := cmp.Diff(outline(t, harmless[name]), outline(t, hostile[name])); diff != "" {
				t.Errorf("%s changes the elements of %s:\n%s", tail, name, diff)
			}
		}
	}
}

func TestASiteReplacesOnlyItsOwnFiles(t *testing.T) {
	directory := directoryWith(t, map[string]string{"CNAME": "planet.example"})
	written := write(t, siteOf(9, ""), directory)
	if last := written["page-3.html"]; !strings.Contains(last, "Entry 4") || strings.Contains(last, "Entry 5") || strings.Contains(last, "Older") ||
		!strings.Contains(written["page-2.html"], `href="index.html" rel="prev"`) || strings.Count(written[feedFile], "<entry") != 9 {
		t.Errorf("the site is %v", written)
	}
	got := slices.Sorted(maps.Keys(write(t, siteOf(0, ""), directory)))
	if want := []string{manifestFile, "CNAME", feedFile, "index.html", "members.html", opmlFile, "style.css"}; !slices.Equal(got, want) {
		t.Errorf("an empty site has %v, want %v", got, want)
	}
}

func TestAFailureLeavesTheSiteAsItWas(t *testing.T) {
	for cause, template := range map[string]map[string]string{
		"index.html:1":            {indexFile: "{{range}}"},
		"cannot make page-2.html": {indexFile: "{{if eq .Number 2}}{{.Missing}}{{end}}"},
		"is not UTF-8":            {indexFile: "caf\xe9"},
		"CNAME was not written":   {"CNAME": "other.example"},
	} {
		directory := directoryWith(t, map[string]string{"CNAME": "planet.example"})
		before, site := write(t, siteOf(1, ""), directory), siteOf(5, "")
		site.Template = directoryWith(t, template)
		if err := site.Write(directory); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error with %q", err, cause)
		}
		if diff := cmp.Diff(before, contents(t, directory)); diff != "" {
			t.Errorf("%s: the site has changed:\n%s", cause, diff)
		}
	}
}

func TestATemplateReplacesWhatItHas(t *testing.T) {
	site := siteOf(1, "<b>")
	site.Template = directoryWith(t, map[string]string{indexFile: "\ufeff{{range .Entries}}{{.Title}}{{end}}", "art/logo.svg": "<svg/>", ".git/HEAD": "x"})
	written := write(t, site, t.TempDir())
	if written[indexFile] != "Entry 0&lt;b&gt;" || written["art/logo.svg"] != "<svg/>" || written[".git/HEAD"] != "" || written["style.css"] == "" {
		t.Errorf("the site is %v", written)
	}
}
