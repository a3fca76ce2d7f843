package feed

import (
	"fmt"
	"io"
	"math"
	"slices"
)

// Write writes f in the given format, as UTF-8, and returns what the format
// could not hold. The same model always gives the same bytes, and f is not
// changed.
//
// If format is f.Format, the model is written as it is: nothing is added, and
// what Parse found is kept even where the specification has no place for it.
//
// Otherwise f is converted. What the format does not define is left out, and
// what it requires is filled in from the rest: an Atom id from the link or as a
// derived UUID, a date from the other dates, an author from the feed's title.
// Addresses are respelled by [WithValidAddresses].
// Leave Format empty in a model of your own to have this done.
//
// Where Link and Links disagree, Link is written.
func Write(w io.Writer, f *Feed, format Format) ([]Loss, error) {
	if !slices.Contains(Formats(), format) {
		return nil, fmt.Errorf("cannot write the unknown format %q", format)
	}
	source := f
	if f.Format != format {
		// Ids are derived from the links as they were, and respelling a link is no loss.
		f, source = WithValidAddresses(convert(f, format), format), WithValidAddresses(f, format)
	}
	var document []byte
	switch {
	case format.isJSON():
		document = writeJSON(f)
	case format.isAtom():
		document = writeAtom(f)
	default:
		document = writeRSS(f)
	}
	// Reading the document back finds every loss, with no second list of what
	// each format holds to keep in step with the writers.
	written, err := Parse(document, WithMaxSize(math.MaxInt64))
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", format, err)
	}
	if _, err := w.Write(document); err != nil {
		return nil, err
	}
	return lossesBetween(source, written), nil
}
