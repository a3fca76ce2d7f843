package opml

import (
	"cmp"
	"encoding/xml"
	"io"
)

type document struct {
	XMLName xml.Name `xml:"opml"`
	Version string   `xml:"version,attr"`
	Space   string   `xml:"xmlns:idem,attr,omitempty"`
	Title   string   `xml:"head>title"`
	Body    outline  `xml:"body"`
}

type outline struct {
	Type     string     `xml:"type,attr,omitempty"`
	Text     string     `xml:"text,attr,omitempty"`
	Title    string     `xml:"title,attr,omitempty"`
	URL      string     `xml:"xmlUrl,attr,omitempty"`
	SiteURL  string     `xml:"htmlUrl,attr,omitempty"`
	Items    string     `xml:"idem:items,attr,omitempty"`
	Children []*outline `xml:"outline"`

	folders map[string]*outline // those of the Children, by name
}

// Write writes subscriptions as OPML 2.0, in the order given. A feed is listed
// in each of its folders, which is the form that all readers understand.
func Write(w io.Writer, subscriptions []Subscription) error {
	list := document{Version: "2.0", Title: "Idem subscriptions"}
	for _, s := range subscriptions {
		feed := &outline{Type: "rss", Text: cmp.Or(s.Title, s.URL), Title: s.Title, URL: s.URL, SiteURL: s.SiteURL, Items: s.Items}
		if s.Items != "" {
			list.Space = "https://github.com/idemfeed/idem"
		}
		paths := s.Folders
		if len(paths) == 0 {
			paths = []string{""}
		}
		for _, path := range paths {
			parent := &list.Body
			for _, name := range SplitFolder(path) {
				parent = parent.folder(name)
			}
			parent.Children = append(parent.Children, feed)
		}
	}

	data, err := xml.MarshalIndent(list, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(data)+"\n")
	return err
}

// folder returns the child folder of that name, which it adds if need be.
func (o *outline) folder(name string) *outline {
	if o.folders == nil {
		o.folders = map[string]*outline{}
	}
	if o.folders[name] == nil {
		o.folders[name] = &outline{Text: name, Title: name}
		o.Children = append(o.Children, o.folders[name])
	}
	return o.folders[name]
}
