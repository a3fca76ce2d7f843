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

func readRecord(stream *bufio.Reader) (record, error) {
	var lines []byte
	for line := warcMagic; len(bytes.TrimSpace(line)) > 0; lines = append(lines, line...) {
		var err error
		if line, err = stream.ReadSlice('\n'); err != nil || len(lines) > maxHeader {
			return record{}, errors.New("a record's header has no end")
		}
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
