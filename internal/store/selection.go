package store

import (
	"slices"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/model"
)

// Selection is a filter whose feed, folder, view and query have been turned into terms.
type Selection struct {
	model.Filter
	Terms []Term
}

// Test is what a term asks of an entry.
type Test int

// The tests.
const (
	InFeeds Test = iota
	HasPhrase
	DatedFrom // at Term.Time or later
	IsUnread
	IsStarred
	IsUpdated
	IsMuted
	InKeys
	AllOf // of Term.Operands; true if there are none
	AnyOf // of Term.Operands; false if there are none
)

// Term is one condition on an entry.
type Term struct {
	Test     Test
	Not      bool
	Feeds    []model.FeedID
	Keys     []model.Key
	Phrase   Phrase
	Time     time.Time
	Operands []Term
}

// UsesIndex reports whether one of the terms needs the search index.
func UsesIndex(terms []Term) bool {
	return slices.ContainsFunc(terms, func(term Term) bool { return term.Test == HasPhrase || UsesIndex(term.Operands) })
}

// Phrase is words that stand side by side. With Prefix, the last may go on.
type Phrase struct {
	Words  []string
	Prefix bool
}

// Document is the words by which an entry is found, in their order.
type Document struct {
	Key   model.Key
	Words []string
}

// Index stores the words of entries, in place of any that they had.
func (t *Tx) Index(documents []Document) error { return t.dialect.Index(t, documents) }

// MergeIndex is Dialect.MergeIndex.
func (t *Tx) MergeIndex(step int) (more bool, err error) { return t.dialect.MergeIndex(t, step) }

// and adds a condition.
func (s *statement) and(condition string, args ...any) {
	if s.text != "" {
		s.text += " AND "
	}
	s.text += condition
	s.args = append(s.args, args...)
}

// conditions returns the selection as conditions on a row of states named table.
// They leave out its position and the listing of copies.
func (r *AccountReader) conditions(s Selection, table string) statement {
	where := sqlOf(`#.account_id = ?`, r.account)
	if s.Deleted {
		where.and(`NOT #.listed AND EXISTS (SELECT 1 FROM entries x WHERE x.key = #.key AND x.status = 'deleted')`)
	} else {
		where.and(`(#.listed OR #.starred)`)
	}
	for _, flag := range []struct {
		set       bool
		condition string
	}{
		{s.Unread, `#.unread AND #.listed AND NOT #.muted`},
		{s.NotUnread, `NOT (#.unread AND #.listed AND NOT #.muted)`},
		{s.Read, `NOT #.unread`},
		{s.Starred, `#.starred`},
		{s.Updated, `#.updated`},
	} {
		if flag.set {
			where.and(flag.condition)
		}
	}
	if s.OmitsHidden() {
		where.and(`#.feed_id NOT IN (SELECT feed_id FROM subscriptions WHERE account_id = ? AND hidden)`, r.account)
	}
	if s.Keys != nil {
		where.and(`#.key IN ?*`, list(s.Keys))
	}
	if s.UpTo != 0 {
		// For a key that the account does not have, the order of the keys decides.
		where.and(`(#.arrival, #.key) <= (coalesce((SELECT arrival FROM states WHERE account_id = ? AND key = ?), #.arrival), ?)`, r.account, s.UpTo, s.UpTo)
	}
	const arrived = `(SELECT ` + arrivedAt + ` FROM entries e CROSS JOIN subscriptions u
		WHERE e.key = #.key AND u.account_id = #.account_id AND u.feed_id = e.feed_id)`
	if !s.ArrivedSince.IsZero() {
		where.and(arrived+` >= ?`, s.ArrivedSince)
	}
	if !s.ArrivedUntil.IsZero() {
		where.and(arrived+` <= ?`, s.ArrivedUntil)
	}
	r.Shared.addTerms(&where, s.Terms)
	where.text = strings.ReplaceAll(where.text, "#", table)
	return where
}

func (r *Reader) addTerms(where *statement, terms []Term) {
	var wanted [][]Phrase // looked up in one query, so that the index starts from the rarest word
	for _, term := range terms {
		if phrases := alternativePhrases(term); phrases != nil && !term.Not {
			wanted = append(wanted, phrases)
			continue
		}
		condition := r.condition(term)
		where.and(condition.text, condition.args...)
	}
	if len(wanted) > 0 {
		condition := r.matching(wanted)
		where.and(condition.text, condition.args...)
	}
}

// alternativePhrases returns the phrases of a term that asks only for any one of them, or nil.
func alternativePhrases(term Term) (phrases []Phrase) {
	if term.Test == HasPhrase {
		return []Phrase{term.Phrase}
	}
	for _, operand := range term.Operands {
		more := alternativePhrases(operand)
		if term.Test != AnyOf || operand.Not || more == nil {
			return nil
		}
		phrases = append(phrases, more...)
	}
	return phrases
}

var stateColumns = map[Test]string{IsUnread: `#.unread`, IsStarred: `#.starred`, IsUpdated: `#.updated`, IsMuted: `#.muted`}

func (r *Reader) condition(term Term) (condition statement) {
	switch phrases := alternativePhrases(term); {
	case phrases != nil:
		condition = r.matching([][]Phrase{phrases})
	case term.Test == InFeeds && len(term.Feeds) == 1:
		condition = sqlOf(`#.feed_id = ?`, term.Feeds[0])
	case term.Test == InFeeds:
		condition = sqlOf(`#.feed_id IN ?*`, list(term.Feeds))
	case term.Test == InKeys:
		condition = sqlOf(`#.key IN ?*`, list(term.Keys))
	case term.Test == DatedFrom:
		condition = sqlOf(`#.dated >= ?`, term.Time)
	case term.Test == AllOf:
		condition = sqlOf(`TRUE`)
		r.addTerms(&condition, term.Operands)
		condition.text = `(` + condition.text + `)`
	case term.Test == AnyOf:
		condition = sqlOf(`(FALSE`)
		for _, operand := range term.Operands {
			alternative := r.condition(operand)
			condition.text, condition.args = condition.text+` OR `+alternative.text, append(condition.args, alternative.args...)
		}
		condition.text += `)`
	default:
		condition = sqlOf(stateColumns[term.Test])
	}
	if term.Not {
		condition.text = `NOT (` + condition.text + `)`
	}
	return condition
}

// KeysWhere returns, in order, the account's entries for which all terms hold, listed or not.
func (r *AccountReader) KeysWhere(terms ...Term) ([]model.Key, error) {
	where := sqlOf(`#.account_id = ?`, r.account)
	r.Shared.addTerms(&where, terms)
	keys, err := column[model.Key](r.Shared, `SELECT s.key FROM states s WHERE `+strings.ReplaceAll(where.text, "#", "s"), where.args...)
	slices.Sort(keys) // ORDER BY would make the planner prefer the primary key to a selective index
	return keys, err
}

func (r *Reader) matching(groups [][]Phrase) statement {
	condition, args := r.dialect.Matching(`#.key`, groups)
	return sqlOf(condition, args...)
}

// maxSorted is the most entries that are looked up by key and then sorted. Where
// more match, reading the list in its order soon fills a page.
const maxSorted = 5000

// hasFewKeys reports whether a selection's keys or words leave at most maxSorted entries.
func (r *Reader) hasFewKeys(s Selection) (bool, error) {
	few := s.Keys != nil && len(s.Keys) <= maxSorted
	var wanted [][]Phrase
	for _, term := range s.Terms {
		few = few || !term.Not && term.Test == InKeys && len(term.Keys) <= maxSorted
		if phrases := alternativePhrases(term); phrases != nil && !term.Not {
			wanted = append(wanted, phrases)
		}
	}
	if few || len(wanted) == 0 {
		return few, nil
	}
	condition, args := r.dialect.Matching(`e.key`, wanted)
	matches, err := scalar[int](r, `SELECT count(*) FROM (SELECT 1 FROM entries e WHERE `+condition+` LIMIT ?) AS found`, append(args, maxSorted+1)...)
	return matches <= maxSorted, err
}

// listing returns the clauses, from WHERE on, that list a selection from states s.
func (r *AccountReader) listing(s Selection) (clauses statement, err error) {
	dated := `s.dated`
	if r.Shared.dialect.Embedded() {
		// SQLite does not know how many keys there are, and would read the whole index of dates to save sorting a few.
		if few, err := r.Shared.hasFewKeys(s); err != nil {
			return clauses, err
		} else if few {
			dated = `+s.dated`
		}
	}
	clauses = r.conditions(s, "s")
	if !s.Copies {
		// A copy is left out only if this same list has one that ranks before it.
		other := r.conditions(s, "o")
		clauses.and(`NOT EXISTS (SELECT 1 FROM copies mine CROSS JOIN copies ahead CROSS JOIN states o
			WHERE mine.key = s.key AND ahead.article = mine.article AND (ahead.rank, ahead.key) < (mine.rank, mine.key)
			AND o.account_id = s.account_id AND o.key = ahead.key AND (`+other.text+`) IS TRUE)`, other.args...)
	}
	operator, direction := "<", " DESC"
	if s.Order == model.OldestFirst || s.Order == model.FirstArrivedFirst {
		operator, direction = ">", ""
	}
	byDate := s.Order == model.NewestFirst || s.Order == model.OldestFirst
	switch {
	case s.After.Key != 0 && byDate:
		clauses.and(`(`+dated+`, s.key) `+operator+` (?, ?)`, s.After.Date, s.After.Key)
	case s.After.Key != 0:
		clauses.and(`s.key `+operator+` ?`, s.After.Key)
	}
	clauses.text = ` WHERE ` + clauses.text + ` ORDER BY `
	if byDate {
		clauses.text += dated + direction + `, `
	}
	clauses.text += `s.key` + direction + ` LIMIT ?`
	clauses.args = append(clauses.args, s.Limit)
	return clauses, nil
}

// Select returns the positions of a selection's entries, in its order. Its limit must be set.
func (r *AccountReader) Select(s Selection) ([]model.Position, error) {
	clauses, err := r.listing(s)
	if err != nil {
		return nil, err
	}
	return collect(r.Shared, func(p *model.Position) []any { return []any{timestamp{&p.Date}, &p.Key} },
		`SELECT s.dated, s.key FROM states s`+clauses.text, clauses.args...)
}

// Count returns the number of entries in a selection, up to its limit.
func (r *AccountReader) Count(s Selection) (int, error) {
	clauses, err := r.listing(s)
	if err != nil {
		return 0, err
	}
	return scalar[int](r.Shared, `SELECT count(*) FROM (SELECT 1 FROM states s`+clauses.text+`) AS selected`, clauses.args...)
}
