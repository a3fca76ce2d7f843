package importer

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/opml"
)

// ReadOPML reads a list of feeds, with the settings that Miniflux writes as attributes.
func ReadOPML(data []byte) (*Source, error) {
	subscriptions, warnings, err := opml.Read(data)
	if err != nil {
		return nil, model.Invalidf("%w", err)
	}
	source := &Source{}
	for _, warning := range warnings {
		source.Warnings = append(source.Warnings, warning.String())
	}
	for i, s := range subscriptions {
		f := Feed{ID: strconv.Itoa(i), Address: s.URL, Title: s.Title, Site: s.SiteURL, Items: s.Items, Username: s.Username, Password: s.Password}
		for _, name := range s.Folders {
			f.Folders = append(f.Folders, strings.Join(strings.FieldsFunc(name, unicode.IsControl), " "))
		}
		var options minifluxOptions
		var unknown []string
		for _, name := range slices.Sorted(maps.Keys(s.Attributes)) {
			// An attribute with a prefix is a reader's setting. Others, such as "description", describe the feed.
			prefix, local, hasPrefix := strings.Cut(name, ":")
			if hasPrefix && prefix != "xml" && prefix != "xmlns" && (prefix != "miniflux" || !options.setAttribute(local, s.Attributes[name])) {
				unknown = append(unknown, name)
			}
		}
		if len(unknown) > 0 {
			source.warnf("%s: not carried over: %s", f.Label(), model.Clip(strings.Join(unknown, ", "), 500))
		}
		source.addWithOptions(f, options, nil)
	}
	return source, nil
}
