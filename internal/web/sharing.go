package web

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/idemfeed/idem/internal/face"
	"github.com/idemfeed/idem/internal/model"
)

type sharingPage struct {
	// Server goes before the path of a share.
	Server string
	Shares []model.Share
	Hooks  []model.Hook
	Scopes scopeChoices
	// HookAddress was refused, and NewSecret is that of the hook that has just been added.
	HookAddress, NewSecret string
}

// scopeChoices are what a share or a hook can be about.
type scopeChoices []scopeChoice

type scopeChoice struct {
	Scope scope
	Name  string
}

func scopeChoicesOf(l overview) scopeChoices {
	choices := scopeChoices{{Name: "All feeds"}}
	for _, view := range l.views {
		choices = append(choices, scopeChoice{scope{View: view.Name}, "View: " + view.Name})
	}
	for _, folder := range l.folders {
		choices = append(choices, scopeChoice{scope{Folder: folder}, "Folder: " + folderTitle(folder)})
	}
	for _, f := range l.feeds {
		choices = append(choices, scopeChoice{scope{Feed: f.ID}, "Feed: " + f.Title})
	}
	return choices
}

// Name words a scope, also one that combines conditions or whose subject has gone.
func (c scopeChoices) Name(s model.Scope) string {
	if i := slices.IndexFunc(c, func(choice scopeChoice) bool { return choice.Scope == scope(s) }); i >= 0 {
		return c[i].Name
	}
	name, _ := url.QueryUnescape(scope(s).String()) // it has just been escaped
	return name
}

func chosenScope(r *http.Request) (model.Scope, error) {
	fields, err := url.ParseQuery(r.FormValue("scope"))
	if err != nil {
		return model.Scope{}, face.BadBody(err)
	}
	s, err := scopeOf(fields)
	return model.Scope(s), err
}

func (h *reader) sharing(w http.ResponseWriter, r *http.Request) error {
	return h.showSharing(w, r, sharingPage{}, nil)
}

func (h *reader) showSharing(w http.ResponseWriter, r *http.Request, body sharingPage, problem error) error {
	all, err := h.loadOverview(r.Context())
	if err != nil {
		return err
	}
	body.Server, body.Scopes = h.Base.URL(r, ""), scopeChoicesOf(all)
	if body.Shares, err = h.Outputs.Shares(r.Context(), h.library); err != nil {
		return err
	}
	if body.Hooks, err = h.Webhooks.List(r.Context(), h.library); err != nil {
		return err
	}
	return h.render(w, r, page{Template: "sharing", Title: "Shares and webhooks", Body: body, Problem: problem})
}

func (h *reader) addShare(w http.ResponseWriter, r *http.Request) error {
	s, err := chosenScope(r)
	if err != nil {
		return err
	}
	if _, err := h.Outputs.AddShare(r.Context(), h.library, field(r, "title"), s); err != nil {
		return h.showSharing(w, r, sharingPage{}, err)
	}
	return h.redirect(w, r, saved.at("/sharing"))
}

// addHook answers with the page itself, since the secret is shown only once.
func (h *reader) addHook(w http.ResponseWriter, r *http.Request) error {
	s, err := chosenScope(r)
	if err != nil {
		return err
	}
	hook, err := h.Webhooks.Add(r.Context(), h.library, field(r, "address"), s)
	if err != nil {
		return h.showSharing(w, r, sharingPage{HookAddress: field(r, "address")}, err)
	}
	return h.showSharing(w, r, sharingPage{NewSecret: hook.Secret}, nil)
}

func (h *reader) revokeShare(ctx context.Context, id model.ShareID) error {
	return h.Outputs.RevokeShare(ctx, h.library, id)
}

func (h *reader) retryHook(ctx context.Context, id model.HookID) error {
	return h.Webhooks.Retry(ctx, h.library, id)
}

func (h *reader) removeHook(ctx context.Context, id model.HookID) error {
	return h.Webhooks.Remove(ctx, h.library, id)
}
