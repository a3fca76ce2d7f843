package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"time"
)

const (
	maxRedirects = 10

	// defaultHold is the pause for a host that asks for one without a Retry-After.
	defaultHold = time.Minute
	// maxHold keeps a mistaken Retry-After from blocking a host for months.
	maxHold = 24 * time.Hour
)

// exchange is the state of one request while its redirects are followed. Each
// HTTP round trip is a hop.
type exchange struct {
	client  *Client
	request Request
	method  string
	body    []byte
	maxSize int64

	origin    *url.URL // the address asked for
	address   *url.URL // the address of this hop
	permanent *url.URL // where the leading permanent redirects end
	hops      int      // redirects followed so far
	jar       http.CookieJar

	originReach Reach // of origin, as found
	reach       Reach // of permanent
	guarded     bool  // a public server has answered, so no private one may follow

	timeLeft time.Duration
	host     Host // whose slot in the pacer is held
	release  func()
}

func (c *Client) do(ctx context.Context, method string, request Request, body []byte) (*Response, error) {
	if request.PublicOnly {
		request.Reach = ReachPublic
	}
	origin, err := parseURL(nil, request.URL)
	if err != nil || !isWeb(origin) {
		return nil, &Error{Kind: BadAddress, Reach: request.Reach}
	}
	if origin.User != nil && !request.hasPassword() {
		request.Username = origin.User.Username()
		request.Password, _ = origin.User.Password()
	}
	origin.User = nil

	x := exchange{
		client: c, request: request, method: method, body: body,
		maxSize: cmp.Or(request.MaxSize, resources[request.Resource].maxSize, c.maxSize),
		origin:  origin, address: origin, permanent: origin, jar: c.jar,
		reach: request.Reach, guarded: request.Reach == ReachPublic,
		timeLeft: c.timeout,
	}
	defer x.releaseHost()
	response, err := x.run(ctx)
	if err == nil {
		return response, nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if failure, ok := errors.AsType[*Error](err); ok {
		failure.Reach = cmp.Or(request.Reach, x.originReach)
		failure.notFeed = request.Resource != Feed || x.isSend()
		failure.publicOnly = request.PublicOnly
	}
	return nil, err
}

func (x *exchange) isSend() bool { return x.method != http.MethodGet && x.method != http.MethodHead }

func (x *exchange) isPaced() bool { return !x.isSend() && x.request.Resource != Picture }

func (x *exchange) run(ctx context.Context) (*Response, error) {
	for ; x.hops <= maxRedirects; x.hops++ {
		route, err := x.client.network.route(ctx, x.address, x.allowedReach(), &x.request)
		if err != nil {
			return nil, err
		}
		if err := x.acquireHost(ctx, Host{Name: hostName(x.address), Private: route.private}); err != nil {
			return nil, err
		}
		response, err := x.hop(ctx, route)
		if response != nil || err != nil {
			return response, err
		}
	}
	return nil, &Error{Kind: TooManyRedirects, Host: x.origin.Host}
}

func (x *exchange) allowedReach() Reach {
	switch {
	case x.guarded:
		return ReachPublic
	case x.hops == 0:
		return x.request.Reach
	default:
		return ReachUnknown
	}
}

// acquireHost waits for the pacer. A redirect within a host keeps its slot.
func (x *exchange) acquireHost(ctx context.Context, host Host) error {
	if !x.isPaced() || x.release != nil && host.Name == x.host.Name {
		return nil
	}
	x.releaseHost()
	release, err := x.client.pacer.Acquire(ctx, host)
	if err != nil {
		return err
	}
	x.host, x.release = host, release
	return nil
}

func (x *exchange) releaseHost() {
	if x.release != nil {
		x.release()
		x.release = nil
	}
}

// hop makes one round trip. On a redirect it changes x.address and returns nothing.
func (x *exchange) hop(parent context.Context, route route) (*Response, error) {
	began := time.Now()
	ctx, cancel := context.WithTimeout(parent, x.timeLeft)
	defer cancel()
	defer func() { x.timeLeft -= time.Since(began) }()

	request := x.newRequest()
	answer, reach, err := x.client.network.send(ctx, route, request)
	x.recordReach(reach)
	if err != nil {
		return nil, x.wrapError(ctx, err)
	}
	defer answer.Body.Close()
	if x.jar != nil {
		x.jar.SetCookies(x.address, cookiesOf(answer))
	}

	switch status := answer.StatusCode; {
	case x.follows(status) && answer.Header.Get("Location") != "":
		peekBody(answer, cancel) // frees the connection for the next hop
		return nil, x.follow(answer)
	case status == http.StatusNotModified && isConditional(request):
		return x.newResponse(answer), nil
	case status/100 == 2 && (status != http.StatusPartialContent || x.request.FirstBytes > 0):
		response := x.newResponse(answer)
		if response.Body, err = x.readBody(ctx, answer, cancel); err != nil {
			return nil, x.wrapError(ctx, err)
		}
		return response, nil
	default:
		failure := x.statusError(parent, answer)
		failure.Detail = x.serverMessage(answer, peekBody(answer, cancel))
		return nil, failure
	}
}

func (x *exchange) readBody(ctx context.Context, answer *http.Response, cancel context.CancelFunc) ([]byte, error) {
	switch {
	case x.method == http.MethodHead:
		return nil, nil
	case x.isSend() && x.request.MaxSize == 0: // it has been accepted, whatever happens to the body
		return peekBody(answer, cancel), nil
	case x.request.FirstBytes > 0:
		return io.ReadAll(io.LimitReader(answer.Body, x.request.FirstBytes))
	}
	body, err := x.client.readBody(ctx, answer.Body, answer.ContentLength, answer.Header, x.maxSize)
	if err != nil || x.request.Resource != Feed || !bytes.HasPrefix(body, []byte(gzipMagic)) {
		return body, err
	}
	defer recycle(body)
	return x.client.readBody(ctx, bytes.NewReader(body), int64(len(body)), http.Header{"Content-Encoding": {"gzip"}}, x.maxSize)
}

// recordReach notes whether this hop's server turned out to be private.
func (x *exchange) recordReach(reach Reach) {
	if x.hops == 0 {
		x.originReach = reach
	}
	moved := x.hops > 0 && x.address == x.permanent
	if x.reach == ReachUnknown || moved && reach == ReachPublic {
		x.reach = reach
	}
	x.guarded = x.guarded || reach != ReachPrivate
}

func (x *exchange) newRequest() *http.Request {
	target := *x.address
	target.RawQuery = percentEncode(target.RawQuery, isUnsafeInQuery)
	request := &http.Request{Method: x.method, URL: &target, Header: http.Header{
		"Accept":          {resources[x.request.Resource].accept},
		"Accept-Encoding": {acceptEncoding},
		"User-Agent":      {cmp.Or(x.request.UserAgent, x.client.userAgent)},
	}}
	if x.isSend() {
		request.Header.Set("Accept", "*/*")
		request.ContentLength = int64(len(x.body))
	}
	if len(x.body) > 0 {
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(x.body)), nil }
	}
	if x.request.FirstBytes > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=0-%d", x.request.FirstBytes-1))
	}
	if x.request.FirstBytes > 0 || x.method == http.MethodHead {
		request.Header.Set("Accept-Encoding", "identity") // so that lengths are those of the file
	}
	x.addValidators(request.Header)
	if x.request.hasSecrets() && sharesCredentials(x.origin, x.address) {
		for name, values := range x.request.Header {
			request.Header[http.CanonicalHeaderKey(name)] = values
		}
		if x.request.hasPassword() {
			request.SetBasicAuth(x.request.Username, x.request.Password)
		}
	} else if len(x.body) > 0 {
		request.Header["Content-Type"] = x.request.Header["Content-Type"]
	}
	if x.jar != nil {
		addCookies(request, x.jar.Cookies(x.address))
	}
	return request
}

// addValidators makes the request conditional if this hop's address gave the validators.
func (x *exchange) addValidators(header http.Header) {
	source := x.origin
	if x.request.ValidatorsFrom != "" {
		source, _ = parseURL(nil, x.request.ValidatorsFrom)
	}
	if source == nil || hostName(source) != hostName(x.address) || source.Path != x.address.Path {
		return
	}
	// A signed redirect has a new query each time. Its ETag still identifies
	// the content, while a date would also fit any older page. A feed must not
	// move to a new address on the strength of a 304.
	sameQuery := source.RawQuery == x.address.RawQuery
	if x.request.ETag != "" && (sameQuery || x.address != x.permanent) {
		header["If-None-Match"] = []string{x.request.ETag}
	}
	if x.request.LastModified != "" && sameQuery {
		header["If-Modified-Since"] = []string{x.request.LastModified}
	}
}

func isConditional(request *http.Request) bool {
	return request.Header["If-None-Match"] != nil || request.Header["If-Modified-Since"] != nil
}

// follows reports whether a status is a redirect that this request follows.
func (x *exchange) follows(status int) bool {
	if x.isSend() {
		return x.request.Resend && (status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect)
	}
	return isRedirect(status)
}

func isRedirect(status int) bool {
	return isPermanent(status) || status == http.StatusFound ||
		status == http.StatusSeeOther || status == http.StatusTemporaryRedirect
}

func isPermanent(status int) bool {
	return status == http.StatusMovedPermanently || status == http.StatusPermanentRedirect
}

func (x *exchange) follow(answer *http.Response) error {
	next, err := parseURL(x.address, answer.Header.Get("Location"))
	if err != nil || !isWeb(next) {
		return &Error{Kind: BadRedirect, Host: x.address.Host}
	}
	next.User = nil
	if x.jar == nil && answer.Header["Set-Cookie"] != nil {
		x.jar, _ = cookiejar.New(nil) // never fails
		x.jar.SetCookies(x.address, cookiesOf(answer))
	}
	// If a feed with credentials moved to another host, the next poll would
	// send them there. Such a redirect counts as temporary.
	mayMove := !x.request.hasSecrets() || sharesCredentials(x.origin, next)
	if isPermanent(answer.StatusCode) && x.address == x.permanent && mayMove {
		x.permanent = next
	}
	x.address = next
	return nil
}

// statusError describes a status that brings no document, and holds a host that
// asks for a pause.
func (x *exchange) statusError(ctx context.Context, answer *http.Response) *Error {
	failure := &Error{Kind: BadStatus, Host: x.address.Host, Status: answer.StatusCode}
	now := time.Now()
	wait, named := retryAfter(answer.Header, now)
	// A 503 without Retry-After from a private server is one broken feed, not a rate limit.
	rateLimited := x.isPaced() && (answer.StatusCode == http.StatusTooManyRequests ||
		answer.StatusCode == http.StatusServiceUnavailable && (named || !x.host.Private))
	if rateLimited && !named {
		wait = defaultHold
	}
	if wait > 0 {
		failure.RetryAt = now.Add(min(wait, maxHold))
	}
	if rateLimited && wait > 0 {
		failure.cause = x.client.pacer.Hold(ctx, x.host.Name, failure.RetryAt)
	}
	// Behind a temporary redirect, it is not the feed's own address that is gone.
	if answer.StatusCode == http.StatusGone && x.address == x.permanent {
		failure.Kind = Gone
	}
	return failure
}
