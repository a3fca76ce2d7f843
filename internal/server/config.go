package server

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"strings"

	"github.com/idemfeed/idem/internal/face"
)

// Role says which part of the work a node does.
type Role string

// The roles. Each answers /healthz and /metrics.
const (
	All    Role = "all"
	Web    Role = "web"    // the faces, and no background work
	Worker Role = "worker" // the background work, and no faces
)

// Config is what the owner chooses for a server.
type Config struct {
	// Listen is a host and port, or a port alone for loopback.
	Listen string
	Base   face.Base
	Role   Role
	// User, unless empty, renames the owner. Password, unless empty, is the owner's.
	User, Password string
	// RequireLogin refuses requests without a login, whatever the database has.
	// A server that other machines can reach needs this or a Password.
	RequireLogin bool
	Logger       *slog.Logger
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
	case c.Password != "" || c.RequireLogin:
	case !address.IP.IsLoopback():
		return nil, fmt.Errorf("other machines can reach a server on %s, so %w", listen, ErrNeedsPassword)
	case c.Base.Host() != "" && !isLoopback(hostName(c.Base.Host())):
		return nil, fmt.Errorf("other machines can reach a server at %s, so %w", c.Base.Origin(), ErrNeedsPassword)
	}
	return address, nil
}

// hostName drops the port, the brackets and a final dot.
func hostName(host string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
}

// isLoopback judges a name without looking it up, since DNS is what an attacker controls.
func isLoopback(name string) bool {
	if address, err := netip.ParseAddr(name); err == nil {
		return address.IsLoopback()
	}
	return name == "localhost" || strings.HasSuffix(name, ".localhost") // RFC 6761, 6.3
}
