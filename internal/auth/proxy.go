package auth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/idemfeed/idem/internal/account"
	"github.com/idemfeed/idem/internal/model"
)

// Proxy is a reverse proxy that authenticates people itself, and passes their
// names on in a header. The zero value is none.
type Proxy struct {
	header   string
	networks []netip.Prefix
}

// ParseProxy takes a header's name, and the proxy's addresses or networks with
// commas between them. Both may be empty, which gives the zero Proxy.
func ParseProxy(header, addresses string) (Proxy, error) {
	p := Proxy{header: strings.TrimSpace(header)}
	for _, text := range strings.Fields(strings.ReplaceAll(addresses, ",", " ")) {
		network, err := netip.ParsePrefix(text)
		if address, addressErr := netip.ParseAddr(text); addressErr == nil {
			network, err = address.Unmap().Prefix(address.Unmap().BitLen())
		}
		if err != nil {
			return Proxy{}, fmt.Errorf("%q is no IP address or network, such as 127.0.0.1 or 10.0.0.0/24", text)
		}
		if network.Bits() == 0 {
			return Proxy{}, fmt.Errorf("the network %s would let anybody claim any name; give the proxy's own address", text)
		}
		p.networks = append(p.networks, network)
	}
	switch {
	case (p.header == "") != (len(p.networks) == 0):
		return Proxy{}, errors.New("login by a proxy needs both the header and the proxy's address")
	case p.header != "" && !httpguts.ValidHeaderFieldName(p.header):
		return Proxy{}, fmt.Errorf("%q is no header name, such as Remote-User", header)
	}
	return p, nil
}

// Enabled reports whether there is a proxy.
func (p Proxy) Enabled() bool { return p.header != "" }

// nameIn returns the name that the proxy gave a request, or "". Only the
// connection's peer counts, since a client can write X-Forwarded-For.
func (p Proxy) nameIn(r *http.Request) (string, error) {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	if !slices.ContainsFunc(p.networks, func(n netip.Prefix) bool { return n.Contains(peer.Addr().Unmap().WithZone("")) }) {
		return "", nil
	}
	if len(r.Header.Values(p.header)) > 1 {
		return "", model.Forbiddenf("the request has the header %s more than once; the proxy must replace it, not add to it", p.header)
	}
	return strings.TrimSpace(r.Header.Get(p.header)), nil
}

// accountFromProxy returns the account with the name that the proxy gave.
func (g *Gate) accountFromProxy(ctx context.Context, name string) (model.Account, error) {
	found, err := g.accounts.Named(ctx, name)
	if errors.Is(err, model.ErrNotFound) {
		if !g.options.CreateAccounts {
			return found, model.Forbiddenf("no account is named %q; ask the administrator for one", name)
		}
		if found, err = g.accounts.Add(ctx, account.Draft{Name: name}); errors.Is(err, model.ErrInvalid) {
			if added, lookupErr := g.accounts.Named(ctx, name); lookupErr == nil { // a concurrent request was first
				found, err = added, nil
			}
		}
	}
	if found.Disabled {
		return model.Account{}, account.ErrDisabled
	}
	return found, err
}
