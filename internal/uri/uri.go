// Package uri has what packages feed and feedid both need of RFC 3986.
package uri

import "strings"

// RemoveDotSegments resolves the segments "." and ".." of a path (RFC 3986, 5.2.4).
// It leaves a path without a leading slash alone: that is either relative to a base
// that is not known yet, or a name and not a hierarchy, as in a tag URI.
func RemoveDotSegments(path string) string {
	if !strings.HasPrefix(path, "/") || !strings.Contains(path, "/.") {
		return path
	}
	var kept []string
	dot := false
	for segment := range strings.SplitSeq(path[1:], "/") {
		dot = segment == "." || segment == ".."
		if !dot {
			kept = append(kept, segment)
		} else if segment == ".." && len(kept) > 0 {
			kept = kept[:len(kept)-1]
		}
	}
	if dot {
		kept = append(kept, "")
	}
	return "/" + strings.Join(kept, "/")
}
