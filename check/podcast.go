package check

import (
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/idemfeed/idem/feed"
)

// The podcast profile: what Apple Podcasts ("Podcast RSS feed requirements") and
// the Podcast Standards Project (PSP-1) require beyond RSS 2.0.

const (
	appleSection = "Apple Podcasts, RSS feed requirements"
	pspSection   = "Podcast Standards Project, PSP-1"

	maxDescriptionBytes = 4000
	maxValueCharacters  = 255
)

// podcastPrefixes gives the names under which the profile knows elements.
var podcastPrefixes = map[string]string{"": "", itunesNamespace: "itunes:", podcastNamespace: "podcast:", atomNamespace: "atom:"}

// podcastElements lists what the channel and each item must and should have,
// apart from what RSS 2.0 requires already.
var podcastElements = map[string]struct{ required, recommended []string }{
	"channel": {
		required:    []string{"language", "itunes:category", "itunes:explicit", "itunes:image", selfLink, "item"},
		recommended: []string{"itunes:author", "podcast:guid"},
	},
	"item": {
		required:    []string{"title", "enclosure", "guid"},
		recommended: []string{"pubDate", "description", "itunes:duration"},
	},
}

const selfLink = `atom:link rel="self"`

// enclosureTypes holds the media type of each file extension that Apple supports.
var enclosureTypes = map[string]string{
	".mp3": "audio/mpeg", ".m4a": "audio/x-m4a", ".mp4": "video/mp4", ".m4v": "video/x-m4v", ".mov": "video/quicktime", ".pdf": "application/pdf",
}

// enclosureTypeAliases holds other names in use for those types.
var enclosureTypeAliases = map[string]string{"audio/mp3": "audio/mpeg", "audio/mp4": "audio/x-m4a", "audio/m4a": "audio/x-m4a"}

// artworkFormats holds the format of each file extension, as package image names it.
var artworkFormats = map[string]string{".jpg": "jpeg", ".jpeg": "jpeg", ".png": "png"}

// podcastProfile is the state of the profile's rules for one document.
type podcastProfile struct {
	serial bool
	// unnumbered holds the offsets of the full episodes without a number.
	unnumbered []int
	enclosures map[string]bool
}

// podcastModules adds the elements of PSP-1 to those that are always checked.
func podcastModules() map[string]module {
	all, podcast := maps.Clone(modules), modules[podcastNamespace]
	podcast.elements = maps.Clone(podcast.elements)
	podcast.elements["locked"] = text(oneOf("yes", "no")).with(optional("owner", nil))
	podcast.elements["funding"] = text(nil).with(required("url", httpURL))
	podcast.elements["transcript"] = &element{attributes: []attribute{
		required("url", httpURL), required("type", mediaType), optional("language", languageTag), optional("rel", nil),
	}}
	all[podcastNamespace] = podcast
	return all
}

// podcastRules is called for each element of an RSS 2.0 feed once it has been read.
func (v *validator) podcastRules(n *node) {
	prefix, known := podcastPrefixes[n.name.Space]
	if !known || n.parent == nil {
		return
	}
	name := prefix + n.name.Local
	if rel, _ := n.attr("rel"); name == "atom:link" && rel == "self" {
		name = selfLink
	}
	if _, ok := podcastElements[name]; ok {
		v.missingPodcastElements(n)
	}
	if _, ok := podcastElements[n.parent.name.Local]; !ok {
		return
	}
	n.parent.note("podcast", name)
	switch value := n.value(); name {
	case "title", "description", "itunes:title", "itunes:author":
		v.podcastText(n, name)
	case "guid":
		if claim, _ := n.attr("isPermaLink"); value == "" && claim == "false" { // otherwise RSS 2.0 forbids it
			v.report(n.offset, appleSection, errorf(ruleInvalidID, "%s is empty", n).fix("give each episode an id that never changes"))
		}
	case "itunes:explicit":
		if value != "true" && value != "false" && itunesModule.elements["explicit"].value(value) == nil {
			v.report(n.offset, pspSection, errorf(ruleInvalidValue, "%s %s is an obsolete value", n, quote(value)).fix("write true or false"))
		}
	case "itunes:type":
		v.podcast.serial = strings.EqualFold(value, "serial")
	case "itunes:episodeType":
		n.parent.note("episodeType", strings.ToLower(value))
	case "itunes:image":
		v.podcastArtwork(n)
	case "enclosure":
		v.podcastEnclosure(n)
	}
}

func (v *validator) missingPodcastElements(n *node) {
	lists := podcastElements[n.name.Local]
	for _, name := range lists.required {
		if !n.noted("podcast", name) {
			v.report(n.offset, pspSection, errorf(ruleMissingElement, "%s has no <%s>, which a podcast needs", n, name).fix("add <%s>", name))
		}
	}
	for _, name := range lists.recommended {
		if !n.noted("podcast", name) {
			v.report(n.offset, pspSection, warningf(ruleMissingElement, "%s has no <%s>, which is recommended for a podcast", n, name).fix("add <%s>", name))
		}
	}
	if n.name.Local == "item" {
		if !n.noted("podcast", "itunes:episode") && !n.noted("episodeType", "trailer") && !n.noted("episodeType", "bonus") {
			v.podcast.unnumbered = append(v.podcast.unnumbered, n.offset)
		}
	} else if v.podcast.serial {
		for _, offset := range v.podcast.unnumbered {
			v.report(offset, pspSection, errorf(ruleMissingElement, "<item> has no <itunes:episode>, which a serial podcast needs").fix("number the episode"))
		}
	}
}

func (v *validator) podcastText(n *node, name string) {
	value := n.value()
	switch length := utf8.RuneCountInString(value); {
	case value == "" && (name == "title" || name == "description" && n.parent.name.Local == "channel"):
		v.report(n.offset, pspSection, errorf(ruleMissingContent, "%s is empty", n).fix("fill it in"))
	case name == "description" && len(value) > maxDescriptionBytes:
		v.report(n.offset, pspSection, errorf(ruleTooLong, "%s has %d bytes; a podcast allows %d", n, len(value), maxDescriptionBytes).
			fix("shorten it, and put the whole text in <content:encoded>"))
	case name != "description" && length > maxValueCharacters:
		v.report(n.offset, pspSection, errorf(ruleTooLong, "%s has %d characters; a podcast allows %d", n, length, maxValueCharacters).fix("shorten it"))
	}
}

func (v *validator) podcastArtwork(n *node) {
	address, _ := n.attr("href")
	if address = strings.Trim(address, xmlSpace); httpURL(address) != nil {
		return // The module's rules report that.
	}
	if artworkFormats[extensionOf(address)] == "" {
		v.report(n.offset, pspSection, errorf(ruleArtwork, "the artwork %s does not end in .jpg or .png", quote(address)).
			fix("use a JPEG or PNG file with that extension"))
	}
	v.resources = append(v.resources, Resource{Kind: Artwork, URL: address, offset: n.offset})
}

func (v *validator) podcastEnclosure(n *node) {
	address, _ := n.attr("url")
	if address = strings.Trim(address, xmlSpace); httpURL(address) != nil {
		return // RSS 2.0 forbids that.
	}
	if v.podcast.enclosures[address] {
		v.report(n.offset, appleSection, errorf(ruleRepeatedValue, "an earlier episode has the enclosure %s too", quote(address)).
			fix("give each episode a file of its own; Apple Podcasts ignores the repeat"))
	}
	v.podcast.enclosures[address] = true

	declared, _ := n.attr("type")
	declared = essence(declared)
	switch supported := slices.Sorted(maps.Values(enclosureTypes)); {
	case enclosureTypeAliases[declared] != "":
		v.report(n.offset, pspSection, warningf(ruleEnclosureFormat, "the type %s is not among those listed for podcasts", quote(declared)).
			fix("write %s", enclosureTypeAliases[declared]))
	case !slices.Contains(supported, declared):
		v.report(n.offset, pspSection, errorf(ruleEnclosureFormat, "podcast directories do not support the type %s", quote(declared)).
			fix("offer the episode as %s", alternatives(supported)))
	case enclosureTypes[extensionOf(address)] == "":
		v.report(n.offset, appleSection, errorf(ruleEnclosureFormat, "the enclosure %s lacks the extension of a supported format", quote(address)).
			fix("end its path in %s", alternatives(slices.Sorted(maps.Keys(enclosureTypes)))))
	case !sameContainer(declared, enclosureTypes[extensionOf(address)]):
		v.report(n.offset, appleSection, errorf(ruleEnclosureFormat, "the type %s does not fit the extension of %s", quote(declared), quote(address)).
			fix("write %s", enclosureTypes[extensionOf(address)]))
	}
	length, _ := n.attr("length")
	size := number(strings.Trim(length, xmlSpace), -1)
	if size == 0 {
		v.report(n.offset, pspSection, warningf(ruleInvalidNumber, "%s has the length 0", n).fix("give the file's size in bytes"))
	}
	v.resources = append(v.resources, Resource{Kind: Enclosure, URL: address, Type: declared, Length: int64(max(size, 0)), offset: n.offset})
}

// podcastDocument checks what the profile asks of the document as a whole.
func (r *reporter) podcastDocument(charset string) {
	switch {
	case r.format == "":
	case r.format != feed.RSS20:
		r.report(0, appleSection, errorf(ruleVersion, "a podcast must be RSS 2.0, and this is %s", r.format).fix("convert it with 'idem convert --to rss-2.0'"))
	case charset != "utf-8":
		r.report(0, pspSection, errorf(ruleEncoding, "a podcast must be UTF-8, and this is %s", charset).fix(`save it as UTF-8 and declare encoding="UTF-8"`))
	}
}

func extensionOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(path.Ext(u.Path))
}

// essence returns a media type in lower case, without parameters.
func essence(mediaType string) string {
	name, _, _ := strings.Cut(mediaType, ";")
	return strings.ToLower(strings.Trim(name, xmlSpace))
}

// sameContainer reports whether two media types may name one file. MPEG-4 has several.
func sameContainer(a, b string) bool {
	container := func(mediaType string) string {
		if alias := enclosureTypeAliases[mediaType]; alias != "" {
			mediaType = alias
		}
		if mediaType == "audio/x-m4a" || mediaType == "video/x-m4v" {
			return "video/mp4"
		}
		return mediaType
	}
	return container(a) == container(b)
}
