package fetch

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
	"golang.org/x/net/http/httpproxy"
)

// Reach says whether a feed may lead to private addresses: loopback, local
// networks and all else that is not on the public Internet. The numbers are
// stable, so that they can be stored.
type Reach uint8

const (
	// ReachUnknown takes the Reach of the first server that answers.
	ReachUnknown Reach = iota
	// ReachPublic refuses private addresses, also by redirect or by DNS.
	ReachPublic
	// ReachPrivate allows them, until a redirect passes through a public server.
	ReachPrivate
)

// lookupTimeout bounds the look-up that precedes a request. Behind a proxy
// there may be no name server at all.
const lookupTimeout = 2 * time.Second

var (
	errPrivate   = errors.New("private address")
	addressCheck = ssrf.New(ssrf.WithAnyPort())
)

// isPrivate judges an IPv4 address that is wrapped in IPv6 by what is inside.
func isPrivate(address netip.Addr) bool {
	if ssrf.IPv6NAT64Prefix.Contains(address) {
		bytes := address.As16()
		address = netip.AddrFrom4([4]byte(bytes[12:]))
	}
	return addressCheck.SafeAddr(address.Unmap()) != nil
}

// network chooses the transport for each request, and enforces its Reach.
type network struct {
	timeout   time.Duration
	proxy     func(*url.URL) (*url.URL, error) // the environment's
	custom    http.RoundTripper                // the caller's, or nil
	resolver  *net.Resolver
	isPrivate func(netip.Addr) bool

	mu         sync.Mutex
	transports map[transportKey]*http.Transport
}

func newNetwork(timeout time.Duration) *network {
	config := httpproxy.FromEnvironment()
	all := cmp.Or(os.Getenv("ALL_PROXY"), os.Getenv("all_proxy"))
	config.HTTPProxy = cmp.Or(config.HTTPProxy, all)
	config.HTTPSProxy = cmp.Or(config.HTTPSProxy, all)
	return &network{
		timeout: timeout, proxy: config.ProxyFunc(), resolver: net.DefaultResolver, isPrivate: isPrivate,
		transports: map[transportKey]*http.Transport{},
	}
}

// refusePrivate is a dialer's Control. It sees the address after DNS, so a name
// that changes its address cannot get past it.
func (n *network) refusePrivate(_, address string, _ syscall.RawConn) error {
	if n.reachOf(address) != ReachPublic {
		return errPrivate
	}
	return nil
}

func (n *network) reachOf(address string) Reach {
	parsed, err := netip.ParseAddrPort(address)
	if err != nil || n.isPrivate(parsed.Addr()) {
		return ReachPrivate
	}
	return ReachPublic
}

// route is how one address is reached.
type route struct {
	transportKey
	custom  bool // by the caller's RoundTripper, and not by the key's transport
	private bool // as far as can be told before connecting
}

// isDirect reports whether this package dials the server itself.
func (r route) isDirect() bool { return r.proxy == "" && !r.custom }

func (n *network) route(ctx context.Context, address *url.URL, reach Reach, request *Request) (route, error) {
	r := route{transportKey: transportKey{certificate: request.Certificate}}
	var proxy *url.URL
	var err error
	switch {
	case request.Proxy != "":
		proxy, err = ParseProxy(request.Proxy)
		r.guarded = request.PublicOnly
	case n.custom != nil && request.Certificate == "":
		r.custom = true
	default:
		proxy, err = n.proxy(address)
	}
	if err != nil {
		return route{}, &Error{Kind: BadProxy, Host: address.Host, Detail: "its address is not valid"}
	}
	if proxy != nil {
		r.proxy = proxy.String()
	}
	switch {
	case !r.isDirect(): // the name is all that can be checked
		if r.private = n.looksPrivate(ctx, address.Hostname()); r.private && reach == ReachPublic {
			return route{}, &Error{Kind: PrivateAddress, Host: address.Host}
		}
	case reach == ReachPublic:
		r.guarded = true
	default:
		r.private = reach == ReachPrivate || n.looksPrivate(ctx, address.Hostname())
	}
	return r, nil
}

// privateDomains are top-level domains that are used only in local networks.
var privateDomains = []string{"localhost", "localdomain", "local", "internal", "arpa", "lan", "home", "corp"}

// looksPrivate judges a host without connecting to it. A name that does not
// resolve here counts as public.
func (n *network) looksPrivate(ctx context.Context, host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return n.isPrivate(address)
	}
	name := strings.TrimRight(strings.ToLower(host), ".")
	last := name[strings.LastIndexByte(name, '.')+1:]
	// No top-level domain starts with a digit, but a proxy may take 127.1 or
	// 0x7f000001 for an address, and complete a name that has no dot.
	if last == "" || last == name || slices.Contains(privateDomains, last) || '0' <= last[0] && last[0] <= '9' {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	addresses, _ := n.resolver.LookupNetIP(ctx, "ip", host)
	return slices.ContainsFunc(addresses, n.isPrivate)
}

// send makes one round trip, and tells where the server was if one was reached.
func (n *network) send(ctx context.Context, route route, request *http.Request) (*http.Response, Reach, error) {
	answer, reach, err := n.roundTrip(ctx, route, request)
	// net/http exports no type for the errors of HTTP/2. Only the first of these
	// promises that the server did not act on the request (RFC 9113, 7).
	if err != nil && !route.custom && (strings.Contains(err.Error(), "HTTP_1_1_REQUIRED") ||
		request.Method == http.MethodGet && strings.Contains(err.Error(), "PROTOCOL_ERROR")) {
		route.http1 = true
		return n.roundTrip(ctx, route, request)
	}
	return answer, reach, err
}

func (n *network) roundTrip(ctx context.Context, route route, request *http.Request) (*http.Response, Reach, error) {
	expected := ReachPublic
	if route.private {
		expected = ReachPrivate
	}
	var reach atomic.Uint32
	request = request.WithContext(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		if route.isDirect() {
			reach.Store(uint32(n.reachOf(info.Conn.RemoteAddr().String())))
		} else {
			reach.Store(uint32(expected))
		}
	}}))
	if request.GetBody != nil {
		request.Body, _ = request.GetBody() // reads from memory
	}
	transport := n.custom
	if !route.custom {
		transport = n.transport(route.transportKey)
	}
	answer, err := transport.RoundTrip(request)
	if err != nil {
		return nil, Reach(reach.Load()), err
	}
	if answer.Body == nil { // as http.Client allows a RoundTripper
		answer.Body = http.NoBody
	}
	return answer, cmp.Or(Reach(reach.Load()), expected), nil
}
