package model

import "github.com/idemfeed/idem/feed"

// Article is an entry's whole text, as taken from its page. It is not sanitised.
type Article struct {
	HTML string `json:"html"`
	// Base is the address that relative addresses in it are relative to.
	Base string `json:"base,omitempty"`
}

// Text returns the article as a text of an entry.
func (a *Article) Text() feed.Text { return feed.Text{Type: feed.HTML, Value: a.HTML, Base: a.Base} }

// Shown returns the entry's Content, with its Article in place of the feed's text if it has one.
func (e Entry) Shown() *feed.Entry {
	if e.Article == nil || e.Content == nil {
		return e.Content
	}
	shown := *e.Content
	shown.Content = e.Article.Text()
	return &shown
}
