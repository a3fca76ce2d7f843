package clean

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/feedid"
)

// derivedScope is part of every derived id, and so must never change.
const derivedScope = "https://github.com/idemfeed/idem/clean"

// Identity is fixed when an entry arrives, and gives its id in every clean feed.
type Identity struct {
	// First is the publisher's first id. It is empty if there was none, if a
	// different entry had it, or if it holds the subscription's address or a token.
	First string
	// Seed is what a derived id is made from.
	Seed int64
}

// NewIdentity returns the identity of an entry that arrives from a host. usable
// says whether its id may be kept, and digest tells it from other entries if not.
//
// Neither the key nor the rest of the address goes into it, so a database that
// is built again gives the same ids, and no id says anything about a token.
func NewIdentity(host, id string, usable bool, digest uint64) Identity {
	if usable && id != "" {
		return Identity{First: id, Seed: int64(xxh3.HashString(host + "\n" + id))}
	}
	return Identity{Seed: int64(xxh3.HashString(fmt.Sprintf("%s\n%s\n%d", host, id, digest)))}
}

// In returns the id in a format.
func (i Identity) In(format feed.Format) string {
	if fits(i.First, format) {
		return i.First
	}
	return Derive(strconv.FormatInt(i.Seed, 10))
}

// Derive returns the id that stands for a name.
func Derive(name string) string { return feedid.Derive(derivedScope, name) }

// fits reports whether an id is valid in a format as it is.
func fits(id string, format feed.Format) bool {
	if format == feed.Atom10 {
		return feedid.Valid(id)
	}
	return id != "" && !strings.ContainsFunc(id, func(r rune) bool { return unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF })
}
