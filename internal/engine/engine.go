// Package engine connects Idem's parts on one database, and starts and stops
// their background work. It has no logic of its own.
package engine

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/account"
	"github.com/idemfeed/idem/internal/extract"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/icon"
	"github.com/idemfeed/idem/internal/index"
	"github.com/idemfeed/idem/internal/ingest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/maintenance"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/output"
	"github.com/idemfeed/idem/internal/picture"
	"github.com/idemfeed/idem/internal/poller"
	"github.com/idemfeed/idem/internal/store"
	"github.com/idemfeed/idem/internal/webhook"
)

// Options configure an Engine. The zero value is ready to use.
type Options struct {
	// Fetch has the limits on requests. Its MaxSize also bounds ingested documents.
	Fetch fetch.Options
	// Interval, unless 0, is the time between the polls of a feed whose subscribers have chosen none.
	Interval time.Duration
	// Now is the clock.
	Now func() time.Time
	// IndexProgress, unless nil, is called while a query waits for the search index.
	IndexProgress func(done, total int)
	// OnWait, unless nil, is called when a write has waited long for another process.
	OnWait func()
}

// Engine is Idem's parts on one database. They are safe for concurrent use, also
// by several processes.
type Engine struct {
	Accounts    *account.Service
	Libraries   *library.Service
	Outputs     *output.Service
	Webhooks    *webhook.Service
	Articles    *extract.Service
	Maintenance *maintenance.Service
	Poller      *poller.Poller
	Indexer     *index.Indexer
	Icons       *icon.Service
	Pictures    *picture.Service

	// Run does the background work until the context ends. It logs what goes wrong
	// and carries on. On PostgreSQL, package cluster replaces it to share the work among nodes.
	Run func(context.Context, poller.Observer)

	store  *store.Store
	client *fetch.Client
}

// Opener opens the engine on one kind of database.
type Opener func(ctx context.Context, database string, options Options) (*Engine, error)

// OpenSQLite opens the engine on a SQLite file, which it creates if need be.
func OpenSQLite(ctx context.Context, path string, options Options) (*Engine, error) {
	if err := CheckFileName(path); err != nil {
		return nil, err
	}
	s, err := store.OpenSQLite(ctx, path)
	if err != nil {
		return nil, err
	}
	return New(ctx, s, options)
}

// connectionString matches the keywords of libpq and of other drivers, and a URL that has lost a slash or its scheme.
var connectionString = regexp.MustCompile(`(?i)(^|[\s;])(host|hostaddr|server|port|dbname|user|password|pwd|service|sslmode)\s*=|` +
	`^\s*postgres(ql)?:|^[^/\\:@]+:[^/\\@]+@`)

// CheckFileName refuses the address of a server as the name of a SQLite file. Its
// error does not repeat the address, which may hold a password.
func CheckFileName(path string) error {
	if scheme, _, isURL := strings.Cut(path, "://"); isURL {
		return model.Invalidf("a %s:// address is no SQLite file; open PostgreSQL with the postgres package", scheme)
	}
	if connectionString.MatchString(path) {
		return model.Invalidf("a PostgreSQL connection string is no SQLite file; write it as a postgres:// URL")
	}
	return nil
}

// New returns an engine on a store. Closing the engine closes the store, and so does an error.
func New(ctx context.Context, s *store.Store, options Options) (*Engine, error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	s.OnWait = options.OnWait
	now := func() time.Time { return store.Truncate(options.Now()) }
	e := &Engine{store: s, client: fetch.New(options.Fetch), Accounts: account.New(s, now), Indexer: index.New(s)}
	ingester := ingest.New(s, cmp.Or(options.Fetch.MaxSize, fetch.DefaultMaxSize), now)
	e.Poller = poller.New(s, e.client, ingester, now)
	e.Poller.Interval = options.Interval
	e.Libraries = library.NewService(library.Parts{
		Store: s, Ingester: ingester, Poller: e.Poller, Indexer: e.Indexer, Now: now, IndexProgress: options.IndexProgress,
	})
	e.Outputs = output.New(s, e.Libraries, now)
	e.Webhooks = webhook.New(s, e.Libraries, e.client, now)
	e.Articles = extract.New(s, e.Libraries, e.client, now)
	e.Maintenance = maintenance.New(s, e.Libraries, now)
	e.Icons, e.Pictures = icon.New(s, e.Poller, now), picture.New(s, e.Poller)
	e.Run = e.runInProcess
	err := errors.Join(ingester.RefreshHashes(ctx), e.Libraries.UpgradeReleasedData(ctx))
	if err != nil && !errors.Is(err, store.ErrUnwritable) {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

// Owner returns the library of the owner's account.
func (e *Engine) Owner(ctx context.Context) (*library.Library, error) {
	owner, err := e.Accounts.Account(ctx, model.OwnerID)
	return e.Libraries.ForLocalUser(owner), err
}

// Close closes the database.
func (e *Engine) Close() error {
	e.Libraries.Close()
	e.client.Close()
	return e.store.Close()
}
