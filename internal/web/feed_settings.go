package web

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

type editPage struct {
	model.Subscription
	FolderLines string
	Intervals   []intervalOption
}

type intervalOption struct {
	Seconds int64
	Label   string
}

// intervalOptions returns the usual intervals, and the present one if it is another.
func intervalOptions(present time.Duration) []intervalOption {
	const day = 24 * time.Hour
	intervals := []time.Duration{0, 5 * time.Minute, 15 * time.Minute, 30 * time.Minute, time.Hour, 3 * time.Hour, 12 * time.Hour, day, 7 * day, present}
	var options []intervalOption
	for _, interval := range slices.Compact(slices.Sorted(slices.Values(intervals))) {
		label := "Every " + plural(int(interval/time.Minute), "minute", "minutes")
		switch {
		case interval == 0:
			label = "As often as the feed needs"
		case interval%day == 0:
			label = "Every " + plural(int(interval/day), "day", "days")
		case interval%time.Hour == 0:
			label = "Every " + plural(int(interval/time.Hour), "hour", "hours")
		}
		options = append(options, intervalOption{int64(interval.Seconds()), strings.Replace(label, "Every 1 ", "Every ", 1)})
	}
	return options
}

func (h *reader) editForm(w http.ResponseWriter, r *http.Request) error {
	f, err := h.pathFeed(r)
	if err != nil {
		return err
	}
	return h.showEditForm(w, r, f, nil)
}

func (h *reader) showEditForm(w http.ResponseWriter, r *http.Request, f model.Subscription, problem error) error {
	body := editPage{Subscription: f, FolderLines: strings.Join(f.Folders, "\n"), Intervals: intervalOptions(f.Interval())}
	return h.render(w, r, page{Template: "edit", Title: "Edit " + f.Title, List: listOfFeed(f.ID), Body: body, Problem: problem})
}

func (h *reader) edit(w http.ResponseWriter, r *http.Request) error {
	f, err := h.pathFeed(r)
	if err != nil {
		return err
	}
	settings, err := editedSettings(r, f)
	if err != nil {
		return h.showEditForm(w, r, f, err)
	}
	edited, err := h.library.Edit(r.Context(), f.ID, settings)
	if err != nil {
		return h.showEditForm(w, r, f, err)
	}
	// The page that follows then tells whether the new settings work.
	if edited.Polled() && (edited.Failures > 0 || edited.NextPoll.IsZero() && !f.NextPoll.IsZero()) {
		if _, err := h.library.Refresh(r.Context(), edited.ID); err != nil {
			return err
		}
	}
	return h.redirect(w, r, saved.at(feedAddress(edited.ID)))
}

// requestSettings reads the fields that the forms for subscribing and editing
// share. A field that is empty changes nothing.
func requestSettings(r *http.Request) (settings model.Settings, err error) {
	typed := func(name string) *string {
		if text := field(r, name); text != "" {
			return &text
		}
		return nil
	}
	settings = model.Settings{Items: typed("items"), Proxy: typed("proxy"), Certificate: typed("certificate"), UserAgent: typed("user_agent")}
	if c := (model.Credentials{Username: field(r, "feed_user"), Password: r.FormValue("feed_password")}); c != (model.Credentials{}) {
		settings.Credentials = &c
	}
	headers, err := library.ParseHeaders(r.FormValue("headers"))
	if len(headers) > 0 {
		settings.Headers = &headers
	}
	return settings, err
}

// editedSettings reads the form of a feed's settings, which shows no secrets.
func editedSettings(r *http.Request, f model.Subscription) (model.Settings, error) {
	settings, err := requestSettings(r)
	if err != nil {
		return settings, err
	}
	settings.Folders = new(slices.Collect(strings.Lines(r.FormValue("folders"))))
	settings.Strict, settings.Public = new(r.Form.Has("strict")), new(r.Form.Has("public"))
	settings.Paused, settings.Hidden = new(r.Form.Has("paused")), new(r.Form.Has("hidden"))
	settings.Selector = new(field(r, "selector"))
	settings.FullText = new(r.Form.Has("full_text") || f.Selector == "" && *settings.Selector != "")
	settings.Items, settings.UserAgent = new(field(r, "items")), new(field(r, "user_agent"))
	seconds, _ := positive[int64](r.FormValue("interval"))
	settings.Interval = new(time.Duration(min(seconds, 1<<31)) * time.Second)
	// A title that was left as it is may be the feed's own, and must go on following the feed.
	if title := field(r, "title"); title != f.Title {
		settings.Title = &title
	}
	// A proxy that was left as it is keeps its password.
	if settings.Proxy = new(field(r, "proxy")); *settings.Proxy == f.Proxy {
		settings.Proxy = nil
	}

	if settings.MergeCredentials = !r.Form.Has("forget"); settings.Credentials == nil && r.Form.Has("forget") {
		settings.Credentials = &model.Credentials{}
	}
	if settings.Certificate == nil && r.Form.Has("forget_certificate") {
		settings.Certificate = new("")
	}
	for _, name := range r.Form["forget_header"] {
		if settings.Headers == nil {
			settings.Headers = &model.Headers{}
		}
		if _, typed := (*settings.Headers)[name]; !typed {
			(*settings.Headers)[name] = ""
		}
	}
	return settings, nil
}

func (h *reader) move(w http.ResponseWriter, r *http.Request) error {
	f, err := h.pathFeed(r)
	if err != nil {
		return err
	}
	address, err := h.library.FindMoveTarget(r.Context(), f.ID, field(r, "address"))
	if err != nil {
		return h.showEditForm(w, r, f, err)
	}
	target, err := h.library.Move(r.Context(), f.ID, address)
	if err != nil {
		return h.showEditForm(w, r, f, err)
	}
	// The page that follows then tells whether the new address works.
	if _, err := h.library.Refresh(r.Context(), target.ID); err != nil {
		return err
	}
	return h.redirect(w, r, moved.at(feedAddress(target.ID)))
}

func (h *reader) fetchOlder(w http.ResponseWriter, r *http.Request) error {
	f, err := h.pathFeed(r)
	if err != nil {
		return err
	}
	older, err := h.library.FetchOlder(r.Context(), f.ID)
	var summary model.Summary
	summary.Add(older.Poll)
	switch address := feedAddress(f.ID); {
	case err != nil:
		return h.showEditForm(w, r, f, err)
	case older.Err != nil && summary.New == 0:
		if f, err = h.library.Feed(r.Context(), f.ID); err != nil {
			return err
		}
		return h.showEditForm(w, r, f, model.Unreachablef("%w", older.Err))
	case older.More:
		return h.redirect(w, r, fetchedSomeOlder.counted(address, summary.New))
	case older.Pages == 0:
		return h.redirect(w, r, noOlder.at(address))
	default:
		return h.redirect(w, r, fetchedOlder.counted(address, summary.New))
	}
}
