package archive

import (
	"errors"
	"os"

	"github.com/klauspost/compress/s2"
)

// spool keeps documents in a temporary file, compressed. A WARC file may be one
// gzip stream and in any order, so its captures cannot be read again from there.
type spool struct {
	file   *os.File
	size   int64
	buffer []byte
}

// keep stores a document, and returns the function that reads it.
func (l *List) keep(data []byte) (func() ([]byte, error), error) {
	if l.spool == nil {
		file, err := os.CreateTemp("", "idem-warc-")
		if err != nil {
			return nil, err
		}
		l.spool = &spool{file: file}
		l.closers = append(l.closers, func() error { return errors.Join(file.Close(), os.Remove(file.Name())) })
	}
	s := l.spool
	s.buffer = s2.Encode(s.buffer[:cap(s.buffer)], data)
	offset, length := s.size, len(s.buffer)
	s.size += int64(length)
	_, err := s.file.Write(s.buffer)
	return func() ([]byte, error) {
		compressed := make([]byte, length)
		if _, err := s.file.ReadAt(compressed, offset); err != nil {
			return nil, err
		}
		return s2.Decode(nil, compressed)
	}, err
}
