package poller

import (
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/fetch"
)

const (
	// After verifyAfter answers of 304 in a row, the next is checked by an
	// unconditional request, but not within verifyInterval of the last check.
	verifyAfter    = 9
	verifyInterval = 24 * time.Hour
	// distrustPeriod is for how long a validator is not sent after a wrong 304.
	distrustPeriod = 90 * 24 * time.Hour
)

// validatorState detects servers that answer 304 although the feed has changed.
type validatorState struct {
	// From is the address that gave the validators, if a redirect led there.
	From string `json:"from,omitempty"`
	// NotModified counts the answers of 304 in a row.
	NotModified int `json:"not_modified,omitempty"`
	// RunChecked is when such a run was last checked, and MismatchChecked when a
	// 304 was that came with other validators than it was asked about.
	RunChecked      time.Time `json:"run_checked,omitzero"`
	MismatchChecked time.Time `json:"mismatch_checked,omitzero"`
	// These validators are not sent until the given times.
	NoETagUntil         time.Time `json:"no_etag_until,omitzero"`
	NoLastModifiedUntil time.Time `json:"no_last_modified_until,omitzero"`
}

// makeConditional adds those of the validators that are trusted.
func (v validatorState) makeConditional(request *fetch.Request, etag, lastModified string, now time.Time) {
	request.ValidatorsFrom = v.From
	if !v.NoETagUntil.After(now) {
		request.ETag = etag
	}
	if !v.NoLastModifiedUntil.After(now) {
		request.LastModified = lastModified
	}
}

// countNotModified records a 304, and reports whether to check it.
func (v *validatorState) countNotModified(request fetch.Request, response *fetch.Response, now time.Time) (check bool) {
	mismatch := request.ETag != "" && !sameETag(request.ETag, response.ETag) ||
		request.LastModified != "" && request.LastModified != response.LastModified
	switch v.NotModified++; {
	case mismatch && now.Sub(v.MismatchChecked).Abs() >= verifyInterval:
		v.MismatchChecked = now
	case v.NotModified > verifyAfter && now.Sub(v.RunChecked).Abs() >= verifyInterval:
		v.RunChecked = now
	default:
		return false
	}
	return true
}

// distrust records that a request was answered 304 although the feed had changed
// to response. A validator that did not change with it is at fault, and if none
// is, the server ignores them all.
func (v *validatorState) distrust(request fetch.Request, response *fetch.Response, now time.Time) {
	etagStuck := request.ETag != "" && request.ETag == response.ETag
	dateStuck := request.LastModified != "" && request.LastModified == response.LastModified
	if etagStuck || !dateStuck {
		v.NoETagUntil = now.Add(distrustPeriod)
	}
	if dateStuck || !etagStuck {
		v.NoLastModifiedUntil = now.Add(distrustPeriod)
	}
	v.RunChecked, v.MismatchChecked = time.Time{}, time.Time{} // the remaining one is not proven yet
}

// sameETag ignores what compression adds to a tag: W/ before it, or a suffix such as -gzip.
func sameETag(a, b string) bool {
	bare := func(tag string) string {
		tag = strings.Trim(strings.TrimPrefix(tag, "W/"), `"`)
		for _, suffix := range []string{"-gzip", "-br", "-zstd"} {
			tag = strings.TrimSuffix(tag, suffix)
		}
		return tag
	}
	return bare(a) == bare(b)
}
