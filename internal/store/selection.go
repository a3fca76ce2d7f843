package store

import (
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
)

// Term is one condition on an entry.
type Term struct {
	Test  Test
	Not   bool
	Feeds []model.FeedID
	// Phrases are alternatives.
	Phrases []Phrase
	Time    time.Time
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
		where.and(`#.key + 0 <= ?`, s.UpTo) // the sum keeps the planner on the index that gives the order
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
	var wanted [][]Phrase // asked of the index at once, so that the rarest word leads
	for _, term := range terms {
		var condition statement
		switch term.Test {
		case InFeeds:
			condition = sqlOf(`#.feed_id IN ?*`, list(term.Feeds))
			if len(term.Feeds) == 1 {
				condition = sqlOf(`#.feed_id = ?`, term.Feeds[0])
			}
		case HasPhrase:
			if !term.Not {
				wanted = append(wanted, term.Phrases)
				continue
			}
			condition = r.matching([][]Phrase{term.Phrases})
		case DatedFrom:
			condition = sqlOf(`#.dated >= ?`, term.Time)
		case IsUnread:
			condition = sqlOf(`#.unread`)
		case IsStarred:
			condition = sqlOf(`#.starred`)
		case IsUpdated:
			condition = sqlOf(`#.updated`)
		}
		if term.Not {
			condition.text = `NOT (` + condition.text + `)`
		}
		where.and(condition.text, condition.args...)
	}
	if len(wanted) > 0 {
		condition := r.matching(wanted)
		where.and(condition.text, condition.args...)
	}
}

func (r *Reader) matching(groups [][]Phrase) statement {
	condition, args := r.dialect.Matching(`#.key`, groups)
	return sqlOf(condition, args...)
}

// listing returns the clauses, from WHERE on, that list a selection from states s.
func (r *AccountReader) listing(s Selection) statement {
	clauses := r.conditions(s, "s")
	if !s.Copies {
		// A copy is left out only if this same list has one that ranks before it.
		other := r.conditions(s, "o")
		clauses.and(`NOT EXISTS (SELECT 1 FROM copies mine CROSS JOIN copies ahead CROSS JOIN states o
			WHERE mine.key = s.key AND ahead.article = mine.article AND (ahead.rank, ahead.key) < (mine.rank, mine.key)
			AND o.account_id = s.account_id AND o.key = ahead.key AND (`+other.text+`) IS TRUE)`, other.args...)
	}
	beyond, direction := "<", " DESC"
	if s.Order == model.OldestFirst || s.Order == model.FirstArrivedFirst {
		beyond, direction = ">", ""
	}
	byDate := s.Order == model.NewestFirst || s.Order == model.OldestFirst
	switch {
	case s.After.Key != 0 && byDate:
		clauses.and(`(s.dated, s.key) `+beyond+` (?, ?)`, s.After.Date, s.After.Key)
	case s.After.Key != 0:
		clauses.and(`s.key `+beyond+` ?`, s.After.Key)
	}
	clauses.text = ` WHERE ` + clauses.text + ` ORDER BY `
	if byDate {
		clauses.text += `s.dated` + direction + `, `
	}
	clauses.text += `s.key` + direction + ` LIMIT ?`
	clauses.args = append(clauses.args, s.Limit)
	return clauses
}

// Select returns the positions of a selection's entries, in its order. Its limit must be set.
func (r *AccountReader) Select(s Selection) ([]model.Position, error) {
	clauses := r.listing(s)
	return collect(r.Shared, func(p *model.Position) []any { return []any{timestamp{&p.Date}, &p.Key} },
		`SELECT s.dated, s.key FROM states s`+clauses.text, clauses.args...)
}

// Count returns the number of entries in a selection, up to its limit.
func (r *AccountReader) Count(s Selection) (int, error) {
	clauses := r.listing(s)
	return scalar[int](r.Shared, `SELECT count(*) FROM (SELECT 1 FROM states s`+clauses.text+`) AS selected`, clauses.args...)
}
