package publish

import (
	"context"
	"os"
	"path/filepath"
	"testing"
)

// afterStaging calls its function when replaceAll asks whether it may go on.
type afterStaging struct {
	context.Context
	do func()
}

func (c afterStaging) Err() error {
	c.do()
	return nil
}

func TestAFailedRenameUndoesTheOthers(t *testing.T) {
	dir := t.TempDir()
	old, added, blocked := filepath.Join(dir, "old"), filepath.Join(dir, "added"), filepath.Join(dir, "blocked")
	if err := os.WriteFile(old, []byte("before"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx := afterStaging{t.Context(), func() { _ = os.MkdirAll(filepath.Join(blocked, "folder"), 0o700) }}
	after := []byte("after")
	if replaceAll(ctx, []*output{{path: old, data: after}, {path: added, data: after}, {path: blocked, data: after}}) == nil {
		t.Fatal("a folder was replaced")
	}
	data, _ := os.ReadFile(old)
	if left, _ := os.ReadDir(dir); string(data) != "before" || len(left) != 2 {
		t.Errorf("the old file has %q, and the folder has %v", data, left)
	}
}
