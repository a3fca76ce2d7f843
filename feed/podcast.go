package feed

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Podcast holds the common elements of the podcast namespace, for a show or an
// episode. Its addresses are as written. The show's podcast:guid is
// [Feed.PodcastGUID], and the namespace's other elements are in the Extra of the
// feed or entry.
type Podcast struct {
	Transcripts []PodcastTranscript `json:"transcripts,omitempty" feed:"transcript"`
	Chapters    *PodcastChapters    `json:"chapters,omitempty" feed:"chapters"`
	Soundbites  []PodcastSoundbite  `json:"soundbites,omitempty" feed:"soundbite"`
	Season      *PodcastSeason      `json:"season,omitempty" feed:"season"`
	Episode     *PodcastEpisode     `json:"episode,omitempty" feed:"episode"`
	Persons     []PodcastPerson     `json:"persons,omitempty" feed:"person"`
	Locations   []PodcastLocation   `json:"locations,omitempty" feed:"location"`
	Images      []PodcastImage      `json:"images,omitempty" feed:"image"`
	Funding     []PodcastLink       `json:"funding,omitempty" feed:"funding"`
	License     *PodcastLink        `json:"license,omitempty" feed:"license"`
	Trailers    []PodcastTrailer    `json:"trailers,omitempty" feed:"trailer"`
	Locked      *PodcastLocked      `json:"locked,omitempty" feed:"locked"`
	// Medium is the kind of show: "podcast" (the default), "music", "audiobook" and so on.
	Medium string `json:"medium,omitempty" feed:"medium"`
}

// PodcastTranscript links to an episode's transcript in one format and language.
type PodcastTranscript struct {
	URL      string `json:"url,omitempty" feed:"@url"`
	Type     string `json:"type,omitempty" feed:"@type"`
	Language string `json:"language,omitempty" feed:"@language"` // if empty, the feed's
	Rel      string `json:"rel,omitempty" feed:"@rel"`           // "captions" if it has time codes
	Extra    *Extra `json:"extra,omitempty"`
}

// PodcastChapters links to a file that lists an episode's chapters.
type PodcastChapters struct {
	URL   string `json:"url,omitempty" feed:"@url"`
	Type  string `json:"type,omitempty" feed:"@type"` // usually "application/json+chapters"
	Extra *Extra `json:"extra,omitempty"`
}

// PodcastSoundbite is a part of an episode that serves as a preview.
type PodcastSoundbite struct {
	Title    string  `json:"title,omitempty" feed:"."`
	Start    float64 `json:"start,omitempty" feed:"@startTime,required"` // seconds
	Duration float64 `json:"duration,omitempty" feed:"@duration"`        // seconds
	Extra    *Extra  `json:"extra,omitempty"`
}

// PodcastSeason is the season that an episode belongs to.
type PodcastSeason struct {
	Number int    `json:"number,omitempty" feed:"."`
	Name   string `json:"name,omitempty" feed:"@name"`
	Extra  *Extra `json:"extra,omitempty"`
}

// PodcastEpisode is an episode's number, which may have a fraction.
type PodcastEpisode struct {
	Number  float64 `json:"number,omitempty" feed:"."`
	Display string  `json:"display,omitempty" feed:"@display"` // to show instead of Number
	Extra   *Extra  `json:"extra,omitempty"`
}

// PodcastPerson is a host, a guest or another contributor.
type PodcastPerson struct {
	Name  string `json:"name,omitempty" feed:"."`
	Role  string `json:"role,omitempty" feed:"@role"`   // the default is "host"
	Group string `json:"group,omitempty" feed:"@group"` // the default is "cast"
	Image string `json:"image,omitempty" feed:"@img"`
	Href  string `json:"href,omitempty" feed:"@href"`
	Extra *Extra `json:"extra,omitempty"`
}

// PodcastLocation is a place that a show or an episode is about.
type PodcastLocation struct {
	Name  string `json:"name,omitempty" feed:"."`
	Geo   string `json:"geo,omitempty" feed:"@geo"` // a "geo:" URI
	OSM   string `json:"osm,omitempty" feed:"@osm"` // an OpenStreetMap identifier
	Extra *Extra `json:"extra,omitempty"`
}

// PodcastImage is artwork. Without AspectRatio and Purpose it is square cover art.
type PodcastImage struct {
	Href        string `json:"href,omitempty" feed:"@href"`
	Alt         string `json:"alt,omitempty" feed:"@alt"`
	Type        string `json:"type,omitempty" feed:"@type"`                 // may be a video's
	AspectRatio string `json:"aspect_ratio,omitempty" feed:"@aspect-ratio"` // such as "16/9"
	Width       int    `json:"width,omitempty" feed:"@width"`
	Height      int    `json:"height,omitempty" feed:"@height"`
	Purpose     string `json:"purpose,omitempty" feed:"@purpose"` // words such as "artwork" and "banner"
	Extra       *Extra `json:"extra,omitempty"`
}

// PodcastLink is a page for donations with its label, or a licence with its name.
type PodcastLink struct {
	Text  string `json:"text,omitempty" feed:"."`
	URL   string `json:"url,omitempty" feed:"@url"`
	Extra *Extra `json:"extra,omitempty"`
}

// PodcastTrailer is a recording that introduces a show or one season.
type PodcastTrailer struct {
	Title     string `json:"title,omitempty" feed:"."`
	URL       string `json:"url,omitempty" feed:"@url"`
	Published string `json:"published,omitempty" feed:"@pubdate"` // an RFC 2822 date, as written
	Type      string `json:"type,omitempty" feed:"@type"`
	Length    int64  `json:"length,omitempty" feed:"@length"` // bytes
	Season    int    `json:"season,omitempty" feed:"@season"`
	Extra     *Extra `json:"extra,omitempty"`
}

// PodcastLocked says whether other podcast hosts must refuse to import the show.
type PodcastLocked struct {
	Value string `json:"value,omitempty" feed:"."`      // "yes" or "no"
	Owner string `json:"owner,omitempty" feed:"@owner"` // an email address
	Extra *Extra `json:"extra,omitempty"`
}

// DecodeExtra moves the elements in e.Extra that the model has a field for into
// that field. Use it on an entry that was stored as JSON when the model had
// fewer fields. It changes nothing in an entry from Parse.
func (e *Entry) DecodeExtra() {
	if e.Extra == nil {
		return
	}
	n := entryNode(e)
	x := *e.Extra
	x.Elements = slices.DeleteFunc(slices.Clone(x.Elements), func(el Element) bool { return decodeModules(&n, &el) })
	if len(x.Elements) == 0 {
		x.Elements = nil
	}
	if e.Extra = &x; len(x.Elements)+len(x.Attrs)+len(x.Members) == 0 {
		e.Extra = nil
	}
}

// Duration returns the playing time that iTunes, an enclosure or Media RSS
// states for the entry, or 0.
func (e *Entry) Duration() time.Duration {
	var seconds float64
	if e.ITunes != nil {
		seconds = clockSeconds(e.ITunes.Duration)
	}
	for i := range e.Enclosures {
		seconds = cmp.Or(seconds, e.Enclosures[i].Duration)
	}
	for _, media := range e.Media.withGroups() {
		for i := range media.Contents {
			seconds = cmp.Or(seconds, media.Contents[i].Duration)
		}
	}
	const longest = 1000 * time.Hour
	if seconds > longest.Seconds() {
		return 0
	}
	return time.Duration(seconds * float64(time.Second))
}

// clockSeconds reads "3725", "62:05" or "1:02:05.5". Anything else gives 0.
func clockSeconds(text string) (seconds float64) {
	if strings.Count(text, ":") > 2 || strings.Trim(text, "0123456789:. ") != "" {
		return 0
	}
	for part := range strings.SplitSeq(text, ":") {
		n, err := strconv.ParseFloat(trim(part), 64)
		if err != nil || n < 0 {
			return 0
		}
		seconds = seconds*60 + n
	}
	return seconds
}

// Artwork returns the address of the episode's own cover art, or "". It is as
// written, and so may be relative.
func (e *Entry) Artwork() string { return cmp.Or(coverArt(e.ITunes, e.Podcast, e.Media), e.Image) }

// Artwork returns the address of the show's cover art, else of the feed's logo,
// or "". It may be relative.
func (f *Feed) Artwork() string {
	if art := coverArt(f.ITunes, f.Podcast, f.Media); art != "" || f.Image == nil {
		return art
	}
	return f.Image.URL
}

func coverArt(iTunes *ITunes, podcast *Podcast, media *Media) string {
	if iTunes != nil && iTunes.Image != "" {
		return iTunes.Image
	}
	for _, image := range ensure(&podcast).Images {
		isCover := image.Purpose == "" || slices.Contains(strings.Fields(strings.ToLower(image.Purpose)), "artwork")
		if isCover && image.Href != "" && !hasPrefixFold(image.Type, "video/") {
			return image.Href
		}
	}
	for _, group := range media.withGroups() {
		if len(group.Thumbnails) > 0 {
			return group.Thumbnails[0].URL
		}
	}
	return ""
}

func (m *Media) withGroups() []Media {
	if m == nil {
		return nil
	}
	return append([]Media{*m}, m.Groups...)
}
