// Package server is the process behind "idem serve": it guards and mounts the
// HTTP frontends, and runs the engine's background work beside them. The frontends are
// listed in frontends.go.
package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/idemfeed/idem/internal/auth"
	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/poller"
)

// The bounds on a request.
const (
	maxHeaderSize = 64 << 10
	maxBodySize   = 16 << 20

	headerTimeout = 10 * time.Second
	readTimeout   = time.Minute
	// workTimeout leaves time to subscribe by way of a slow web page.
	workTimeout  = 2 * time.Minute
	writeTimeout = workTimeout + 30*time.Second
	idleTimeout  = 2 * time.Minute
	// shutdownTimeout is how long requests in progress may take during shutdown.
	shutdownTimeout = 5 * time.Second
)

// Server is one node.
type Server struct {
	config   Config
	listener net.Listener
}

// Listen checks a configuration and binds its port. Requests wait there until Serve.
func Listen(config Config) (*Server, error) {
	address, err := config.address()
	if err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, err
	}
	return &Server{config: config, listener: listener}, nil
}

// Close closes the listener.
func (s *Server) Close() { _ = s.listener.Close() }

// URL returns the address at which the server listens, with its sub-path.
func (s *Server) URL() string {
	return "http://" + s.listener.Addr().String() + s.config.Base.Path()
}

// Serve answers requests and does the background work until the context ends,
// and returns when both have stopped.
func (s *Server) Serve(ctx context.Context, e *engine.Engine) error {
	logger := s.config.Logger
	metrics := newMetrics(e.Maintenance)
	gate, err := s.newGate(ctx, e)
	if err != nil {
		return err
	}
	open, err := gate.Open(ctx)
	if err != nil {
		return err
	}
	guard, err := newGuard(s.config, gate, s.listener.Addr().(*net.TCPAddr).IP.IsLoopback())
	if err != nil {
		return err
	}
	web := newHTTPServer(&router{config: s.config, guard: guard, metrics: metrics, mounts: s.mounts(ctx, e, gate, metrics)}, logger)

	if base := s.config.Base; base.Origin() != "" {
		e.Poller.EnableWebSub(base.Origin() + base.Path() + webSubPrefix)
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var work sync.WaitGroup
	if s.config.Role != Web {
		work.Go(func() { e.Run(ctx, poller.Observer{Logger: logger, Polled: metrics.polled}) })
	}
	work.Go(func() {
		<-ctx.Done()
		deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
		defer cancel()
		if web.Shutdown(deadline) != nil {
			_ = web.Close() // which cancels the requests that are left
		}
	})
	logger.Info("listening", "address", s.URL()+"/", "role", string(s.config.Role), "login", !open)
	if !open && s.config.Role != Worker && !s.config.Proxy.Enabled() {
		if owner, err := e.Accounts.Account(ctx, model.OwnerID); err == nil && !gate.HasPassword(owner) && !owner.HasIdentity {
			logger.Warn("the owner has no password to log in with; set IDEM_PASSWORD, or run 'idem user password'")
		}
	}
	err = web.Serve(s.listener)
	stop()
	work.Wait()
	if !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	logger.Info("stopped")
	return nil
}

// newGate applies the owner's name and password. A worker takes no logins, so its settings change nothing.
func (s *Server) newGate(ctx context.Context, e *engine.Engine) (*auth.Gate, error) {
	c := s.config
	options := auth.Options{
		Password: c.Password, RequireLogin: c.RequireLogin, Provider: c.Provider, Proxy: c.Proxy, CreateAccounts: c.CreateAccounts,
		Base: c.Base, Logger: c.Logger,
	}
	if c.Role != Worker {
		owner, err := e.Accounts.ConfigureOwner(ctx, c.User, c.Password)
		if err != nil {
			return nil, err
		}
		options.User = owner.Name
	}
	return auth.New(e.Accounts, options), nil
}

func newHTTPServer(handler http.Handler, logger *slog.Logger) *http.Server {
	return &http.Server{
		Handler:           handler,
		MaxHeaderBytes:    maxHeaderSize,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       readTimeout,
		WriteTimeout:      writeTimeout,
		IdleTimeout:       idleTimeout,
		ErrorLog:          slog.NewLogLogger(logger.Handler(), slog.LevelError),
	}
}
