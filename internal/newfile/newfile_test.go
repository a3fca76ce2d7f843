package newfile

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestWriteRemovesWhatAKilledWriteLeftAndSparesARunningOne(t *testing.T) {
	parent := t.TempDir()
	abandoned := filepath.Join(parent, folderPrefix+"1")
	if err := os.Mkdir(abandoned, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(abandoned, partialName), []byte("half"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := Write(filepath.Join(parent, "outer"), func(*os.File) error {
		return Write(filepath.Join(parent, "inner"), func(*os.File) error { return nil })
	})
	if err != nil {
		t.Fatal(err)
	}
	entries, err := os.ReadDir(parent)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if err != nil || !slices.Equal(names, []string{"inner", "outer"}) {
		t.Errorf("the folder has %v, error %v", names, err)
	}
}
