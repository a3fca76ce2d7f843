package importer

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/idemfeed/idem/internal/model"
)

// ErrTooLarge means that OPML is larger than the limit.
var ErrTooLarge = errors.New("the file is larger than the limit")

// OpenFile is ReadFile for a file, which stays open until the source is closed.
func OpenFile(path string, maxSize int64) (*Source, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err) // the caller names the file
	}
	source, err := ReadFile(file, maxSize)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	source.close = func() { _ = file.Close() } // nothing was written
	return source, nil
}

// ReadFile reads an export or an OPML file, either of which may be compressed
// with gzip. It refuses OPML of more than maxSize bytes. The entries of an export
// are read from r by Source.Pages.
func ReadFile(r io.Reader, maxSize int64) (*Source, error) {
	buffered := bufio.NewReader(r)
	if start, _ := buffered.Peek(2); string(start) == "\x1f\x8b" { // an error comes again below
		unpacked, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, model.Invalidf("cannot unpack the file: %w", err)
		}
		buffered = bufio.NewReader(unpacked)
	}
	start, _ := buffered.Peek(64)
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), start) // a character that is cut off does not matter
	switch text = bytes.TrimSpace(text); {
	case bytes.HasPrefix(text, []byte("SQLite format 3")):
		return nil, model.Invalidf("this is a database, not OPML; for newsboat's cache, use 'idem import --from newsboat'")
	case bytes.HasPrefix(text, []byte(`{"dump":`)):
		return nil, model.Invalidf("this is a dump of a whole database; 'idem restore' reads it")
	case bytes.HasPrefix(text, []byte("{")):
		return readExport(transform.NewReader(buffered, unicode.BOMOverride(transform.Nop)))
	}
	data, err := io.ReadAll(io.LimitReader(buffered, maxSize+1))
	if err != nil {
		return nil, model.Invalidf("cannot read the file: %w", err)
	}
	if int64(len(data)) > maxSize {
		return nil, model.Invalidf("%w of %d bytes", ErrTooLarge, maxSize)
	}
	return ReadOPML(data)
}
