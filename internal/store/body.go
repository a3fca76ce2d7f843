package store

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/klauspost/compress/s2"

	"github.com/idemfeed/idem/feed"
)

// A stored entry is a byte for its format and then, compressed, three parts: the
// entry as JSON without its two long texts, the summary and the content. A varint
// gives the length of each. The texts stand apart because they are most of the
// bytes, and need no escaping there.
const (
	formatS2   = 1 // one S2 block
	formatZstd = 2 // one zstd frame, with the Dictionary of the entry's feed
)

var errDamagedBody = errors.New("a stored entry is damaged")

// Body is an entry in its stored form.
type Body []byte

// Encode returns the stored form of an entry of the dictionary's feed. d may be nil.
func (d Dictionary) Encode(entry *feed.Entry) (Body, error) {
	e := serializers.Get().(*serializer)
	defer serializers.Put(e)
	plain, err := e.serialize(entry)
	if err != nil {
		return nil, err
	}
	if d != nil {
		return d.compress(append(make([]byte, 0, 64+len(plain)/3), formatZstd), plain)
	}
	body := make(Body, 1+s2.MaxEncodedLen(len(plain)))
	body[0] = formatS2
	return body[:1+len(s2.Encode(body[1:], plain))], nil
}

// serializer holds the buffers that serializing an entry needs.
type serializer struct {
	fields bytes.Buffer
	plain  []byte
}

var serializers = sync.Pool{New: func() any { return new(serializer) }}

// serialize returns an entry's three parts, which are valid until the next call.
func (s *serializer) serialize(entry *feed.Entry) ([]byte, error) {
	rest := *entry
	rest.Summary.Value, rest.Content.Value = "", ""
	s.fields.Reset()
	encoder := json.NewEncoder(&s.fields)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(&rest); err != nil {
		return nil, fmt.Errorf("encoding an entry: %w", err)
	}
	s.plain = appendPart(appendPart(appendPart(s.plain[:0], s.fields.Bytes()), entry.Summary.Value), entry.Content.Value)
	return s.plain, nil
}

func appendPart[T string | []byte](to []byte, part T) []byte {
	return append(binary.AppendUvarint(to, uint64(len(part))), part...)
}

// bodyColumns selects the body of the revision v of the entry e, for bodyFields.
const bodyColumns = dictionaryOfEntry + `, v.body`

// bodyFields appends the scan destinations for bodyColumns.
func bodyFields(into *feed.Entry, earlier ...any) []any {
	dictionary := new(Dictionary)
	return append(earlier, dictionary, decoded{dictionary, into})
}

// decoded scans a stored entry. Its dictionary is scanned from an earlier column.
type decoded struct {
	dictionary *Dictionary
	into       *feed.Entry
}

func (d decoded) Scan(value any) error {
	var plain []byte
	err := errDamagedBody
	switch body, _ := value.([]byte); {
	case len(body) < 2:
	case body[0] == formatS2:
		plain, err = s2.Decode(nil, body[1:])
	case body[0] == formatZstd:
		plain, err = d.dictionary.decompress(body[1:])
	}
	if err != nil {
		return errDamagedBody
	}
	var parts [3][]byte
	for i := range parts {
		length, width := binary.Uvarint(plain)
		if width <= 0 || length > uint64(len(plain)-width) {
			return errDamagedBody
		}
		parts[i], plain = plain[width:][:length], plain[width:][length:]
	}
	if err := json.Unmarshal(parts[0], d.into); err != nil {
		return fmt.Errorf("%w: %w", errDamagedBody, err)
	}
	d.into.DecodeExtra()
	d.into.Summary.Value, d.into.Content.Value = string(parts[1]), string(parts[2])
	return nil
}
