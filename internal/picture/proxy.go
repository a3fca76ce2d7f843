package picture

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"log/slog"
	"net/http"
	"strconv"
	"strings"

	"golang.org/x/sync/semaphore"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/poller"
	"github.com/idemfeed/idem/internal/sanitize"
	"github.com/idemfeed/idem/internal/store"
)

// Prefix begins the path of each picture. The rest is SIGNATURE/FEED/ADDRESS.
const Prefix = "/pictures/"

// maxRequests bounds the pictures that are fetched at once, and so their memory.
const maxRequests = 16

// keySetting holds the signing key, which all nodes share.
const keySetting store.Setting = "picture key"

// Mode says which pictures go through the server.
type Mode string

// The modes. The zero value means Insecure.
const (
	// Insecure is for http: pictures on an https: server, which browsers would not load.
	Insecure Mode = "insecure"
	All      Mode = "all"
	None     Mode = "none"
)

// Service makes proxies.
type Service struct {
	store  *store.Store
	poller *poller.Poller
}

// New returns a Service.
func New(s *store.Store, p *poller.Poller) *Service { return &Service{store: s, poller: p} }

// Proxy rewrites the addresses of pictures, and answers the requests for them.
// The zero value rewrites nothing.
type Proxy struct {
	service *Service
	mode    Mode
	base    frontend.Base
	logger  *slog.Logger
	key     []byte
	slots   *semaphore.Weighted
}

// Proxy returns the proxy of a server.
func (s *Service) Proxy(ctx context.Context, mode Mode, base frontend.Base, logger *slog.Logger) Proxy {
	if mode == None {
		return Proxy{}
	}
	key, err := s.loadKey(ctx)
	if err != nil {
		logger.Warn("the addresses of pictures will work only until the server stops", "error", err)
		key = rand.Text()
	}
	return Proxy{service: s, mode: mode, base: base, logger: logger, key: []byte(key), slots: semaphore.NewWeighted(maxRequests)}
}

// loadKey returns the signing key, and makes one if there is none.
func (s *Service) loadKey(ctx context.Context) (key string, err error) {
	if key, err = s.store.Read(ctx).Setting(keySetting); err != nil || key != "" {
		return key, err
	}
	err = s.store.Write(ctx, func(tx *store.Tx) (err error) {
		if key, err = tx.Setting(keySetting); err != nil || key != "" {
			return err
		}
		key = rand.Text()
		return tx.Set(keySetting, key)
	})
	return key, err
}

// Enabled reports whether the proxy can take any picture.
func (p Proxy) Enabled() bool { return p.service != nil }

// TakesAll reports whether the proxy takes every picture.
func (p Proxy) TakesAll() bool { return p.Enabled() && p.mode == All }

// ForAll returns the proxy in the mode All, unless it is not enabled.
func (p Proxy) ForAll() Proxy {
	p.mode = All
	return p
}

// active reports whether any picture goes through the server for the sender of r.
func (p Proxy) active(r *http.Request) bool {
	return p.TakesAll() || p.Enabled() && strings.HasPrefix(p.base.URL(r, ""), "https:")
}

// Address returns where the sender of r should load a picture of a feed from.
func (p Proxy) Address(r *http.Request, feed model.FeedID, address string) string {
	scheme, _, _ := strings.Cut(strings.ToLower(address), ":")
	if !p.active(r) || scheme != "http" && (scheme != "https" || !p.TakesAll()) {
		return address
	}
	signed := strconv.FormatInt(int64(feed), 10) + "/" + base64.RawURLEncoding.EncodeToString([]byte(address))
	return p.base.URL(r, Prefix+p.sign(signed)+"/"+signed)
}

// Rewrite applies Address to each picture in the sanitised HTML of a feed's entry.
func (p Proxy) Rewrite(r *http.Request, feed model.FeedID, html string) string {
	if !p.active(r) {
		return html
	}
	return sanitize.RewritePictures(html, func(address string) string { return p.Address(r, feed, address) })
}

func (p Proxy) sign(text string) string {
	mac := hmac.New(sha256.New, p.key)
	mac.Write([]byte(text))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:18])
}

// ServeHTTP answers the paths below Prefix. It asks for no login, since apps load
// pictures without one.
func (p Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	feed, address, valid := p.parse(r.URL.Path)
	if !valid {
		http.NotFound(w, r)
		return
	}
	if err := p.serve(w, r, feed, address); err != nil {
		status, message := frontend.Explain(p.logger, r, err)
		http.Error(w, message, status)
	}
}

// parse reads a path that Address has made, and reports false for any other.
func (p Proxy) parse(path string) (feed model.FeedID, address string, valid bool) {
	signature, signed, _ := strings.Cut(strings.TrimPrefix(path, Prefix), "/")
	if !p.Enabled() || !hmac.Equal([]byte(signature), []byte(p.sign(signed))) {
		return 0, "", false
	}
	number, encoded, _ := strings.Cut(signed, "/")
	id, numberErr := strconv.ParseInt(number, 10, 64)
	decoded, addressErr := base64.RawURLEncoding.DecodeString(encoded)
	return model.FeedID(id), string(decoded), numberErr == nil && addressErr == nil
}

func (p Proxy) serve(w http.ResponseWriter, r *http.Request, feed model.FeedID, address string) error {
	ctx := r.Context()
	f, err := p.service.store.Read(ctx).Feed(feed)
	if err != nil {
		return err
	}
	if err := p.slots.Acquire(ctx, 1); err != nil {
		return err
	}
	defer p.slots.Release(1)
	response, err := p.service.poller.GetLinked(ctx, f, fetch.Request{URL: address, Resource: fetch.Picture})
	if failure, isFetch := errors.AsType[*fetch.Error](err); isFetch {
		// Only the kind, since the details would tell an attacker about the server's network.
		return frontend.Refusef(http.StatusBadGateway, "the picture cannot be fetched (%s)", failure.Kind)
	} else if err != nil {
		return err
	}
	defer response.Release()
	found, isPicture := Detect(response.Body, response.ContentType)
	if !isPicture {
		return frontend.Refusef(http.StatusBadGateway, "the address does not lead to a picture")
	}
	found.Write(w, "private, max-age=604800")
	return nil
}
