package publish

import (
	"errors"
	"fmt"
	"time"

	"github.com/idemfeed/idem/feed"
)

// Unlimited lifts the limit of [Options.Window] or [Options.MaxWithdrawals].
const Unlimited = -1

// DefaultMaxWithdrawals applies where [Options.MaxWithdrawals] is zero.
const DefaultMaxWithdrawals = 3

// Options says how to publish a draft. The zero value serves Atom 1.0.
type Options struct {
	// Feed names the feed, where one ledger serves several. Empty means "main".
	Feed string
	// Format is that of the feed to serve. Empty means Atom 1.0.
	Format feed.Format
	// Self is the address of the feed to serve, if it is not the draft's own.
	Self string
	// Window is how many of the newest entries to serve, or Unlimited. Zero
	// serves the newest 20 and every other entry of the draft.
	Window int

	// Authority is a domain or an email address that you hold. With it, minted
	// ids are tag URIs; without it, UUIDs.
	Authority string
	// LinkAsID gives an entry without an id its link for one, which is how most
	// readers have been telling such entries apart.
	LinkAsID bool

	// Minor publishes this draft's edits without moving their dates.
	Minor bool
	// MaxWithdrawals is how many entries may be withdrawn at once, or Unlimited.
	// Beyond it, the error is a [*WithdrawalError].
	MaxWithdrawals int
	// Delete names entries to remove from every feed of the ledger, even if drafts
	// list them. Restore names deleted or withdrawn entries to bring back. Each is
	// named by its published id, a draft's id or its link.
	Delete, Restore []string
	// Same overrules the matcher: the draft's entry at each index is the
	// published entry that the value names.
	Same map[int]string
	// New overrules the matcher: the draft's entries at these indexes are new.
	New []int

	// Now dates edits and deletions. Zero means the current time.
	Now time.Time
	// Drafted is when the generator wrote the draft, which helps to recognise
	// dates that are only the time of the build. Zero means Now.
	Drafted time.Time

	// DryRun makes [Run] and [RunSite] write nothing.
	DryRun bool
	// RequireLedger makes them fail with [ErrNoLedger] instead of starting one.
	RequireLedger bool
	// RedirectsPath is a file to which they write a line "OLD NEW 301" for each
	// [Redirect]. The file's lines about other addresses stay.
	RedirectsPath string
}

// Change says what happened to an entry. Later versions may add kinds.
type Change string

// The changes.
const (
	New          Change = "new"
	Unchanged    Change = "unchanged"
	Updated      Change = "updated"      // the content changed, whatever the id did
	Reidentified Change = "reidentified" // only the id changed
	Deleted      Change = "deleted"      // by a tombstone or by [Options.Delete]
	Withdrawn    Change = "withdrawn"    // it has vanished from the draft, while older entries remain
	Restored     Change = "restored"
	Absent       Change = "absent" // it has left the document, which deletes nothing
)

// Decision says under which id an entry is published, and why.
type Decision struct {
	// Index is the entry's place in the draft, from 0, or -1 if it has none.
	Index  int    `json:"index"`
	Change Change `json:"change"`
	// ID is the published id, in the form that the served format gives it.
	ID string `json:"id"`
	// DraftID is the id that the generator gave the entry.
	DraftID string `json:"draft_id,omitempty"`
	Title   string `json:"title"`
	// Reason is for people; its wording may change.
	Reason string `json:"reason"`
	// Served reports whether the entry is in the window.
	Served bool `json:"served"`
}

// Warning is something that the publisher should know before serving the feed.
type Warning struct {
	// Message is for people; its wording may change.
	Message string
	// Option names the field of [Options] or [SiteOptions] that is the remedy, if one is.
	Option string
	// Feed is the path of the site's feed that it concerns, if any.
	Feed string
}

// Result is the outcome of publishing a draft.
type Result struct {
	// Feed is the document to serve.
	Feed []byte
	// Ledger replaces the one that was given. Store it before serving Feed.
	Ledger []byte
	// Decisions has one element for each entry of the draft, in its order, and
	// then one for each other entry that left the draft, was deleted or restored.
	Decisions []Decision
	Warnings  []Warning
	// Losses lists what the served format cannot hold. The ledger keeps it.
	Losses []feed.Loss
	// Redirects lists every move that the ledger knows of, not just this draft's.
	Redirects []Redirect

	redirects redirectTable
}

// The errors about the ledger. Test for them with [errors.Is].
var (
	// ErrLedger means that it is damaged, is no ledger, or was written by a later version.
	ErrLedger = errors.New("the ledger cannot be used")
	// ErrNoLedger means that the file is missing, and [Options.RequireLedger] is set.
	ErrNoLedger = errors.New("there is no ledger")
)

// WithdrawalError means that more entries have vanished than
// [Options.MaxWithdrawals] allows, which is more often a failed build than the
// author's wish.
type WithdrawalError struct {
	// Entries has each of them once.
	Entries []Decision
}

func (e *WithdrawalError) Error() string {
	return fmt.Sprintf("this would withdraw %s at once", count(len(e.Entries), "entry", "entries"))
}
