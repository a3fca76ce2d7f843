package feed

import "time"

// node points at the fields that a feed and an entry have in common, so that
// one piece of code reads or writes them for both.
type node struct {
	feed  *Feed // one of the two is set
	entry *Entry

	id, link, language          *string
	title, description, rights  *Text
	links                       *[]Link
	published, updated, created *time.Time
	authors, contributors       *[]Person
	categories                  *[]Category
	dublinCore                  **DublinCore
	iTunes                      **ITunes
	podcast                     **Podcast
	media                       **Media
	extra                       **Extra

	// pending holds elements of other vocabularies while the node is read. They
	// fill only the fields that the format's own elements leave empty.
	pending []Element
	attrs   []Attr // its own unknown ones, until then
}

func feedNode(f *Feed) node {
	return node{
		feed: f, id: &f.ID, link: &f.Link, language: &f.Language,
		title: &f.Title, description: &f.Subtitle, rights: &f.Rights, links: &f.Links,
		published: &f.Published, updated: &f.Updated, created: &f.Created,
		authors: &f.Authors, contributors: &f.Contributors, categories: &f.Categories,
		dublinCore: &f.DublinCore, iTunes: &f.ITunes, podcast: &f.Podcast, media: &f.Media, extra: &f.Extra,
	}
}

func entryNode(e *Entry) node {
	return node{
		entry: e, id: &e.ID, link: &e.Link, language: &e.Language,
		title: &e.Title, description: &e.Summary, rights: &e.Rights, links: &e.Links,
		published: &e.Published, updated: &e.Updated, created: &e.Created,
		authors: &e.Authors, contributors: &e.Contributors, categories: &e.Categories,
		dublinCore: &e.DublinCore, iTunes: &e.ITunes, podcast: &e.Podcast, media: &e.Media, extra: &e.Extra,
	}
}
