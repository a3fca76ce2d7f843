package importer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/model"
)

// Kind is a program, or an API, that data is imported from.
type Kind string

// The kinds. Connect takes the first two.
const (
	Miniflux     Kind = "miniflux"
	GoogleReader Kind = "greader"
	Newsboat     Kind = "newsboat"
)

// Login names a user on a reader's server.
type Login struct {
	Kind    Kind
	Address string
	// Without a User, Password is a Miniflux API key.
	User, Password string
	// PublicOnly forbids requests to private addresses.
	PublicOnly bool
}

const (
	// requestTimeout is long, since a small server is slow to list many entries.
	requestTimeout = 2 * time.Minute
	// maxAnswer bounds an answer, and so the memory. A page that is larger is asked for in halves.
	maxAnswer = 24 << 20
)

// Connect logs in and reads the subscriptions. The entries are read with the
// context that Source.Pages is given. Close the source afterwards.
func Connect(ctx context.Context, login Login) (*Source, error) {
	address, err := fetch.ParseAddress(login.Address)
	if err != nil {
		return nil, model.Invalidf("%w", err)
	}
	login.User, login.Password = cmp.Or(strings.TrimSpace(login.User), address.Username), cmp.Or(login.Password, address.Password)
	base, _, _ := strings.Cut(address.URL, "?")
	s := &server{
		Login: login, base: strings.TrimRight(base, "/"), host: fetch.HostName(address.URL),
		client: fetch.New(fetch.Options{Timeout: requestTimeout, MaxSize: maxAnswer}),
	}
	source := &Source{Name: strings.Join([]string{string(login.Kind), s.host, login.User}, " "), close: s.client.Close}
	switch {
	case login.Password == "":
		err = model.Invalidf("give the password, or for Miniflux an API key")
	case login.Kind == Miniflux:
		err = readMiniflux(ctx, s, source)
	case login.Kind == GoogleReader:
		err = readGoogleReader(ctx, s, source)
	default:
		err = model.Invalidf("%q is no kind of server; give miniflux or greader", login.Kind)
	}
	if err != nil {
		source.Close()
		return nil, err
	}
	return source, nil
}

// server makes the requests to another reader.
type server struct {
	Login
	base, host string
	client     *fetch.Client
	// auth has the credentials of each request.
	auth fetch.Request
}

// errNotTheAPI means that an answer is not what the API specifies.
var errNotTheAPI = errors.New("the answer is not one of that API")

// request makes a GET request or, with a form, a POST.
func (s *server) request(ctx context.Context, path string, form url.Values) ([]byte, error) {
	request := s.auth
	request.URL, request.Resource, request.MaxSize, request.PublicOnly = s.base+path, fetch.Other, maxAnswer, s.PublicOnly
	var response *fetch.Response
	var err error
	if form == nil {
		response, err = s.client.Get(ctx, request)
	} else {
		request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
		for name, values := range s.auth.Header {
			request.Header[name] = values
		}
		response, err = s.client.Send(ctx, http.MethodPost, request, []byte(form.Encode()))
	}
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

// requestJSON is request for an answer in JSON.
func requestJSON[T any](ctx context.Context, s *server, path string, form url.Values) (answer T, err error) {
	body, err := s.request(ctx, path, form)
	if err != nil {
		return answer, err
	}
	// PHP files that were saved with a byte order mark put one before their output.
	if err := json.Unmarshal(bytes.TrimPrefix(body, []byte("\ufeff")), &answer); err != nil {
		return answer, fmt.Errorf("%w: %w", errNotTheAPI, err)
	}
	return answer, nil
}

func statusOf(err error) int {
	if failure, ok := errors.AsType[*fetch.Error](err); ok {
		return failure.Status
	}
	return 0
}

// loginError words the failure of the first request. The two hints end the
// messages for credentials that were refused, and for an address without the API.
func (s *server) loginError(ctx context.Context, err error, refused, notFound string) error {
	switch status := statusOf(err); {
	case ctx.Err() != nil:
		return ctx.Err()
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return model.Invalidf("%s refused the login; %s", s.host, refused)
	case errors.Is(err, errNotTheAPI), status >= 300 && status < 500 && status != http.StatusTooManyRequests:
		return model.Unreachablef("%s has no %s", s.host, notFound)
	}
	return model.Unreachablef("cannot log in: %w", err)
}

// readError words the failure of a later request.
func (s *server) readError(ctx context.Context, what string, err error) error {
	return cmp.Or(ctx.Err(), model.Unreachablef("cannot read the %s from %s: %w", what, s.host, err))
}

// needsSmallerPage reports whether a request may succeed if it asks for fewer
// entries. PHP answers with 500 when it runs out of memory.
func needsSmallerPage(err error) bool {
	return errors.Is(err, fetch.TooLarge) || errors.Is(err, fetch.Timeout) || statusOf(err) >= http.StatusInternalServerError
}
