package store

import "github.com/idemfeed/idem/internal/model"

// Counter names a column whose next values can be allocated in any queue.
type Counter struct{ Table, Column string }

// Counters lists them.
var Counters = []Counter{entryKeys, articleNumbers}

var (
	entryKeys      = Counter{"entries", "key"}
	articleNumbers = Counter{"copies", "article"}
)

func nextNumbers[T ~int64](t *Tx, counter Counter, count int) ([]T, error) {
	if count == 0 {
		return nil, nil
	}
	numbers, err := t.dialect.NextNumbers(t, counter, count)
	converted := make([]T, len(numbers))
	for i, number := range numbers {
		converted[i] = T(number)
	}
	return converted, err
}

// NewKeys returns keys for new entries, in ascending order. Store those entries before asking again.
func (t *Tx) NewKeys(count int) ([]model.Key, error) {
	return nextNumbers[model.Key](t, entryKeys, count)
}

// NewArticles returns numbers for new articles. Store their memberships before asking again.
func (t *Tx) NewArticles(count int) ([]Article, error) {
	return nextNumbers[Article](t, articleNumbers, count)
}
