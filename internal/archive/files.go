package archive

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	// copySpread is how far the times of files that were copied together may be out of order.
	copySpread = 2 * time.Second
	// nameSlack is how much later than the date in its name a file may have been written.
	nameSlack = 48 * time.Hour
)

// AddData adds a document or a WARC file that is in memory.
func (l *List) AddData(ctx context.Context, name string, data []byte, charset string) error {
	if isWARC(bytes.NewReader(data)) {
		return l.addWARC(ctx, name, bytes.NewReader(data))
	}
	read := func() ([]byte, error) { return l.readDocument(bytes.NewReader(data), int64(len(data))) }
	l.Versions = append(l.Versions, Version{Name: name, Charset: charset, Read: read})
	return nil
}

// AddFile adds a regular file: a document at its modification time, or a WARC file.
func (l *List) AddFile(ctx context.Context, path string) error {
	return l.addFile(ctx, path, time.Time{})
}

// AddFolder adds the files in and below a folder, except for hidden ones.
func (l *List) AddFolder(ctx context.Context, folder string) error {
	l.HasArchive = true
	return fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, filepath.FromSlash(name))
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden:
			return nil
		case err == nil:
			var info fs.FileInfo
			if info, err = os.Stat(path); err == nil && info.Mode().IsRegular() {
				err = l.addFile(ctx, path, timeInName(name))
			}
		}
		if err != nil {
			l.Versions = append(l.Versions, Version{Name: path, Read: failing(err)})
		}
		return ctx.Err()
	})
}

// addFile prefers the time named if the file was modified long after it, as by a copy or a download.
func (l *List) addFile(ctx context.Context, path string, named time.Time) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if isWARC(file) {
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return err
		}
		return l.addWARC(ctx, path, file)
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	at, size := info.ModTime(), info.Size()
	if !named.IsZero() && (at.Sub(named) > nameSlack || at.Unix() <= 1) {
		at = named
	} else if n := len(l.Versions); n > 0 && at.Before(l.Versions[n-1].At) && l.Versions[n-1].At.Sub(at) < copySpread {
		at = l.Versions[n-1].At
	}
	if at.Unix() <= 1 { // as tar files and reproducible builds date a file that has no time
		at = time.Time{}
	}
	l.Versions = append(l.Versions, Version{Name: path, At: at, Read: func() ([]byte, error) { return l.readFile(path, size) }})
	return nil
}

func (l *List) readFile(path string, size int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return l.readDocument(file, size)
}

// namedTime matches a date that starts with the year, and perhaps a time of day.
var namedTime = regexp.MustCompile(`(?:^|\D)((?:199|20\d)\d)[-_./]?(\d\d)[-_./]?(\d\d)(?:[-_./T ]?(\d\d)[-_.:]?(\d\d)(?:[-_.:]?(\d\d))?)?(?:\D|$)`)

// unixTime matches the seconds or milliseconds since 1970 of a time from 2001 to 2030.
var unixTime = regexp.MustCompile(`(?:^|[^\pL\d])(1[0-8]\d{8})(?:\d{3})?(?:[^\pL\d]|$)`)

// timeInName returns a time such as 2019-03-04, 20190304101500 or 1551694500, as
// UTC, from a file's name or else from its path. It is zero if there is none.
func timeInName(path string) time.Time {
	found := namedTime.FindStringSubmatch(filepath.Base(path))
	if found == nil {
		found = namedTime.FindStringSubmatch(path)
	}
	if found == nil {
		return unixTimeInName(path)
	}
	digits := strings.Join(found[1:], "")
	at, _ := time.Parse("20060102150405"[:len(digits)], digits) // zero for a number that is no date
	return at
}

func unixTimeInName(path string) time.Time {
	found := unixTime.FindStringSubmatch(path)
	if found == nil {
		return time.Time{}
	}
	seconds, _ := strconv.ParseInt(found[1], 10, 64) // ten digits always fit
	return time.Unix(seconds, 0).UTC()
}
