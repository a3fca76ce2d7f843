// Package episode reads what an entry says about its recording: duration,
// artwork, transcripts, chapters, and the player of a video site. It makes no requests.
package episode

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/model"
)

const (
	// MaxDuration is the longest time that counts as a place in a recording.
	MaxDuration = 1000 * time.Hour

	maxTranscripts = 10
)

// Describe returns the episode of an entry that has its Content, without Played.
// showArtwork is the cover of its feed, or "".
func Describe(entry model.Entry, showArtwork string) model.Episode {
	e := model.Episode{
		Key: entry.Key, Duration: int(entry.Content.Duration().Seconds()), Player: Player(entry.Link),
		Artwork:     cmp.Or(resolve(entry.Feed, entry.Content.Artwork()), resolve(entry.Feed, showArtwork)),
		HasChapters: ChaptersFile(entry) != "" || len(InlineChapters(entry)) > 0,
	}
	if podcast := entry.Content.Podcast; podcast != nil {
		for _, t := range podcast.Transcripts {
			if address := resolve(entry.Feed, t.URL); address != "" && len(e.Transcripts) < maxTranscripts {
				e.Transcripts = append(e.Transcripts, model.Transcript{Address: address, Type: t.Type, Language: t.Language})
			}
		}
	}
	return e
}

// resolve returns the web address that a link leads to, or "" if it has none.
func resolve(base, link string) string {
	if link == "" {
		return ""
	}
	address, _ := fetch.Resolve(base, link) // which is "" after an error
	return address
}

var clock = regexp.MustCompile(`^(\d+:){0,2}\d+(\.\d+)?$`)

// ParseClock reads a time such as "1:02:05.5", "62:05" or "3725".
func ParseClock(text string) (time.Duration, error) {
	if text = strings.TrimSpace(text); !clock.MatchString(text) {
		return 0, model.Invalidf("%.40q is no time in a recording; give one such as 1:02:05, 62:05 or 3725", text)
	}
	var seconds float64
	for part := range strings.SplitSeq(text, ":") {
		n, _ := strconv.ParseFloat(part, 64) // it has only digits, and too many give +Inf
		seconds = seconds*60 + n
	}
	if seconds > MaxDuration.Seconds() {
		return 0, model.Invalidf("a time in a recording is at most %.0f hours", MaxDuration.Hours())
	}
	return time.Duration(seconds * float64(time.Second)), nil
}

// FormatClock writes seconds as "1:02:05" or "2:05".
func FormatClock(seconds int) string {
	if seconds < 3600 {
		return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
	}
	return fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
}
