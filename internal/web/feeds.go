package web

import (
	"net/http"
	"net/url"

	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

type feedsPage struct {
	// Feeds has those that need attention first.
	Feeds  []model.Subscription
	Folder string
	Spared int
}

type healthPage struct {
	model.Subscription
	Chart      chart
	Local, Due bool
}

func feedAddress(id model.FeedID) string { return "/feeds/" + decimal(id) }

func (h *reader) pathFeed(r *http.Request) (model.Subscription, error) {
	id, err := pathNumber[model.FeedID](r, "id")
	if err != nil {
		return model.Subscription{}, err
	}
	return h.library.Feed(r.Context(), id)
}

func (h *reader) feeds(w http.ResponseWriter, r *http.Request) error { return h.showFeeds(w, r, nil) }

func (h *reader) showFeeds(w http.ResponseWriter, r *http.Request, problem error) error {
	feeds, err := h.library.Feeds(r.Context())
	if err != nil {
		return err
	}
	sortByTitle(feeds)
	body := feedsPage{Folder: r.FormValue("folder")}
	var working []model.Subscription
	for _, f := range feeds {
		switch {
		case body.Folder != "" && !f.InFolder(body.Folder):
			continue
		case needsAttention(f):
			body.Feeds = append(body.Feeds, f)
		default:
			working = append(working, f)
		}
		body.Spared += f.Spared
	}
	body.Feeds = append(body.Feeds, working...)
	return h.render(w, r, page{Template: "feeds", Title: "Feeds", Body: body, Problem: problem})
}

func (h *reader) health(w http.ResponseWriter, r *http.Request) error {
	f, err := h.pathFeed(r)
	if err != nil {
		return err
	}
	activity, err := h.library.Activity(r.Context(), f.ID, chartWeeks*7)
	if err != nil {
		return err
	}
	body := healthPage{Subscription: f, Chart: chartOf(activity), Local: model.IsLocal(f.Address), Due: !f.NextPoll.After(h.now())}
	return h.render(w, r, page{Template: "health", Title: f.Title, List: listOfFeed(f.ID), Body: body})
}

func listOfFeed(id model.FeedID) *listing { return &listing{scope: scope{Feed: id}, Show: showAll} }

func (h *reader) poll(w http.ResponseWriter, r *http.Request) error {
	f, err := h.pathFeed(r)
	if err != nil {
		return err
	}
	summary, err := h.library.Sync(r.Context(), library.SyncOptions{Feeds: []model.FeedID{f.ID}})
	switch {
	case err != nil:
		return err
	case summary.Failed > 0: // the page shows why
		return h.redirect(w, r, feedAddress(f.ID))
	}
	return h.redirect(w, r, polled.counted(feedAddress(f.ID), summary.New+summary.Updated))
}

func (h *reader) pollAll(w http.ResponseWriter, r *http.Request) error {
	summary, err := h.library.Sync(r.Context(), library.SyncOptions{All: true})
	if err != nil {
		return err
	}
	address := polled.counted(localAddress(r.FormValue("then")), summary.New+summary.Updated)
	return h.redirect(w, r, withQuery(address, url.Values{"failed": {decimal(summary.Failed)}}))
}

func (h *reader) unsubscribe(w http.ResponseWriter, r *http.Request) error {
	f, err := h.pathFeed(r)
	if err != nil {
		return err
	}
	if err := h.library.Remove(r.Context(), f.ID); err != nil {
		return err
	}
	return h.redirect(w, r, unsubscribed.at(feedAddress(f.ID)))
}

func (h *reader) renameFolder(w http.ResponseWriter, r *http.Request) error {
	folder, name := r.FormValue("folder"), field(r, "name")
	if name == "" {
		if asked, err := h.confirm(w, r, question{
			Title: "Dissolve the folder “" + folderTitle(folder) + "”?", Text: "You stay subscribed to its feeds.",
			Button: "Dissolve", Back: withQuery("/feeds", scope{Folder: folder}.fields()),
		}); asked {
			return err
		}
	}
	if err := h.library.RenameFolder(r.Context(), folder, name); err != nil {
		return h.showFeeds(w, r, err)
	}
	return h.redirect(w, r, saved.at("/feeds"))
}
