package main

import (
	"database/sql"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/idemfeed/idem/match/storetest"
)

const address = "https://harbourbees.example/feed.xml"

func open(t *testing.T, database string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", database)
	if err == nil {
		_, err = db.Exec(schema)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func output(t *testing.T, database, pattern string) string {
	t.Helper()
	files, _ := filepath.Glob("../polls/" + pattern)
	var out strings.Builder
	if err := run(&out, database, address, files); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestStore(t *testing.T) {
	tx, err := open(t, ":memory:").Begin()
	if err != nil {
		t.Fatal(err)
	}
	if err := storetest.Check(store{tx, "a"}, store{tx, "b"}); err != nil {
		t.Error(err)
	}
}

// The manual shows the program's output, and parts of its source.
func TestManual(t *testing.T) {
	read := func(name string) string {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Join(strings.Fields(string(data)), " ")
	}
	manual, source := read("../../docs/own-reader.md"), read("main.go")+read("store.go")+read("main_test.go")
	if got := output(t, filepath.Join(t.TempDir(), "reader.db"), "*.xml"); !strings.Contains(manual, "```text "+strings.Join(strings.Fields(got), " ")+" ```") {
		t.Errorf("the manual does not show this output:\n%s", got)
	}
	for _, block := range regexp.MustCompile("```(?:go|sql) (.*?) ```").FindAllStringSubmatch(manual, -1) {
		if !strings.Contains(source, block[1]) {
			t.Errorf("the program does not have this code of the manual:\n%s", block[1])
		}
	}
}

func TestExistingArticlesKeepTheirKeys(t *testing.T) {
	database := filepath.Join(t.TempDir(), "reader.db")
	output(t, database, "1-*.xml")
	if _, err := open(t, database).Exec(`DELETE FROM matcher; UPDATE articles SET id = id + 100`); err != nil {
		t.Fatal(err)
	}
	if got := output(t, database, "1-*.xml"); got != "" {
		t.Errorf("adopted articles are reported:\n%s", got)
	}
	if got := output(t, database, "[23]-*.xml"); got != "103 updated \"Honey harvest on Saturday\"\n104 new \"We have a new address\"\n" {
		t.Errorf("later polls give:\n%s", got)
	}
}
