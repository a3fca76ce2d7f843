package index_test

import (
	"database/sql"
	"path/filepath"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/model"
)

func TestTheIndexIsMergedWhenItHasDoubled(t *testing.T) {
	path := filepath.Join(t.TempDir(), "idem.db")
	e := enginetest.Open(t, path, engine.Options{})
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	first := 0
	for i, step := range []struct{ entries, segments int }{{450, 1}, {460, 2}, {1000, 1}} {
		items := enginetest.Posts("blog.example", first, step.entries)
		items[0].Text, first = "xylophone", step.entries
		if _, err := e.Ingest(t.Context(), "blog", enginetest.Atom("", items...), time.Time{}); err != nil {
			t.Fatal(err)
		}
		found, err := e.List(t.Context(), model.Filter{Query: "xylophone"})
		if err != nil || len(found) != i+1 {
			t.Fatalf("among %d entries, the search found %d: %v", step.entries, len(found), err)
		}
		var segments int
		if err := db.QueryRow(`SELECT count(DISTINCT segid) FROM search_idx`).Scan(&segments); err != nil || segments != step.segments {
			t.Errorf("%d entries are in %d segments, want %d: %v", step.entries, segments, step.segments, err)
		}
	}
}
