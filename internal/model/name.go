package model

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxName bounds, in bytes, the name of a folder, a view or the like.
const MaxName = 1024

// CheckName refuses what cannot serve as the name of a folder, a view or the like.
func CheckName(thing, name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return Invalidf("a %s needs a name", thing)
	case len(name) > MaxName:
		return Invalidf("the name of a %s can have at most %d bytes", thing, MaxName)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return Invalidf("the name of a %s must be text without control characters, which %q is not", thing, name)
	}
	return nil
}

// MaxTitle bounds, in bytes, the titles that lists show.
const MaxTitle = 4096

// Clip shortens a text to about that many bytes, and marks the cut.
func Clip(text string, length int) string {
	if len(text) <= length {
		return text
	}
	for length > 0 && !utf8.RuneStart(text[length]) {
		length--
	}
	return strings.TrimSpace(text[:length]) + "…"
}
