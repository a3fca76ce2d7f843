package store

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/klauspost/compress/s2"

	"github.com/idemfeed/idem/feed"
)

// A stored entry is bodyFormat and then, compressed as one S2 block, three
// parts: the entry as JSON without its two long texts, the summary and the
// content. A varint gives the length of each. The texts stand apart because
// they are most of the bytes, and need no escaping there.
const bodyFormat = 1

var errDamagedBody = errors.New("a stored entry is damaged")

// Body is an entry in its stored form.
type Body []byte

// Encode returns the stored form of an entry.
func Encode(entry *feed.Entry) (Body, error) {
	rest := *entry
	rest.Summary.Value, rest.Content.Value = "", ""
	fields, err := json.Marshal(&rest)
	if err != nil {
		return nil, fmt.Errorf("encoding an entry: %w", err)
	}
	plain := make([]byte, 0, len(fields)+len(entry.Summary.Value)+len(entry.Content.Value)+3*binary.MaxVarintLen32)
	plain = appendPart(appendPart(appendPart(plain, fields), entry.Summary.Value), entry.Content.Value)
	body := make(Body, 1+s2.MaxEncodedLen(len(plain)))
	body[0] = bodyFormat
	return body[:1+len(s2.Encode(body[1:], plain))], nil
}

func appendPart[T string | []byte](to []byte, part T) []byte {
	return append(binary.AppendUvarint(to, uint64(len(part))), part...)
}

// decoded scans a stored entry.
type decoded struct{ into *feed.Entry }

func (d decoded) Scan(value any) error {
	body, _ := value.([]byte)
	if len(body) == 0 || body[0] != bodyFormat {
		return errDamagedBody
	}
	plain, err := s2.Decode(nil, body[1:])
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
