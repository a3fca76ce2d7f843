package poller

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/idemfeed/idem/internal/background"
	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
	"github.com/idemfeed/idem/internal/websub"
)

const (
	// hubsAtOnce is how many subscription requests one step makes.
	hubsAtOnce = 4
	hubTimeout = 10 * time.Second
	// A hub that does not verify is asked again after firstHubRetry, and then less often.
	firstHubRetry = 5 * time.Minute
	maxHubRetry   = 7 * 24 * time.Hour
	// minRenewal keeps a hub that grants no time from being asked without pause.
	minRenewal = 5 * time.Second
)

// topicOf returns no topic for a feed with secrets or a proxy, whose reader a hub must not learn of.
func topicOf(f store.Feed, fetched Fetched) websub.Topic {
	if f.CredentialsFor != "" || f.Proxy != "" {
		return websub.Topic{}
	}
	return websub.Discover(fetched.response, fetched.document)
}

// saveTopic stores a feed's topic if it has changed, and returns its WebSub subscription, if any.
func saveTopic(tx *store.Tx, id model.FeedID, previous, topic websub.Topic) (store.WebSub, error) {
	if topic != previous {
		return store.WebSub{}, tx.ReplaceWebSub(store.WebSub{Feed: id, Hub: topic.Hub, Topic: topic.Self, Token: rand.Text(), Secret: rand.Text()})
	}
	if topic.Hub == "" {
		return store.WebSub{}, nil
	}
	return tx.WebSubOf(id)
}

// EnableWebSub lets the poller subscribe to hubs. A callback's address is the
// prefix followed by a token; its requests go to VerifyIntent and ReceivePush.
func (p *Poller) EnableWebSub(callbackPrefix string) { p.callbackPrefix.Store(&callbackPrefix) }

// HubsDue reports whether SubscribeToHubs has work to do.
func (p *Poller) HubsDue(ctx context.Context) (bool, error) {
	due, err := p.dueWebSubs(ctx)
	return len(due) > 0, err
}

func (p *Poller) dueWebSubs(ctx context.Context) ([]store.WebSub, error) {
	if p.callbackPrefix.Load() == nil {
		return nil, nil
	}
	return p.store.Read(ctx).DueWebSubs(p.now(), hubsAtOnce)
}

// SubscribeToHubs asks for a few of the subscriptions that are new or about to
// expire. It never asks to go on at once, which spaces out the requests to a hub.
func (p *Poller) SubscribeToHubs(ctx context.Context) (more bool, err error) {
	due, err := p.dueWebSubs(ctx)
	failures := make([]error, len(due))
	var requests sync.WaitGroup
	for i, s := range due {
		requests.Go(func() { failures[i] = background.Recover(func() error { return p.subscribeToHub(ctx, s) }) })
	}
	requests.Wait()
	return false, errors.Join(append(failures, err)...)
}

func (p *Poller) subscribeToHub(ctx context.Context, s store.WebSub) error {
	f, err := p.store.Read(ctx).Feed(s.Feed)
	if err != nil {
		return err
	}
	claimed := false // by this node, if several work on the database
	err = p.store.Write(ctx, func(tx *store.Tx) (err error) {
		claimed, err = tx.ClaimWebSub(s, p.now().Add(min(firstHubRetry<<min(s.Attempts, 16), maxHubRetry)))
		return err
	})
	if err != nil || !claimed {
		return err
	}
	request := fetch.Request{
		URL: s.Hub, Reach: fetch.Reach(f.Reach), Certificate: f.Certificate, Resend: true,
		Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}},
	}
	ctx, cancel := context.WithTimeout(ctx, hubTimeout)
	defer cancel()
	if _, err := p.client.Send(ctx, http.MethodPost, request, websub.SubscriptionForm(s.Topic, *p.callbackPrefix.Load()+s.Token, s.Secret)); err != nil {
		return fmt.Errorf("the hub of feed %d: %w", s.Feed, err)
	}
	return nil
}

// VerifyIntent records a hub's confirmation or denial. The error is
// model.ErrNotFound if the subscription is not wanted.
func (p *Poller) VerifyIntent(ctx context.Context, token string, v websub.Verification) error {
	s, err := p.store.Read(ctx).WebSubWithToken(token)
	switch now := p.now(); {
	case err != nil:
		return err
	case v.Topic == s.Topic && v.Mode == "subscribe":
		s.Expires, s.Renew = now.Add(v.Lease), now.Add(max(v.Lease*3/4, minRenewal))
	case v.Topic == s.Topic && v.Mode == "denied":
		s.Expires, s.Renew = time.Time{}, now.Add(maxHubRetry)
	default:
		return model.NotFoundf("no such request is pending")
	}
	return p.store.Write(ctx, func(tx *store.Tx) error { return tx.SaveLease(s) })
}

// ReceivePush makes a feed due if the body is signed, and ignores it otherwise.
// The body itself is not used, since it may hold only a part of the feed. The
// error is model.ErrNotFound if the subscription is not wanted.
func (p *Poller) ReceivePush(ctx context.Context, token string, body io.Reader, signature string) error {
	s, err := p.store.Read(ctx).WebSubWithToken(token)
	if err != nil || !websub.IsSigned(body, signature, s.Secret) {
		return err
	}
	return p.store.Write(ctx, func(tx *store.Tx) error { return tx.SavePush(s.Feed, p.now()) })
}
