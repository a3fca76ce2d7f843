package web

import (
	"net/http"
	"net/url"

	"github.com/idemfeed/idem/internal/model"
)

// preferencesCookie holds the owner's preferences as the first release stored
// them. It is read until the owner saves preferences.
const preferencesCookie = "idem_preferences"

// maxPreference bounds, in bytes, the value of one preference.
const maxPreference = 100

// theme is empty where the system's choice holds.
type theme string

const (
	light theme = "light"
	dark  theme = "dark"
)

// preferences belong to an account. They are stored as the fields of their form, URL-encoded.
type preferences struct {
	Theme theme
	// OldestFirst concerns the lists of unread entries.
	OldestFirst bool
	// NoKeys turns off the shortcuts, which speech input can trigger by accident.
	NoKeys bool
	// ProxyPictures loads every picture through the server, so that no site sees the browser.
	ProxyPictures bool
}

func (h *reader) preferences(r *http.Request) preferences {
	encoded := h.sender.Preferences
	if cookie, err := r.Cookie(preferencesCookie); err == nil && encoded == "" && h.sender.ID == model.OwnerID {
		encoded = cookie.Value
	}
	fields, _ := url.ParseQuery(encoded) // what cannot be read keeps its default
	p := preferences{OldestFirst: fields.Get("order") == "oldest", NoKeys: fields.Get("keys") == "off", ProxyPictures: fields.Get("pictures") == "server"}
	if chosen := theme(fields.Get("theme")); chosen == light || chosen == dark {
		p.Theme = chosen
	}
	return p
}

func (h *reader) savePreferences(w http.ResponseWriter, r *http.Request) error {
	fields := url.Values{}
	for _, name := range []string{"theme", "order", "keys", "pictures"} {
		fields.Set(name, model.Clip(r.FormValue(name), maxPreference))
	}
	if err := h.Accounts.SetPreferences(r.Context(), h.sender.ID, fields.Encode()); err != nil {
		return err
	}
	return h.redirect(w, r, saved.at("/settings"))
}
