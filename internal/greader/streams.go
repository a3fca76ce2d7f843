package greader

import (
	"net/http"
	"time"

	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
)

// The longest pages. What n asks for beyond them comes by continuation.
const (
	maxIDs   = 100_000
	maxItems = 1000
)

// maxItemsByID bounds one request for the contents of items.
const maxItemsByID = 10_000

// page is some items of a stream.
type page struct {
	ID           string `json:"id"`
	Updated      int64  `json:"updated"`
	Items        []item `json:"items"`
	Continuation string `json:"continuation,omitempty"`
}

func (c *call) itemIDs() error {
	keys, continuation, err := c.selectPage(maxIDs)
	if err != nil {
		return err
	}
	type reference struct {
		ID string `json:"id"`
	}
	references := make([]reference, len(keys))
	for i, key := range keys {
		references[i].ID = shortID(key)
	}
	return frontend.WriteJSON(c.w, http.StatusOK, struct {
		References   []reference `json:"itemRefs"`
		Continuation string      `json:"continuation,omitempty"`
	}{references, continuation})
}

func (c *call) itemContents() error {
	keys, err := c.existingKeys()
	if err != nil {
		return err
	}
	if len(keys) > maxItemsByID {
		return model.Invalidf("ask for at most %d items at a time", maxItemsByID)
	}
	items, err := c.items(keys)
	if err != nil {
		return err
	}
	return frontend.WriteJSON(c.w, http.StatusOK, page{ID: readingList.id(), Updated: time.Now().Unix(), Items: items})
}

// existingKeys leaves out unknown ids, so that one stale id does not fail a batch.
func (c *call) existingKeys() ([]model.Key, error) {
	keys, err := c.form.keys()
	if err != nil {
		return nil, err
	}
	return c.library.Existing(c.r.Context(), keys)
}

func (c *call) streamContents() error {
	p, err := c.streamPage()
	if err != nil {
		return err
	}
	return frontend.WriteJSON(c.w, http.StatusOK, p)
}

func (c *call) streamPage() (page, error) {
	keys, continuation, err := c.selectPage(maxItems)
	if err != nil {
		return page{}, err
	}
	items, err := c.items(keys)
	return page{ID: c.streamName(), Updated: time.Now().Unix(), Items: items, Continuation: continuation}, err
}
