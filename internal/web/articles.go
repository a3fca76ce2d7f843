package web

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/idemfeed/idem/internal/model"
)

// fetchArticle gets an entry's whole article from its page.
func (h *reader) fetchArticle(w http.ResponseWriter, r *http.Request) error {
	entry, err := h.pathEntry(r)
	if err != nil {
		return err
	}
	if _, err := h.Articles.Fetch(r.Context(), h.library, entry.Key); errors.Is(err, model.ErrUnreachable) {
		return h.showEntry(w, r, err)
	} else if err != nil {
		return err
	}
	l, err := listingOf(r)
	if err != nil {
		return err
	}
	return h.redirect(w, r, l.Entry(entry.Key))
}

// ArticleAction is where the button that fetches the article posts to.
func (p entryPage) ArticleAction() string { return p.In.Within(entryAddress(p.Key) + "/article") }

// TeaserAddress is the entry's page with the feed's own text.
func (p entryPage) TeaserAddress() string { return withQuery(p.Here, url.Values{"teaser": {"1"}}) }
