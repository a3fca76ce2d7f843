package store

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/idemfeed/idem/internal/model"
)

func TestAFewEntriesAreLookedUpByKeyAndManyAreReadInOrderOfDate(t *testing.T) {
	s, err := OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "idem.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	keys := model.KeyRange(1, maxSorted+1)
	err = s.Write(t.Context(), func(tx *Tx) error {
		entries, documents := make([]NewEntry, len(keys)), make([]Document, len(keys))
		for i, key := range keys {
			entries[i], documents[i] = NewEntry{Key: key, Content: &Content{Body: Body{0}}}, Document{key, []string{"common"}}
		}
		documents[0].Words = []string{"common", "rare"}
		if err := tx.insertEntries(1, entries, entries[0].FirstSeen); err != nil {
			return err
		}
		return tx.Index(documents)
	})
	if err != nil {
		t.Fatal(err)
	}
	word := func(word string) Term { return Term{Test: HasPhrase, Phrase: Phrase{Words: []string{word}}} }
	not := func(term Term) Term { term.Not = true; return term }
	const byKey, byDate = "USING PRIMARY KEY (account_id=? AND key=?)", "INDEX states_"
	for name, c := range map[string]struct {
		filter model.Filter
		terms  []Term
		want   string
	}{
		"a rare word":             {terms: []Term{word("rare")}, want: byKey},
		"a rare word, unread":     {filter: model.Filter{Unread: true}, terms: []Term{word("rare")}, want: byKey},
		"a rare word, next page":  {filter: model.Filter{After: model.Position{Key: 9}}, terms: []Term{word("rare")}, want: byKey},
		"a rare and a common one": {terms: []Term{word("common"), word("rare")}, want: byKey},
		"either of two rare ones": {terms: []Term{{Test: AnyOf, Operands: []Term{word("rare"), word("absent")}}}, want: byKey},
		"a few keys":              {filter: model.Filter{Keys: keys[:maxSorted]}, want: byKey},
		"a term with a few keys":  {terms: []Term{{Test: InKeys, Keys: keys[:3]}}, want: byKey},
		"a common word":           {terms: []Term{word("common")}, want: byDate},
		"without a rare word":     {terms: []Term{not(word("rare"))}, want: byDate},
		"many keys":               {filter: model.Filter{Keys: keys}, want: byDate},
		"everything":              {want: byDate},
	} {
		c.filter.Limit = 50
		reader := s.Read(t.Context()).For(model.OwnerID)
		clauses, err := reader.listing(Selection{c.filter, c.terms})
		if err != nil {
			t.Fatal(err)
		}
		plan, err := collect(reader.Shared, func(step *string) []any { return []any{new(int), new(int), new(int), step} },
			`EXPLAIN QUERY PLAN SELECT s.dated, s.key FROM states s`+clauses.text, clauses.args...)
		if err != nil {
			t.Fatal(err)
		}
		sorts := strings.Contains(plan[len(plan)-1], "TEMP B-TREE FOR ORDER BY")
		if !strings.Contains(plan[0], c.want) || sorts != (c.want == byKey) {
			t.Errorf("%s: want %q, got the plan\n%s", name, c.want, strings.Join(plan, "\n"))
		}
	}
}
