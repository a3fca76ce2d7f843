package worddiff

import (
	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
)

// EntryText is [content.Transcript].
func EntryText(entry *feed.Entry) string { return content.Transcript(entry) }
