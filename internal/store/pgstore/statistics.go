package pgstore

import (
	"math/bits"

	"github.com/idemfeed/idem/internal/store"
)

// A session keeps a statement's plan until the table is analysed, and a plan for a small
// table may read all of it. Autovacuum looks once a minute, in which a small database
// can grow a thousandfold. So between these sizes, Idem analyses each time that the log
// or the number of feeds doubles.
const (
	minAnalysedRows = 1 << 8
	maxAnalysedRows = 1 << 19
)

// analyse updates the statistics of the columns by which polls look up rows.
const analyse = `ANALYZE (SKIP_LOCKED) states (account_id, key, feed_id), account_changes (account_id, seq), changes (seq, key),
	entries (key, feed_id, link_hash, title_hash), aliases (key, id_hash), copies (key, article, feed_id), subscriptions (account_id, feed_id),
	feeds (id, state, shareable), addresses (feed_id, address_hash)`

func (dialect) Grew(tx *store.Tx, before, after int64) error {
	if after < minAnalysedRows || before >= maxAnalysedRows || bits.Len64(uint64(max(before, 0))) == bits.Len64(uint64(max(after, 0))) {
		return nil
	}
	return tx.Exec(analyse)
}
