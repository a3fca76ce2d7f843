package ingest

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// The matcher cannot compare an imported entry with a feed's: the other reader
// has rewritten its text, may have made up its title, link or date, and gives at
// best a hash of its id. So they are compared by which values agree.

// The weights of the values. One that several entries have counts as common.
const (
	uniqueName  = 3
	uniqueValue = 2
	commonValue = 1
	otherValue  = -1
	otherDate   = -2

	// backlogScore is the least for an entry that the feed had when it was
	// subscribed to, and newsScore for one that came later and is more likely new.
	backlogScore = 2
	newsScore    = 3

	// maxCompared bounds the entries that are compared for sharing one value.
	maxCompared = 16
)

// The places in traits.values. The names are the last three.
const (
	linkValue = iota
	linkWithoutQuery
	titleValue
	dateValue
	firstName
	valueCount = firstName + 3
)

// traits are the hashes of an entry's values. 0 is no value.
type traits struct {
	key    model.Key
	values [valueCount]store.Hash
	text   store.Hash
	// isPrivate means that the values are another reader's.
	isPrivate bool
	// isTaken means that the entry only shows which values are common.
	isTaken bool
}

// nameOf hashes an id as Miniflux does, so that the two can be compared.
func nameOf(id string) store.Hash {
	if id == "" {
		return 0
	}
	sum := sha256.Sum256([]byte(id))
	return store.HashOf(hex.EncodeToString(sum[:]))
}

func traitsOf(e store.EntryTraits) *traits {
	t := &traits{key: e.Key, text: e.TextHash, isPrivate: e.IsPrivate, isTaken: e.IsTaken}
	if t.values[linkValue] = LinkHash(e.Link); e.Title != e.Link { // readers put the link where they find no title
		t.values[titleValue] = store.HashOf(content.Fold(e.Title))
	}
	// Readers drop tracking parameters that package content does not know.
	if plain, _, hasQuery := strings.Cut(e.Link, "?"); hasQuery && !e.IsPrivate && LinkHash(plain) != t.values[linkValue] {
		t.values[linkWithoutQuery] = LinkHash(plain)
	}
	if !e.Date.IsZero() {
		t.values[dateValue] = store.Hash(e.Date.Unix())
	}
	switch {
	case e.IsPrivate:
		t.values[firstName] = e.Name
	case e.ID == "" || e.Link == "":
		t.values[firstName] = nameOf(strings.TrimSpace(cmp.Or(e.ID, e.Link)))
	default: // Miniflux takes the link in RSS 1.0, and both where an id is repeated
		copy(t.values[firstName:], slices.Compact([]store.Hash{nameOf(e.ID), nameOf(e.Link), nameOf(e.ID + "|" + e.Link)}))
	}
	return t
}

// traitsIndex finds, among some entries of one feed, those that other entries are.
type traitsIndex struct {
	byKey   map[model.Key]*traits
	byValue map[store.Hash][]*traits
}

func newTraitsIndex() *traitsIndex {
	return &traitsIndex{byKey: map[model.Key]*traits{}, byValue: map[store.Hash][]*traits{}}
}

// add adds an entry, unless the index has it.
func (x *traitsIndex) add(t *traits) {
	if x.byKey[t.key] != nil {
		return
	}
	x.byKey[t.key] = t
	for _, value := range t.values {
		if value != 0 {
			x.byValue[value] = append(x.byValue[value], t)
		}
	}
}

// match returns, for each of the entries, the key of the one in the index that it is, or 0. No key is given twice.
func (x *traitsIndex) match(entries []*traits, least int) []model.Key {
	keys := make([]model.Key, len(entries))
	if len(x.byKey) == 0 {
		return keys
	}
	counts := map[store.Hash]int{}
	for _, t := range entries {
		for _, value := range t.values {
			counts[value]++
		}
	}
	isUnique := func(value store.Hash) bool { return counts[value] == 1 && len(x.byValue[value]) == 1 }
	type pair struct {
		entry, score int
		// apart is the time between their dates, which decides between equal scores.
		apart store.Hash
		key   model.Key
	}
	var pairs []pair
	for i, t := range entries {
		for _, value := range t.values {
			sharing := x.byValue[value]
			for _, other := range sharing[max(len(sharing)-maxCompared, 0):] {
				if score := t.score(other, isUnique); score >= least && !other.isTaken {
					pairs = append(pairs, pair{i, score, t.apartFrom(other), other.key})
				}
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int {
		return cmp.Or(b.score-a.score, cmp.Compare(a.apart, b.apart), cmp.Compare(b.key, a.key))
	})
	given := map[model.Key]bool{}
	for _, p := range pairs {
		if keys[p.entry] == 0 && !given[p.key] {
			keys[p.entry], given[p.key] = p.key, true
		}
	}
	return keys
}

// apartFrom returns the seconds between two dates, or 0 unless both have one.
func (t *traits) apartFrom(other *traits) store.Hash {
	a, b := t.values[dateValue], other.values[dateValue]
	if a == 0 || b == 0 {
		return 0
	}
	return max(a, b) - min(a, b)
}

// score adds up the evidence that two entries are one. A value that either lacks is none.
func (t *traits) score(other *traits, isUnique func(store.Hash) bool) int {
	// weigh compares the values in a range of places.
	weigh := func(from, to, unique, differing int) int {
		if t.values[from] == 0 || other.values[from] == 0 {
			return 0
		}
		weight := differing
		for _, value := range t.values[from:to] {
			if value != 0 && slices.Contains(other.values[from:to], value) {
				if weight = commonValue; isUnique(value) {
					return unique
				}
			}
		}
		return weight
	}
	title, date := weigh(titleValue, dateValue, uniqueValue, otherValue), weigh(dateValue, firstName, uniqueValue, otherDate)
	// A reader that cannot read a date takes the time of its poll. An entry that it has not seen would be later.
	mayBeMadeUp := date < 0 && t.isPrivate != other.isPrivate && t.isPrivate == (t.values[dateValue] > other.values[dateValue])
	if mayBeMadeUp {
		date = 0
	}
	score := title + date + weigh(linkValue, titleValue, uniqueValue, otherValue) + weigh(firstName, valueCount, uniqueName, otherValue)
	if t.text != 0 && t.text == other.text {
		return score + commonValue
	}
	if title < 0 && date < 0 { // the next item of a feed that reuses its id and link
		return 0
	}
	if mayBeMadeUp && title > 0 && score == title { // the title is all that both have
		return backlogScore
	}
	return score
}
