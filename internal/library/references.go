package library

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/query"
	"github.com/idemfeed/idem/internal/store"
)

// A saved query must keep selecting the same feeds when names change.
//
// A folder's name changes only in RenameFolder, which rewrites the references to
// it in the same transaction. A feed's title and address also change when it is
// polled, so the value of feed: is stored with the numbers of its feeds:
//
//	#3=Harbour News   feed 3, which had this title, address or number
//	#3,7~harbour      feeds 3 and 7, and any feed with this in its title or address

var boundValue = regexp.MustCompile(`(?s)^#(\d+(?:,\d+)*)([=~])(.+)$`)

// maxBoundFeeds bounds the numbers in one value. A text that more feeds have is only a pattern.
const maxBoundFeeds = 20

// feedValue is the value of a feed: clause.
type feedValue struct {
	typed string
	// bound is empty until the value has been saved while a feed matched it.
	bound []model.FeedID
	// partial means that typed is a part of titles or addresses.
	partial bool
}

func parseFeedValue(text string) feedValue {
	parts := boundValue.FindStringSubmatch(text)
	if parts == nil {
		return feedValue{typed: text}
	}
	v := feedValue{typed: parts[3], partial: parts[2] == "~"}
	for number := range strings.SplitSeq(parts[1], ",") {
		id, _ := strconv.ParseInt(number, 10, 64) // one that is too large names no feed
		v.bound = append(v.bound, model.FeedID(id))
	}
	return v
}

func (v feedValue) String() string {
	if len(v.bound) == 0 {
		return v.typed
	}
	numbers := make([]string, len(v.bound))
	for i, id := range v.bound {
		numbers[i] = strconv.FormatInt(int64(id), 10)
	}
	if v.partial {
		return "#" + strings.Join(numbers, ",") + "~" + v.typed
	}
	return "#" + strings.Join(numbers, ",") + "=" + v.typed
}

// bind returns the value with all the feeds that it selects now, in order.
func (v feedValue) bind(feeds []store.FeedSummary) feedValue {
	if len(v.bound) == 0 {
		v.bound = exactlyNamed(feeds, v.typed)
		v.partial = len(v.bound) == 0
	}
	if part := strings.ToLower(v.typed); v.partial {
		v.bound = slices.Concat(v.bound, idsWhere(feeds, func(f store.FeedSummary) bool {
			return strings.Contains(strings.ToLower(f.Title+"\n"+f.Address), part)
		}))
	}
	mergedInto := map[model.FeedID]model.FeedID{}
	for i := range feeds {
		if feeds[i].MergedInto != 0 {
			mergedInto[feeds[i].ID] = feeds[i].MergedInto
		}
	}
	var current []model.FeedID
	for _, id := range v.bound {
		current = append(current, cmp.Or(mergedInto[id], id))
	}
	v.bound = slices.Compact(slices.Sorted(slices.Values(current)))
	return v
}

// feedsNamed returns the feeds that the value of a feed: clause selects, in order.
func feedsNamed(feeds []store.FeedSummary, value string) []model.FeedID {
	return parseFeedValue(value).bind(feeds).bound
}

// bindQuery returns a query in the form in which it is stored. One that cannot be
// parsed, or would become too long, stays as it is.
func (d Data) bindQuery(feeds []store.FeedSummary, text string) string {
	bound, err := query.Rewrite(text, func(field query.Field, value string) string {
		if field == query.Folder {
			return folderNamed(folderNames(feeds), value)
		}
		if v := parseFeedValue(value).bind(feeds); len(v.bound) <= maxBoundFeeds {
			return v.String()
		}
		return value
	})
	if _, tooLong := query.Parse(bound, d.parts.Now()); err != nil || tooLong != nil {
		return text
	}
	return bound
}

// displayQuery returns a stored query as a person would type it today. A feed keeps
// the name that was typed while that selects it, and else gets its title or number.
func displayQuery(feeds []store.FeedSummary, text string) string {
	displayed, err := query.Rewrite(text, func(field query.Field, value string) string {
		v := parseFeedValue(value)
		if field != query.Feed || len(v.bound) == 0 {
			return value
		}
		selected, names := v.bind(feeds).bound, []string{v.typed}
		if i := slices.IndexFunc(feeds, func(f store.FeedSummary) bool { return slices.Contains(selected, f.ID) }); i >= 0 {
			names = append(names, feeds[i].Title, strconv.FormatInt(int64(feeds[i].ID), 10))
		}
		for _, name := range names {
			if slices.Equal(feedsNamed(feeds, name), selected) {
				return name
			}
		}
		return value
	})
	if err != nil {
		return text
	}
	return displayed
}

// display is displayQuery. It loads the subscriptions only if the query needs them.
func (p *searchParser) display(text string) (string, error) {
	if !strings.Contains(text, "#") {
		return text, nil
	}
	feeds, err := p.loadFeeds()
	return displayQuery(feeds, text), err
}

// bindTyped is bindQuery for a query that is about to be saved.
func (d Data) bindTyped(reader *store.AccountReader, text string) (string, error) {
	feeds, err := reader.FeedSummaries()
	return d.bindQuery(feeds, text), err
}

// bindSavedQueries binds the views and rules to the feeds that they select now.
func (d Data) bindSavedQueries(tx *store.AccountTx, feeds []store.FeedSummary) error {
	return tx.UpdateQueries(func(text string) string { return d.bindQuery(feeds, text) })
}
