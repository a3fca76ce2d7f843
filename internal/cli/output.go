package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/terminal"
)

// printf writes a result to standard output, without control characters but
// for line feeds and tabs. Pass a value that must stay on its line through
// terminal.Line.
func (a *app) printf(format string, args ...any) {
	fmt.Fprint(a.stdout, terminal.Clean(fmt.Sprintf(format, args...)))
}

// notef writes one line of progress or advice to standard error.
func (a *app) notef(format string, args ...any) {
	_ = a.stdout.Flush() // Main reports a failed write.
	fmt.Fprintln(a.stderr, terminal.Line(fmt.Sprintf(format, args...)))
}

// warnf writes a one-line warning to standard error.
func (a *app) warnf(format string, args ...any) {
	a.notef("warning: "+format, args...)
}

// printJSON writes value to standard output as one line of JSON. Markup stays
// legible, and every character that a terminal would act on is escaped.
func (a *app) printJSON(value any) error {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return a.writeEscaped(line.Bytes(), jsonEscape)
}

// escape is the printf format of a numeric character escape, in JSON or XML.
type escape string

const (
	jsonEscape escape = `\u%04x`
	xmlEscape  escape = `&#x%x;`
)

// printDocument writes a document to standard output, and escapes every character
// that a terminal would act on. That does not change its meaning.
func (a *app) printDocument(as escape, write func(io.Writer) error) error {
	var document bytes.Buffer
	if err := write(&document); err != nil {
		return err
	}
	return a.writeEscaped(document.Bytes(), as)
}

// writeEscaped does not escape characters below U+0020, which the encoder of text has escaped already.
func (a *app) writeEscaped(text []byte, as escape) error {
	written := 0
	for i := 0; i < len(text); i++ {
		if text[i] < 0x7f {
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		if terminal.IsControl(r) {
			fmt.Fprintf(a.stdout, "%s"+string(as), text[written:i], r)
			written = i + size
		}
		i += size - 1
	}
	_, err := a.stdout.Write(text[written:])
	return err
}

// escapeOf returns the escape for a feed format.
func escapeOf(format feed.Format) escape {
	if format == feed.JSON10 || format == feed.JSON11 {
		return jsonEscape
	}
	return xmlEscape
}

// count returns n with the noun that fits it, as in "1 entry" and "2 entries".
func count[N int | int64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.FormatInt(int64(n), 10) + " " + many
}
