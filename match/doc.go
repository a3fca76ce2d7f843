// Package match decides which known entry each row of a feed document is, so
// that a reader shows no entry twice and loses none.
//
// The usual way is one hash for each entry: its id, else its link, else its
// text. That fails whenever the hashed value changes or repeats, as it does
// when a site moves, a typo is fixed, or a generator invents ids. This package
// matches a whole poll against the feed's past instead. Where a feed's ids
// have proved sound it follows them. Elsewhere it scores id, link, enclosure,
// title, date, text and position with weights that were fitted on labelled
// histories. In doubt, an entry is new. Every decision comes with a reason.
//
// The package is pure: it uses no clock, network or database, and the same
// polls always give the same decisions. A later version may decide a doubtful case
// better, and reads all that this one had stored.
//
// # In memory
//
// A [History] follows one feed, and is all that a small program needs:
//
//	var history match.History
//	...
//	poll := match.Poll{Entries: doc.Entries, Format: doc.Format, Time: time.Now()}
//	for i, decision := range history.Record(poll) {
//		if decision.Change == match.New {
//			show(doc.Entries[i])
//		}
//	}
//
// # With a database
//
// Implement the three methods of [Store] over a table of named values, and call
// [Record] for each poll. [Adopt] takes over the entries that you have already,
// and package storetest checks the store.
//
// # With tables of your own design
//
// Keep three things for each feed: its entries as [Known] describes them, a
// table of [Filing] rows, and one [Memory]. Implement [Archive] over the first
// two. Then, for each poll:
//
//  1. Call [Match]. It only reads, so it needs no write transaction.
//  2. Choose a key for each decision whose Change is [New], and call
//     [Result.Settle].
//  3. In one transaction, do each decision's [Action], record each row's id as
//     an alias ([Known.Apply] does both), add the filings, and replace the memory.
//
// Polls of one feed must not overlap. When the owner corrects a decision, tell
// the memory with [Memory.Split] or [Memory.Merge].
//
// # Cost
//
// A row that was in the last document costs one hash. The work for the others
// follows the size of the document, not the length of the feed's past.
package match
