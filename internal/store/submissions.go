package store

import "time"

// ClaimSubmission records that a form was sent with some content. It reports
// false if that is what the form was last sent with. Records older than
// forgetBefore are dropped.
func (t *AccountTx) ClaimSubmission(form, content Hash, now, forgetBefore time.Time) (bool, error) {
	if err := t.Shared.Exec(`DELETE FROM submissions WHERE account_id = ? AND at < ?`, t.account, forgetBefore); err != nil {
		return false, err
	}
	changed, err := t.Shared.count(`INSERT INTO submissions (account_id, form_hash, content_hash, at) VALUES (?, ?, ?, ?)
		ON CONFLICT (account_id, form_hash) DO UPDATE SET content_hash = excluded.content_hash, at = excluded.at
		WHERE submissions.content_hash <> excluded.content_hash`, t.account, form, content, now)
	return changed > 0, err
}

// ReleaseSubmission undoes ClaimSubmission.
func (t *AccountTx) ReleaseSubmission(form, content Hash) error {
	return t.Shared.Exec(`DELETE FROM submissions WHERE account_id = ? AND form_hash = ? AND content_hash = ?`, t.account, form, content)
}
