package match

// Change says what a poll did to an entry.
type Change string

// The changes that a decision can report.
const (
	New          Change = "new"
	Unchanged    Change = "unchanged"    // also when only noise differs
	Updated      Change = "updated"      // the content changed, whatever the id did
	Reidentified Change = "reidentified" // the id changed, and at most the addresses with it
)

// Action says what the archive should do with a row of the document.
type Action int

// The actions. Of the rows that are one entry, at most one has an action
// other than Keep.
const (
	// Keep leaves the entry's content as it is. If the change is Reidentified,
	// Known.Latest takes the row's id.
	Keep Action = iota
	// Add stores the row as the entry's next revision, or its first, points at
	// it, and makes the row Known.Latest.
	Add
	// Return points the entry at the earlier revision Decision.Revision, and
	// makes the row Known.Latest.
	Return
	// Refresh makes the row Known.Latest without adding a revision: it differs
	// from the current revision by noise alone.
	Refresh
)

// Decision says which entry one row of the document is, and why.
type Decision struct {
	// Key is the entry. For an entry that is new in this poll it is 0 until
	// Result.Settle has been called.
	Key Key
	// First is the index of the first row of the document that is this entry.
	// Only that row can have the change New.
	First  int
	Change Change
	Action Action
	// Revision is the number of the revision to Return to.
	Revision int
	// Digest is the row's digest, to be stored with a revision.
	Digest Digest
	// Edited reports that a reader would see a difference: an update that only
	// moved the entry's addresses is no edit.
	Edited bool
	// Noise reports, with the action Refresh, that a reader could see the
	// difference, such as a count that this feed changes in most entries. An
	// archive that must lose no text keeps such a row beside the revisions.
	Noise bool
	// Reason gives the evidence in sentences for a subscriber. The wording may
	// change between versions.
	Reason string
}
