package idem_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func readText(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// readAll returns the files that match the patterns, by name.
func readAll(t *testing.T, patterns ...string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, pattern := range patterns {
		names, err := filepath.Glob(pattern)
		if err != nil || len(names) == 0 {
			t.Fatalf("no file matches %s: %v", pattern, err)
		}
		for _, name := range names {
			texts[name] = readText(t, name)
		}
	}
	return texts
}

var (
	localLink = regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notAnchor = regexp.MustCompile(`[^\pL\d -]`)
	goBlock   = regexp.MustCompile("(?s)```go\n(.*?)```")
	comment   = regexp.MustCompile(`(?m)(^|\s)//.*$`)
)

func hasAnchor(page, anchor string) bool {
	for _, title := range heading.FindAllStringSubmatch(page, -1) {
		if "#"+strings.ReplaceAll(notAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := readAll(t, "*.md", "docs/*.md")
	for name, page := range pages {
		if filepath.Dir(name) == "docs" && !strings.Contains(pages["README.md"], "("+filepath.ToSlash(name)+")") {
			t.Errorf("the README does not list %s", name)
		}
		for _, link := range localLink.FindAllStringSubmatch(page, -1) {
			target := name
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(name), link[1])
			}
			if _, err := os.Stat(target); err != nil || link[2] != "" && !hasAnchor(pages[target], link[2]) {
				t.Errorf("%s links to %s%s, which does not exist", name, link[1], link[2])
			}
		}
	}
}

func TestTheManualHasNoConflictMarkers(t *testing.T) {
	for name, page := range readAll(t, "*.md", "docs/*.md") {
		if strings.Contains(page, "\n<<<<<<< ") || strings.Contains(page, "\n>>>>>>> ") {
			t.Errorf("%s has the markers of a merge conflict", name)
		}
	}
}

// Each paragraph of Go in the manual is taken from an example, which is compiled and run.
func TestTheManualsGoIsFromExamples(t *testing.T) {
	bare := func(code string) string { return strings.Join(strings.Fields(comment.ReplaceAllString(code, "")), " ") }
	var examples string
	for _, code := range readAll(t, "example_test.go", "*/example_test.go", "examples/*/*.go") {
		examples += bare(code)
	}
	for name, page := range readAll(t, "*.md", "docs/*.md") {
		for _, block := range goBlock.FindAllStringSubmatch(page, -1) {
			for paragraph := range strings.SplitSeq(block[1], "\n\n") {
				if !strings.Contains(examples, bare(paragraph)) {
					t.Errorf("no example has this code of %s:\n%s", name, paragraph)
				}
			}
		}
	}
}
