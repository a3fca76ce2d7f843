package pgstore

import (
	"strings"

	"github.com/idemfeed/idem/internal/store"
)

// anyWord is the only lexeme that the SQL function lexemes gives for more words
// than a tsvector can hold. No word has this sign.
const anyWord = "*"

func (dialect) Index(tx *store.Tx, documents []store.Document) error {
	if len(documents) == 0 {
		return nil
	}
	keys, words := make([]int64, len(documents)), make([]string, len(documents))
	for i, document := range documents {
		keys[i], words[i] = int64(document.Key), spaced(document.Words)
	}
	return tx.Exec(`INSERT INTO search (key, words) SELECT * FROM unnest(?::bigint[], ?::text[])
		ON CONFLICT (key) DO UPDATE SET words = excluded.words`, keys, words)
}

// MergeIndex has nothing to do, since autovacuum looks after a GIN index.
func (dialect) MergeIndex(*store.Tx, int) (more bool, err error) { return false, nil }

// spaced puts a space on both sides of every word.
func spaced(words []string) string { return " " + strings.Join(words, " ") + " " }

// Matching looks for the phrases in an entry's words. The condition on lexemes
// adds nothing to that, but lets the index find the entries that have the words.
func (dialect) Matching(key string, groups [][]store.Phrase) (condition string, args []any) {
	var queries, checks []string
	for _, group := range groups {
		var alternatives, searches []string
		for _, phrase := range group {
			query, text := "'"+strings.Join(phrase.Words, "' & '")+"'", spaced(phrase.Words)
			if phrase.Prefix {
				query, text = query+":*", strings.TrimSuffix(text, " ")
			}
			alternatives, searches = append(alternatives, query), append(searches, `strpos(found.words, ?) > 0`)
			args = append(args, text)
		}
		queries = append(queries, "("+strings.Join(alternatives, " | ")+")")
		checks = append(checks, "("+strings.Join(searches, " OR ")+")")
	}
	return `EXISTS (SELECT FROM search found WHERE found.key = ` + key + ` AND ` + strings.Join(checks, " AND ") +
		` AND lexemes(found.words) @@ ?::tsquery)`, append(args, strings.Join(queries, " & ")+" | '"+anyWord+"'")
}
