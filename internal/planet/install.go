package planet

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

const (
	// manifestFile lists the files that the planet wrote, one per line.
	manifestFile = ".idem-planet"
	// stagingDirectory holds the files until all are on disk.
	stagingDirectory = ".idem-partial"
)

// files has the contents of files by their paths, which use slashes.
type files map[string][]byte

// install puts a site into a directory that may be served meanwhile, and may hold
// other files. Nothing is replaced until every file is on disk, and then each in
// one step, with the front page last.
func install(directory string, site files) error {
	if err := os.MkdirAll(directory, 0o777); err != nil {
		return fmt.Errorf("cannot write the site: %w", err)
	}
	root, err := os.OpenRoot(directory)
	if err == nil {
		defer root.Close()
		err = errors.Join(installIn(root, site), root.RemoveAll(stagingDirectory))
	}
	if err != nil {
		return fmt.Errorf("cannot write the site to %s: %w", directory, err)
	}
	return nil
}

func installIn(root *os.Root, site files) error {
	manifest, err := root.ReadFile(manifestFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	owned := strings.FieldsFunc(string(manifest), func(r rune) bool { return r == '\n' || r == '\r' })
	names := slices.Sorted(maps.Keys(site))
	changed, err := changedFiles(root, site, owned)
	if err != nil {
		return err
	}
	for _, name := range changed {
		if err := stage(root, name, site[name]); err != nil {
			return err
		}
	}
	// While both sites' files may be there, both are listed.
	if err := writeManifest(root, slices.Concat(owned, names)); err != nil {
		return err
	}
	for _, name := range changed {
		if err := moveIntoPlace(root, name); err != nil {
			return err
		}
	}
	for _, name := range owned {
		if _, kept := site[name]; kept {
			continue
		}
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return writeManifest(root, names)
}

// changedFiles returns the files to write, the front page last. The others keep
// their times, and so their validators at a web server.
func changedFiles(root *os.Root, site files, owned []string) (changed []string, err error) {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(site)), func(name string) bool { return name == indexFile })
	for _, name := range append(others, indexFile) {
		switch present, err := root.ReadFile(name); {
		case errors.Is(err, fs.ErrNotExist):
			changed = append(changed, name)
		case err != nil:
			return nil, err
		case bytes.Equal(present, site[name]):
		case slices.Contains(owned, name):
			changed = append(changed, name)
		default:
			return nil, fmt.Errorf("its %s was not written by Idem; move that away, or name another directory", name)
		}
	}
	return changed, nil
}

func stage(root *os.Root, name string, content []byte) error {
	name = path.Join(stagingDirectory, name)
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := root.Create(name)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Sync(), file.Close())
}

func moveIntoPlace(root *os.Root, name string) error {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	return root.Rename(path.Join(stagingDirectory, name), name)
}

func writeManifest(root *os.Root, names []string) error {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if err := stage(root, manifestFile, []byte(strings.Join(names, "\n")+"\n")); err != nil {
		return err
	}
	return moveIntoPlace(root, manifestFile)
}
