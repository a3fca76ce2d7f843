package fetch

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// Request describes one request. Only URL is required.
type Request struct {
	URL string
	// Resource chooses the Accept header and the size limit.
	Resource Resource
	// MaxSize, unless zero, replaces the Resource's size limit.
	MaxSize int64
	// FirstBytes, unless zero, asks for only that many bytes with a Range
	// header. No more are read if the server ignores it.
	FirstBytes int64
	// Resend lets [Client.Send] repeat the request after a 307 or 308.
	Resend bool

	// ETag and LastModified are the validators of the last response, if any.
	// They are sent only to ValidatorsFrom, the URL of that response, since
	// another page's 304 says nothing about the document. The default is URL.
	ETag           string
	LastModified   string
	ValidatorsFrom string

	UserAgent string
	// Username, Password and Header go to the host of URL and to no other.
	// Header, which may hold a Cookie, replaces default headers of the same name.
	Username string
	Password string
	Header   http.Header
	// Proxy replaces the environment's proxy. See [ParseProxy].
	Proxy string
	// Certificate holds PEM certificates to trust besides the system's.
	Certificate string

	// Reach is ReachUnknown only for an address that a user gave and that has
	// not answered yet. An address found in a document takes the Reach of that
	// document.
	Reach Reach
	// PublicOnly refuses every private address, whatever Reach says: that of
	// URL, of a redirect and of Proxy. The environment's proxy is exempt.
	PublicOnly bool
}

func (r *Request) hasPassword() bool { return r.Username != "" || r.Password != "" }

// hasSecrets reports whether the request carries something that only its own host may see.
func (r *Request) hasSecrets() bool { return r.hasPassword() || len(r.Header) > 0 }

// Resource is the kind of document that a request expects.
type Resource uint8

// The resources, with their size limits.
const (
	Feed    Resource = iota // Options.MaxSize; a gzip file is unpacked
	Page                    // 8 MiB
	Icon                    // 1 MiB
	Picture                 // 16 MiB; not paced, since a browser is waiting for it
	Other                   // Options.MaxSize; any media type
)

var resources = [...]struct {
	accept  string
	maxSize int64
}{
	Feed: {accept: "application/atom+xml, application/rss+xml, application/feed+json, " +
		"application/rdf+xml;q=0.9, application/xml;q=0.9, text/xml;q=0.9, */*;q=0.8"},
	Page:    {"text/html, application/xhtml+xml, */*;q=0.8", 8 << 20},
	Icon:    {"image/*, */*;q=0.8", 1 << 20},
	Picture: {"image/*, */*;q=0.8", 16 << 20},
	Other:   {accept: "*/*"},
}

// reservedHeaders are those that the client or the transport must control.
var reservedHeaders = []string{
	"Accept-Encoding", "Connection", "Content-Length", "Host", "If-Modified-Since", "If-None-Match", "Keep-Alive",
	"Proxy-Authorization", "Range", "Te", "Trailer", "Transfer-Encoding", "Upgrade",
}

// ParseHeader reads a line such as "Cookie: a=1", and returns the name in its
// canonical form. The value may be empty. An error never quotes the value.
func ParseHeader(line string) (name, value string, err error) {
	name, value, found := strings.Cut(line, ":")
	name, value = http.CanonicalHeaderKey(strings.TrimSpace(name)), strings.TrimSpace(value)
	switch {
	case !found || !httpguts.ValidHeaderFieldName(name):
		return "", "", errors.New(`a header is written as "Name: value", with no space in the name`)
	case slices.Contains(reservedHeaders, name):
		return "", "", fmt.Errorf("the header %s cannot be set", name)
	case !httpguts.ValidHeaderFieldValue(value):
		return "", "", fmt.Errorf("the header %s cannot hold line breaks or control characters", name)
	}
	return name, value, nil
}

// ParseProxy reads the address of an http, https, socks5 or socks5h proxy,
// which may hold a user name and password. Without a scheme it is http. An
// error never quotes the address.
func ParseProxy(text string) (*url.URL, error) {
	if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
		text = "http://" + text
	}
	proxy, err := url.Parse(text)
	if err != nil || !hasHost(proxy) || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, proxy.Scheme) {
		return nil, errors.New("a proxy is written as http://HOST:PORT, https://HOST:PORT or socks5://HOST:PORT")
	}
	return &url.URL{Scheme: proxy.Scheme, User: proxy.User, Host: proxy.Host}, nil
}

// ParseCertificates returns the certificates of a PEM or DER file as PEM, and
// leaves out all else, such as a private key.
func ParseCertificates(data []byte) (string, error) {
	var der []byte
	_, text, isPEM := strings.Cut(string(data), "-----BEGIN")
	if !isPEM {
		der = data
	}
	for block, rest := pem.Decode([]byte("-----BEGIN" + text)); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			der = append(der, block.Bytes...)
		}
	}
	certificates, err := x509.ParseCertificates(der)
	if err != nil || len(certificates) == 0 {
		return "", errors.New("no certificate found: one starts with -----BEGIN CERTIFICATE-----")
	}
	var encoded []byte
	for _, certificate := range certificates {
		encoded = append(encoded, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw})...)
	}
	return string(encoded), nil
}
