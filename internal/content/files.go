package content

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/idemfeed/idem/feed"
)

// maxFiles bounds the result of [Files].
const maxFiles = 100

// Medium says how a file is presented. The zero value is a file to download.
type Medium string

// The media that a browser can present.
const (
	Audio   Medium = "audio"
	Video   Medium = "video"
	Picture Medium = "image"
)

// Plays reports whether the medium is audio or video.
func (m Medium) Plays() bool { return m == Audio || m == Video }

var mediumByExtension = map[string]Medium{
	".aac": Audio, ".flac": Audio, ".m4a": Audio, ".m4b": Audio, ".mp3": Audio, ".oga": Audio, ".ogg": Audio, ".opus": Audio, ".wav": Audio,
	".m4v": Video, ".mov": Video, ".mp4": Video, ".ogv": Video, ".webm": Video,
	".avif": Picture, ".gif": Picture, ".jpeg": Picture, ".jpg": Picture, ".png": Picture, ".svg": Picture, ".webp": Picture,
}

// MediumOf returns a file's medium. It goes by the media type, or by the address if the type does not say.
func MediumOf(mediaType, address string) Medium {
	kind, _, _ := strings.Cut(mediaType, "/")
	if medium := Medium(strings.ToLower(kind)); medium == Picture || medium.Plays() {
		return medium
	}
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	return mediumByExtension[strings.ToLower(path.Ext(address))]
}

// Role says which element names a file.
type Role uint8

// The roles.
const (
	Enclosure   Role = iota // an enclosure, or a JSON Feed attachment
	MediaObject             // media:content
	Thumbnail               // media:thumbnail, or a JSON Feed image
)

// File is a picture, recording or download that comes with an entry.
type File struct {
	URL     string // as published, so not safe to link to
	Type    string // the media type, if the feed gives one
	Medium  Medium
	Role    Role
	Length  int64  // in bytes, or 0
	Title   string // plain text
	Caption string // plain text
	width   int
}

// Files returns the files that come with an entry outside its text: the
// enclosures, then one rendition of each Media RSS object that is not among
// them, then a thumbnail if there is no other picture.
func Files(entry *feed.Entry) []File {
	var files []File
	for _, e := range entry.Enclosures {
		if e.URL != "" && len(files) < maxFiles && !slices.ContainsFunc(files, func(f File) bool { return f.URL == e.URL }) {
			files = append(files, File{URL: e.URL, Type: e.Type, Medium: MediumOf(e.Type, e.URL), Length: e.Length, Title: e.Title})
		}
	}
	if entry.Media != nil {
		files = appendMediaObjects(files, entry.Media)
	}
	if !slices.ContainsFunc(files, func(f File) bool { return f.Medium == Picture }) {
		if address := cmp.Or(entry.Image, widestThumbnail(entry)); address != "" {
			files = append(files, File{URL: address, Medium: Picture, Role: Thumbnail})
		}
	}
	return files
}

func appendMediaObjects(files []File, media *feed.Media) []File {
	// Beside an enclosure that plays, a media object is the same recording.
	hasRecording := slices.ContainsFunc(files, func(f File) bool { return f.Medium.Plays() })
	positions := map[string]int{}
	for i, file := range files {
		positions[renditionKey(file)] = i
	}
	add := func(file File) {
		if file.URL == "" || file.Medium.Plays() && hasRecording {
			return
		}
		key := renditionKey(file)
		i, listed := positions[key]
		switch {
		case listed && files[i].Role == MediaObject && file.width > files[i].width:
			file.Caption = cmp.Or(file.Caption, files[i].Caption)
			files[i] = file
		case listed:
			files[i].Caption = cmp.Or(files[i].Caption, file.Caption)
		case len(files) < maxFiles:
			positions[key], files = len(files), append(files, file)
		}
	}
	for i := range media.Contents {
		add(mediaObject(&media.Contents[i]))
	}
	for i := range media.Groups {
		add(bestRendition(media.Groups[i].Contents))
	}
	return files
}

// renditionKey is equal for the sizes of one picture.
func renditionKey(file File) string {
	if file.Medium == Picture {
		return ParseLink(file.URL).PictureKey()
	}
	return file.URL
}

// mediaObject returns the zero File for what no reader wants: a Flash player,
// or the author's avatar, which WordPress attaches to every post.
func mediaObject(object *feed.MediaContent) File {
	if object.Type == "application/x-shockwave-flash" || strings.Contains(object.URL, "gravatar.com/avatar/") {
		return File{}
	}
	file := File{
		URL: object.URL, Type: object.Type, Medium: MediumOf(cmp.Or(object.Type, object.Medium), object.URL), Role: MediaObject,
		Length: object.FileSize, Title: mediaText(object.Title).Plain(), Caption: mediaText(object.Description).Plain(), width: object.Width,
	}
	if file.Medium == "" && object.Type == "" && object.Medium == "" {
		file.Medium = Picture
	}
	return file
}

// bestRendition chooses among the members of a media:group, which are one
// object in several formats or sizes.
func bestRendition(renditions []feed.MediaContent) (best File) {
	for i := range renditions {
		switch file := mediaObject(&renditions[i]); {
		case file.URL == "":
		case renditions[i].IsDefault:
			return file
		case best.URL == "", file.Medium.Plays() && !best.Medium.Plays(),
			file.Medium == Picture && best.Medium == Picture && file.width > best.width:
			best = file
		}
	}
	return best
}

func widestThumbnail(entry *feed.Entry) string {
	var widest feed.MediaView
	consider := func(thumbnails []feed.MediaView) {
		for _, thumbnail := range thumbnails {
			if widest.URL == "" || thumbnail.URL != "" && thumbnail.Width > widest.Width {
				widest = thumbnail
			}
		}
	}
	for media := range MediaGroups(entry) {
		consider(media.Thumbnails)
		for i := range media.Contents {
			consider(media.Contents[i].Thumbnails)
		}
	}
	return widest.URL
}

// MediaGroups yields the entry's own Media RSS elements, then each media:group.
// Digests that are stored depend on this order.
func MediaGroups(entry *feed.Entry) iter.Seq[*feed.Media] {
	return func(yield func(*feed.Media) bool) {
		if entry.Media == nil || !yield(entry.Media) {
			return
		}
		for i := range entry.Media.Groups {
			if !yield(&entry.Media.Groups[i]) {
				return
			}
		}
	}
}
