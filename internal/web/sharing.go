package web

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/webhook"
)

type sharingPage struct {
	// Server goes before the path of a share.
	Server string
	Shares []model.Share
	Hooks  []model.Hook
	Scopes scopeChoices
	// Withheld has the feeds that are passed on only where they are named.
	Withheld  []model.Subscription
	Templates []string
	// NewSecret is that of the hook that has just been added.
	NewSecret string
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

// Name describes a scope, also one that combines conditions or whose subject has gone.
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
		return model.Scope{}, frontend.BadBody(err)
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
	body.Templates = webhook.TemplateNames()
	if body.Withheld, err = h.library.Withheld(r.Context(), model.Filter{}); err != nil {
		return err
	}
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
	hook, err := h.Webhooks.Add(r.Context(), h.library, webhook.Spec{
		Address: field(r, "address"), Scope: s, On: model.HookEvents(r.FormValue("on")),
		Template: r.FormValue("template"), Body: field(r, "body"), Headers: strings.Split(r.FormValue("headers"), "\n"),
	})
	return h.showSharing(w, r, sharingPage{NewSecret: hook.Secret}, err)
}

func (h *reader) revokeShare(w http.ResponseWriter, r *http.Request) error {
	id, err := pathNumber[model.ShareID](r, "id")
	if err != nil {
		return err
	}
	shares, err := h.Outputs.Shares(r.Context(), h.library)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(shares, func(s model.Share) bool { return s.ID == id }); i >= 0 {
		if asked, err := h.confirm(w, r, question{
			Title: "Revoke the share “" + shares[i].Title + "”?", Text: "Its address stops working for everyone who has it. This cannot be undone.",
			Button: "Revoke", Back: "/sharing",
		}); asked {
			return err
		}
	}
	if err := h.Outputs.RevokeShare(r.Context(), h.library, id); err != nil {
		return err
	}
	return h.redirect(w, r, revoked.at("/sharing"))
}

// onHook acts on the hook whose id is in the path, and redirects to the sharing
// page. Unless ask is the zero value, it first asks for confirmation.
func onHook(ask question, do func(*reader, context.Context, model.HookID) error, done outcome) action {
	return func(h *reader, w http.ResponseWriter, r *http.Request) error {
		id, err := pathNumber[model.HookID](r, "id")
		if err != nil {
			return err
		}
		hooks, err := h.Webhooks.List(r.Context(), h.library)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(hooks, func(hook model.Hook) bool { return hook.ID == id }); i >= 0 && ask.Title != "" {
			q := ask
			q.Items, q.Back = []string{hooks[i].Address}, "/sharing"
			if asked, err := h.confirm(w, r, q); asked {
				return err
			}
		}
		if err := do(h, r.Context(), id); err != nil {
			return h.showSharing(w, r, sharingPage{}, err)
		}
		return h.redirect(w, r, done.at("/sharing"))
	}
}

var (
	askToRemoveHook = question{Title: "Remove this webhook?", Text: "The changes that it has not been sent yet are dropped. This cannot be undone.", Button: "Remove"}
	askToSkipChange = question{Title: "Skip the change that this webhook is stuck at?", Text: "It will never be sent.", Button: "Skip"}
)

// retryWait is how long the page waits for the outcome of a retry. Background work goes on from there.
const retryWait = 5 * time.Second

func (h *reader) retryHook(ctx context.Context, id model.HookID) error {
	if err := h.Webhooks.Retry(ctx, h.library, id); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, retryWait)
	defer cancel()
	if _, err := h.Webhooks.Drain(ctx, h.library, id); ctx.Err() == nil {
		return err
	}
	return nil
}

func (h *reader) skipChange(ctx context.Context, id model.HookID) error {
	_, err := h.Webhooks.Skip(ctx, h.library, id)
	return err
}

func (h *reader) testHook(ctx context.Context, id model.HookID) error {
	return h.Webhooks.Test(ctx, h.library, id)
}

func (h *reader) removeHook(ctx context.Context, id model.HookID) error {
	return h.Webhooks.Remove(ctx, h.library, id)
}
