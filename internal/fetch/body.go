package fetch

import (
	"bufio"
	"context"
	"errors"
	"io"
	"math/bits"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

const (
	acceptEncoding = "gzip, deflate, br, zstd"
	gzipMagic      = "\x1f\x8b"
	// maxEncodings bounds the decoders of one body, and so their memory.
	maxEncodings = 2
	// maxZstdWindow is above the 8 MiB of RFC 9659, which not all servers keep.
	// Brotli's format bounds its window at 16 MiB.
	maxZstdWindow = 32 << 20

	// Pooled buffers have the sizes 2^minClass to 2^maxClass. The largest is
	// also the most that is allocated because of a Content-Length.
	minClass = 14
	maxClass = 22
	// maxLargeBodies is how many bodies may be read beyond that size at once, so
	// that many endless ones do not add up to more memory than there is.
	maxLargeBodies = 4

	// peekSize and peekTime bound the reading of a body that is no document.
	peekSize = 8 << 10
	peekTime = time.Second
)

var (
	errTooLarge  = errors.New("body too large")
	errEncodings = errors.New("compressed too many times")

	buffers     [maxClass + 1]sync.Pool // of *[]byte
	gzipReaders sync.Pool               // of *gzipReader
)

// damagedError is an error of a decoder, as opposed to one of the connection.
type damagedError struct{ error }

// readBody reads and decompresses a body of at most limit bytes. Its length is -1 if unknown.
func (c *Client) readBody(ctx context.Context, source io.Reader, length int64, header http.Header, limit int64) ([]byte, error) {
	if length > limit {
		return nil, errTooLarge
	}
	wire := &wireReader{source: source, left: limit}
	reader, done, err := Decode(wire, header)
	defer done()

	var body []byte
	if err == nil {
		expected := min(max(length, 0), 1<<maxClass)
		if reader != io.Reader(wire) {
			expected *= 4
		}
		body, err = c.readAll(ctx, reader, expected, limit)
	}
	switch {
	case err == nil:
		return body, nil
	case wire.err != nil:
		return nil, wire.err
	case errors.Is(err, errTooLarge), errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return nil, errTooLarge
	case ctx.Err() != nil:
		return nil, ctx.Err()
	default:
		return nil, damagedError{err}
	}
}

// peekBody returns the start of a body, as much as arrives promptly.
func peekBody(answer *http.Response, cancel context.CancelFunc) []byte {
	if answer.ContentLength == 0 {
		return nil
	}
	defer time.AfterFunc(peekTime, cancel).Stop()
	reader, done, err := Decode(io.LimitReader(answer.Body, peekSize), answer.Header)
	defer done()
	if err != nil {
		return nil
	}
	start, _ := io.ReadAll(io.LimitReader(reader, peekSize))
	return start
}

// wireReader bounds the bytes before decompression, which can go on for ever
// without yielding any, and remembers a failure of the connection.
type wireReader struct {
	source io.Reader
	left   int64
	err    error
}

func (w *wireReader) Read(p []byte) (int, error) {
	n, err := w.source.Read(p)
	if w.left -= int64(n); w.left < 0 {
		err = errTooLarge
	}
	if err != nil && err != io.EOF {
		w.err = err
	}
	return n, err
}

// readAll is io.ReadAll with a limit and pooled buffers. A body beyond the
// largest is read in pieces, so that one which proves too large has cost no
// more than the limit, and the next can use the same memory.
func (c *Client) readAll(ctx context.Context, reader io.Reader, expected, limit int64) ([]byte, error) {
	pieces, size := [][]byte{newBuffer(expected + 1)}, int64(0)
	defer func() {
		for _, piece := range pieces {
			recycle(piece)
		}
	}()
	for {
		last := &pieces[len(pieces)-1]
		n, err := reader.Read((*last)[len(*last):cap(*last)])
		*last, size = (*last)[:len(*last)+n], size+int64(n)
		switch {
		case size > limit:
			return nil, errTooLarge
		case err == io.EOF && len(pieces) == 1:
			pieces = nil // it is the caller's now
			return *last, nil
		case err == io.EOF:
			return slices.Concat(pieces...), nil
		case err != nil:
			return nil, err
		case len(*last) < cap(*last):
		case size < 1<<maxClass:
			larger := append(newBuffer(4*size), *last...)
			recycle(*last)
			*last = larger
		default:
			if len(pieces) == 1 {
				if err := c.largeBodies.Acquire(ctx, 1); err != nil {
					return nil, err
				}
				defer c.largeBodies.Release(1)
			}
			pieces = append(pieces, newBuffer(size))
		}
	}
}

// newBuffer returns an empty buffer with room for size bytes, or else the largest.
func newBuffer(size int64) []byte {
	class := min(max(bits.Len64(uint64(size-1)), minClass), maxClass)
	if buffer, ok := buffers[class].Get().(*[]byte); ok {
		return (*buffer)[:0]
	}
	return make([]byte, 0, 1<<class)
}

func recycle(buffer []byte) {
	if class := bits.Len(uint(cap(buffer))) - 1; minClass <= class && class <= maxClass {
		buffers[class].Put(&buffer)
	}
}

// Decode undoes Content-Encoding. The caller calls done, also after an error.
// Names that are no encoding, such as "utf-8" or "none", are passed over.
func Decode(reader io.Reader, header http.Header) (_ io.Reader, done func(), _ error) {
	var decoders []io.Closer
	done = func() {
		for _, decoder := range slices.Backward(decoders) {
			decoder.Close()
		}
	}
	names := strings.Split(strings.Join(header["Content-Encoding"], ","), ",")
	for _, name := range slices.Backward(names) {
		open := encodings[strings.ToLower(strings.TrimSpace(name))]
		if open == nil {
			continue
		}
		if len(decoders) == maxEncodings {
			return nil, done, errEncodings
		}
		decoder, err := open(reader)
		if err != nil {
			return nil, done, err
		}
		decoders = append(decoders, decoder)
		reader = decoder
	}
	return reader, done, nil
}

var encodings = map[string]func(io.Reader) (io.ReadCloser, error){
	"gzip":    openGzip,
	"x-gzip":  openGzip,
	"deflate": openDeflate,
	"br":      openBrotli,
	"zstd":    openZstd,
}

type gzipReader struct {
	source  bufio.Reader
	decoder gzip.Reader
}

func openGzip(source io.Reader) (io.ReadCloser, error) {
	g, ok := gzipReaders.Get().(*gzipReader)
	if !ok {
		g = new(gzipReader)
	}
	g.source.Reset(source)
	return g, g.decoder.Reset(&g.source)
}

// Read ends at stray bytes after a member whose checksum was right: caching
// plug-ins append comments there.
func (g *gzipReader) Read(p []byte) (int, error) {
	g.decoder.Multistream(false)
	n, err := g.decoder.Read(p)
	if errors.Is(err, io.EOF) {
		if next, _ := g.source.Peek(2); string(next) == gzipMagic {
			err = g.decoder.Reset(&g.source)
		}
	}
	return n, err
}

func (g *gzipReader) Close() error {
	g.source.Reset(nil)
	gzipReaders.Put(g)
	return nil
}

// openDeflate also reads the bare stream that some servers send in place of
// the zlib format (RFC 9110, 8.4.1.2).
func openDeflate(source io.Reader) (io.ReadCloser, error) {
	buffered := bufio.NewReader(source)
	if head, _ := buffered.Peek(2); len(head) == 2 && head[0]&0x0f == 8 && (int(head[0])<<8|int(head[1]))%31 == 0 {
		return zlib.NewReader(buffered)
	}
	return flate.NewReader(buffered), nil
}

func openBrotli(source io.Reader) (io.ReadCloser, error) {
	return io.NopCloser(brotli.NewReader(source)), nil
}

func openZstd(source io.Reader) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(source, zstd.WithDecoderConcurrency(1),
		zstd.WithDecoderMaxWindow(maxZstdWindow), zstd.WithDecoderMaxMemory(DefaultMaxSize))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}
