// Package api is the JSON API.
//
// An operation is a method of call, listed in routes.go. The struct tags of its
// argument say what a request may hold, and its result is the answer:
//
//	path, query  the name of a parameter
//	json         the name of a field of the body, required unless it has omitempty
//	default      the value of a query parameter that is not given
//	enum         the values that a string may have, separated by spaces
//	min, max     the range of a number
//	doc          its description
//
// A test generates openapi.json from those types, and checks real answers
// against it. The server validates each request against openapi.json. After a
// change, run:
//
//	go test ./internal/api -run Description -update
package api

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"github.com/idemfeed/idem/internal/account"
	"github.com/idemfeed/idem/internal/auth"
	"github.com/idemfeed/idem/internal/extract"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/maintenance"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/output"
	"github.com/idemfeed/idem/internal/picture"
	"github.com/idemfeed/idem/internal/webhook"
)

// root begins the path of every operation.
const root = "/api/v1"

// Options are what the API works with.
type Options struct {
	Accounts    *account.Service
	Libraries   *library.Service
	Outputs     *output.Service
	Webhooks    *webhook.Service
	Articles    *extract.Service
	Maintenance *maintenance.Service
	Gate        *auth.Gate
	Base        frontend.Base
	Pictures    picture.Proxy
	Logger      *slog.Logger
}

// call is one request and its answer.
type call struct {
	*Options
	// library is that of the account which sent the request.
	library *library.Library
	ctx     context.Context
	w       http.ResponseWriter
	r       *http.Request
}

// route is an operation with its place in the API.
type route struct {
	method, path  string
	name, summary string
	status        int
	// in and out are zero values of the operation's argument and result.
	in, out any
	serve   func(call, *document) error
}

type (
	// none is the input or result of an operation that has none.
	none struct{}
	// opmlFile is the input of an operation that reads the body itself, or the
	// result of one that has written it.
	opmlFile struct{}
	// accountFile is the same for an account's export.
	accountFile struct{}
	// problem is the answer to a request that failed.
	problem struct {
		Error        string   `json:"error"`
		Consequences []string `json:"consequences,omitempty" doc:"With the status 409: what the change would do. Repeat the request with confirm=true to agree."`
	}
)

// isFile reports whether an operation's input or result is a file.
func isFile(value any) bool {
	switch value.(type) {
	case opmlFile, accountFile:
		return true
	}
	return false
}

// operation makes a route. pattern is a method and a path below root.
func operation[In, Out any](pattern string, status int, name string, do func(call, In) (Out, error), summary string) route {
	method, path, _ := strings.Cut(pattern, " ")
	rt := route{method: method, path: path, name: name, summary: summary, status: status, in: *new(In), out: *new(Out)}
	writesBody := isFile(rt.out)
	rt.serve = func(c call, spec *document) error {
		var in In
		if err := spec.decodeRequest(c.w, c.r, rt, &in); err != nil {
			return err
		}
		out, err := do(c, in)
		switch {
		case err != nil, writesBody:
			return err
		case status == http.StatusNoContent:
			c.w.WriteHeader(status)
			return nil
		}
		return frontend.WriteJSON(c.w, status, out)
	}
	return rt
}

// New returns the handler of the paths below /api/.
func New(options Options) http.Handler {
	var spec document
	if err := json.Unmarshal(description, &spec); err != nil {
		panic("api: openapi.json is not valid: " + err.Error())
	}
	mux := http.NewServeMux()
	handle := func(pattern string, serve func(call) error) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			account, err := options.Gate.CheckBearer(w, r)
			if err == nil {
				err = serve(call{Options: &options, library: options.Libraries.For(account), ctx: r.Context(), w: w, r: r})
			}
			if err != nil {
				status, message := frontend.Explain(options.Logger, r, err)
				answer := problem{Error: message}
				if needed, ok := errors.AsType[*model.ConfirmationError](err); ok {
					answer.Consequences = needed.Consequences
				}
				_ = frontend.WriteJSON(w, status, answer) // strings can always be encoded
			}
		})
	}
	methods := map[string][]string{}
	for _, rt := range routes {
		handle(rt.method+" "+root+rt.path, func(c call) error { return rt.serve(c, &spec) })
		methods[rt.path] = append(methods[rt.path], rt.method)
	}
	// The mux's own refusals would not be JSON.
	for path, allowed := range methods {
		handle(root+path, func(c call) error {
			c.w.Header().Set("Allow", strings.Join(allowed, ", "))
			return frontend.Refusef(http.StatusMethodNotAllowed, "this path takes only %s", strings.Join(allowed, ", "))
		})
	}
	handle("/", func(call) error {
		return frontend.Refusef(http.StatusNotFound, "the API has no such path; %s%s/openapi.json lists them", options.Base.Path(), root)
	})
	mux.HandleFunc("GET "+root+"/openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", jsonType)
		_, _ = w.Write(description) // a client that has left needs no answer
	})
	return mux
}

// Refuse is http.Error in the API's format.
func Refuse(w http.ResponseWriter, message string, status int) {
	_ = frontend.WriteJSON(w, status, problem{Error: message}) // a string can always be encoded
}
