package web

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/episode"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/picture"
	"github.com/idemfeed/idem/internal/sanitize"
)

// media is the part of an entry's page that plays or downloads.
type media struct {
	model.Episode
	// Recording is the first file that plays. The Episode is about it.
	Recording *attachment
	// Others are the entry's further files.
	Others []attachment
	// VideoSite names the host of Episode.Player.
	VideoSite string
}

// IsYouTube reports whether the player needs a referrer, without which YouTube refuses to play.
func (m media) IsYouTube() bool { return strings.HasPrefix(m.Player, episode.YouTubePlayer) }

func (h *reader) mediaOf(r *http.Request, entry model.Entry) (m media, err error) {
	if m.Episode, err = h.library.Episode(r.Context(), entry); err != nil {
		return m, err
	}
	m.Artwork = h.pictures(r).Address(r, entry.FeedID, m.Artwork)
	if m.VideoSite = content.ParseLink(m.Player).Host; m.IsYouTube() {
		m.VideoSite = "YouTube"
	}
	for _, file := range attachmentsOf(entry.Content) {
		switch {
		case m.IsYouTube() && file.Medium == "": // its feeds still list a Flash player
		case m.Player != "":
			file.Medium = "" // the same video, to download
			m.Others = append(m.Others, file)
		case m.Recording == nil && file.Medium.Plays():
			m.Recording = &file
		default:
			m.Others = append(m.Others, file)
		}
	}
	return m, nil
}

// withoutArtwork returns an entry whose HTML has no cover art.
func withoutArtwork(entry feed.Entry) *feed.Entry {
	if entry.Podcast = nil; entry.ITunes != nil {
		entry.ITunes = new(*entry.ITunes)
		entry.ITunes.Image = ""
	}
	return &entry
}

// pictures returns the picture proxy with the account's preference applied.
func (h *reader) pictures(r *http.Request) picture.Proxy {
	if h.preferences(r).ProxyPictures {
		return h.Pictures.ForAll()
	}
	return h.Pictures
}

// textOf returns the sanitised text of an entry for its page. That of a video has
// no picture from the video's site, since nothing is loaded from there before a click.
func (h *reader) textOf(r *http.Request, entry model.Entry, html string) string {
	if episode.Player(entry.Link) != "" {
		site := content.ParseLink(entry.Link).Host
		html = sanitize.RewritePictures(html, func(address string) string {
			host := content.ParseLink(address).Host
			if host == site || strings.HasSuffix("."+host, ".ytimg.com") || strings.HasSuffix("."+host, ".youtube.com") || isAttached(entry.Content, address) {
				return ""
			}
			return address
		})
	}
	return h.pictures(r).Rewrite(r, entry.FeedID, html)
}

func isAttached(entry *feed.Entry, address string) bool {
	return slices.ContainsFunc(content.Files(entry), func(file content.File) bool { return content.LinkKey(file.URL) == content.LinkKey(address) })
}

// setEntryPolicy lets the page frame its video's player, and keeps it from loading
// pictures from elsewhere if all must come through the server.
func (h *reader) setEntryPolicy(w http.ResponseWriter, r *http.Request, player string) {
	policy := w.Header().Get("Content-Security-Policy")
	if address, err := url.Parse(player); err == nil && player != "" {
		policy += "; frame-src " + address.Scheme + "://" + address.Host
	}
	if h.pictures(r).TakesAll() {
		policy = strings.Replace(policy, anyPictures, strings.TrimSpace("img-src 'self' data: "+h.Base.Origin()), 1)
	}
	w.Header().Set("Content-Security-Policy", policy)
}

// describeRecording returns the note in a list, such as "audio, 48 min", or "" if nothing plays.
func describeRecording(entry model.Entry) string {
	medium := playingMedium(entry.Content)
	if episode.Player(entry.Link) != "" {
		medium = content.Video
	}
	if seconds := int(entry.Content.Duration().Seconds()); medium != "" && seconds > 0 {
		return string(medium) + ", " + formatDuration(seconds)
	}
	return string(medium)
}

func formatDuration(seconds int) string {
	switch minutes := (seconds + 30) / 60; {
	case seconds < 60:
		return fmt.Sprintf("%d s", seconds)
	case minutes < 60:
		return fmt.Sprintf("%d min", minutes)
	default:
		return fmt.Sprintf("%d h %d min", minutes/60, minutes%60)
	}
}

// transcriptFormats names the media types that the podcast namespace lists for transcripts.
var transcriptFormats = map[string]string{
	"text/html": "web page", "text/plain": "text", "text/vtt": "VTT", "application/x-subrip": "SRT", "application/srt": "SRT", "application/json": "JSON",
}

// TranscriptLabel tells the transcripts of an episode apart.
func (m media) TranscriptLabel(t model.Transcript) string {
	details := strings.Trim(transcriptFormats[strings.ToLower(t.Type)]+", "+t.Language, ", ")
	if len(m.Transcripts) == 1 || details == "" {
		return "Transcript"
	}
	return "Transcript (" + details + ")"
}

// playedReport is what player.js reads and sends.
type playedReport struct {
	Seconds int `json:"seconds"`
}

func (h *reader) played(w http.ResponseWriter, r *http.Request) error {
	entry, err := h.pathEntry(r)
	if err != nil {
		return err
	}
	e, err := h.library.Episode(r.Context(), entry)
	if err != nil {
		return err
	}
	return frontend.WriteJSON(w, http.StatusOK, playedReport{e.Played})
}

func (h *reader) setPlayed(w http.ResponseWriter, r *http.Request) error {
	key, err := pathNumber[model.Key](r, "key")
	if err != nil {
		return err
	}
	played, err := episode.ParseClock(r.FormValue("seconds"))
	if err != nil {
		return err
	}
	if err := h.library.SetPlayed(r.Context(), key, played); err != nil {
		return err
	}
	return frontend.WriteJSON(w, http.StatusOK, playedReport{int(played.Seconds())})
}

// chapter is a chapter with its start as people read it.
type chapter struct {
	model.Chapter
	Clock string `json:"clock"`
}

type chaptersPage struct {
	model.Entry
	Chapters []chapter
}

// chapters answers the script with JSON. Without a script, the chapters have a page of their own.
func (h *reader) chapters(w http.ResponseWriter, r *http.Request) error {
	entry, err := h.pathEntry(r)
	if err != nil {
		return err
	}
	found, err := h.library.Chapters(r.Context(), entry.Key)
	if err != nil {
		return err
	}
	body := chaptersPage{Entry: entry, Chapters: []chapter{}}
	for _, c := range found {
		body.Chapters = append(body.Chapters, chapter{c, episode.FormatClock(int(c.Start))})
	}
	if wantsJSON(r) {
		return frontend.WriteJSON(w, http.StatusOK, body.Chapters)
	}
	return h.render(w, r, page{Template: "chapters", Title: "Chapters", Body: body})
}
