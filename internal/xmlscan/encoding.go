package xmlscan

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// chooseEncoding returns data without its byte order mark, and its encoding.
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

// transcode returns data as UTF-8. The decoders replace what they cannot read,
// and do not fail.
func transcode(data []byte, enc encoding.Encoding) []byte {
	size := len(data) + len(data)/64
	for i := 0; i+8 <= len(data); i += 8 {
		size += bits.OnesCount64(nonASCII(data, i)) // most such bytes become two, or less
	}
	out, decoder := make([]byte, 0, size), enc.NewDecoder()
	// The decoders take as long for ASCII as for other text, so runs of it are
	// copied. Eight bytes of ASCII are sure to end between two characters.
	for copyASCII := keepsASCII(enc); copyASCII && len(data) >= 8; {
		start := 0
		for start+8 <= len(data) && nonASCII(data, start) == 0 {
			start += 8
		}
		end := start
		for end+8 <= len(data) && nonASCII(data, end) != 0 {
			end += 8
		}
		end = min(end+8, len(data))
		out, _, _ = transform.Append(decoder, append(out, data[:start]...), data[start:end])
		data = data[end:]
	}
	out, _, _ = transform.Append(decoder, out, data)
	return out
}

func nonASCII(data []byte, i int) uint64 { return binary.LittleEndian.Uint64(data[i:i+8]) & highBits }

// keepsASCII reports whether an encoding is ASCII-compatible, as the WHATWG
// Encoding Standard defines it.
func keepsASCII(enc encoding.Encoding) bool {
	name, err := htmlindex.Name(enc)
	return err == nil && name != "iso-2022-jp" && !strings.HasPrefix(name, "utf-16")
}
