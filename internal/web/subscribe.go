package web

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/idemfeed/idem/internal/face"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

type subscribePage struct {
	Address, Folder string
	Folders         []string
	// Added is set after subscribing by a page that links further feeds.
	Added *library.Added
}

func (h *reader) subscribeForm(w http.ResponseWriter, r *http.Request) error {
	return h.showSubscribeForm(w, r, nil, nil)
}

func (h *reader) showSubscribeForm(w http.ResponseWriter, r *http.Request, added *library.Added, problem error) error {
	feeds, err := h.library.Feeds(r.Context())
	if err != nil {
		return err
	}
	body := subscribePage{Address: field(r, "address"), Folder: field(r, "folder"), Folders: foldersOf(feeds), Added: added}
	return h.render(w, r, page{Template: "subscribe", Title: "Subscribe", Body: body, Problem: problem})
}

func (h *reader) subscribe(w http.ResponseWriter, r *http.Request) error {
	settings := model.Settings{Folders: &[]string{field(r, "folder")}, Credentials: credentialsOf(r)}
	added, err := h.library.Add(r.Context(), field(r, "address"), settings)
	list := listOfFeed(added.Subscription.ID).Address()
	switch {
	case err != nil:
		return h.showSubscribeForm(w, r, nil, err)
	case len(added.Others) > 0:
		return h.showSubscribeForm(w, r, &added, nil)
	case added.Already:
		return h.redirect(w, r, hadFeed.at(list))
	}
	return h.redirect(w, r, subscribed.counted(list, added.Subscription.Entries))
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
		return h.showSubscribeForm(w, r, nil, err)
	}
	began := h.now()
	imported, err := h.library.Import(r.Context(), data)
	if err != nil {
		return h.showSubscribeForm(w, r, nil, err)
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
