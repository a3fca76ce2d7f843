package engine_test

import (
	"net/http"
	"testing"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/webhook"
)

func TestAnIDInAnotherAccountsFeedChangesNoCleanID(t *testing.T) {
	owner := newFixture(t)
	other := owner.as("other")
	owner.poll(blog, article)
	other.poll(hostile, withID(post("hostile.example", 0), article.ID))
	equal(t, "the ids", other.everything(feed.Atom10).ids(), []string{article.ID})
}

func TestWhoAddedAHookDecidesWhetherItMayHaveAPrivateAddress(t *testing.T) {
	local, receiver := newFixture(t).as("other"), enginetest.NewOrigin(t)
	onServer := local.Libraries.For(local.Account())
	deliveries := func(path string, adds, delivers *library.Library, n int) int {
		hook, err := local.Webhooks.Add(local.ctx, adds, webhook.Spec{Address: receiver.Handle(path, func(http.ResponseWriter, *http.Request) {})})
		local.ok(err)
		local.poll(blog, post("blog.example", n))
		_, err = local.Webhooks.Drain(local.ctx, delivers, hook.ID)
		local.ok(err)
		return len(receiver.Requests(path))
	}
	local.poll(blog, post("blog.example", 0))
	equal(t, "added on the server, delivered by a command", deliveries("/a", onServer, local.Library, 1), 0)
	equal(t, "added by a command, delivered by the server", deliveries("/b", local.Library, onServer, 2), 1)
}
