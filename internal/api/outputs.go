package api

import (
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/webhook"
)

// share is a clean feed with its secret address in each format.
type share struct {
	model.Share
	Atom string `json:"atom"`
	RSS  string `json:"rss"`
	JSON string `json:"json"`
}

func (c call) withAddresses(s model.Share) share {
	return share{s, c.Base.URL(c.r, s.Path("atom")), c.Base.URL(c.r, s.Path("rss")), c.Base.URL(c.r, s.Path("json"))}
}

type shareList struct {
	Shares []share `json:"shares"`
}

func (c call) listShares(none) (shareList, error) {
	stored, err := c.Outputs.Shares(c.ctx, c.library)
	shares := make([]share, len(stored))
	for i, s := range stored {
		shares[i] = c.withAddresses(s)
	}
	return shareList{shares}, err
}

type newShare struct {
	Title string `json:"title,omitempty" doc:"The default is that of the view, feed or folder."`
	scope
}

func (c call) addShare(in newShare) (share, error) {
	added, err := c.Outputs.AddShare(c.ctx, c.library, in.Title, model.Scope(in.scope))
	return c.withAddresses(added), err
}

type shareID struct {
	ID model.ShareID `path:"id"`
}

func (c call) revokeShare(in shareID) (none, error) {
	return none{}, c.Outputs.RevokeShare(c.ctx, c.library, in.ID)
}

type hookList struct {
	Hooks []model.Hook `json:"hooks"`
}

func (c call) listHooks(none) (hookList, error) {
	hooks, err := c.Webhooks.List(c.ctx, c.library)
	return hookList{frontend.List(hooks)}, err
}

type newHook struct {
	Address string `json:"address" doc:"Where each change is sent."`
	scope
	On       model.HookEvents `json:"on,omitempty" enum:"changes new starred" doc:"The default is changes, or new for a hook with a template or a body."`
	Template string           `json:"template,omitempty" doc:"The service whose format to send: apprise, discord, gotify, matrix, ntfy, slack or telegram."`
	Body     string           `json:"body,omitempty" doc:"A template of your own for the body."`
	Headers  []string         `json:"headers,omitempty" doc:"Each is written as Name: value."`
}

func (c call) addHook(in newHook) (model.Hook, error) {
	return c.Webhooks.Add(c.ctx, c.library, webhook.Spec{
		Address: in.Address, Scope: model.Scope(in.scope), On: in.On, Template: in.Template, Body: in.Body, Headers: in.Headers,
	})
}

type hookID struct {
	ID model.HookID `path:"id"`
}

func (c call) removeHook(in hookID) (none, error) {
	return none{}, c.Webhooks.Remove(c.ctx, c.library, in.ID)
}

func (c call) retryHook(in hookID) (none, error) {
	return none{}, c.Webhooks.Retry(c.ctx, c.library, in.ID)
}

func (c call) testHook(in hookID) (none, error) {
	return none{}, c.Webhooks.Test(c.ctx, c.library, in.ID)
}

func (c call) skipChange(in hookID) (none, error) {
	_, err := c.Webhooks.Skip(c.ctx, c.library, in.ID)
	return none{}, err
}
