package greader

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/opml"
)

const (
	itemPrefix  = "tag:google.com,2005:reader/item/"
	feedPrefix  = "feed/"
	labelPrefix = "user/-/label/"
	statePrefix = "user/-/state/com.google/"
)

// state is an item's state in the API, such as read or starred.
type state string

const (
	readingList state = "reading-list"
	read        state = "read"
	starred     state = "starred"
	keptUnread  state = "kept-unread"
	fresh       state = "fresh"
)

func (s state) id() string { return statePrefix + string(s) }

func feedID(id model.FeedID) string { return feedPrefix + strconv.FormatInt(int64(id), 10) }

// longID and shortID are the two forms of a key that apps are given.
func longID(key model.Key) string  { return fmt.Sprintf("%s%016x", itemPrefix, int64(key)) }
func shortID(key model.Key) string { return strconv.FormatInt(int64(key), 10) }

// parseItemID also reads unpadded hex after the prefix, and 16 hex digits
// without it. No key has as many decimal digits as that.
func parseItemID(id string) (model.Key, error) {
	digits, long := strings.CutPrefix(id, itemPrefix)
	if long || len(digits) == 16 {
		if n, err := strconv.ParseUint(digits, 16, 64); err == nil {
			return model.Key(n), nil // With the top bit set it is no entry's key, like any other unknown id.
		}
	} else if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return model.Key(n), nil
	}
	return 0, model.Invalidf("%.60q is no item id", id)
}

// stream names a set of items. One of its fields is set.
type stream struct {
	// feed is a number or an address.
	feed  string
	label string
	state state
}

var userStream = regexp.MustCompile(`(?s)^user/[^/]+/(?:label/(.+)|state/(.+))$`)

func parseStream(name string) (stream, error) {
	if feed, found := strings.CutPrefix(name, feedPrefix); found && feed != "" {
		return stream{feed: feed}, nil
	}
	parts := userStream.FindStringSubmatch(name)
	if parts == nil {
		return stream{}, model.Invalidf("%.60q is no stream; give %sID, %sNAME or %sSTATE", name, feedPrefix, labelPrefix, statePrefix)
	}
	return stream{label: parts[1], state: state(strings.TrimPrefix(parts[2], "com.google/"))}, nil
}

// parseLabels returns the folders that labels name. Empty values are left out.
func parseLabels(names []string) ([]string, error) {
	var folders []string
	for _, name := range names {
		if name == "" {
			continue
		}
		s, err := parseStream(name)
		if err != nil || len(opml.SplitFolder(s.label)) == 0 {
			return nil, model.Invalidf("%.60q is no label; give %sNAME", name, labelPrefix)
		}
		folders = append(folders, s.label)
	}
	return folders, nil
}
