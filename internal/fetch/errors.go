package fetch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"time"
)

// Kind is a class of failure. It is an error, so that errors.Is(err, Gone)
// works, and its text suits a metric's label.
type Kind string

// The kinds of [Error].
const (
	BadAddress       Kind = "bad_address"        // not an http or https address
	BadBody          Kind = "bad_body"           // it does not decompress
	BadProxy         Kind = "bad_proxy"          // the proxy cannot be reached
	BadRedirect      Kind = "bad_redirect"       // to something that is no web address
	BadStatus        Kind = "bad_status"         // a status that brings no document
	Connection       Kind = "connection"         // refused, broken or not HTTP
	DNS              Kind = "dns"                // the name does not resolve
	Gone             Kind = "gone"               // 410 at the feed's own address
	Held             Kind = "held"               // not asked, since the host wants a pause
	PrivateAddress   Kind = "private_address"    // refused by the guard
	Timeout          Kind = "timeout"            // past the time limit
	TLS              Kind = "tls"                // a bad certificate or handshake
	TooLarge         Kind = "too_large"          // past the size limit
	TooManyRedirects Kind = "too_many_redirects" // most likely a loop
)

func (k Kind) Error() string { return string(k) }

// Error is a failed request. Its text is one line for a person, free of control
// characters. It names the host but never the path, query or credentials.
type Error struct {
	Kind Kind
	Host string
	// Status is the HTTP status, for BadStatus and Gone.
	Status int
	// RetryAt, unless zero, is when the server allows the next request. It is
	// at most a day away.
	RetryAt time.Time
	// Detail is the server's own short message, or the cause in plain words.
	Detail string
	// Reach is what to pass with the next request for the same address. It is
	// ReachUnknown only if no server has been reached yet.
	Reach Reach

	cause error
	// These choose the wording.
	notFeed, publicOnly bool
}

// HeldUntil is the error with which a [Pacer] refuses a host that is held.
func HeldUntil(host string, until time.Time) error {
	return &Error{Kind: Held, Host: host, RetryAt: until}
}

// Is reports whether target is the error's Kind.
func (e *Error) Is(target error) bool { return target == error(e.Kind) }

// Unwrap returns the underlying error, if there is one.
func (e *Error) Unwrap() error { return e.cause }

func (e *Error) Error() string {
	host := oneLine(e.Host)
	switch e.Kind {
	case BadAddress:
		return "the address is not a valid http or https address"
	case BadBody:
		return host + " sent a compressed document that is damaged: " + e.Detail
	case BadProxy:
		return "cannot use the proxy for " + host + ": " + e.Detail + "; check the feed's proxy setting, or HTTP_PROXY and HTTPS_PROXY"
	case BadRedirect:
		return host + " redirects to something that is not an http or https address"
	case BadStatus, Gone:
		return e.statusText(host)
	case DNS:
		return "cannot find the host " + host + ": " + e.Detail
	case Held:
		return host + " asked for a pause, and is not polled until " + clockTime(e.RetryAt)
	case PrivateAddress:
		if e.publicOnly {
			return "refused to connect to " + host + ": only the administrator may use a private address"
		}
		return "refused to connect to " + host + ", which is a private address: only an administrator may subscribe to one, and no public feed may lead to one"
	case Timeout:
		return host + " did not finish answering within the time limit of " + e.Detail
	case TLS:
		return "no secure (TLS) connection to " + host + ": " + e.Detail
	case TooLarge:
		return "the document from " + host + " is too large: the size limit is " + e.Detail
	case TooManyRedirects:
		return fmt.Sprintf("too many redirects from %s: gave up after %d", host, maxRedirects)
	default:
		return "the connection to " + host + " failed: " + e.Detail
	}
}

func (e *Error) statusText(host string) string {
	text := strings.TrimSpace(fmt.Sprintf("%s answered %d %s", host, e.Status, http.StatusText(e.Status)))
	if e.Detail != "" {
		text += " (“" + e.Detail + "”)"
	}
	switch {
	case e.notFeed && isRedirect(e.Status):
		text += ": redirects are not followed, so give the address that it leads to"
	case e.notFeed:
	case e.Kind == Gone:
		text += ": the feed has been removed permanently"
	case e.Status == http.StatusUnauthorized:
		text += ": check the feed's user name and password"
	case e.Status == http.StatusNotFound:
		text += ": check the address"
	case e.Status == http.StatusNotModified:
		text += " to a request that was not conditional"
	case !e.RetryAt.IsZero():
		text += ": waiting until " + clockTime(e.RetryAt)
	}
	return text
}

func clockTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04 MST") }

// wrapError turns a failure of the network or of a decoder into an Error.
func (x *exchange) wrapError(ctx context.Context, err error) *Error {
	e := &Error{Host: x.address.Host, cause: err}
	operation, _ := errors.AsType[*net.OpError](err)
	lookup, _ := errors.AsType[*net.DNSError](err)
	_, damaged := errors.AsType[damagedError](err)
	switch problem := tlsProblem(err); {
	case errors.Is(err, errPrivate):
		e.Kind = PrivateAddress
		if proxy, err := ParseProxy(x.request.Proxy); err == nil {
			e.Host = proxy.Host
		}
	case errors.Is(err, errTooLarge):
		e.Kind, e.Detail = TooLarge, byteSize(x.maxSize)
	case ctx.Err() != nil:
		// The cause is dropped, so that it is not taken for the end of the caller's context.
		e.Kind, e.Detail, e.cause = Timeout, x.client.timeout.String(), nil
	case operation != nil && (operation.Op == "proxyconnect" || strings.HasPrefix(operation.Op, "socks")):
		e.Kind, e.Detail = BadProxy, plainCause(err)
	case lookup != nil && lookup.IsNotFound:
		e.Kind, e.Detail = DNS, "there is no such name (DNS); check the address"
	case lookup != nil:
		e.Kind, e.Detail = DNS, "the name server (DNS) gave no answer; check the network"
	case problem != "":
		e.Kind, e.Detail = TLS, problem
	case damaged:
		e.Kind, e.Detail = BadBody, oneLine(err.Error())
	default:
		e.Kind, e.Detail = Connection, plainCause(err)
	}
	e.Detail = shorten(x.redact(e.Detail))
	return e
}

// tlsProblem describes a failure of TLS, and returns "" for any other.
func tlsProblem(err error) string {
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return "its certificate has expired or is not valid yet"
	}
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return "its certificate is for another name"
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return "its certificate is not signed by an authority that this machine trusts"
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return "it does not speak https; try http"
	}
	// Alerts and handshake failures have no exported type.
	if _, problem, ok := strings.Cut(err.Error(), "tls: "); ok {
		return oneLine(problem)
	}
	return ""
}

func plainCause(err error) string {
	switch {
	case errors.Is(err, syscall.ECONNREFUSED):
		return "connection refused"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		return "the server hung up before it had finished answering"
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return oneLine(strings.TrimPrefix(err.Error(), "net/http: "))
}

func byteSize(n int64) string {
	if n%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", n>>20)
	}
	return fmt.Sprintf("%d bytes", n)
}
