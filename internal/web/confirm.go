package web

import (
	"net/http"
	"net/url"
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
	h.askedFirst = true
	q.Back = ownAddress(q.Back)
	body := confirmPage{question: q, Action: r.URL.RequestURI(), Fields: url.Values{confirmedField: {"yes"}}}
	for name, values := range r.PostForm {
		if name != nonceField {
			body.Fields[name] = values
		}
	}
	return true, h.render(w, r, page{Template: "confirm", Title: q.Title, Body: body})
}

// isConfirmed reports whether the request comes from the page of a question.
func isConfirmed(r *http.Request) bool { return r.PostForm.Has(confirmedField) }
