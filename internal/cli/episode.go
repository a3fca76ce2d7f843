package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/episode"
	"github.com/idemfeed/idem/internal/model"
)

// shownEpisode is an episode with its chapters.
type shownEpisode struct {
	model.Episode
	Chapters []model.Chapter `json:"chapters,omitempty"`
}

func (a *app) episodeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "episode KEY",
		Short: "Show a recording's duration and chapters, or set your position in it",
		Long: `Episode prints what an entry says about its audio or video: duration, artwork,
transcripts and chapters, and how far you have played it. It fetches the
chapters if the feed only links to them.

With --played it sets the time at which the web reader resumes playing.`,
		Example: `  idem episode 17
  idem episode 17 --played 12:30`,
		Args:              takesArgs(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	asJSON := addJSONFlag(cmd, "episode")
	played := cmd.Flags().String("played", "", "resume at this `time`, such as 12:30; 0 is the start")
	cmd.RunE = a.withKeys(func(ctx context.Context, db *database, keys []model.Key) error {
		if !cmd.Flags().Changed("played") {
			return a.showEpisode(ctx, db, keys[0], *asJSON)
		}
		position, err := episode.ParseClock(*played)
		if err != nil {
			return usageError{err}
		}
		return db.SetPlayed(ctx, keys[0], position)
	})
	return cmd
}

func (a *app) showEpisode(ctx context.Context, db *database, key model.Key, asJSON bool) error {
	entry, err := db.Entry(ctx, key)
	if err != nil {
		return err
	}
	var shown shownEpisode
	if shown.Episode, err = db.Episode(ctx, entry); err != nil {
		return err
	}
	// The rest is worth printing without the chapters.
	shown.Chapters, err = db.Chapters(ctx, key)
	if asJSON {
		return errors.Join(a.printJSON(shown), err)
	}
	a.printHeading(entry)
	for _, file := range content.Files(entry.Content) {
		if file.Medium.Plays() {
			a.printField("File", file.URL)
		}
	}
	a.printField("Player", shown.Player)
	a.printTimes(shown.Episode)
	a.printField("Artwork", shown.Artwork)
	if len(shown.Transcripts) > 0 {
		a.printf("\nTranscripts:\n")
	}
	for _, transcript := range shown.Transcripts {
		a.printHanging("  ", transcript.Address)
	}
	if len(shown.Chapters) > 0 {
		a.printf("\nChapters:\n")
	}
	for _, chapter := range shown.Chapters {
		a.printHanging(fmt.Sprintf("%9s  ", episode.FormatClock(int(chapter.Start))), strings.TrimSpace(chapter.Title+" "+chapter.Link))
	}
	return err
}

func (a *app) printTimes(e model.Episode) {
	if e.Duration > 0 {
		a.printField("Duration", episode.FormatClock(e.Duration))
	}
	if e.Played > 0 {
		a.printField("Played", episode.FormatClock(e.Played))
	}
}
