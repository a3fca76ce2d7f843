package check

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"net/http"
)

// ResourceKind says what a [Resource] is for.
type ResourceKind string

// The kinds of resource.
const (
	Enclosure ResourceKind = "enclosure"
	Artwork   ResourceKind = "artwork"
)

// A Resource is a file that a podcast links to. This package fetches nothing:
// ask its server, and pass the answers to [Resource.Check].
type Resource struct {
	Kind ResourceKind
	URL  string
	// Type and Length are what the feed declares of an enclosure.
	Type   string
	Length int64
	// Line and Column are the place of its element.
	Line, Column int

	offset int
}

// FirstBytes returns how many of the file's first bytes Check needs. The size of
// a JPEG may follow a thumbnail and a colour profile.
func (r Resource) FirstBytes() int64 {
	if r.Kind == Artwork {
		return 1 << 20
	}
	return 2
}

// An Answer is what a server said to one request, after redirects.
type Answer struct {
	// Err is set if the request failed, or its status is not 2xx.
	Err    error
	Status int
	// Type is the Content-Type.
	Type string
	// Length is that of the whole file, or -1 if the server gave none.
	Length int64
	Body   []byte
}

// The limits of the artwork's width and height, in pixels.
const minArtworkSize, maxArtworkSize = 1400, 3000

// Check judges the answers to a HEAD request, and to a GET request whose Range
// header asks for [Resource.FirstBytes].
func (r Resource) Check(head, get Answer) []Finding {
	var findings []Finding
	add := func(section string, f *fault) {
		f = f.about("the "+string(r.Kind), r.URL)
		findings = append(findings, Finding{f.rule, f.severity, r.Line, r.Column, f.message, f.remedy, section})
	}
	if get.Err != nil {
		add(appleSection, errorf(ruleUnreachable, "cannot be fetched: %v", get.Err).fix("upload the file, or correct the address; it must need no password"))
		return findings
	}
	if head.Err != nil {
		add(appleSection, errorf(ruleNoHead, "does not answer a HEAD request: %v", head.Err).fix("let the server answer HEAD as it does GET"))
	}
	if r.Kind == Artwork {
		for _, f := range artworkFaults(r.URL, get) {
			add(pspSection, f)
		}
		return findings
	}
	if get.Status != http.StatusPartialContent {
		add(appleSection, errorf(ruleNoByteRanges, "is sent whole when a part is asked for, so apps cannot stream or seek").fix("let the server answer Range requests"))
	}
	if f := servedTypeFault(r.Type, get.Type); f != nil {
		add(appleSection, f)
	}
	length := get.Length
	if length < 0 && head.Err == nil {
		length = head.Length
	}
	if length == 0 {
		add(pspSection, errorf(ruleWrongLength, "is an empty file").fix("upload it again"))
	} else if length > 0 && length != r.Length {
		add(pspSection, errorf(ruleWrongLength, "has %d bytes, but the feed says %d", length, r.Length).fix(`write length="%d"`, length))
	}
	return findings
}

func servedTypeFault(want, served string) *fault {
	if served = essence(served); sameContainer(want, served) {
		return nil
	}
	f := errorf(ruleWrongMediaType, "is served as %s, and not as %s", quote(served), quote(want)).fix("let the server send the file's own Content-Type")
	if served == "" || served == "application/octet-stream" || served == "binary/octet-stream" {
		f.as(Warning) // This says nothing of the file, so apps go by the feed.
	}
	return f
}

func artworkFaults(address string, get Answer) (faults []*fault) {
	format, decode := "jpeg", jpeg.DecodeConfig
	if bytes.HasPrefix(get.Body, []byte("\x89PNG")) {
		format, decode = "png", png.DecodeConfig
	}
	config, err := decode(bytes.NewReader(get.Body))
	if errors.Is(err, io.ErrUnexpectedEOF) && get.Length > int64(len(get.Body)) {
		return []*fault{warningf(ruleArtwork, "has over %d bytes of metadata, so its size was not read", len(get.Body)).fix("save it without metadata")}
	} else if err != nil {
		return []*fault{errorf(ruleArtwork, "is neither a JPEG nor a PNG picture").fix("save it in one of these formats")}
	}
	if named := artworkFormats[extensionOf(address)]; named != "" && named != format {
		faults = append(faults, errorf(ruleArtwork, "is a %s file with another extension", format).fix("rename it, or save it in that format"))
	}
	if f := servedTypeFault("image/"+format, get.Type); f != nil {
		faults = append(faults, f)
	}
	if config.Width != config.Height || config.Width < minArtworkSize || config.Width > maxArtworkSize {
		faults = append(faults, errorf(ruleArtwork, "has %d by %d pixels", config.Width, config.Height).
			fix("make it a square of %d to %d pixels", minArtworkSize, maxArtworkSize))
	}
	if f := colourFault(config); f != nil {
		faults = append(faults, f)
	}
	return faults
}

func colourFault(config image.Config) *fault {
	if _, indexed := config.ColorModel.(color.Palette); indexed { // which cannot be compared
		return nil
	}
	switch config.ColorModel {
	case color.CMYKModel:
		return errorf(ruleArtwork, "is in the CMYK colour space").fix("save it as RGB")
	case color.GrayModel, color.Gray16Model:
		return warningf(ruleArtwork, "is in greyscale").fix("save it as RGB")
	case color.NRGBAModel, color.NRGBA64Model:
		return warningf(ruleArtwork, "has an alpha channel").fix("save it without transparency")
	}
	return nil
}
