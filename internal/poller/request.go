package poller

import (
	"context"
	"net/http"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/background"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/scrape"
	"github.com/idemfeed/idem/internal/store"
)

// Fetched is what one request for a feed brought.
type Fetched struct {
	requested time.Time
	response  *fetch.Response
	bodyHash  store.Hash
	// document is nil if the feed has not changed.
	document *feed.Feed
	// state is that of the feed with the ID feedID, with the request counted in it.
	feedID model.FeedID
	state  pollState
	// checked is the conditional request whose 304 the response was fetched to check, or nil.
	checked *fetch.Request
}

// RequestFor returns a request for a feed's own address or for one that its
// documents name. It has the feed's User-Agent, proxy, certificate and reach,
// and its password and headers if the host may have them.
func RequestFor(f store.Feed, address string) fetch.Request {
	request := fetch.Request{
		URL: address, UserAgent: f.UserAgent, Reach: fetch.Reach(f.Reach),
		Proxy: f.Proxy, PublicOnly: f.PublicProxy, Certificate: f.Certificate,
	}
	if f.CredentialsFor != "" && fetch.SharesCredentials(f.CredentialsFor, address) {
		request.Username, request.Password = f.Credentials.Username, f.Credentials.Password
		request.Header = http.Header{}
		for name, value := range f.Headers.All() {
			request.Header.Set(name, value)
		}
	}
	return request
}

// request makes a conditional request, and checks a doubtful 304 with an unconditional one.
func (p *Poller) request(ctx context.Context, f store.Feed) (fetched Fetched, err error) {
	fetched = Fetched{requested: p.now(), bodyHash: f.BodyHash, feedID: f.ID, state: stateOf(f)}
	unconditional := RequestFor(f, f.Address)
	if f.Items != "" {
		unconditional.Resource = fetch.Page
	}
	conditional := unconditional
	fetched.state.Validators.makeConditional(&conditional, f.ETag, f.LastModified, fetched.requested)
	if fetched.response, err = p.client.Get(ctx, conditional); err != nil {
		return fetched, err
	}
	if fetched.response.NotModified && fetched.state.Validators.countNotModified(conditional, fetched.response, fetched.requested) {
		fetched.checked = new(conditional)
		if fetched.response, err = p.client.Get(ctx, unconditional); err != nil {
			return fetched, err
		}
	}
	if !fetched.response.NotModified {
		fetched.state.Validators.NotModified = 0
	}
	return fetched, nil
}

// parse parses a response's document, unless it is the one that was last stored.
func (p *Poller) parse(ctx context.Context, f store.Feed, fetched *Fetched) (err error) {
	response := fetched.response
	if response.NotModified {
		return nil
	}
	if fetched.bodyHash = store.Hash(xxh3.Hash(response.Body)); fetched.bodyHash == f.BodyHash {
		return nil
	}
	// A page that was followed by a selector may have moved to a feed.
	fetched.document, err = p.ingester.Parse(ctx, response.Body, response.URL, response.Charset)
	if f.Items == "" || err == nil {
		return err
	}
	return background.Recover(func() error {
		page, err := scrape.Parse(response.HTML(), response.URL)
		if err == nil {
			fetched.document, err = page.Feed(f.Items)
		}
		return err
	})
}

// download requests and parses a feed's document, whether or not it has changed.
func (p *Poller) download(ctx context.Context, f store.Feed) (Fetched, error) {
	f.Validators = store.Validators{}
	fetched, err := p.request(ctx, f)
	if err == nil {
		err = p.parse(ctx, f, &fetched)
	}
	return fetched, err
}
