package web

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/idemfeed/idem/internal/model"
)

// outcome names what a write did. The address of the next page has this name and
// not the message, so that a link cannot put its own words on a page.
type outcome string

const (
	markedAll         outcome = "marked"
	undone            outcome = "undone"
	splitOff          outcome = "split"
	merged            outcome = "merged"
	subscribed        outcome = "subscribed"
	alreadySubscribed outcome = "already-subscribed"
	saved             outcome = "saved"
	moved             outcome = "moved"
	polled            outcome = "polled"
	unsubscribed      outcome = "unsubscribed"
	fetchedOlder      outcome = "older"
	fetchedSomeOlder  outcome = "some-older"
	noOlder           outcome = "no-older"
	removed           outcome = "removed"
	muted             outcome = "muted"
	revoked           outcome = "revoked"
	retried           outcome = "retried"
	tested            outcome = "tested"
	skipped           outcome = "skipped"

	passwordChanged outcome = "password"
	passwordReset   outcome = "reset"
	userAdded       outcome = "user"
)

// In these, "#" stands for a number of entries.
var outcomeMessages = map[outcome]string{
	markedAll:         "Marked # as read.",
	undone:            "Undone: the entries are back.",
	splitOff:          "Split off. This is now an entry of its own, and later polls will keep the two apart.",
	merged:            "Merged. The entry has the revisions and ids of both.",
	subscribed:        "Subscribed. The feed brought #.",
	alreadySubscribed: "You are already subscribed to this feed.",
	saved:             "Saved.",
	moved:             "Moved. The feed keeps its entries and what you have read.",
	polled:            "Polled: # new or updated.",
	fetchedOlder:      "The older pages brought #.",
	fetchedSomeOlder:  "The older pages brought #. There are more: fetch them again.",
	noOlder:           "This feed links no older pages.",
	unsubscribed:      "Unsubscribed. Starred entries stay, and subscribing again brings back the rest.",
	removed:           "Removed.",
	muted:             "Muted. Matching entries stay out of the unread list, and nothing is deleted.",
	revoked:           "Revoked. It no longer works.",
	retried:           "The webhook was tried again.",
	tested:            "The receiver accepted the test.",
	skipped:           "Skipped. The webhook goes on with the next change.",

	passwordChanged: "Your password is saved, and your other logins have ended.",
	passwordReset:   "The password is reset, and the account’s logins have ended.",
	userAdded:       "Added. They can log in now.",
}

// notice reports the write that led to a page.
type notice struct {
	Text string
	// Undo, unless 0, is the batch that the notice offers to undo.
	Undo model.Batch
	// Failed counts the feeds that a poll of all of them could not read.
	Failed int
}

// at returns an address with a parameter that makes its page show the outcome.
func (o outcome) at(address string) string {
	return withQuery(address, url.Values{"done": {string(o)}})
}

// counted is like at, for an outcome whose message has a number of entries.
func (o outcome) counted(address string, entries int) string {
	return withQuery(o.at(address), url.Values{"n": {decimal(entries)}})
}

func noticeOf(r *http.Request) notice {
	fields := r.URL.Query()
	entries, _ := positive[int](fields.Get("n"))
	batch, _ := positive[model.Batch](fields.Get("batch"))
	failed, _ := positive[int](fields.Get("failed"))
	words := outcomeMessages[outcome(fields.Get("done"))]
	return notice{Text: strings.Replace(words, "#", plural(entries, "entry", "entries"), 1), Undo: batch, Failed: failed}
}
