package web

import (
	"net/http"

	"github.com/idemfeed/idem/internal/account"
	"github.com/idemfeed/idem/internal/model"
)

// adminAction is an action that only an administrator may ask for.
type adminAction func(*reader, http.ResponseWriter, *http.Request, *account.Administration) error

func forAdmin(act adminAction) action {
	return func(h *reader, w http.ResponseWriter, r *http.Request) error {
		admin, err := h.Accounts.AdministeredBy(h.sender.Account)
		if err != nil {
			return err
		}
		return act(h, w, r, admin)
	}
}

type usersPage struct {
	Users []listedUser
	// Open reports that the server has no password, so that no account can be added yet.
	Open bool
	// PasswordOptional reports that there is another way to log in.
	PasswordOptional bool
}

type listedUser struct {
	model.Account
	Changeable bool
}

func (h *reader) users(w http.ResponseWriter, r *http.Request, admin *account.Administration) error {
	return h.showUsers(w, r, admin, nil)
}

func (h *reader) showUsers(w http.ResponseWriter, r *http.Request, admin *account.Administration, problem error) error {
	accounts, err := admin.List(r.Context())
	if err != nil {
		return err
	}
	body := usersPage{PasswordOptional: h.Gate.HasExternalLogin()}
	if body.Open, err = h.Gate.Open(r.Context()); err != nil {
		return err
	}
	for _, a := range accounts {
		body.Users = append(body.Users, listedUser{a, admin.MayChange(a.ID)})
	}
	return h.render(w, r, page{Template: "users", Title: "Users", Body: body, Problem: problem})
}

func (h *reader) addUser(w http.ResponseWriter, r *http.Request, admin *account.Administration) error {
	draft := account.Draft{Name: field(r, "name"), Password: r.PostFormValue("password"), Admin: r.PostForm.Has("admin")}
	err := h.Gate.CheckDraft(r.Context(), draft)
	if err == nil {
		_, err = admin.Add(r.Context(), draft)
	}
	if err != nil {
		return h.showUsers(w, r, admin, err)
	}
	return h.redirect(w, r, userAdded.at("/users"))
}

// userAction is an adminAction on the account whose id is in the path.
type userAction func(*reader, http.ResponseWriter, *http.Request, *account.Administration, model.Account) error

func forUser(act userAction) action {
	return forAdmin(func(h *reader, w http.ResponseWriter, r *http.Request, admin *account.Administration) error {
		id, err := pathNumber[model.AccountID](r, "id")
		if err != nil {
			return err
		}
		user, err := admin.Account(r.Context(), id)
		if err != nil {
			return err
		}
		return act(h, w, r, admin, user)
	})
}

func (h *reader) user(w http.ResponseWriter, r *http.Request, _ *account.Administration, user model.Account) error {
	return h.showUser(w, r, user, nil)
}

func (h *reader) showUser(w http.ResponseWriter, r *http.Request, user model.Account, problem error) error {
	return h.render(w, r, page{Template: "user", Title: user.Name, Body: user, Problem: problem})
}

func (h *reader) resetPassword(w http.ResponseWriter, r *http.Request, admin *account.Administration, user model.Account) error {
	if err := admin.ResetPassword(r.Context(), user.ID, r.PostFormValue("password")); err != nil {
		return h.showUser(w, r, user, err)
	}
	return h.redirect(w, r, passwordReset.at("/users"))
}

func (h *reader) disableUser(w http.ResponseWriter, r *http.Request, admin *account.Administration, user model.Account) error {
	if err := admin.SetDisabled(r.Context(), user.ID, r.PostFormValue("disabled") != "no"); err != nil {
		return err
	}
	return h.redirect(w, r, saved.at("/users"))
}

func (h *reader) removeUser(w http.ResponseWriter, r *http.Request, admin *account.Administration, user model.Account) error {
	if account.NormalizeName(r.PostFormValue("name")) != user.Name {
		return h.showUser(w, r, user, model.Invalidf("type the name “%s” to remove this account", user.Name))
	}
	if err := admin.Remove(r.Context(), user.ID); err != nil {
		return err
	}
	return h.redirect(w, r, removed.at("/users"))
}
