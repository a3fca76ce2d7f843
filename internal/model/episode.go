package model

// Episode is what an entry says about its recording, and how far the account has
// played that. Its addresses are absolute http or https addresses.
type Episode struct {
	Key Key `json:"key"`
	// Duration and Played are in seconds, and 0 if unknown.
	Duration int `json:"duration_seconds,omitempty"`
	Played   int `json:"played_seconds"`
	// Artwork is the episode's cover, else the show's.
	Artwork     string       `json:"artwork,omitempty"`
	Transcripts []Transcript `json:"transcripts,omitempty"`
	HasChapters bool         `json:"has_chapters"`
	// Player is set for a video on YouTube or PeerTube. It is a page to put in a frame.
	Player string `json:"player,omitempty"`
}

// Transcript links to an episode's words in one format.
type Transcript struct {
	Address  string `json:"address"`
	Type     string `json:"type,omitempty"`
	Language string `json:"language,omitempty"`
}

// Chapter is a part of an episode.
type Chapter struct {
	// Start is in seconds.
	Start float64 `json:"start_seconds"`
	Title string  `json:"title"`
	Link  string  `json:"link,omitempty"`
}
