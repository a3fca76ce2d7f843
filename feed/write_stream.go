package feed

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
)

// WriteStream writes f, and after its entries those that more yields, one at a
// time. Use it for a feed that is too large to hold in memory. format is Atom10,
// RSS20 or JSON11.
//
// It converts as [Write] does, but reports no losses. Give every entry an id:
// one that is filled in is not checked against the others. If more yields an
// error, the document is left unfinished.
func WriteStream(w io.Writer, f *Feed, format Format, more iter.Seq2[Entry, error]) error {
	fit := func(f *Feed) *Feed {
		if f.Format == format {
			return f
		}
		return convert(f, format)
	}
	var stream entryStream
	switch converted := fit(f); format {
	case Atom10, RSS20:
		stream = newXMLStream(converted)
	case JSON11:
		stream = newJSONStream(converted)
	default:
		return fmt.Errorf("cannot write the format %q as a stream", format)
	}
	if _, err := w.Write(stream.head); err != nil {
		return err
	}
	single := *f
	for entry, err := range more {
		if err != nil {
			return err
		}
		single.Entries = []Entry{entry}
		if _, err := w.Write(stream.entry(fit(&single))); err != nil {
			return err
		}
	}
	_, err := w.Write(stream.tail())
	return err
}

// entryStream is a document that has been cut where further entries go.
type entryStream struct {
	head []byte
	// entry returns the only entry of a feed. The bytes are valid until the next call.
	entry func(*Feed) []byte
	tail  func() []byte
}

func newXMLStream(f *Feed) entryStream {
	w := newWriter(f)
	entries := w.items
	if f.Format == RSS20 {
		w.start(w.el("rss", append(attr("version", "2.0"), f.Outer.attrs("")...)...))
		w.channel(f)
	} else {
		w.atomHead(w.el("feed"), f)
		w.tombstones(f)
		entries = func(f *Feed) {
			for i := range f.Entries {
				w.atomEntry(&f.Entries[i])
			}
		}
	}
	entries(f)
	onRoot := maps.Clone(w.declared)
	for i := range w.open {
		w.open[i].content = -1 // the output is reset from here on, and no open element is empty
	}
	return entryStream{
		head: slices.Insert(w.out, w.rootTagEnd, w.declarations...),
		entry: func(single *Feed) []byte {
			w.out, w.declarations = w.out[:0], nil
			entries(single)
			// The root's tag has been written, so the entry declares the prefixes that it is first to use.
			maps.DeleteFunc(w.declared, func(prefix, _ string) bool { _, found := onRoot[prefix]; return !found })
			name := bytes.IndexByte(w.out, '<')
			return slices.Insert(w.out, name+bytes.IndexAny(w.out[name:], " />"), w.declarations...)
		},
		tail: func() []byte {
			w.out = w.out[:0]
			if w.end(); f.Format == RSS20 {
				w.elements(f.Outer.elements())
				w.end()
			}
			return append(w.out, '\n')
		},
	}
}

func newJSONStream(f *Feed) entryStream {
	// A line break cannot be inside a string, so this is the top-level member.
	const items = "\n  \"items\": ["
	empty := *f
	empty.Entries = nil
	head, tail, _ := bytes.Cut(writeJSON(&empty), []byte(items))
	separator, end := "", ""
	entries := func(f *Feed) []byte {
		var out bytes.Buffer
		for i := range f.Entries {
			out.WriteString(separator + "\n    ")
			_ = json.Indent(&out, []byte(jsonItem(&f.Entries[i], f.Format)), "    ", "  ") // jsonItem gives valid JSON
			separator, end = ",", "\n  "
		}
		return out.Bytes()
	}
	return entryStream{
		head:  slices.Concat(head, []byte(items), entries(f)),
		entry: entries,
		tail:  func() []byte { return append([]byte(end), tail...) },
	}
}
