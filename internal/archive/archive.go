// Package archive finds the saved versions of feeds in files, folders, git
// repositories and WARC files. It lists them first and reads each on demand, so
// that they can be sorted by time without being held in memory.
package archive

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/klauspost/compress/gzip"
)

// Version is one saved document.
type Version struct {
	// Name is what a message calls it.
	Name string
	// At is when it was fetched, or zero if that is unknown.
	At time.Time
	// Address and Charset are those of a WARC capture, and otherwise empty.
	Address, Charset string
	// Read returns the document, or why it is damaged.
	Read func() ([]byte, error)
}

// ErrTooLarge means that a document exceeds List.MaxSize.
var ErrTooLarge = errors.New("the document is too large")

// List collects versions. Close it when they have been read.
type List struct {
	// MaxSize bounds a document, in bytes after decompression.
	MaxSize  int64
	Versions []Version
	// HasArchive reports that a folder, a repository or a WARC file was added.
	HasArchive bool

	closers  []func() error
	spool    *spool
	captures *captures
}

// SortByTime orders the versions, oldest first. Those without a time come last.
func (l *List) SortByTime() {
	now := time.Now()
	timeOf := func(v Version) time.Time {
		if v.At.IsZero() {
			return now
		}
		return v.At
	}
	slices.SortStableFunc(l.Versions, func(a, b Version) int { return timeOf(a).Compare(timeOf(b)) })
}

// Close ends the programs and removes the temporary files that reading needed.
func (l *List) Close() (err error) {
	for _, closer := range l.closers {
		err = errors.Join(err, closer())
	}
	return err
}

var gzipMagic = []byte{0x1f, 0x8b, 8}

func startsWith(r *bufio.Reader, prefix []byte) bool {
	start, _ := r.Peek(len(prefix)) // an error comes again at the next read
	return bytes.Equal(start, prefix)
}

// decompressed returns what r holds, which may be compressed with gzip.
func decompressed(r io.Reader) (*bufio.Reader, error) {
	buffered := bufio.NewReader(r)
	if !startsWith(buffered, gzipMagic) {
		return buffered, nil
	}
	unzipped, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, err
	}
	return bufio.NewReader(unzipped), nil
}

// readDocument reads a document, which may be compressed with gzip. size is an estimate.
func (l *List) readDocument(r io.Reader, size int64) ([]byte, error) {
	if size > l.MaxSize {
		return nil, ErrTooLarge
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	plain, err := decompressed(r)
	if err == nil {
		size, err = data.ReadFrom(io.LimitReader(plain, l.MaxSize+1))
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("it is damaged or cannot be read: %w", err)
	case size > l.MaxSize:
		return nil, ErrTooLarge
	}
	return data.Bytes(), refuseContainer(data.Bytes())
}

// tarMagicOffset is where a tar file has its mark (POSIX, ustar Interchange Format).
const tarMagicOffset = 257

// otherCompressions has the first bytes of the formats that are not unpacked.
var otherCompressions = map[string]string{"BZh": "bzip2", "\xfd7zXZ": "xz", "\x28\xb5\x2f\xfd": "zstd"}

// refuseContainer fails for a file that has to be unpacked first. In one that holds
// others as they are, the tolerant parser would take the first feed and skip the rest.
func refuseContainer(data []byte) error {
	for magic, name := range otherCompressions {
		if bytes.HasPrefix(data, []byte(magic)) {
			return fmt.Errorf("it is compressed with %s; unpack it, or use gzip", name)
		}
	}
	switch {
	case bytes.HasPrefix(data[min(len(data), tarMagicOffset):], []byte("ustar")) && data[tarMagicOffset-1] == 0:
		return errors.New("it is a tar file; unpack it, and give the folder")
	case bytes.HasPrefix(data, []byte("filedesc://")):
		return errors.New("it is an ARC file; convert it to WARC")
	}
	return nil
}

// failing returns a Version.Read for a version that is known to be unusable.
func failing(err error) func() ([]byte, error) {
	return func() ([]byte, error) { return nil, err }
}
