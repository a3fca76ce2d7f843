package importer

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"os"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/idemfeed/idem/internal/model"
)

// An export is JSON, one value to a line: an ExportHeader, an Entry for each
// entry, and last an exportEnd. It may be compressed with gzip.

const (
	exportMark   = "idem account"
	exportFormat = 1
	// exportPageSize and exportPageBytes end a page of entries.
	exportPageSize  = 500
	exportPageBytes = 8 << 20
	// maxExportLine bounds the memory for one entry with its revisions.
	maxExportLine = 64 << 20
)

// ExportHeader is all of an export but its entries.
type ExportHeader struct {
	Mark   string `json:"export"`
	Format int    `json:"format"`
	// Account tells the exports of one account from those of others.
	Account     string       `json:"account"`
	Entries     int          `json:"entries"`
	Feeds       []Feed       `json:"feeds"`
	Rules       []model.Rule `json:"rules,omitempty"`
	Views       []model.View `json:"views,omitempty"`
	Cursors     []string     `json:"cursors,omitempty"`
	Preferences string       `json:"preferences,omitempty"`
	// Omitted names what the account has and the export leaves out.
	Omitted []string `json:"omitted,omitempty"`
}

type exportEnd struct {
	End bool `json:"end"`
}

// WriteExport writes an account's export.
func WriteExport(w io.Writer, header ExportHeader, entries iter.Seq2[Entry, error]) error {
	buffered := bufio.NewWriter(w)
	lines := json.NewEncoder(buffered)
	lines.SetEscapeHTML(false)
	header.Mark, header.Format = exportMark, exportFormat
	if err := lines.Encode(header); err != nil {
		return err
	}
	for entry, err := range entries {
		if err == nil {
			err = lines.Encode(entry)
		}
		if err != nil {
			return err
		}
	}
	if err := lines.Encode(exportEnd{true}); err != nil {
		return err
	}
	return buffered.Flush()
}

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

func readExport(r io.Reader) (*Source, error) {
	lines := &exportLines{Scanner: bufio.NewScanner(r)}
	lines.Buffer(nil, maxExportLine)
	var header ExportHeader
	if err := lines.next(&header); header.Mark != exportMark {
		return nil, model.Invalidf("this is JSON, but neither OPML nor an export as 'idem export --all' writes it, one value to a line")
	} else if err != nil {
		return nil, err
	}
	if header.Format != exportFormat {
		return nil, model.Invalidf("this export has the format %d, which this version of Idem cannot read", header.Format)
	}
	source := &Source{
		Name: exportMark + " " + header.Account, Feeds: header.Feeds, Rules: header.Rules, Views: header.Views, Cursors: header.Cursors,
		Preferences: header.Preferences, Total: header.Entries, Warnings: header.Omitted, HasNoDuplicates: true,
	}
	source.Pages = func(ctx context.Context) iter.Seq2[[]Entry, error] {
		return func(yield func([]Entry, error) bool) {
			ensureFeed := source.feedIDs()
			for more := true; more; {
				page, err := lines.page()
				for _, e := range page {
					ensureFeed(e.FeedID, "")
				}
				// What was read before a damaged line is whole.
				if len(page) > 0 && !yield(page, nil) {
					return
				}
				if more = err == nil && ctx.Err() == nil; !more && !errors.Is(err, io.EOF) {
					yield(nil, errors.Join(err, ctx.Err()))
				}
			}
		}
	}
	return source, nil
}

type exportLines struct {
	*bufio.Scanner
	number int
}

// next decodes the next line that is not blank.
func (l *exportLines) next(into any) error {
	for l.Scan() {
		if l.number++; len(bytes.TrimSpace(l.Bytes())) == 0 {
			continue
		}
		if err := json.Unmarshal(l.Bytes(), into); err != nil {
			return model.Invalidf("line %d of the export is damaged or cut short: %w", l.number, err)
		}
		return nil
	}
	if err := l.Err(); err != nil {
		return model.Invalidf("cannot read the export after line %d: %w", l.number, err)
	}
	return model.Invalidf("the export is cut short after line %d", l.number)
}

// page returns the next entries, and io.EOF with the last of them.
func (l *exportLines) page() (entries []Entry, err error) {
	for size := 0; len(entries) < exportPageSize && size < exportPageBytes; size += len(l.Bytes()) {
		var line struct {
			Entry
			exportEnd
		}
		if err := l.next(&line); err != nil {
			return entries, err
		}
		if line.End {
			return entries, io.EOF
		}
		entries = append(entries, line.Entry)
	}
	return entries, nil
}
