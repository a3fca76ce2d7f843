package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// writeSet makes a set of one history. Its second poll fixes a title, and its
// labels wrongly say that an unchanged row is another entry.
func writeSet(t *testing.T) string {
	t.Helper()
	item := func(id, title string) string {
		return fmt.Sprintf(`<item><guid isPermaLink="false">%s</guid><title>%s</title><link>https://a.example/%[1]s</link></item>`, id, title)
	}
	folder := filepath.Join(t.TempDir(), "set")
	if err := os.MkdirAll(filepath.Join(folder, "blog"), 0o755); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"SOURCES.tsv": "history\trepository\nblog\tsomeone/site\n",
		"blog/1.xml":  "<rss><channel>" + item("101", "Summer timetable") + item("100", "Bells") + "</channel></rss>",
		"blog/2.xml":  "<rss><channel>" + item("101", "Winter timetable") + item("100", "Bells") + item("99", "Kiln") + "</channel></rss>",
		"blog/truth.json": `{"polls":[{"file":"1.xml","at":"2025-03-01T08:00:00Z","entries":["b","a"]},
			{"file":"2.xml","at":"2025-03-02T08:00:00Z","entries":["b","other",null]}]}`,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func output(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	if err := run(args, &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func expect(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(`(?m)` + pattern).MatchString(text) {
			t.Errorf("no match for %s in:\n%s", pattern, text)
		}
	}
}

func TestScore(t *testing.T) {
	expect(t, output(t, "-v", "score", writeSet(t)),
		`^set: blog: lost: poll 2, row 1 \(other\) "Bells"`, `^set +3 +0 +1 +0 of 1 +blog \(1\)`, `^set, no ids +3 +0 +1 `, `^set, random ids +3 +0 +1 `)
}

// Some scenarios have only their ids to go by, so they fail without them.
func TestFaultsSpoilEveryRow(t *testing.T) {
	expect(t, output(t, "faults", "../../match/testdata/same.txt"), `^nothing +\d+ +0 +0 `, `^no ids +\d+ +[1-9]`)
}

// The only right pair is in the one history, so weights fitted without it know of none.
func TestValidateHoldsTheSourceOut(t *testing.T) {
	expect(t, output(t, "validate", writeSet(t)), `^set, no ids +3 +1 +1 `)
}

func TestAblateNamesEachFeatureAndRule(t *testing.T) {
	expect(t, output(t, "ablate", writeSet(t)), `^nothing +\d+/\d+/\d+`, `^SameDate `, `^TrustedID `)
}

func TestFitIsTheSameOnEveryRun(t *testing.T) {
	var sources [2]string
	for i := range sources {
		name := filepath.Join(t.TempDir(), "weights.go")
		output(t, "-o", name, "fit", "../../match/testdata")
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		sources[i] = string(source)
	}
	if sources[0] != sources[1] {
		t.Errorf("two fits differ:\n%s\n%s", sources[0], sources[1])
	}
	expect(t, sources[0], `^// Code generated`, `^\tSameNeighbours: +[1-9]\.\d,$`, `^\tLaterDate: +-\d\.\d,$`)
}

func TestBadInput(t *testing.T) {
	for want, args := range map[string][]string{
		"usage":               {"score"},
		"there is no command": {"guess", "."},
		"no labelled history": {"score", t.TempDir()},
	} {
		if err := run(args, new(strings.Builder)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", args, err, want)
		}
	}
}
