package web

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/idemfeed/idem/internal/model"
)

// confirmedField is set in a request that the user has agreed to.
const confirmedField = "confirmed"

// question asks whether to go on with a write that cannot be undone.
type question struct {
	// Title is the question, and Text says what will follow.
	Title, Text string
	// Items are the things concerned, if the title does not name them.
	Items []string
	// Button is the label of the button that agrees.
	Button string
	// Back is the page to which Cancel leads.
	Back string
}

type confirmPage struct {
	question
	// Action and Fields repeat the request.
	Action string
	Fields url.Values
}

// confirm shows a question, unless the request is the answer to one. If asked is
// true, the caller must return err and change nothing.
func (h *reader) confirm(w http.ResponseWriter, r *http.Request, q question) (asked bool, err error) {
	if isConfirmed(r) {
		return false, nil
	}
	return true, h.ask(w, r, q, confirmedField)
}

// ask shows a question whose button repeats the request with a further field.
func (h *reader) ask(w http.ResponseWriter, r *http.Request, q question, agreed string) error {
	h.askedFirst = true
	q.Back = localAddress(q.Back)
	body := confirmPage{question: q, Action: r.URL.RequestURI(), Fields: url.Values{agreed: {"yes"}}}
	for name, values := range r.PostForm {
		if name != nonceField {
			body.Fields[name] = values
		}
	}
	return h.render(w, r, page{Template: "confirm", Title: q.Title, Body: body})
}

// isConfirmed reports whether the request comes from the page of a question.
func isConfirmed(r *http.Request) bool { return r.PostForm.Has(confirmedField) }

// acceptedField is set in a request whose consequences the user has seen. It is not
// confirmedField, which may answer an earlier question that did not name them.
const acceptedField = "accepted"

// withConsequences asks when an action fails with a ConfirmationError, and runs it
// on a confirmed library when the user agrees.
func withConsequences(act action) action {
	return func(h *reader, w http.ResponseWriter, r *http.Request) error {
		if r.PostForm.Has(acceptedField) {
			h.library = h.library.Confirmed()
		}
		err := act(h, w, r)
		if needed, ok := errors.AsType[*model.ConfirmationError](err); ok {
			return h.ask(w, r, question{Title: needed.Question, Items: needed.Consequences, Button: "Go ahead", Back: "/feeds"}, acceptedField)
		}
		return err
	}
}
