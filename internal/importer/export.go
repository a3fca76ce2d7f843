package importer

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"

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
			ensureFeed := source.feedAdder()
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
