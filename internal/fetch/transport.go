package fetch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"net/url"
	"time"
)

// maxTransports bounds the cache of transports, whose keys users choose.
const maxTransports = 256

// transportKey is all that sets a connection apart. Each key has a pool of its
// own, so that a request never inherits a connection that it could not have made.
type transportKey struct {
	guarded     bool // dials no private address
	proxy       string
	certificate string
	http1       bool
}

func (n *network) transport(key transportKey) *http.Transport {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.transports[key] == nil {
		if len(n.transports) == maxTransports {
			clear(n.transports) // their connections close after IdleConnTimeout
		}
		n.transports[key] = n.newTransport(key)
	}
	return n.transports[key]
}

func (n *network) closeIdle() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, transport := range n.transports {
		transport.CloseIdleConnections()
	}
}

func (n *network) newTransport(key transportKey) *http.Transport {
	transport := &http.Transport{
		// A dial outlives the request that began it, and so needs its own limit.
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			dialer := net.Dialer{Timeout: n.timeout, KeepAlive: -1, Resolver: n.resolver}
			if key.guarded {
				dialer.Control = n.refusePrivate
			}
			return dialer.DialContext(ctx, network, address)
		},
		TLSClientConfig:        tlsConfig(key),
		TLSHandshakeTimeout:    n.timeout,
		ForceAttemptHTTP2:      !key.http1,
		DisableCompression:     true,
		MaxIdleConns:           2 * privateConcurrency,
		MaxIdleConnsPerHost:    privateConcurrency,
		IdleConnTimeout:        30 * time.Second,
		MaxResponseHeaderBytes: 256 << 10,
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: 15 * time.Second},
	}
	if key.proxy != "" {
		transport.Proxy = func(*http.Request) (*url.URL, error) { return url.Parse(key.proxy) }
	}
	return transport
}

func tlsConfig(key transportKey) *tls.Config {
	// Go no longer offers RSA key exchange by default. Some servers accept
	// nothing else, so these suites are offered, and Go puts them last.
	config := &tls.Config{CipherSuites: []uint16{
		tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384,
		tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA, tls.TLS_RSA_WITH_AES_128_CBC_SHA256,
	}}
	for _, suite := range tls.CipherSuites() {
		config.CipherSuites = append(config.CipherSuites, suite.ID)
	}
	if key.http1 { // the need to renegotiate is a usual reason to refuse HTTP/2 (RFC 9113, 9.2.1)
		config.Renegotiation = tls.RenegotiateOnceAsClient
	}
	if key.certificate != "" {
		var err error
		if config.RootCAs, err = x509.SystemCertPool(); err != nil {
			config.RootCAs = x509.NewCertPool()
		}
		config.RootCAs.AppendCertsFromPEM([]byte(key.certificate))
	}
	return config
}
