package xmlscan

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// The searches in this file take most of a Scanner's time. They test eight
// bytes at once, as one word, and each has an obvious version in the tests.
// They beat strings.IndexByte because they look for several bytes in one pass,
// and because the distance is mostly too short to pay for a call.

const eachByte, highBits = 0x0101010101010101, 0x8080808080808080

func wordAt(text string, i int) uint64 { return binary.LittleEndian.Uint64([]byte(text[i : i+8])) }

// below subtracts c from each byte of word, which sets the high bit of the
// first byte that is less than c.
func below(word uint64, c byte) uint64 { return word - eachByte*uint64(c) }

// equal sets the high bit of the first byte of word that is c.
func equal(word uint64, c byte) uint64 { return below(word^eachByte*uint64(c), 1) }

// matches clears the bits that below and equal set before their first match.
// They test for ASCII, so these are the low bits and those of non-ASCII bytes.
func matches(word, tests uint64) uint64 { return tests &^ word & highBits }

// first returns the index of the first byte of a word whose high bit is set.
func first(found uint64) int { return bits.TrailingZeros64(found) / 8 }

// plainTextEnd returns the index of the first "<", "&" or "]" from i on, or len(text).
func plainTextEnd(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		word := wordAt(text, i)
		if found := matches(word, equal(word, '<')|equal(word, '&')|equal(word, ']')); found != 0 {
			return i + first(found)
		}
	}
	for i < len(text) && text[i] != '<' && text[i] != '&' && text[i] != ']' {
		i++
	}
	return i
}

// plainValueEnd returns the index of the first quote, "<", "&", tab or newline
// from i on, or len(text).
func plainValueEnd(text string, i int, quote byte) int {
	for ; i+8 <= len(text); i += 8 {
		word := wordAt(text, i)
		if found := matches(word, equal(word, quote)|equal(word, '<')|equal(word, '&')|below(word, ' ')); found != 0 {
			return i + first(found)
		}
	}
	for i < len(text) && text[i] != quote && text[i] != '<' && text[i] != '&' && text[i] >= ' ' {
		i++
	}
	return i
}

// moveUpToAmpersand copies from to to, up to the first "&", and returns how many
// bytes that is. from is a suffix of to.
func moveUpToAmpersand(to, from []byte) int {
	// The runs between references are mostly short. Whole words can be moved once
	// the slices are so far apart that the excess overwrites nothing unread.
	const short = 32
	i := 0
	if len(to)-len(from) >= 8 && len(from) >= short {
		for to, from := (*[short]byte)(to), (*[short]byte)(from); i <= short-8; i += 8 {
			word := binary.LittleEndian.Uint64(from[i:])
			binary.LittleEndian.PutUint64(to[i:], word)
			if found := matches(word, equal(word, '&')); found != 0 {
				return i + first(found)
			}
		}
	}
	if end := bytes.IndexByte(from[i:], '&'); end >= 0 {
		from = from[:i+end]
	}
	return i + copy(to[i:], from[i:])
}

// cleanPrefix returns the length of the valid UTF-8 that data starts with, up
// to a carriage return or a character that XML forbids.
func cleanPrefix(data []byte) int {
	for i := 0; i < len(data); {
		switch c := data[i]; {
		case c >= ' ' && c < utf8.RuneSelf || c == '\n' || c == '\t':
			// In other scripts than Latin, ASCII mostly comes as a single space.
			if i++; i < len(data) && data[i] < utf8.RuneSelf {
				i = skipASCII(data, i)
			}
		case c >= 0xC2 && c <= 0xDF && i+1 < len(data) && data[i+1]&0xC0 == 0x80:
			i += 2
		case c >= 0xE1 && c <= 0xEC && i+2 < len(data) && data[i+1]&0xC0 == 0x80 && data[i+2]&0xC0 == 0x80:
			i += 3
		default:
			r, size := utf8.DecodeRune(data[i:])
			if size == 1 || !IsChar(r) {
				return i
			}
			i += size
		}
	}
	return len(data)
}

// skipASCII passes over printable ASCII, tabs and newlines from i on. It may
// stop up to 7 bytes short of the end of data.
func skipASCII(data []byte, i int) int {
	for ; i+32 <= len(data); i += 32 {
		block := (*[32]byte)(data[i : i+32])
		a, b := binary.LittleEndian.Uint64(block[:]), binary.LittleEndian.Uint64(block[8:])
		c, d := binary.LittleEndian.Uint64(block[16:]), binary.LittleEndian.Uint64(block[24:])
		if allowed(a)&allowed(b)&allowed(c)&allowed(d)&^(a|b|c|d)&highBits != highBits {
			break
		}
	}
	for ; i+8 <= len(data); i += 8 {
		word := binary.LittleEndian.Uint64(data[i : i+8])
		if found := (^allowed(word) | word) & highBits; found != 0 {
			return i + first(found)
		}
	}
	return i
}

// allowed sets the high bit of each tab, newline and printable character in a
// word of ASCII. Adding 0x80-n to a byte sets that bit exactly when the byte is
// at least n, and these characters reach an odd number of the three bounds.
func allowed(word uint64) uint64 {
	return (word + eachByte*(0x80-'\t')) ^ (word + eachByte*(0x80-'\n'-1)) ^ (word + eachByte*(0x80-' '))
}
