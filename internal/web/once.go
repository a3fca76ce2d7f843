package web

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

// A reload or a double click sends a form twice. Each page therefore puts a
// random value into its forms, and a request that repeats the last one with that
// value is not run again. It gets the first one's answer, which may show a secret
// and so is kept only in memory. Once that is gone, or on another node, the
// database still knows the request, and it is refused.

const (
	// nonceField holds the random value. reader.js knows this name too.
	nonceField = "once"

	// The limits on the answers that are kept.
	answerLifetime = 10 * time.Minute
	maxAnswers     = 100
	maxAnswerSize  = 1 << 20
)

// withNonce adds a new random value to each form of a page that posts. Text from
// feeds cannot hold these tags, since it is escaped or sanitised.
func withNonce(html []byte) []byte {
	input := `<input type="hidden" name="` + nonceField + `" value="` + rand.Text() + `">`
	result := make([]byte, 0, len(html)+len(html)/8)
	for {
		end := bytes.Index(html, []byte("</form>"))
		if end < 0 {
			return append(result, html...)
		}
		result = append(result, html[:end]...)
		if start := bytes.LastIndex(html[:end], []byte("<form ")); start >= 0 && bytes.Contains(html[start:end], []byte(` method="post"`)) {
			result = append(result, input...)
		}
		result, html = append(result, "</form>"...), html[end+len("</form>"):]
	}
}

// once runs an action unless the request repeats an earlier one.
func once(act action) action {
	return func(h *reader, w http.ResponseWriter, r *http.Request) error {
		if r.PostForm.Get(nonceField) == "" {
			return act(h, w, r)
		}
		submission := submissionOf(r)
		a, isFirst := h.answers.begin(h.library.Account().ID, submission, h.now())
		for !isFirst {
			select {
			case <-a.done:
			case <-r.Context().Done():
				return r.Context().Err()
			}
			if a.status != 0 {
				a.replay(w)
				return nil
			}
			a, isFirst = h.answers.begin(h.library.Account().ID, submission, h.now())
		}
		defer h.answers.finish(a)

		// A browser drops the first request of a double click. Its work must go on.
		ctx, cancel := ignoreDisconnect(r.Context())
		defer cancel()
		switch claimed, err := h.library.Claim(ctx, submission); {
		case err != nil:
			return err
		case !claimed:
			return frontend.Refusef(http.StatusConflict, "this form was sent before, so nothing was done again")
		}
		recorder := &answerRecorder{ResponseWriter: w}
		err := act(h, recorder, r.WithContext(ctx))
		if err != nil || recorder.status >= http.StatusBadRequest || h.askedFirst {
			if err := h.library.Release(context.WithoutCancel(ctx), submission); err != nil {
				h.Logger.Warn("a refused form cannot be sent again unchanged", "error", err)
			}
		} else if recorder.body.Len() <= maxAnswerSize {
			a.status, a.header, a.body = recorder.status, recorder.header, recorder.body.Bytes()
		}
		return err
	}
}

// submissionOf hashes a request, so that no password and no large field is kept.
func submissionOf(r *http.Request) library.Submission {
	content := r.PostForm.Encode()
	if r.MultipartForm != nil {
		for _, name := range slices.Sorted(maps.Keys(r.MultipartForm.File)) {
			for _, file := range r.MultipartForm.File[name] {
				content += fmt.Sprintf("\n%q %d", file.Filename, file.Size)
			}
		}
	}
	return library.Submission{Form: sha256.Sum256([]byte(r.PostForm.Get(nonceField) + r.URL.RequestURI())), Content: sha256.Sum256([]byte(content))}
}

// ignoreDisconnect returns a context that keeps its parent's deadline, but does not
// end when the client disconnects.
func ignoreDisconnect(parent context.Context) (context.Context, context.CancelFunc) {
	if deadline, found := parent.Deadline(); found {
		return context.WithDeadline(context.WithoutCancel(parent), deadline)
	}
	return context.WithCancel(context.WithoutCancel(parent))
}

// answerCache holds the answers to recent submissions.
type answerCache struct {
	mu sync.Mutex
	// answers has the oldest first, and at most one for each form.
	answers []*answer
}

// answer is the response to a submission. Read status, header and body only once
// done is closed. The status stays 0 if there is nothing to replay.
type answer struct {
	account model.AccountID
	library.Submission
	began time.Time
	done  chan struct{}

	status int
	header http.Header
	body   []byte
}

// begin returns the answer to an equal submission, or else a new answer that the caller must finish.
func (c *answerCache) begin(account model.AccountID, s library.Submission, now time.Time) (a *answer, isNew bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.answers = slices.DeleteFunc(c.answers, func(a *answer) bool {
		return now.Sub(a.began) > answerLifetime || a.account == account && a.Form == s.Form && a.Content != s.Content
	})
	if i := slices.IndexFunc(c.answers, func(a *answer) bool { return a.account == account && a.Submission == s }); i >= 0 {
		return c.answers[i], false
	}
	if len(c.answers) == maxAnswers {
		c.answers = slices.Delete(c.answers, 0, 1)
	}
	a = &answer{account: account, Submission: s, began: now, done: make(chan struct{})}
	c.answers = append(c.answers, a)
	return a, true
}

// finish wakes the requests that wait for an answer, and drops it if it has nothing to replay.
func (c *answerCache) finish(a *answer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if a.status == 0 {
		c.answers = slices.DeleteFunc(c.answers, func(other *answer) bool { return other == a })
	}
	close(a.done)
}

func (a *answer) replay(w http.ResponseWriter) {
	maps.Copy(w.Header(), a.header.Clone())
	w.WriteHeader(a.status)
	_, _ = w.Write(a.body) // it fails only if the browser has disconnected
}

// answerRecorder passes a response on, and keeps a copy of its start: more than
// maxAnswerSize bytes only if the body is longer than that.
type answerRecorder struct {
	http.ResponseWriter
	status int
	header http.Header
	body   bytes.Buffer
}

func (r *answerRecorder) WriteHeader(status int) {
	r.status, r.header = status, r.Header().Clone()
	r.ResponseWriter.WriteHeader(status)
}

func (r *answerRecorder) Write(data []byte) (int, error) {
	if r.status == 0 {
		r.WriteHeader(http.StatusOK)
	}
	if r.body.Len() <= maxAnswerSize {
		r.body.Write(data)
	}
	return r.ResponseWriter.Write(data)
}
