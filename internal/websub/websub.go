// Package websub has the messages of a WebSub subscriber (www.w3.org/TR/websub).
// It makes no requests and keeps no state.
package websub

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/fetch"
)

// Lease is how long a subscription is asked for. A longer one is renewed as if it were this long.
const Lease = 10 * 24 * time.Hour

// Topic is a feed as its hub knows it. The zero value is a feed without a hub.
type Topic struct {
	Hub  string `json:"hub"`
	Self string `json:"self"`
}

// Discover returns the hub and topic that a response names in its Link headers
// or else in its document (section 4). Without a self link, the topic is the
// address that answered.
func Discover(response *fetch.Response, document *feed.Feed) Topic {
	header := response.Links()
	find := func(rel string) string {
		if i := slices.IndexFunc(header, func(l fetch.HeaderLink) bool { return slices.Contains(l.Rel, rel) }); i >= 0 {
			return header[i].URL
		}
		if i := slices.IndexFunc(document.Links, func(l feed.Link) bool { return l.Rel == rel }); i >= 0 {
			return document.Links[i].Href
		}
		return ""
	}
	link := find("hub")
	if link == "" {
		return Topic{}
	}
	hub, err := fetch.Resolve(response.URL, link)
	if err != nil {
		return Topic{}
	}
	self := find("self")
	if !strings.Contains(self, "://") { // an absolute one is kept as it is, since the hub compares it
		self, _ = fetch.Resolve(response.URL, self)
	}
	return Topic{Hub: hub, Self: cmp.Or(self, response.URL)}
}

// SubscriptionForm returns the body of a subscription request (section 5.1).
func SubscriptionForm(topic, callback, secret string) []byte {
	return []byte(url.Values{
		"hub.mode": {"subscribe"}, "hub.topic": {topic}, "hub.callback": {callback},
		"hub.secret": {secret}, "hub.lease_seconds": {strconv.Itoa(int(Lease.Seconds()))},
	}.Encode())
}

// Verification is a hub's GET request to the callback (sections 5.2 and 5.3).
type Verification struct {
	// Mode is "subscribe", "unsubscribe" or "denied".
	Mode, Topic, Challenge string
	Lease                  time.Duration
}

// ParseVerification reads the query of such a request.
func ParseVerification(query url.Values) Verification {
	v := Verification{Mode: query.Get("hub.mode"), Topic: query.Get("hub.topic"), Challenge: query.Get("hub.challenge"), Lease: Lease}
	if seconds, err := strconv.ParseUint(query.Get("hub.lease_seconds"), 10, 31); err == nil {
		v.Lease = min(time.Duration(seconds)*time.Second, Lease)
	}
	return v
}

var hashes = map[string]func() hash.Hash{"sha1": sha1.New, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New}

// IsSigned reports whether signature, the value of X-Hub-Signature, is that of the body (section 7.1).
func IsSigned(body io.Reader, signature, secret string) bool {
	method, digest, _ := strings.Cut(signature, "=")
	newHash := hashes[strings.ToLower(method)]
	claimed, err := hex.DecodeString(digest)
	if newHash == nil || err != nil {
		return false
	}
	mac := hmac.New(newHash, []byte(secret))
	_, err = io.Copy(mac, body)
	return err == nil && hmac.Equal(mac.Sum(nil), claimed)
}
