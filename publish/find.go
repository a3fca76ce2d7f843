package publish

import (
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/xmlscan"
)

// FindFeeds returns the paths of the feeds in a site's folder, in lexical order.
// It goes by the content of each file, whatever its name. It passes over
// ledgers, symbolic links, hidden files and folders, and the files and folders
// whose paths match one of the patterns (see [path.Match]).
func FindFeeds(site fs.FS, exclude ...string) ([]string, error) {
	for _, pattern := range exclude {
		if _, err := path.Match(pattern, ""); err != nil {
			return nil, &fs.PathError{Op: "exclude", Path: pattern, Err: err}
		}
	}
	var paths []string
	err := fs.WalkDir(site, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		skip := strings.HasPrefix(entry.Name(), ".") && entry.Name() != ".well-known" || IsExcluded(name, exclude)
		if skip && entry.IsDir() {
			return fs.SkipDir
		} else if skip || !entry.Type().IsRegular() {
			return nil
		}
		kind, err := kindOfFile(site, name)
		if kind == feedFile {
			paths = append(paths, name)
		}
		return err
	})
	return paths, err
}

// IsExcluded reports whether a path, or a folder that it is in, matches one of
// the patterns of [FindFeeds].
func IsExcluded(name string, patterns []string) bool {
	for ; name != "." && name != "/"; name = path.Dir(name) {
		for _, pattern := range patterns {
			if matched, _ := path.Match(path.Clean(pattern), name); matched {
				return true
			}
		}
	}
	return false
}

type fileKind int

const (
	// unknownFile is neither XML, HTML nor a JSON Feed. It may be a feed that was cut short.
	unknownFile fileKind = iota
	feedFile
	otherMarkupFile
)

// headSize is enough to reach the root element of nearly every file.
const headSize = 1 << 10

// jsonFeedVersion cannot match inside a string, where the quotes would be escaped.
var jsonFeedVersion = regexp.MustCompile(`"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org`)

// kindOfFile is stricter than feed.Parse, which also finds a feed inside another
// document, such as a stylesheet or a page about feeds. Those must not be rewritten.
func kindOfFile(site fs.FS, name string) (fileKind, error) {
	file, err := site.Open(name)
	if err != nil {
		return unknownFile, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, headSize))
	if err != nil {
		return unknownFile, err
	}
	kind, decided := kindOf(data)
	if decided || len(data) < headSize {
		return kind, nil
	}
	rest, err := io.ReadAll(io.LimitReader(file, feed.DefaultMaxSize))
	kind, _ = kindOf(append(data, rest...))
	return kind, err
}

// kindOf also reports whether more of the file could change nothing.
func kindOf(data []byte) (kind fileKind, decided bool) {
	source := xmlscan.Decode(data, "")
	switch text := strings.TrimLeft(source.Text, " \t\n\uFEFF"); {
	case strings.HasPrefix(text, "{") && jsonFeedVersion.MatchString(text):
		return feedFile, true
	case !strings.HasPrefix(text, "<"):
		return unknownFile, text != "" && text[0] != '{'
	}
	s := xmlscan.New(source)
	if s.Next() != xmlscan.Start {
		return unknownFile, false
	}
	switch root := s.Name; {
	case root.Local == "RDF" && !strings.Contains(source.Text, "channel>"):
		return otherMarkupFile, false
	case root.Local == "rss", root.Local == "RDF":
		return feedFile, true
	case root.Local == "feed" && strings.Contains(strings.ToLower(root.Space), "atom") && !strings.HasPrefix(s.Namespace("idem"), namespaceStem):
		return feedFile, true
	}
	return otherMarkupFile, true
}
