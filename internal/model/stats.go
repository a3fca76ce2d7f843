package model

import "time"

// Stats sums up the feeds of all accounts.
type Stats struct {
	// Working, Failing and Gone count feeds.
	Working, Failing, Gone int
	// Entries and Unread count every copy.
	Entries, Unread int
	Spared          int
	// Overdue is the longest that a feed has been due.
	Overdue time.Duration
}
