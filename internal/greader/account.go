package greader

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/idemfeed/idem/internal/frontend"
)

func (c *call) logIn() error {
	secret, err := c.gate.LogInApp(c.w, c.r, c.form.Get("Email"), c.form.Get("Passwd"))
	if refusal, ok := errors.AsType[*frontend.Refusal](err); ok && refusal.Status == http.StatusUnauthorized {
		return frontend.Refusef(refusal.Status, "Error=BadAuthentication\nInfo=%s", refusal.Message)
	} else if err != nil {
		return err
	}
	return c.text(fmt.Sprintf("SID=%[1]s\nLSID=%[1]s\nAuth=%[1]s\n", secret))
}

// writeToken answers with what apps send back as T. It guarded Google's cookies
// against cross-site requests. A header needs no such guard, and Reeder and
// FeedMe do not send the token faithfully, so it is fixed and never checked.
func (c *call) writeToken() error {
	return c.text(strings.Repeat("T", 57)) // as long as Google's
}

func (c *call) userInfo() error {
	account := c.library.Account()
	id := strconv.FormatInt(int64(account.ID), 10)
	return frontend.WriteJSON(c.w, http.StatusOK, struct {
		ID        string `json:"userId"`
		Name      string `json:"userName"`
		ProfileID string `json:"userProfileId"`
		Email     string `json:"userEmail"`
	}{id, account.Name, id, account.Name})
}
