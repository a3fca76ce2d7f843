package api

import (
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

func (c call) previewFeed(in previewInput) (library.Preview, error) {
	settings, err := in.parse()
	if err != nil {
		return library.Preview{}, err
	}
	return c.library.Preview(c.ctx, in.Address, settings)
}

type fetchedOlder struct {
	FeedID  model.FeedID   `json:"feed_id"`
	Changes []model.Change `json:"changes"`
	Pages   int            `json:"pages" doc:"How many older pages were read."`
	More    bool           `json:"more" doc:"Another call goes on where this one stopped."`
	Error   string         `json:"error,omitempty" doc:"Why a page could not be fetched or read."`
}

func (c call) fetchOlder(in feedID) (fetchedOlder, error) {
	older, err := c.library.FetchOlder(c.ctx, in.ID)
	result := fetchedOlder{FeedID: older.FeedID, Changes: frontend.List(older.Changes), Pages: older.Pages, More: older.More}
	if older.Err != nil {
		result.Error = older.Err.Error()
	}
	return result, err
}
