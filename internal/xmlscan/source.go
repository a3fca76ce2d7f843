package xmlscan

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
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

// Overwrite returns value as a string. To save allocating one, it may write
// value over Text[start:end], of which the caller must keep no part.
func (s *Source) Overwrite(start, end int, value []byte) string {
	if s.writable == nil || len(value) > end-start {
		return string(value)
	}
	return s.Text[start : start+copy(s.writable[start:end], value)]
}

func decode(data []byte, charset string, overwritable bool) *Source {
	s := &Source{}
	data, enc := s.chooseEncoding(data, charset)
	if enc != unicode.UTF8 {
		data = transcode(data, enc)
	}
	switch valid := cleanPrefix(data); {
	case valid < len(data):
		s.Text = s.clean(data, valid)
	case enc != unicode.UTF8:
		s.Text = asString(data)
	case overwritable:
		s.writable = bytes.Clone(data)
		s.Text, s.original = asString(s.writable), asString(data)
	default:
		s.Text = string(data)
	}
	if enc != unicode.UTF8 {
		if i := strings.Index(s.Text, "\uFFFD"); i >= 0 {
			s.Report(i, BadEncoding, "bytes that are not valid "+s.Charset)
		}
	}
	return s
}

// asString returns a string that shares the memory of data.
func asString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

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

// clean returns data as valid Text. Its first i bytes are that already.
func (s *Source) clean(data []byte, i int) string {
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
	return text.String()
}
