package web

import (
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/idemfeed/idem/internal/face"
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
	case err != nil:
		return h.showSubscribeForm(w, r, err)
	case preview != nil:
		return h.showSubscribePreview(w, r, preview)
	case added.Already:
		return h.redirect(w, r, hadFeed.at(list))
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

// importPage tells how far the first polls of imported feeds have come.
type importPage struct {
	Added   int `json:"added"`
	Polled  int `json:"polled"`
	Already int `json:"-"`
	// Address is where to ask again.
	Address  string               `json:"-"`
	Warnings []string             `json:"-"`
	Failing  []model.Subscription `json:"-"`
}

// importOPML only subscribes. The server's scheduler makes the first polls.
func (h *reader) importOPML(w http.ResponseWriter, r *http.Request) error {
	data, err := uploaded(r)
	if err != nil {
		return h.showSubscribeForm(w, r, err)
	}
	began := h.now()
	imported, err := h.library.Import(r.Context(), data)
	if err != nil {
		return h.showSubscribeForm(w, r, err)
	}
	body := importPage{Added: imported.Added, Already: imported.Already, Warnings: imported.Warnings}
	if len(body.Warnings) == 0 {
		return h.redirect(w, r, body.address(began))
	}
	return h.showImport(w, r, body, began)
}

func uploaded(r *http.Request) ([]byte, error) {
	file, _, err := r.FormFile("file")
	if errors.Is(err, http.ErrMissingFile) {
		return nil, model.Invalidf("choose an OPML file to import")
	}
	if err != nil {
		return nil, face.BadBody(err)
	}
	defer file.Close()
	return io.ReadAll(file)
}

func (p importPage) address(began time.Time) string {
	return withQuery("/import", url.Values{"added": {decimal(p.Added)}, "already": {decimal(p.Already)}, "since": {decimal(began.Unix())}})
}

func (h *reader) importProgress(w http.ResponseWriter, r *http.Request) error {
	since, ok := positive[int64](r.FormValue("since"))
	if !ok {
		return h.redirect(w, r, "/subscribe")
	}
	var body importPage
	body.Added, _ = positive[int](r.FormValue("added"))
	body.Already, _ = positive[int](r.FormValue("already"))
	return h.showImport(w, r, body, time.Unix(since, 0))
}

func (h *reader) showImport(w http.ResponseWriter, r *http.Request, body importPage, began time.Time) error {
	feeds, err := h.library.Feeds(r.Context())
	if err != nil {
		return err
	}
	body.Address, body.Polled = body.address(began), body.Added
	for _, f := range feeds {
		switch {
		case f.Polled() && f.NextPoll.IsZero():
			body.Polled = max(0, body.Polled-1)
		case f.Failures > 0 && !f.Added.Before(began):
			body.Failing = append(body.Failing, f)
		}
	}
	if wantsJSON(r) {
		return face.WriteJSON(w, http.StatusOK, body)
	}
	return h.render(w, r, page{Template: "import", Title: "Import", Body: body})
}

func (h *reader) exportOPML(w http.ResponseWriter, r *http.Request) error {
	return face.ExportOPML(w, r, h.library)
}
