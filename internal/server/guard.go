package server

import (
	"net/http"
	"slices"

	"github.com/idemfeed/idem/internal/auth"
	"github.com/idemfeed/idem/internal/frontend"
)

// forwardingHeaders are what a proxy adds to a request.
var forwardingHeaders = []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip", "Via"}

// guard rejects requests with a foreign Host, and cross-site writes, before any frontend sees them.
type guard struct {
	// ownNames, unless nil, are the only hosts beside loopback that a request
	// may name. This defeats DNS rebinding. A server that other machines can
	// reach has a password against that, and names that it cannot know.
	ownNames  []string
	gate      *auth.Gate
	crossSite *http.CrossOriginProtection
}

func newGuard(config Config, gate *auth.Gate, onLoopback bool) (*guard, error) {
	g := &guard{gate: gate, crossSite: http.NewCrossOriginProtection()}
	if onLoopback {
		g.ownNames = []string{hostName(config.Listen), hostName(config.Base.Host())}
	}
	if origin := config.Base.Origin(); origin != "" {
		// A proxy may replace the Host that Origin would be compared with.
		return g, g.crossSite.AddTrustedOrigin(origin)
	}
	return g, nil
}

func (g *guard) check(r *http.Request, allowCrossSite bool) error {
	if name := hostName(r.Host); g.ownNames != nil && !auth.IsLoopback(name) && !slices.Contains(g.ownNames, name) {
		return frontend.Refusef(http.StatusForbidden, "this server does not answer for the host %q; to serve that name, start it with --base-url and a password", name)
	}
	for _, header := range forwardingHeaders {
		if _, forwarded := r.Header[header]; !forwarded {
			continue
		}
		if open, err := g.gate.Open(r.Context()); err != nil {
			return err
		} else if open {
			return frontend.Refusef(http.StatusForbidden, "this request came through a proxy (it has the header %s), and the server has no password; set IDEM_PASSWORD", header)
		}
		break
	}
	if !allowCrossSite && g.crossSite.Check(r) != nil {
		return frontend.Refusef(http.StatusForbidden, "a page of another site sent this request, so it may not change anything; behind a proxy, check --base-url")
	}
	if r.ContentLength > maxBodySize {
		return &http.MaxBytesError{Limit: maxBodySize}
	}
	return nil
}

// setHeaders sets the default headers of every response. A frontend may replace them.
func setHeaders(header http.Header) {
	header.Set("Content-Security-Policy", "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-Frame-Options", "DENY")
	// No other site gets a referrer. Under "no-referrer" a browser would send our
	// own forms with "Origin: null" (Fetch, 3.2), which over plain HTTP cannot be
	// told from a cross-site request.
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("X-Robots-Tag", "noindex")
	header.Set("Cache-Control", "no-store")
}
