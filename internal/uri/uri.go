// Package uri has the rules for addresses that several packages share.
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

// RepairSlashes reads the slashes after "http:" or "https:" as browsers do (URL
// Standard, "special authority ignore slashes state"): any number of them, or of
// backslashes, leads to the host. If no host follows fewer than two, an address
// with the scheme of base is relative, and is returned without its scheme.
// Only the scheme of base is read, which may be empty.
func RepairSlashes(address, base string) string {
	scheme, rest, _ := strings.Cut(address, ":")
	if !strings.EqualFold(scheme, "http") && !strings.EqualFold(scheme, "https") {
		return address
	}
	authority := strings.TrimLeft(rest, `/\`)
	slashes := rest[:len(rest)-len(authority)]
	if slashes == "//" {
		return address
	}
	baseScheme, _, _ := strings.Cut(base, ":")
	mayBeRelative := len(slashes) < 2 && strings.EqualFold(scheme, baseScheme)
	end := strings.IndexAny(authority+"?", "?#")
	path := strings.ReplaceAll(authority[:end], `\`, "/")
	host, _, hasPath := strings.Cut(path, "/")
	isFile := mayBeRelative && slashes == "" && !hasPath // as in "http:a.html"
	switch {
	case strings.ContainsAny(strings.Trim(host, "."), ".:") && !isFile:
		return scheme + "://" + path + authority[end:]
	case mayBeRelative && rest != "":
		return rest
	}
	return address
}
