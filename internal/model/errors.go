package model

import (
	"errors"
	"fmt"
	"strings"
)

// The classes of error that are the caller's to put right. Test for them with errors.Is.
var (
	// ErrNotFound means that no entry, feed or other thing has that name or number.
	ErrNotFound = errors.New("not found")
	// ErrInvalid means that a request cannot be carried out as it stands.
	ErrInvalid = errors.New("invalid request")
	// ErrForbidden means that the account may not do that.
	ErrForbidden = errors.New("forbidden")
	// ErrUnreachable means that an address could not be fetched, or holds no feed.
	ErrUnreachable = errors.New("no feed at that address")
)

// classified gives an error a class without adding the class's words to it.
type classified struct{ class, cause error }

func (c classified) Error() string   { return c.cause.Error() }
func (c classified) Unwrap() []error { return []error{c.class, c.cause} }

// NotFoundf formats an error of the class ErrNotFound.
func NotFoundf(format string, args ...any) error {
	return classified{ErrNotFound, fmt.Errorf(format, args...)}
}

// Invalidf formats an error of the class ErrInvalid.
func Invalidf(format string, args ...any) error {
	return classified{ErrInvalid, fmt.Errorf(format, args...)}
}

// Forbiddenf formats an error of the class ErrForbidden.
func Forbiddenf(format string, args ...any) error {
	return classified{ErrForbidden, fmt.Errorf(format, args...)}
}

// Unreachablef formats an error of the class ErrUnreachable.
func Unreachablef(format string, args ...any) error {
	return classified{ErrUnreachable, fmt.Errorf(format, args...)}
}

// NoEntry is the error for a key that no entry has.
func NoEntry(key Key) error { return NotFoundf("no entry has the key %d", key) }

// LinkedFeed is a feed that a web page links.
type LinkedFeed struct {
	Address string `json:"feed"`
	Title   string `json:"title,omitempty"`
}

// String gives the address with its title.
func (l LinkedFeed) String() string { return strings.TrimSpace(l.Address + " " + l.Title) }
