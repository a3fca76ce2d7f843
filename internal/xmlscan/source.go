package xmlscan

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Source is a document as text, with the problems found in it.
type Source struct {
	// Text is valid UTF-8 that holds only characters that XML allows. It has
	// no byte order mark, and its lines end in "\n". Offsets refer to it.
	Text string
	// Charset is the label that the bytes were read by.
	Charset string

	problems []Problem
	cursor   cursor

	// These are set only by DecodeOverwritable.
	writable []byte // the memory of Text
	original string // the memory of the caller's data
}

// Decode turns bytes into text. The encoding comes from the byte order mark,
// else from charset (HTTP's parameter, which may be empty), else from the XML
// declaration, and is otherwise UTF-8 (RFC 7303, section 3). Bad bytes become
// U+FFFD and forbidden characters are dropped; both are problems. The result
// shares no memory with data.
func Decode(data []byte, charset string) *Source { return decode(data, charset, false) }

// DecodeOverwritable is like Decode, but a Scanner then writes character data
// with its references replaced over the same part of Text, which saves
// allocating it again. Tags and the text not yet scanned stay as they are. Only
// one Scanner may read the Source, and data must not change while it is in use.
// Text and tokens still share no memory with data.
func DecodeOverwritable(data []byte, charset string) *Source { return decode(data, charset, true) }

// Original returns Text as it was before any overwriting. It may share memory
// with the data given to DecodeOverwritable, so keep no part of it.
func (s *Source) Original() string { return cmp.Or(s.original, s.Text) }

func decode(data []byte, charset string, overwritable bool) *Source {
	s := &Source{}
	data, enc := s.chooseEncoding(data, charset)
	if enc != unicode.UTF8 {
		s.transcode(data, enc)
		return s
	}
	if valid := cleanPrefix(data); overwritable && valid == len(data) {
		s.writable = bytes.Clone(data)
		s.Text, s.original = asString(s.writable), asString(data)
	} else {
		s.setText(data, valid)
	}
	return s
}

// asString returns a string that shares the memory of data.
func asString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) } //nolint:gosec // see DecodeOverwritable

func (s *Source) transcode(data []byte, enc encoding.Encoding) {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	// These decoders replace what they cannot read, and do not fail.
	*buffer, _, _ = transform.Append(enc.NewDecoder(), slices.Grow((*buffer)[:0], 2*len(data)), data)
	s.setText(*buffer, cleanPrefix(*buffer))
	if i := strings.Index(s.Text, "\uFFFD"); i >= 0 {
		s.Report(i, BadEncoding, "bytes that are not valid "+s.Charset)
	}
}

// buffers holds scratch space for transcode, as *[]byte.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Packing names the archive or compression that data is in, if it is in one of
// those that downloads and exports come in. Otherwise it returns "".
func Packing(data []byte) string {
	switch {
	case bytes.HasPrefix(data, []byte("\x1F\x8B")):
		return "gzip"
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return "zip"
	}
	return ""
}

func (s *Source) chooseEncoding(data []byte, charset string) ([]byte, encoding.Encoding) {
	s.Charset = "utf-8"
	switch {
	case bytes.HasPrefix(data, []byte("\xEF\xBB\xBF")):
		return data[3:], unicode.UTF8
	case bytes.HasPrefix(data, []byte("\xFF\xFE")):
		s.Charset = "utf-16le"
		return data[2:], unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte("\xFE\xFF")):
		s.Charset = "utf-16be"
		return data[2:], unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	for _, label := range [...]string{charset, s.declaredEncoding(data)} {
		label = strings.ToLower(strings.TrimSpace(label))
		if label == "" {
			continue
		}
		if enc := lookupEncoding(label); enc != nil {
			s.Charset = label
			return data, enc
		}
		s.Report(0, BadEncoding, fmt.Sprintf("unknown encoding %q", Excerpt(label)))
	}
	return data, unicode.UTF8
}

// lookupEncoding prefers the meaning that browsers give a label, because
// publishers test with browsers: their "iso-8859-1" is windows-1252.
func lookupEncoding(label string) encoding.Encoding {
	// Programming languages spell them "latin-1" and "euc_jp".
	for _, spelling := range [...]string{label, strings.ReplaceAll(label, "_", "-"), strings.ReplaceAll(label, "-", "")} {
		if enc, err := htmlindex.Get(spelling); err == nil && enc != encoding.Replacement {
			return enc
		}
	}
	enc, _ := ianaindex.IANA.Encoding(label) // nil if unknown or unsupported
	return enc
}

// declaredEncoding returns the label in the XML declaration, which it finds
// even behind stray text, such as a script's warnings.
func (s *Source) declaredEncoding(data []byte) string {
	switch { // a declaration in two bytes for each character (XML 1.0, appendix F)
	case bytes.HasPrefix(data, []byte("<\x00?\x00")):
		return "utf-16le"
	case bytes.HasPrefix(data, []byte("\x00<\x00?")):
		return "utf-16be"
	}
	head := data[:min(len(data), 2048)]
	before, declaration, found := bytes.Cut(head, []byte("<?xml"))
	if !found || bytes.HasPrefix(bytes.TrimSpace(before), []byte("{")) || bytes.Contains(before, []byte("<![CDATA[")) {
		return "" // quoted inside JSON or CDATA
	}
	declaration, _, _ = bytes.Cut(declaration, []byte(">"))
	label := pseudoAttribute(string(declaration), "encoding")
	if strings.HasPrefix(strings.ToLower(label), "utf-16") { // .NET's StringWriter declares it
		s.Report(0, BadEncoding, "the XML declaration names "+Excerpt(label)+" but is not itself in that encoding")
		return ""
	}
	return label
}

// setText sets Text from UTF-8 that may hold anything after its first i bytes.
func (s *Source) setText(data []byte, i int) {
	if i == len(data) {
		s.Text = string(data)
		return
	}
	var text strings.Builder
	text.Grow(len(data))
	for lastBad := -1; i < len(data); i = cleanPrefix(data) {
		text.Write(data[:i])
		r, size := utf8.DecodeRune(data[i:])
		switch data = data[i+size:]; {
		case r == '\r':
			if len(data) == 0 || data[0] != '\n' {
				text.WriteByte('\n')
			}
		case r == utf8.RuneError:
			if lastBad != text.Len() {
				s.Report(text.Len(), BadEncoding, "bytes that are not valid UTF-8; declare the document's real encoding")
			}
			text.WriteRune(r)
			lastBad = text.Len()
		case len(s.problems) <= MaxProblems:
			s.Report(text.Len(), BadCharacter, fmt.Sprintf("character %U is not allowed in XML", r))
		}
	}
	text.Write(data)
	s.Text = text.String()
}
