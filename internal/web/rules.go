package web

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/idemfeed/idem/internal/model"
)

type rulesPage struct {
	Views []model.View
	Rules []model.Rule
	// View and Rule fill the forms.
	View model.View
	Rule model.Rule
	// Preview is set when Rule is ready to be saved.
	Preview *model.RulePreview
}

// rules shows the views and rules, and the preview of a rule that the address has.
func (h *reader) rules(w http.ResponseWriter, r *http.Request) error {
	body := rulesPage{View: viewOf(r), Rule: ruleOf(r)}
	if body.Rule.Query == "" {
		return h.showRules(w, r, body, nil)
	}
	preview, err := h.library.PreviewRule(r.Context(), body.Rule.Query)
	if err == nil {
		body.Preview = &preview
	}
	return h.showRules(w, r, body, err)
}

func ruleOf(r *http.Request) model.Rule {
	return model.Rule{Query: field(r, "rule"), Action: cmp.Or(model.Action(field(r, "action")), model.MuteAction)}
}

func viewOf(r *http.Request) model.View {
	return model.View{Name: field(r, "name"), Query: field(r, "q")}
}

func (h *reader) showRules(w http.ResponseWriter, r *http.Request, body rulesPage, problem error) (err error) {
	if body.Views, err = h.library.Views(r.Context()); err != nil {
		return err
	}
	if body.Rules, err = h.library.Rules(r.Context()); err != nil {
		return err
	}
	return h.render(w, r, page{Template: "rules", Title: "Views and rules", Body: body, Problem: problem})
}

func (h *reader) saveView(w http.ResponseWriter, r *http.Request) error {
	view := viewOf(r)
	if asked, err := h.confirmViewLoss(w, r, view, "Replace"); asked || err != nil {
		return err
	}
	if err := h.library.SaveView(r.Context(), view); err != nil {
		return h.showRules(w, r, rulesPage{View: view}, err)
	}
	return h.redirect(w, r, saved.at(listing{scope: scope{View: view.Name}, Show: showAll}.Address()))
}

func (h *reader) removeView(w http.ResponseWriter, r *http.Request) error {
	name := r.FormValue("name")
	if asked, err := h.confirmViewLoss(w, r, model.View{Name: name}, "Remove"); asked || err != nil {
		return err
	}
	if err := h.library.RemoveView(r.Context(), name); err != nil {
		return err
	}
	return h.redirect(w, r, removed.at("/rules"))
}

// confirmViewLoss asks first if a saved view has the name of next, and another query.
func (h *reader) confirmViewLoss(w http.ResponseWriter, r *http.Request, next model.View, verb string) (asked bool, err error) {
	views, err := h.library.Views(r.Context())
	i := slices.IndexFunc(views, func(view model.View) bool { return view.Name == next.Name && view.Query != next.Query })
	if err != nil || i < 0 {
		return false, err
	}
	return h.confirm(w, r, question{
		Title: verb + " the view “" + next.Name + "”?", Text: "Its present query will be lost:", Items: []string{views[i].Query}, Button: verb, Back: "/rules",
	})
}

func (h *reader) addRule(w http.ResponseWriter, r *http.Request) error {
	rule := ruleOf(r)
	if _, err := h.library.AddRule(r.Context(), rule.Action, rule.Query, r.FormValue("existing") != ""); err != nil {
		return h.showRules(w, r, rulesPage{Rule: rule}, err)
	}
	if rule.Action == model.MuteAction {
		return h.redirect(w, r, muted.at("/rules"))
	}
	return h.redirect(w, r, saved.at("/rules"))
}

func (h *reader) removeRule(w http.ResponseWriter, r *http.Request) error {
	id, err := pathNumber[model.RuleID](r, "id")
	if err != nil {
		return err
	}
	rules, err := h.library.Rules(r.Context())
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(rules, func(rule model.Rule) bool { return rule.ID == id }); i >= 0 {
		q := question{Title: "Remove this rule?", Text: "The marks that it has made stay.", Items: []string{rules[i].Query}, Button: "Remove", Back: "/rules"}
		if rules[i].Action == model.MuteAction {
			q.Text = "The unread entries that only this rule mutes come back."
		}
		if asked, err := h.confirm(w, r, q); asked {
			return err
		}
	}
	if err := h.library.RemoveRule(r.Context(), id); err != nil {
		return err
	}
	return h.redirect(w, r, removed.at("/rules"))
}
