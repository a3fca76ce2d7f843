package api

import (
	"net/http"

	"github.com/idemfeed/idem/internal/model"
)

func manageUsers(c *client) {
	t, owner := c.t, c.token
	ann := ask[model.Account](c, "POST /users", `{"name":" Ann","password":"first password"}`)
	expect(t, "added", []any{ann.ID, ann.Name, ann.Admin}, []any{model.AccountID(2), "ann", false})
	expect(t, "without a password", c.send("POST /users", `{"name":"bob"}`).Code, http.StatusBadRequest)
	expect(t, "removing the owner", c.send("DELETE /users/1", "").Code, http.StatusForbidden)
	_, hers, err := c.engine.Accounts.NewToken(t.Context(), ann.ID, model.ForAPI, "script", 0)
	c.must(err)

	expect(t, "disabled", ask[model.Account](c, "PATCH /users/2", `{"disabled":true,"password":"second password"}`).Disabled, true)
	c.token = hers
	expect(t, "a disabled account's token", c.send("GET /account", "").Code, http.StatusUnauthorized)
	c.token = owner
	c.do("PATCH /users/2", `{"disabled":false}`)

	c.token = hers
	expect(t, "her account", ask[model.Account](c, "GET /account", "").Name, "ann")
	expect(t, "the password before the reset", c.send("POST /account/password", `{"current":"first password","password":"third password"}`).Code, http.StatusForbidden)
	c.do("POST /account/password", `{"current":"second password","password":"third password"}`)
	expect(t, "her tokens", len(ask[tokenList](c, "GET /tokens", "").Tokens), 1)
	c.do("DELETE /tokens/2", "")
	expect(t, "a revoked token", c.send("GET /account", "").Code, http.StatusUnauthorized)

	c.token = owner
	c.do("DELETE /users/2", "")
	expect(t, "accounts left", len(ask[userList](c, "GET /users", "").Users), 1)
}
