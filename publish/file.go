package publish

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/lockedfile"
	"golang.org/x/sync/errgroup"
)

// resolve follows symbolic links, so that the file is replaced and not the link.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// canonical returns the same name for all paths of one file, which need not exist yet.
func canonical(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
}

// fileError names the user's file instead of a temporary one.
func fileError(verb, path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return fmt.Errorf("cannot %s %s: %w", verb, path, err)
}

// lock takes the system's lock on a file that exists only meanwhile. A process
// that dies leaves the file behind, but not the lock.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	type attempt struct {
		file *lockedfile.File
		err  error
	}
	for {
		// The wait for a lock cannot be cancelled, only left behind.
		done := make(chan attempt)
		go func() {
			file, err := lockedfile.Edit(path)
			select {
			case done <- attempt{file, err}:
			case <-ctx.Done():
				if err == nil {
					_ = file.Close()
				}
			}
		}()
		var got attempt
		select {
		case got = <-done:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if got.err != nil {
			return nil, got.err
		}
		held, err := got.file.Stat()
		if err != nil {
			return nil, errors.Join(err, got.file.Close())
		}
		// The run before may have removed the file while this one waited for it.
		if current, err := os.Stat(path); err == nil && os.SameFile(held, current) {
			return func() { _, _ = os.Remove(path), got.file.Close() }, nil
		}
		_ = got.file.Close()
	}
}

// output is a file to write.
type output struct {
	path string
	data []byte

	// staged and backup are temporary files with the new and the old content. There
	// is no backup of a file that does not exist, and neither if nothing changes.
	staged, backup string
}

// stagingWorkers is how many files wait for the disk at once.
const stagingWorkers = 8

// replaceAll replaces all the files or none. It writes each under another name,
// and then renames them in order. If that fails, it puts the earlier ones back.
func replaceAll(ctx context.Context, outputs []*output) error {
	defer func() {
		for _, o := range outputs {
			_, _ = os.Remove(o.staged), os.Remove(o.backup)
		}
	}()
	var group errgroup.Group
	group.SetLimit(stagingWorkers)
	for _, o := range outputs {
		group.Go(func() error {
			if err := o.stage(); err != nil {
				return fileError("write", o.path, err)
			}
			return nil
		})
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return err
	}
	changed := filter(outputs, func(o *output) bool { return o.staged != "" })
	for i, o := range changed {
		if err := os.Rename(o.staged, o.path); err != nil {
			err = fileError("write", o.path, err)
			for _, done := range slices.Backward(changed[:i]) {
				err = errors.Join(err, done.undo())
			}
			return err
		}
	}
	return nil
}

// stage writes the temporary files, with the permissions of the file to replace.
func (o *output) stage() error {
	info, err := os.Stat(o.path)
	if errors.Is(err, fs.ErrNotExist) {
		o.staged = temporaryName(o.path)
		return writeNewFile(o.staged, o.data, nil)
	} else if err != nil {
		return err
	} else if !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	current, err := os.ReadFile(o.path)
	if err != nil || bytes.Equal(current, o.data) {
		return err
	}
	o.staged, o.backup = temporaryName(o.path), temporaryName(o.path)
	if os.Link(o.path, o.backup) != nil { // some file systems have no hard links
		if err := writeNewFile(o.backup, current, info); err != nil {
			return err
		}
	}
	return writeNewFile(o.staged, o.data, info)
}

func (o *output) undo() error {
	if o.backup == "" {
		return os.Remove(o.path)
	}
	return os.Rename(o.backup, o.path)
}

// temporaryName is hidden, so that FindFeeds passes over what a killed run leaves.
func temporaryName(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".partial-"+rand.Text()[:8])
}

// writeNewFile takes the permissions from like, or if that is nil from the umask.
func writeNewFile(path string, data []byte, like fs.FileInfo) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if like != nil {
		err = file.Chmod(like.Mode().Perm())
	}
	if err == nil {
		_, err = file.Write(data)
	}
	return cmp.Or(err, file.Sync(), file.Close())
}
