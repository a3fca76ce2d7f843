package labelled

import (
	"archive/tar"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/match"
)

// Read returns the histories at a path, which is one of:
//
//   - a folder or .tar.xz with truth.json and a file for each poll
//   - a .txt file of scenarios
//   - a folder of those, with an optional SOURCES.tsv whose first two columns
//     name each history and its source
//
// Reading a .tar.xz needs the program xz.
func Read(name string) ([]History, error) {
	switch _, err := os.Stat(filepath.Join(name, "truth.json")); {
	case strings.HasSuffix(name, ".txt"):
		return readScenarios(name)
	case strings.HasSuffix(name, ".tar.xz"):
		files, err := unpack(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return readHistory(name, func(file string) ([]byte, error) {
			if data, ok := files[file]; ok {
				return data, nil
			}
			return nil, fmt.Errorf("%s: %w", file, fs.ErrNotExist)
		})
	case err == nil:
		return readHistory(name, func(file string) ([]byte, error) { return os.ReadFile(filepath.Join(name, file)) })
	}
	return readFolder(name)
}

func readFolder(folder string) (all []History, err error) {
	items, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	table, err := os.ReadFile(filepath.Join(folder, "SOURCES.tsv"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	sources := map[string]string{}
	for line := range strings.Lines(string(table)) {
		if columns := strings.Split(strings.TrimSpace(line), "\t"); len(columns) > 1 {
			sources[columns[0]] = columns[1]
		}
	}
	for _, item := range items {
		if !item.IsDir() && !strings.HasSuffix(item.Name(), ".tar.xz") && !strings.HasSuffix(item.Name(), ".txt") {
			continue
		}
		histories, err := Read(filepath.Join(folder, item.Name()))
		if err != nil {
			return nil, err
		}
		for _, h := range histories {
			h.Source = cmp.Or(sources[h.Name], h.Source)
			all = append(all, h)
		}
	}
	return all, nil
}

func readHistory(name string, readFile func(string) ([]byte, error)) ([]History, error) {
	var truth struct {
		Polls []struct {
			File    string
			At      time.Time
			Entries []string
		}
	}
	data, err := readFile("truth.json")
	if err == nil {
		err = json.Unmarshal(data, &truth)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: truth.json: %w", name, err)
	}
	h := History{Name: strings.TrimSuffix(filepath.Base(name), ".tar.xz")}
	h.Source = h.Name
	for _, poll := range truth.Polls {
		if data, err = readFile(poll.File); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		doc, err := feed.Parse(data, feed.WithBase("https://feed.example/feed.xml"))
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", name, poll.File, err)
		}
		if len(doc.Entries) != len(poll.Entries) {
			return nil, fmt.Errorf("%s: %s has %d rows, but truth.json %d labels", name, poll.File, len(doc.Entries), len(poll.Entries))
		}
		h.Polls = append(h.Polls, Poll{Poll: match.Poll{Entries: doc.Entries, Format: doc.Format, Time: poll.At, Damaged: doc.Damaged}, Labels: poll.Entries})
	}
	return []History{h}, nil
}

func unpack(name string) (map[string][]byte, error) {
	data, err := exec.Command("xz", "--decompress", "--stdout", "--", name).Output()
	if err != nil {
		return nil, fmt.Errorf("running xz: %w", err)
	}
	files := map[string][]byte{}
	for archive := tar.NewReader(bytes.NewReader(data)); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err == nil {
			files[path.Base(header.Name)], err = io.ReadAll(archive)
		}
		if err != nil {
			return nil, err
		}
	}
}
