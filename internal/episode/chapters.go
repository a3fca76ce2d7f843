package episode

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/sanitize"
)

const (
	// MaxChaptersSize bounds a file of chapters, in bytes.
	MaxChaptersSize = 1 << 20

	maxChapters = 500

	simpleChaptersNamespace = "http://podlove.org/simple-chapters"
)

// ChaptersFile returns the address of an entry's podcast:chapters, or "".
func ChaptersFile(entry model.Entry) string {
	if podcast := entry.Content.Podcast; podcast != nil && podcast.Chapters != nil {
		return resolve(entry.Feed, podcast.Chapters.URL)
	}
	return ""
}

// InlineChapters returns the Podlove Simple Chapters that an entry holds.
func InlineChapters(entry model.Entry) (chapters []model.Chapter) {
	list := entry.Content.Extra.Element(simpleChaptersNamespace, "chapters")
	if list == nil {
		return nil
	}
	for _, child := range list.Children {
		if start, err := ParseClock(child.Attr("start")); err == nil && child.Name == "chapter" {
			chapters = append(chapters, model.Chapter{Start: start.Seconds(), Title: child.Attr("title"), Link: child.Attr("href")})
		}
	}
	return normalize(chapters)
}

// ParseChapters reads a file in the podcast namespace's JSON Chapters format.
func ParseChapters(data []byte) ([]model.Chapter, error) {
	var file struct {
		Chapters []struct {
			Start json.Number `json:"startTime"` // some hosts write it as a string
			Title string      `json:"title"`
			URL   string      `json:"url"`
			// TOC is false for a marker that only changes the picture.
			TOC *bool `json:"toc"`
		} `json:"chapters"`
	}
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &file); err != nil || file.Chapters == nil {
		return nil, errors.New("the file is not a list of chapters in JSON")
	}
	var chapters []model.Chapter
	for _, c := range file.Chapters {
		if start, err := c.Start.Float64(); err == nil && start >= 0 && start <= MaxDuration.Seconds() && (c.TOC == nil || *c.TOC) {
			chapters = append(chapters, model.Chapter{Start: start, Title: c.Title, Link: c.URL})
		}
	}
	return normalize(chapters), nil
}

// normalize sorts chapters, bounds their number and titles, and drops unsafe links.
func normalize(chapters []model.Chapter) []model.Chapter {
	slices.SortStableFunc(chapters, func(a, b model.Chapter) int { return cmp.Compare(a.Start, b.Start) })
	chapters = chapters[:min(len(chapters), maxChapters)]
	for i := range chapters {
		c := &chapters[i]
		c.Title, c.Link = model.Clip(strings.Join(strings.Fields(c.Title), " "), model.MaxTitle), sanitize.URL(c.Link)
	}
	return chapters
}
