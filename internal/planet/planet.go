// Package planet writes a clean feed as a static site.
package planet

import (
	"bytes"
	"cmp"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strconv"
	"time"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/opml"
)

// The files of a site, beside its further pages and the template's own files.
const (
	indexFile   = "index.html"
	membersFile = "members.html"
	feedFile    = "atom.xml"
	opmlFile    = "members.opml"
)

// Site is a planet to be written.
type Site struct {
	// Feed has the entries, newest first.
	Feed        *clean.Feed
	Members     []clean.Member
	Description string
	// URL, unless empty, is where the site is published. It ends in a slash.
	URL string
	// The pages show Limit entries in all, PerPage on each.
	Limit, PerPage int
	// Template, unless empty, is a directory whose files replace the built-in
	// ones, or one file that replaces index.html.
	Template string
}

// page is what a template is given. Its fields are documented for those who write one.
type page struct {
	Title, Description, URL string
	Updated                 time.Time
	Members                 []clean.Member
	Entries                 []entry
	// Number counts the Pages from 1, and is 0 on the members' page.
	Number, Pages int
	// Newer and Older are the files of the neighbouring pages.
	Newer, Older string
}

// Write writes the site to a directory, which it makes if need be.
func (s Site) Write(directory string) error {
	theme, err := loadTheme(s.Template)
	if err != nil {
		return err
	}
	files, err := s.render(theme)
	if err != nil {
		return err
	}
	return install(directory, files)
}

func (s Site) render(theme theme) (files, error) {
	common := page{Title: s.Feed.Title, Description: s.Description, URL: s.URL, Members: slices.Clone(s.Members)}
	order := collate.New(language.Und)
	slices.SortStableFunc(common.Members, func(a, b clean.Member) int { return order.CompareString(a.Title, b.Title) })
	shown := s.Feed.Entries[:min(len(s.Feed.Entries), s.Limit)]
	if len(shown) > 0 {
		common.Updated = s.Feed.Updated().Local()
	}
	chunks := slices.Collect(slices.Chunk(shown, s.PerPage))
	if len(chunks) == 0 {
		chunks = append(chunks, nil)
	}
	common.Pages = len(chunks)

	site := maps.Clone(theme.assets)
	if err := site.addPage(membersFile, theme.pages.Lookup(membersFile), common); err != nil {
		return nil, err
	}
	for i, chunk := range chunks {
		p := common
		p.Number, p.Entries, p.Newer, p.Older = i+1, entriesOf(chunk), pageFile(i, p.Pages), pageFile(i+2, p.Pages)
		if err := site.addPage(pageFile(p.Number, p.Pages), theme.pages.Lookup(indexFile), p); err != nil {
			return nil, err
		}
	}
	return site, cmp.Or(s.addFeed(site), addOPML(site, common))
}

// pageFile names the page with a number, or gives "" if there is none.
func pageFile(number, pages int) string {
	switch {
	case number < 1 || number > pages:
		return ""
	case number == 1:
		return indexFile
	}
	return "page-" + strconv.Itoa(number) + ".html"
}

func (f files) addPage(name string, t *template.Template, p page) error {
	var out bytes.Buffer
	if err := t.Execute(&out, p); err != nil {
		return fmt.Errorf("cannot make %s: %w", name, err)
	}
	f[name] = out.Bytes()
	return nil
}

func (s Site) addFeed(site files) error {
	document := *s.Feed
	document.Subtitle = s.Description
	if s.URL != "" {
		document.ID, document.Link, document.Links.Self = s.URL+feedFile, s.URL, s.URL+feedFile
	}
	var out bytes.Buffer
	err := document.Write(&out, nil)
	site[feedFile] = out.Bytes()
	return err
}

// addOPML lists the members whose addresses are public.
func addOPML(site files, p page) error {
	var public []opml.Subscription
	for _, m := range p.Members {
		if m.Feed != "" {
			public = append(public, opml.Subscription{URL: m.Feed, Title: m.Title, SiteURL: m.Site})
		}
	}
	var out bytes.Buffer
	err := opml.Write(&out, public)
	site[opmlFile] = out.Bytes()
	return err
}
