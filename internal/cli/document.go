package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/fetch"
)

// document is the bytes of a file, a URL or standard input.
type document struct {
	// name identifies the document in messages. It holds no password.
	name string
	data []byte
	// url, contentType and charset are set for a document that was fetched: its
	// address after redirects, and the two parts of its Content-Type.
	url         string
	contentType string
	charset     string
	// modified is the modification time of a regular file, and otherwise zero.
	modified time.Time
	// reach is what to pass to fetch for an address in the document.
	reach fetch.Reach
}

// loader reads the documents that a command is given.
type loader struct {
	stdin     io.Reader
	stdinUsed bool
	maxSize   byteSize
}

// newLoader returns a loader, and adds its --max-size flag to cmd.
func (a *app) newLoader(cmd *cobra.Command) *loader {
	l := &loader{stdin: a.stdin, maxSize: fetch.DefaultMaxSize}
	cmd.Flags().Var(&l.maxSize, "max-size", "refuse a document larger than this")
	return l
}

// load reads source: an http or https URL, "-" for standard input, or a file.
// Its errors name the source.
func (l *loader) load(ctx context.Context, source string) (document, error) {
	if isURL(source) {
		return l.fetch(ctx, source)
	}
	return cancellableRead(ctx, func() (document, error) { return l.loadLocal(source) })
}

// cancellableRead returns the result of read, or the context's error if that ends first. A read from a
// terminal or a pipe cannot be interrupted, so its goroutine is left running.
func cancellableRead[T any](ctx context.Context, read func() (T, error)) (none T, err error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		value, err := read()
		done <- result{value, err}
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// decodeText drops a byte order mark, and converts the UTF-16 that one announces.
func decodeText(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

func isURL(source string) bool {
	scheme, _, found := strings.Cut(source, "://")
	return found && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

// looksLikeAddress reports whether a path starts with a scheme, or
// with a host name that is not also a directory.
func looksLikeAddress(path string) bool {
	first, _, nested := strings.Cut(path, "/")
	_, err := os.Stat(first)
	return nested && err != nil && strings.ContainsAny(first, ".:")
}

func (l *loader) loadLocal(source string) (document, error) {
	if source == "-" {
		if l.stdinUsed {
			return document{}, usagef(`standard input can be read only once: give "-" for one document at most`)
		}
		l.stdinUsed = true
		return l.read(document{name: "standard input"}, l.stdin, 0)
	}
	file, err := os.Open(source)
	if errors.Is(err, fs.ErrNotExist) && looksLikeAddress(source) {
		return document{}, fmt.Errorf("%w; a web address starts with https:// or http://", readError(source, err))
	}
	if err != nil {
		return document{}, readError(source, err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return document{}, readError(source, err)
	}
	if !info.Mode().IsRegular() {
		return l.read(document{name: source}, file, 0)
	}
	return l.read(document{name: source, modified: info.ModTime()}, file, info.Size())
}

// read fills doc from r, which is expected to hold size bytes.
func (l *loader) read(doc document, r io.Reader, size int64) (document, error) {
	limit := int64(l.maxSize)
	if size <= limit {
		data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		var err error
		if size, err = data.ReadFrom(io.LimitReader(r, limit+1)); err != nil {
			return document{}, readError(doc.name, err)
		}
		doc.data = data.Bytes()
	}
	if size > limit {
		return document{}, l.tooLarge(doc.name)
	}
	return doc, nil
}

func (l *loader) tooLarge(name string) error {
	return fmt.Errorf("%s is larger than the limit of %s; raise the limit with --max-size", name, &l.maxSize)
}

func readError(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read %s: %w", name, err)
}

func (l *loader) fetch(ctx context.Context, source string) (document, error) {
	address, err := fetch.ParseAddress(source)
	if err != nil {
		return document{}, err
	}
	client := l.newClient()
	defer client.Close()
	return l.get(ctx, client, address)
}

func (l *loader) newClient() *fetch.Client {
	return fetch.New(fetch.Options{MaxSize: int64(l.maxSize)})
}

func (l *loader) get(ctx context.Context, client *fetch.Client, address fetch.Address) (document, error) {
	response, err := client.Get(ctx, fetch.Request{URL: address.URL, Username: address.Username, Password: address.Password})
	if errors.Is(err, fetch.TooLarge) {
		return document{}, l.tooLarge(address.URL)
	}
	if err != nil {
		return document{}, fmt.Errorf("cannot fetch %s: %w", clean.RedactAddress(address.URL), err)
	}
	return document{
		name: address.URL, data: response.Body, reach: response.Reach,
		url: response.URL, contentType: response.ContentType, charset: response.Charset,
	}, nil
}

// hasStatus reports whether err is a server's answer with one of the statuses.
func hasStatus(err error, statuses ...int) bool {
	failure, ok := errors.AsType[*fetch.Error](err)
	return ok && slices.Contains(statuses, failure.Status)
}

// isNotFound reports whether a server said that it has no such document.
func isNotFound(err error) bool { return hasStatus(err, http.StatusNotFound, http.StatusGone) }
