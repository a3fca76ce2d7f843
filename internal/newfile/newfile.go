// Package newfile makes files that are either whole or absent.
package newfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// A file is written in a hidden folder beside its place. Its writer holds a lock
// there, which ends with its process, so the next Write can tell what a killed one left.
const (
	folderPrefix = ".idem-partial-"
	lockName     = "lock"
	partialName  = "partial"
)

// Write makes a file that only its owner can read, and refuses to replace one.
// fill gets an empty file under another name, which it must not close.
func Write(path string, fill func(partial *os.File) error) error {
	removeAbandoned(filepath.Dir(path))
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists already; name a new file", path)
	}
	folder, err := os.MkdirTemp(filepath.Dir(path), folderPrefix)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = os.RemoveAll(folder) }()
	lock := flock.New(filepath.Join(folder, lockName))
	_ = lock.Lock() // where a file system has no locks, nothing is taken for abandoned either
	defer func() { _ = lock.Close() }()
	partial, err := os.OpenFile(filepath.Join(folder, partialName), os.O_CREATE|os.O_EXCL|os.O_RDWR, 0o600)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	if err := errors.Join(fill(partial), partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), path)
}

// removeAbandoned removes what killed calls of Write have left in a folder, as far as it can.
func removeAbandoned(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), folderPrefix) {
			continue
		}
		folder := filepath.Join(parent, entry.Name())
		if _, err := os.Stat(filepath.Join(folder, partialName)); err != nil {
			continue // its writer may be about to take the lock
		}
		lock := flock.New(filepath.Join(folder, lockName))
		if unused, _ := lock.TryLock(); unused && lock.Close() == nil {
			_ = os.RemoveAll(folder)
		}
	}
}
