package api

import (
	"github.com/idemfeed/idem/internal/account"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
)

func (c call) getAccount(none) (model.Account, error) { return c.library.Account(), nil }

type passwordChange struct {
	Current  string `json:"current,omitempty" doc:"Needed if the account has a password."`
	Password string `json:"password"`
}

func (c call) changePassword(in passwordChange) (none, error) {
	return none{}, c.Gate.ChangePassword(c.w, c.r, c.library.Account(), in.Current, in.Password)
}

type tokenList struct {
	Tokens []model.Token `json:"tokens"`
}

func (c call) listTokens(none) (tokenList, error) {
	tokens, err := c.Accounts.Tokens(c.ctx, c.library.Account().ID, model.ForAPI, model.ForLogin, model.ForApp)
	return tokenList{frontend.List(tokens)}, err
}

type tokenID struct {
	ID model.TokenID `path:"id"`
}

func (c call) revokeToken(in tokenID) (none, error) {
	return none{}, c.Accounts.Revoke(c.ctx, c.library.Account().ID, in.ID)
}

// forAdmin makes an operation that only an administrator may ask for.
func forAdmin[In, Out any](do func(call, *account.Administration, In) (Out, error)) func(call, In) (Out, error) {
	return func(c call, in In) (out Out, _ error) {
		admin, err := c.Accounts.AdministeredBy(c.library.Account())
		if err != nil {
			return out, err
		}
		return do(c, admin, in)
	}
}

type userList struct {
	Users []model.Account `json:"users"`
}

func (c call) listUsers(admin *account.Administration, _ none) (userList, error) {
	users, err := admin.List(c.ctx)
	return userList{users}, err
}

type newUser struct {
	Name     string `json:"name"`
	Password string `json:"password,omitempty" doc:"May be left out if the server has login by OpenID Connect or a proxy."`
	Admin    bool   `json:"admin,omitempty"`
}

func (c call) addUser(admin *account.Administration, in newUser) (model.Account, error) {
	draft := account.Draft{Name: in.Name, Password: in.Password, Admin: in.Admin}
	if err := c.Gate.CheckDraft(c.ctx, draft); err != nil {
		return model.Account{}, err
	}
	return admin.Add(c.ctx, draft)
}

type userID struct {
	ID model.AccountID `path:"id"`
}

type userChange struct {
	userID
	Password *string `json:"password,omitempty" doc:"Setting it ends the account's logins."`
	Disabled *bool   `json:"disabled,omitempty"`
}

func (c call) editUser(admin *account.Administration, in userChange) (_ model.Account, err error) {
	if in.Password != nil {
		err = admin.ResetPassword(c.ctx, in.ID, *in.Password)
	}
	if err == nil && in.Disabled != nil {
		err = admin.SetDisabled(c.ctx, in.ID, *in.Disabled)
	}
	if err != nil {
		return model.Account{}, err
	}
	return admin.Account(c.ctx, in.ID)
}

func (c call) removeUser(admin *account.Administration, in userID) (none, error) {
	return none{}, admin.Remove(c.ctx, in.ID)
}
