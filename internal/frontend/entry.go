package frontend

import (
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/sanitize"
)

// HTML returns the sanitised text and pictures of an entry that has its Content.
func HTML(entry model.Entry) string { return sanitize.Entry(entry.Shown(), entry.Feed) }

var marks = map[string]library.Mark{"read": library.Read, "unread": library.Unread, "star": library.Star, "unstar": library.Unstar}

// ParseMark returns the mark that a request names.
func ParseMark(name string) (library.Mark, error) {
	mark, known := marks[name]
	if !known {
		return 0, model.Invalidf("an entry can be marked read, unread, star or unstar")
	}
	return mark, nil
}
