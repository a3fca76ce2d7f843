package library

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"time"

	"github.com/idemfeed/idem/internal/store"
)

// submissionLifetime is how long a Submission is remembered.
const submissionLifetime = 7 * 24 * time.Hour

// Submission is one sending of a form, as two digests.
type Submission struct {
	// Form identifies one form of one page as it was served.
	Form [sha256.Size]byte
	// Content is what was sent with it. Since that may hold a password, it must
	// include a random value.
	Content [sha256.Size]byte
}

func (s Submission) hashes() (form, content store.Hash) {
	return store.Hash(binary.BigEndian.Uint64(s.Form[:])), store.Hash(binary.BigEndian.Uint64(s.Content[:]))
}

// Claim records a submission. It reports false if the submission repeats the last
// one of its form, whichever server took that.
func (l *Library) Claim(ctx context.Context, s Submission) (first bool, err error) {
	form, content := s.hashes()
	now := l.parts.Now()
	err = l.data.Write(ctx, func(tx *store.AccountTx) (err error) {
		first, err = tx.ClaimSubmission(form, content, now, now.Add(-submissionLifetime))
		return err
	})
	return first, err
}

// Release deletes the record of a submission that changed nothing, so that it can be sent again.
func (l *Library) Release(ctx context.Context, s Submission) error {
	return l.data.Write(ctx, func(tx *store.AccountTx) error { return tx.ReleaseSubmission(s.hashes()) })
}
