package match

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// memoryVersion is the first byte of an encoded Memory. Version 1 lacks the
// noisy places, and has two more bytes in a row's recent changes.
const memoryVersion = 2

// The flags that precede each saved row.
const (
	flagID = 1 << iota
	flagSecondary
	flagRecent
	flagMerged
)

var errDamagedMemory = errors.New("match: the stored memory of the feed is damaged")

// MarshalBinary encodes the memory for storage. Later versions of this package
// will read it. It never fails.
func (m Memory) MarshalBinary() ([]byte, error) {
	out := make([]byte, 0, 32+20*len(m.lastDocument))
	out = append(out, memoryVersion, flag(m.filed, 1))
	out = append(out, m.habits[:]...)
	out = binary.AppendVarint(out, m.newest)
	out = binary.AppendVarint(out, int64(len(m.lastDocument)))
	var previous Key
	for _, s := range m.lastDocument {
		r := s.recent.get()
		out = append(out, flag(s.id != 0, flagID)|flag(s.secondary, flagSecondary)|flag(s.recent != nil, flagRecent)|flag(r.merged, flagMerged))
		out = binary.AppendVarint(out, int64(s.key-previous))
		out = binary.LittleEndian.AppendUint64(out, uint64(s.digest))
		if s.id != 0 {
			out = binary.LittleEndian.AppendUint64(out, s.id)
		}
		if s.recent != nil {
			out = append(out, flag(r.returned, 1))
			out = binary.AppendVarint(out, r.changed)
			out = binary.AppendVarint(out, int64(r.previous))
			out = binary.LittleEndian.AppendUint64(out, uint64(r.previousWording))
		}
		if r.merged {
			out = binary.LittleEndian.AppendUint64(out, uint64(r.link))
			out = binary.LittleEndian.AppendUint64(out, uint64(r.wording))
		}
		previous = s.key
	}
	out = binary.AppendVarint(out, int64(len(m.noise)))
	for _, p := range m.noise {
		out = append(binary.LittleEndian.AppendUint64(out, uint64(p.place)), p.belief)
	}
	return out, nil
}

func flag(set bool, bit byte) byte {
	if set {
		return bit
	}
	return 0
}

// UnmarshalBinary decodes what MarshalBinary wrote. Empty data is the zero
// Memory. After an error, m is as it was.
func (m *Memory) UnmarshalBinary(data []byte) error {
	if len(data) == 0 {
		*m = Memory{}
		return nil
	}
	in := decoder{version: data[0], rest: data[1:]}
	if in.version < 1 || in.version > memoryVersion {
		return fmt.Errorf("match: the stored memory of the feed has version %d, and this program reads up to version %d", in.version, memoryVersion)
	}
	decoded := Memory{filed: in.byte() != 0}
	copy(decoded.habits[:], in.take(len(decoded.habits)))
	decoded.newest = in.varint()
	decoded.lastDocument = make([]savedRow, in.count())
	var previous Key
	for i := range decoded.lastDocument {
		decoded.lastDocument[i] = in.savedRow(previous)
		previous = decoded.lastDocument[i].key
	}
	if decoded.olderParser = in.version == 1; decoded.olderParser {
		// Version 1 had another habit in this byte. A feed that entries have left has had new ones.
		decoded.habits[newNames] = flag(decoded.filed, habitCeiling)
	} else {
		for range in.count() {
			decoded.noise = append(decoded.noise, noisyPlace{place(in.uint64()), in.byte()})
		}
	}
	if in.short || len(in.rest) > 0 {
		return errDamagedMemory
	}
	*m = decoded
	return nil
}

// decoder returns zeros once the data has run out, and sets short.
type decoder struct {
	version byte
	rest    []byte
	short   bool
}

func (d *decoder) savedRow(previous Key) savedRow {
	flags := d.byte()
	s := savedRow{key: previous + Key(d.varint()), digest: Digest(d.uint64()), secondary: flags&flagSecondary != 0}
	if flags&flagID != 0 {
		s.id = d.uint64()
	}
	if flags&flagRecent == 0 {
		return s
	}
	if d.version == 1 {
		d.take(2)
	}
	s.recent = &recent{returned: d.byte() != 0, changed: d.varint(), previous: int(d.varint()), previousWording: Signal(d.uint64())}
	if flags&flagMerged != 0 {
		s.recent.merged, s.recent.link, s.recent.wording = true, Signal(d.uint64()), Signal(d.uint64())
	}
	if d.version == 1 { // it hashed wordings in another way
		s.recent.previousWording, s.recent.wording = 0, 0
	}
	return s
}

// count reads the length of a list, which cannot exceed the bytes that are left.
func (d *decoder) count() int {
	n := d.varint()
	if n < 0 || n > int64(len(d.rest)) {
		d.short = true
		return 0
	}
	return int(n)
}

func (d *decoder) take(n int) []byte {
	if len(d.rest) < n {
		d.rest, d.short = nil, true
		return make([]byte, n)
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) byte() byte     { return d.take(1)[0] }
func (d *decoder) uint64() uint64 { return binary.LittleEndian.Uint64(d.take(8)) }

func (d *decoder) varint() int64 {
	value, n := binary.Varint(d.rest)
	if n <= 0 {
		d.rest, d.short = nil, true
		return 0
	}
	d.rest = d.rest[n:]
	return value
}
