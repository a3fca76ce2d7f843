package archive

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/textproto"
	"strconv"
	"time"

	"github.com/klauspost/compress/gzip"
)

// maxHeader bounds the header of a WARC record, in bytes.
const maxHeader = 64 << 10

var warcMagic = []byte("WARC/")

func isWARC(r io.Reader) bool {
	plain, err := decompressed(r)
	return err == nil && startsWith(plain, warcMagic)
}

// record is a WARC record (ISO 28500). Its block is valid until the next record is read.
type record struct {
	header textproto.MIMEHeader
	block  *io.LimitedReader
}

// date returns the WARC-Date, which in WARC 1.1 may end with the minute or the day.
func (r record) date() (at time.Time, err error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", time.DateOnly} {
		if at, err = time.Parse(layout, r.header.Get("WARC-Date")); err == nil {
			return at, nil
		}
	}
	return at, errors.New("it has no date")
}

// skipRest fails if the record is cut short.
func (r record) skipRest() error {
	_, err := io.CopyN(io.Discard, r.block, r.block.N)
	return err
}

// records yields the records of a WARC file, and an error for each damaged part.
// After damage it goes on at the next record, or in a gzip file at the next member.
func records(r io.Reader) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		file := bufio.NewReader(r)
		if !startsWith(file, gzipMagic) {
			yieldRecords(file, yield)
			return
		}
		for skipTo(file, gzipMagic) == nil {
			members, err := gzip.NewReader(file)
			if err == nil && !yieldRecords(members, yield) || err != nil && !yield(record{}, err) {
				return
			}
		}
	}
}

// yieldRecords reads until r ends or fails. It reports whether the caller wants more.
func yieldRecords(r io.Reader, yield func(record, error) bool) bool {
	stream := bufio.NewReaderSize(r, maxHeader)
	for {
		if err := skipTo(stream, warcMagic); err != nil {
			return errors.Is(err, io.EOF) || yield(record{}, err)
		}
		next, err := readRecord(stream)
		if !yield(next, err) {
			return false
		}
		if err == nil {
			if err := next.skipRest(); err != nil {
				return yield(record{}, fmt.Errorf("a record is cut short: %w", err))
			}
		}
	}
}

// skipTo discards what comes before the next marker.
func skipTo(r *bufio.Reader, marker []byte) error {
	for {
		start, err := r.Peek(len(marker))
		if err != nil || bytes.Equal(start, marker) {
			return err
		}
		_, _ = r.Discard(1) // it is in the buffer
	}
}

// readHeaderLines reads up to and including the next empty line.
func readHeaderLines(stream *bufio.Reader) (lines []byte, err error) {
	for {
		line, err := stream.ReadSlice('\n')
		if lines = append(lines, line...); err != nil || len(lines) > maxHeader {
			return nil, errors.New("a record's header has no end")
		}
		if len(bytes.TrimSpace(line)) == 0 {
			return lines, nil
		}
	}
}

func readRecord(stream *bufio.Reader) (record, error) {
	lines, err := readHeaderLines(stream)
	if err != nil {
		return record{}, err
	}
	_, fields, _ := bytes.Cut(lines, []byte("\n")) // the first line has the version
	header, err := textproto.NewReader(bufio.NewReader(bytes.NewReader(fields))).ReadMIMEHeader()
	if err != nil {
		return record{}, errors.New("a record's header cannot be read")
	}
	length, err := strconv.ParseUint(header.Get("Content-Length"), 10, 63)
	if err != nil {
		return record{}, errors.New("a record has no length")
	}
	return record{header, &io.LimitedReader{R: stream, N: int64(length)}}, nil
}
