package web

import (
	"bytes"
	"cmp"
	"errors"
	"html/template"
	"net/http"
	"path"
	"strings"

	"github.com/idemfeed/idem/internal/auth"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/sanitize"
)

// page is what the layout shows around a template's own part.
type page struct {
	// Template names a file of templates/pages, and Body is what that shows.
	Template string
	Body     any
	Title    string
	// List is the list that the page shows or belongs to, if any.
	List *listing
	// Problem is why a form was refused. The page shows the form again, and
	// write fills it with what was sent.
	Problem error
	// Bare leaves out the sidebar and the script.
	Bare bool

	// The rest is filled in by render.
	Sidebar *sidebar
	// Message is the text of the Problem.
	Message     string
	Notice      notice
	Preferences preferences
	// PicturesOptional reports that the preference for pictures has an effect.
	PicturesOptional bool
	Sender           auth.Sender
}

// parseTemplates gives each page a set of its own, since each defines "main".
func (h *reader) parseTemplates() map[string]*template.Template {
	shared := template.Must(template.New("layout.html").Funcs(template.FuncMap{
		"root":     h.Base.Path,
		"asset":    h.assetAddress,
		"relative": h.relativeTime,
		"safeURL":  sanitize.URL,
		"folder":   folderTitle,
		"number":   formatNumber,
		"plural":   plural,
		"sentence": sentence,
		"duration": formatDuration,
		"bytes":    formatBytes,
	}).ParseFS(files, "templates/*.html"))
	templates := map[string]*template.Template{}
	for _, name := range embedded("templates/pages/*.html") {
		templates[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(shared.Clone()).ParseFS(files, name))
	}
	return templates
}

func (h *reader) render(w http.ResponseWriter, r *http.Request, p page) (err error) {
	if errors.As(p.Problem, new(*model.ConfirmationError)) {
		return p.Problem // withConsequences shows it as a question
	}
	if !p.Bare && p.Sidebar == nil {
		if p.Sidebar, err = h.sidebar(r.Context(), p.List); err != nil {
			return cmp.Or(p.Problem, err)
		}
	}
	return h.write(w, r, p)
}

// write sends nothing until the whole page is there, so that a failure gives an
// error page and not half of this one.
func (h *reader) write(w http.ResponseWriter, r *http.Request, p page) error {
	status := http.StatusOK
	if p.Problem != nil {
		status, p.Message = frontend.Explain(h.Logger, r, p.Problem)
	}
	p.Notice, p.Preferences, p.Sender = noticeOf(r), h.preferences(r), h.sender
	p.PicturesOptional = h.Pictures.Enabled() && !h.Pictures.TakesAll()
	var html bytes.Buffer
	if err := h.templates[p.Template].Execute(&html, p); err != nil {
		return err
	}
	body := html.Bytes()
	if p.Problem != nil && len(r.PostForm) > 0 {
		var err error
		if body, err = refill(body, h.Base.Path()+r.URL.Path, r.PostForm); err != nil {
			return err
		}
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(withNonce(body)) // it fails only if the browser has disconnected
	return nil
}

// fail shows the page for an error.
func (h *reader) fail(w http.ResponseWriter, r *http.Request, err error) {
	p := page{Template: "error", Title: "That did not work", Problem: err, Bare: true}
	if errors.Is(err, model.ErrNotFound) {
		p.Title = "Not found"
	}
	if wantsJSON(r) || h.write(w, r, p) != nil {
		status, message := frontend.Explain(h.Logger, r, err)
		http.Error(w, sentence(message), status)
	}
}

func notFound(*reader, http.ResponseWriter, *http.Request) error {
	return model.NotFoundf("no page has this address")
}

// keepForBackButton lets the browser return to a page as it was, scrolled to
// the same entry. The server's default, no-store, would load it anew.
func keepForBackButton(w http.ResponseWriter) { w.Header().Set("Cache-Control", "private, no-cache") }

// wantsJSON reports whether the request comes from the page's script.
func wantsJSON(r *http.Request) bool { return r.Header.Get("Accept") == "application/json" }

// redirect ends a write by sending the browser to one of the reader's addresses.
func (h *reader) redirect(w http.ResponseWriter, r *http.Request, address string) error {
	http.Redirect(w, r, h.Base.Path()+address, http.StatusSeeOther)
	return nil
}
