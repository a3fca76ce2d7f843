package poller

import (
	"context"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/store"
)

// GetLinked fetches a file that a feed's document names, such as a picture. Of
// the request it takes URL, Resource, MaxSize and PublicOnly. It uses the feed's
// proxy but none of its credentials, since the file may be served without a
// login. It reaches a private address only if the feed itself is at one.
func (p *Poller) GetLinked(ctx context.Context, f store.Feed, wanted fetch.Request) (*fetch.Response, error) {
	f.CredentialsFor = ""
	request := RequestFor(f, wanted.URL)
	request.Resource, request.MaxSize, request.PublicOnly = wanted.Resource, wanted.MaxSize, wanted.PublicOnly || request.PublicOnly
	if request.Reach != fetch.ReachPrivate {
		request.Reach = fetch.ReachPublic
	}
	return p.client.Get(ctx, request)
}
