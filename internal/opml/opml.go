// Package opml reads and writes lists of subscriptions.
package opml

import "strings"

// Subscription is one feed of a list.
type Subscription struct {
	URL     string
	Title   string
	SiteURL string
	// Folders are paths, as [JoinFolder] makes them.
	Folders []string
	// Items is the CSS selector of a page without a feed, in the attribute idem:items.
	Items string
	// Username and Password are what Read split off the address. Write never
	// writes them.
	Username string
	Password string
	// Attributes are the outline's attributes that OPML does not define, by
	// their names as written, such as "miniflux:crawler". Write ignores them.
	Attributes map[string]string
}

// JoinFolder makes a path of the names of nested folders, outermost first, with
// "/" between them. A slash within a name is written `\/`, and a backslash is
// doubled where it could be taken for such an escape.
func JoinFolder(names ...string) string {
	var path strings.Builder
	for n, name := range names {
		if n > 0 {
			path.WriteByte('/')
		}
		for i := range len(name) {
			if name[i] == '/' || name[i] == '\\' && (i+1 == len(name) || isEscaped(name[i+1])) {
				path.WriteByte('\\')
			}
			path.WriteByte(name[i])
		}
	}
	return path.String()
}

// SplitFolder undoes [JoinFolder]. It trims the names, and drops empty ones.
func SplitFolder(path string) []string {
	var names []string
	var name []byte
	for i := 0; i <= len(path); i++ {
		if i == len(path) || path[i] == '/' {
			if trimmed := strings.TrimSpace(string(name)); trimmed != "" {
				names = append(names, trimmed)
			}
			name = name[:0]
			continue
		}
		if path[i] == '\\' && i+1 < len(path) && isEscaped(path[i+1]) {
			i++
		}
		name = append(name, path[i])
	}
	return names
}

func isEscaped(c byte) bool { return c == '/' || c == '\\' }
