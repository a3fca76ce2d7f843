package engine_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/maintenance"
)

func TestPruneGivesSpaceBackAlsoAfterAnInterruptedRun(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "idem.db")
	e := enginetest.Open(t, path, engine.Options{})
	size := func() (bytes int64) {
		for _, suffix := range []string{"", "-wal"} {
			if info, err := os.Stat(path + suffix); err == nil {
				bytes += info.Size()
			}
		}
		return bytes
	}
	long := posts("blog.example", 0, 300)
	for i := range long {
		var text strings.Builder
		for part := range 30 {
			text.WriteString(post(fmt.Sprint(i), part).Text)
		}
		long[i].Text = text.String()
	}
	for _, items := range [][]item{long, posts("blog.example", 300, 301)} {
		if _, err := e.Ingest(t.Context(), blog, atom("", items...), time.Time{}); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := e.Maintenance.Prune(t.Context(), maintenance.Pruning{}); err != nil { // prunes nothing, and empties the log
		t.Fatal(err)
	}
	before := size()

	pruning := maintenance.Pruning{Before: time.Now().Add(time.Hour), Unread: true}
	ctx, cancel := context.WithCancel(t.Context())
	pruning.Progress = func(int) { cancel() }
	first, err := e.Maintenance.Prune(ctx, pruning)
	if err == nil || first == 0 || size() >= before {
		t.Errorf("the interrupted run pruned %d entries and left %d of %d bytes; error %v", first, size(), before, err)
	}
	pruning.Progress = nil
	second, err := e.Maintenance.Prune(t.Context(), pruning)
	if err != nil || first+second != len(long) || size() > before*2/3 {
		t.Errorf("the next run pruned %d entries and left %d of %d bytes; error %v", second, size(), before, err)
	}
}
