package feed

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/idemfeed/idem/internal/xmlscan"
)

// DefaultMaxSize is the size in bytes of the largest document that Parse reads
// unless it is given WithMaxSize.
const DefaultMaxSize = 64 << 20

// The errors of Parse. Test for them with errors.Is.
var (
	// ErrNotFeed means that the data is no RSS, Atom or JSON Feed document.
	ErrNotFeed = errors.New("not a feed")
	// ErrTooLarge means that the document exceeds the size limit, or has so many
	// parts, such as over a million entries, that its model would be many times
	// that size. The message names the limit.
	ErrTooLarge = errors.New("the document is too large")
	// ErrTooDeep means that the document is nested more than 1,000 levels deep.
	ErrTooDeep = xmlscan.ErrTooDeep
	// ErrEntityExpansion means that the entities that the document declares
	// would add more than 4 MiB to it, or refer to themselves.
	ErrEntityExpansion = xmlscan.ErrEntityExpansion
)

// An Option changes how Parse reads.
type Option func(*options)

type options struct {
	base, charset string
	maxSize       int64
}

// WithBase gives the document's own address, against which relative addresses
// are resolved. In RSS and JSON Feed, if the feed's link is on another host, the
// addresses in entries are resolved against that link instead.
func WithBase(url string) Option { return func(o *options) { o.base = url } }

// WithCharset gives the charset parameter of the HTTP response. It overrides
// the XML declaration, but not a byte order mark.
func WithCharset(label string) Option { return func(o *options) { o.charset = label } }

// WithMaxSize sets the size in bytes of the largest document to read. Zero or
// less means DefaultMaxSize.
func WithMaxSize(n int64) Option { return func(o *options) { o.maxSize = n } }

// Parse reads a document in any of the formats. It fails only if the data is no
// feed or exceeds a limit; other faults are in the result's Problems.
//
// The result shares no memory with data, and all its strings are valid UTF-8.
// They are mostly slices of one copy of the document, so use strings.Clone to
// keep a small part for long.
func Parse(data []byte, opts ...Option) (*Feed, error) {
	var o options
	for _, option := range opts {
		option(&o)
	}
	if o.maxSize <= 0 {
		o.maxSize = DefaultMaxSize
	}
	if int64(len(data)) > o.maxSize {
		return nil, fmt.Errorf("%w: the size limit is %s", ErrTooLarge, sizeInWords(o.maxSize))
	}
	if packing := xmlscan.Packing(data); packing != "" {
		return nil, fmt.Errorf("%w: it is a %s file, which must be unpacked first", ErrNotFeed, packing)
	}
	o.base = strings.ToValidUTF8(o.base, "\uFFFD")
	f, found, err := read(data, o, hints{})
	if err == nil && !found.isZero() {
		f, _, err = read(data, o, found)
	}
	return f, err
}

// read reads the document once, and returns the hints for a better reading.
func read(data []byte, o options, h hints) (*Feed, hints, error) {
	source := xmlscan.DecodeOverwritable(data, o.charset)
	switch text := strings.TrimLeft(source.Text, " \t\n\uFEFF"); { // scripts that include others repeat the byte order mark
	case text == "":
		return nil, hints{}, fmt.Errorf("%w: the document is empty", ErrNotFeed)
	case text[0] == '{' || text[0] == '[' && !strings.Contains(text, "<?xml"):
		return readJSON(source, len(source.Text)-len(text), o, h)
	}
	f, found, err := newReader(source, o, h).document(o.base)
	if errors.Is(err, ErrNotFeed) {
		if f, found := readJSONAfterText(xmlscan.Decode(data, o.charset), o, h); f != nil {
			return f, found, nil
		}
	}
	return f, found, err
}

func sizeInWords(n int64) string {
	if n%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", n>>20)
	}
	return fmt.Sprintf("%d bytes", n)
}

func problemsOf(source *xmlscan.Source) []Problem {
	found := source.Problems()
	problems := slices.Grow([]Problem(nil), len(found))
	for _, p := range found {
		line, column := source.Position(p.Offset)
		problems = append(problems, Problem{line, column, p.Message})
	}
	return problems
}
