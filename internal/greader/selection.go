package greader

import (
	"cmp"
	"slices"

	"github.com/idemfeed/idem/internal/model"
)

// defaultCount is the length of a page unless n gives another.
const defaultCount = 20

// streamName returns the stream that the request is about.
func (c *call) streamName() string { return cmp.Or(c.form.Get("s"), readingList.id()) }

// selectPage returns the items that s, it, xt, ot, nt, r, c and n ask for, at
// most limit of them, and what continues the page unless it is the last.
func (c *call) selectPage(limit int64) (keys []model.Key, continuation string, err error) {
	filter, errStreams := c.filterFor(slices.Concat([]string{c.streamName()}, c.form.Values["it"]), c.form.Values["xt"])
	since, _, errSince := c.form.instant("ot")
	_, until, errUntil := c.form.instant("nt")
	after, errAfter := c.form.number("c")
	asked, errCount := c.form.number("n")
	if err := cmp.Or(errStreams, errSince, errUntil, errAfter, errCount); err != nil {
		return nil, "", err
	}
	// Order and filter by arrival, not by date, or an app would miss a backdated entry.
	filter.ArrivedSince, filter.ArrivedUntil, filter.After.Key = since, until, model.Key(after)
	if filter.Order = model.LastArrivedFirst; c.form.Get("r") == "o" {
		filter.Order = model.FirstArrivedFirst
	}
	count := int(min(cmp.Or(asked, defaultCount), limit))
	filter.Limit = count + 1
	positions, err := c.library.Positions(c.r.Context(), filter)
	if keys = model.KeysAt(positions); len(keys) > count {
		return keys[:count], shortID(keys[count-1]), nil
	}
	return keys, "", err
}

// filterFor selects the items that are in all of some streams and in none of others.
func (c *call) filterFor(required, excluded []string) (filter model.Filter, err error) {
	for i, name := range slices.Concat(required, excluded) {
		if name == "" {
			continue
		}
		s, err := parseStream(name)
		if err != nil {
			return filter, err
		}
		if wanted := i < len(required); s.state != "" {
			narrowByState(&filter, s.state, wanted)
		} else if err := c.narrowByFeeds(&filter, s, wanted); err != nil {
			return filter, err
		}
	}
	return filter, nil
}

func narrowByState(filter *model.Filter, s state, wanted bool) {
	switch s {
	case read, keptUnread, fresh:
		if (s == read) == wanted {
			// An app that went by this list would take a copy left out of it for unread.
			filter.NotUnread, filter.Copies = true, true
		} else {
			filter.Unread, filter.Hidden = true, true // an app treats every item that is not listed as read
		}
	case starred:
		if wanted {
			filter.Starred, filter.Copies = true, true
		} else {
			filter.Query = "-is:starred"
		}
	default:
		// Every item is on the reading list, and none has a state that we do not know.
		if (s == readingList) != wanted {
			filter.Keys = []model.Key{}
		}
	}
}

// narrowByFeeds takes a label for its own feeds alone, without those of the
// folders below it, since apps show all folders side by side.
func (c *call) narrowByFeeds(filter *model.Filter, s stream, wanted bool) error {
	var named model.Subscription
	if s.feed != "" {
		var err error
		if named, err = c.findFeed(s.feed); err != nil {
			return err
		}
		if wanted && filter.Feeds == nil {
			filter.Feeds = []model.FeedID{named.ID}
			return nil
		}
	}
	feeds, err := c.library.Feeds(c.r.Context())
	kept := []model.FeedID{}
	for _, f := range feeds {
		within := f.ID == named.ID || slices.Contains(f.Folders, s.label)
		if within == wanted && (filter.Feeds == nil || slices.Contains(filter.Feeds, f.ID)) {
			kept = append(kept, f.ID)
		}
	}
	filter.Feeds = kept
	return err
}
