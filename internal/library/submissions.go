package library

import "crypto/sha256"

// Submission is one sending of a form, as two digests.
type Submission struct {
	// Form identifies one form of one page as it was served.
	Form [sha256.Size]byte
	// Content is what was sent with it. Since that may hold a password, it must
	// include a random value.
	Content [sha256.Size]byte
}
