package idem

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

// Engine follows feeds in one database, as the owner's account. It is safe for
// concurrent use, and several processes may use the database at once.
type Engine struct {
	core    *engine.Engine
	library *library.Library
}

// Option configures an Engine.
type Option func(*engine.Options)

// WithUserAgent sets the User-Agent of the feeds that have none of their own.
// It should name your program, its version and a way to reach you.
func WithUserAgent(agent string) Option {
	return func(o *engine.Options) { o.Fetch.UserAgent = agent }
}

// WithTimeout bounds each request, with its redirects and body. The default is 30 seconds.
func WithTimeout(timeout time.Duration) Option {
	return func(o *engine.Options) { o.Fetch.Timeout = timeout }
}

// WithMaxSize bounds a document, in bytes after decompression. The default is 64 MiB.
func WithMaxSize(bytes int64) Option {
	return func(o *engine.Options) { o.Fetch.MaxSize = bytes }
}

// WithHTTPClient makes requests through the client's Transport, with its cookie
// Jar and Timeout. Idem still follows redirects and paces each host by itself.
func WithHTTPClient(client *http.Client) Option {
	return func(o *engine.Options) { o.Fetch.HTTPClient = client }
}

// WithInterval sets the time from a feed's poll to its next, from a minute to a
// week, for the feeds that have no Settings.Interval. By default Idem chooses it
// from each feed's pace, and it is at least 15 minutes.
func WithInterval(interval time.Duration) Option {
	return func(o *engine.Options) { o.Interval = interval }
}

// Open opens the SQLite database at path, which it creates or migrates if need
// be. It refuses a file that is not Idem's, and leaves it untouched.
func Open(ctx context.Context, path string, options ...Option) (*Engine, error) {
	return OpenWith(ctx, engine.OpenSQLite, path, options...)
}

// OpenWith is how package postgres opens an Engine. Programs call [Open] or postgres.Open.
func OpenWith(ctx context.Context, open engine.Opener, database string, options ...Option) (*Engine, error) {
	var chosen engine.Options
	for _, option := range options {
		option(&chosen)
	}
	if err := library.CheckInterval(chosen.Interval); err != nil {
		return nil, err
	}
	core, err := open(ctx, database, chosen)
	if err != nil {
		return nil, err
	}
	owner, err := core.Owner(ctx)
	if err != nil {
		return nil, errors.Join(err, core.Close())
	}
	return &Engine{core, owner}, nil
}

// Close closes the database.
func (e *Engine) Close() error { return e.core.Close() }

// Errors that the caller can correct. Test for them with errors.Is.
var (
	// ErrNotFound means that no entry, feed, folder or view has that key or name.
	ErrNotFound = model.ErrNotFound
	// ErrInvalid means that an address, document, query or request is not acceptable.
	ErrInvalid = model.ErrInvalid
	// ErrUnreachable means that an address could not be fetched, or holds no feed.
	ErrUnreachable = model.ErrUnreachable
)

// convertAll converts each value. Nil stays nil, and an empty slice empty.
func convertAll[From, To any](values []From, convert func(From) To) []To {
	if values == nil {
		return nil
	}
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = convert(value)
	}
	return converted
}
