package web

import (
	"context"
	"net/http"

	"github.com/idemfeed/idem/internal/model"
)

type rulesPage struct {
	Views []model.View
	Mutes []model.Mute
	// View and Mute fill the forms.
	View model.View
	Mute string
}

func (h *reader) rules(w http.ResponseWriter, r *http.Request) error {
	return h.showRules(w, r, rulesPage{View: viewOf(r), Mute: field(r, "mute")}, nil)
}

func viewOf(r *http.Request) model.View {
	return model.View{Name: field(r, "name"), Query: field(r, "q")}
}

func (h *reader) showRules(w http.ResponseWriter, r *http.Request, body rulesPage, problem error) (err error) {
	if body.Views, err = h.library.Views(r.Context()); err != nil {
		return err
	}
	if body.Mutes, err = h.library.Mutes(r.Context()); err != nil {
		return err
	}
	return h.render(w, r, page{Template: "rules", Title: "Views and mute rules", Body: body, Problem: problem})
}

func (h *reader) saveView(w http.ResponseWriter, r *http.Request) error {
	view := viewOf(r)
	if err := h.library.SaveView(r.Context(), view); err != nil {
		return h.showRules(w, r, rulesPage{View: view}, err)
	}
	return h.redirect(w, r, saved.at(listing{scope: scope{View: view.Name}, Show: showAll}.Address()))
}

func (h *reader) removeView(w http.ResponseWriter, r *http.Request) error {
	if err := h.library.RemoveView(r.Context(), r.FormValue("name")); err != nil {
		return err
	}
	return h.redirect(w, r, removed.at("/rules"))
}

func (h *reader) addMute(w http.ResponseWriter, r *http.Request) error {
	if _, err := h.library.AddMute(r.Context(), field(r, "q")); err != nil {
		return h.showRules(w, r, rulesPage{Mute: field(r, "q")}, err)
	}
	return h.redirect(w, r, muted.at("/rules"))
}

func (h *reader) removeMute(ctx context.Context, id model.MuteID) error {
	return h.library.RemoveMute(ctx, id)
}
