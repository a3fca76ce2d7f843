package server

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"strings"

	"github.com/idemfeed/idem/internal/auth"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/picture"
)

// Role says which part of the work a node does.
type Role string

// The roles. Each answers /healthz and /metrics.
const (
	All    Role = "all"
	Web    Role = "web"    // the frontends, and no background work
	Worker Role = "worker" // the background work, and no frontends
)

// Config is what the owner chooses for a server.
type Config struct {
	// Listen is a host and port, or a port alone for loopback.
	Listen string
	Base   frontend.Base
	Role   Role
	// Pictures says which of the feeds' pictures go through the server.
	Pictures picture.Mode
	// User, unless empty, renames the owner. Password, unless empty, is the owner's.
	User, Password string
	// RequireLogin refuses requests without a login, whatever the database has.
	// A server that other machines can reach needs this, or a way to log in.
	RequireLogin bool
	// Provider, Proxy and CreateAccounts are those of auth.Options.
	Provider       *auth.Provider
	Proxy          auth.Proxy
	CreateAccounts bool
	Logger         *slog.Logger
}

// ErrNeedsPassword means that others could reach a server that has no password.
var ErrNeedsPassword = errors.New("it needs a password")

// address returns where to listen, unless the configuration is unsafe.
func (c Config) address() (*net.TCPAddr, error) {
	listen := strings.TrimSpace(c.Listen)
	if listen != "" && strings.Trim(listen, "0123456789") == "" {
		listen = "127.0.0.1:" + listen
	}
	address, err := net.ResolveTCPAddr("tcp", listen)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot listen on %q: %w; give a host and port, such as 127.0.0.1:8080", c.Listen, err)
	case c.Password != "" || c.RequireLogin || c.Provider != nil || c.Proxy.Enabled():
	case !address.IP.IsLoopback():
		return nil, fmt.Errorf("other machines can reach a server on %s, so %w", listen, ErrNeedsPassword)
	case c.Base.Host() != "" && !auth.IsLoopback(hostName(c.Base.Host())):
		return nil, fmt.Errorf("other machines can reach a server at %s, so %w", c.Base.Origin(), ErrNeedsPassword)
	}
	return address, nil
}

// hostName drops the port, the brackets and a final dot.
func hostName(host string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
}
