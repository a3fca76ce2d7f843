// Package fetch is the HTTP client for every request that Idem makes.
//
// A [Client] paces requests per host, limits their time and size, and keeps a
// public feed away from private addresses. It sends no Referer, and keeps a
// cookie only for the redirects of one request.
package fetch

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"
)

// The limits that apply where [Options] names none.
const (
	DefaultTimeout = 30 * time.Second
	DefaultMaxSize = 64 << 20
)

const defaultUserAgent = "Idem (+https://github.com/idemfeed/idem)"

// Options configure a [Client]. The zero value is ready to use.
type Options struct {
	// UserAgent is sent unless a request has its own.
	UserAgent string
	// Timeout limits one request with its redirects and its body. Time spent
	// waiting for the Pacer does not count.
	Timeout time.Duration
	// MaxSize limits a feed's body, in bytes after decompression.
	MaxSize int64
	// Pacer decides when a host may be asked. The default is [NewPacer].
	Pacer Pacer
	// HTTPClient, unless nil, supplies the Transport, the cookie Jar and the
	// default for Timeout. Redirects are still followed by this package. Since
	// that Transport does the dialling, a private address is recognised by
	// looking up its name beforehand. A request that has its own Proxy or
	// Certificate does not use the Transport.
	HTTPClient *http.Client
}

// Client makes requests. It is safe for concurrent use.
//
// If the context ends, its methods return the context's error. A failure of the
// Pacer is passed on, and any other error is an [*Error].
type Client struct {
	userAgent string
	timeout   time.Duration
	maxSize   int64
	pacer     Pacer
	network   *network
	jar       http.CookieJar // the caller's, or nil
	// largeBodies limits how many bodies are read beyond the pooled sizes at once.
	largeBodies *semaphore.Weighted
}

// New returns a Client. It reads the proxy variables of the environment once.
func New(options Options) *Client {
	own := cmp.Or(options.HTTPClient, new(http.Client))
	c := &Client{
		userAgent: cmp.Or(options.UserAgent, defaultUserAgent),
		timeout:   cmp.Or(max(options.Timeout, 0), max(own.Timeout, 0), DefaultTimeout),
		maxSize:   cmp.Or(min(max(options.MaxSize, 0), 1<<40), DefaultMaxSize),
		pacer:     options.Pacer,
		jar:       own.Jar,

		largeBodies: semaphore.NewWeighted(maxLargeBodies),
	}
	if c.pacer == nil {
		c.pacer = NewPacer()
	}
	c.network = newNetwork(c.timeout)
	c.network.custom = own.Transport
	if options.HTTPClient != nil && own.Transport == nil {
		c.network.custom = http.DefaultTransport
	}
	return c
}

// Close closes the idle connections. The Client remains usable.
func (c *Client) Close() { c.network.closeIdle() }

// Get fetches a document, following redirects.
func (c *Client) Get(ctx context.Context, request Request) (*Response, error) {
	return c.do(ctx, http.MethodGet, request, nil)
}

// Head is like Get, but makes a HEAD request. The Response has no Body.
func (c *Client) Head(ctx context.Context, request Request) (*Response, error) {
	return c.do(ctx, http.MethodHead, request, nil)
}

// Send makes a POST or PUT request, which succeeds if the status is 2xx. It
// does not wait for the Pacer, and follows redirects only with [Request.Resend].
// The Response's Body is at most the first 8 KiB, unless the request has a MaxSize.
func (c *Client) Send(ctx context.Context, method string, request Request, body []byte) (*Response, error) {
	return c.do(ctx, method, request, body)
}
