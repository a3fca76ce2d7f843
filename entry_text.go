package idem

import (
	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/sanitize"
)

// HTML returns the entry's text and pictures as markup that is safe to put into
// a page: it has no scripts, styles or forms, and its addresses are absolute.
// It is empty if Content is nil.
func (e Entry) HTML() string {
	if e.Content == nil {
		return ""
	}
	return sanitize.Entry(e.Content, e.Feed)
}

// Text returns the entry's text without markup, with a blank line between
// paragraphs. Escape it for wherever you show it. It is empty if Content is nil.
func (e Entry) Text() string {
	if e.Content == nil {
		return ""
	}
	return content.PlainText(content.Text(e.Content))
}
