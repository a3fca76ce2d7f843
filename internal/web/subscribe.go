package web

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

type subscribePage struct {
	Address, Folder string
	Folders         []string
}

// subscribePreviewPage asks which feeds of a page to take, or whether to follow the page itself.
type subscribePreviewPage struct {
	*library.Preview
	// Sent has the fields of the first form, the password among them, to be sent again.
	Sent url.Values
}

func (h *reader) subscribeForm(w http.ResponseWriter, r *http.Request) error {
	return h.showSubscribeForm(w, r, nil)
}

func (h *reader) showSubscribeForm(w http.ResponseWriter, r *http.Request, problem error) error {
	feeds, err := h.library.Feeds(r.Context())
	if err != nil {
		return err
	}
	body := subscribePage{Address: field(r, "address"), Folder: field(r, "folder"), Folders: foldersOf(feeds)}
	return h.render(w, r, page{Template: "subscribe", Title: "Subscribe", Body: body, Problem: problem})
}

func (h *reader) subscribe(w http.ResponseWriter, r *http.Request) error {
	settings, err := requestSettings(r)
	settings.Folders = &[]string{field(r, "folder")}
	var added library.Added
	var preview *library.Preview
	switch {
	case err != nil:
	case r.Form.Has("chosen"):
		added, err = h.addChosen(r, settings)
	case r.Form.Has("previewed"):
		added, err = h.library.Add(r.Context(), field(r, "address"), settings)
	default:
		added, preview, err = h.library.AddOrPreview(r.Context(), field(r, "address"), settings)
	}
	switch list := listOfFeed(added.Subscription.ID).Address(); {
	case errors.Is(err, library.ErrNoFeed):
		return h.showSubscribeForm(w, r, fmt.Errorf("%w; to follow the page itself, give a CSS selector under “A page without a feed”", err))
	case err != nil:
		return h.showSubscribeForm(w, r, err)
	case preview != nil:
		return h.showSubscribePreview(w, r, preview)
	case added.Already:
		return h.redirect(w, r, alreadySubscribed.at(list))
	default:
		return h.redirect(w, r, subscribed.counted(list, added.Subscription.Entries))
	}
}

func (h *reader) showSubscribePreview(w http.ResponseWriter, r *http.Request, preview *library.Preview) error {
	sent := maps.Clone(r.PostForm)
	for _, name := range []string{nonceField, "items", "same_host"} {
		sent.Del(name)
	}
	if c := preview.Credentials(); c != nil { // they may have been typed as part of the address
		sent.Set("feed_user", c.Username)
		sent.Set("feed_password", c.Password)
	}
	h.askedFirst = true
	return h.render(w, r, page{Template: "subscribe_preview", Title: "Subscribe", Body: subscribePreviewPage{preview, sent}})
}

// addChosen subscribes to the feeds that were chosen among a page's, and returns the first.
func (h *reader) addChosen(r *http.Request, typed model.Settings) (first library.Added, err error) {
	for i, address := range r.Form["chosen"] {
		settings := typed
		if !slices.Contains(r.Form["same_host"], address) {
			settings.Credentials, settings.Headers = nil, nil
		}
		added, err := h.library.Add(r.Context(), address, settings)
		if err != nil {
			return first, err
		}
		if i == 0 {
			first = added
		}
	}
	return first, nil
}
