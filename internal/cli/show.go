package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
)

// maxIndent is the depth beyond which a thread's replies are indented no further.
const maxIndent = 8

// shownEntry is an entry with its thread and its copies.
type shownEntry struct {
	model.Entry
	Copies []model.Entry `json:"copies,omitempty"`
	Thread []model.Post  `json:"thread,omitempty"`
}

func (a *app) showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show KEY...",
		Short: "Print entries as text",
		Long: `Show prints an entry's text with its links and enclosures, the conversation that
it is part of, and its copies in other feeds. It marks nothing unless asked to.`,
		Example: `  idem show 17
  idem show --read 17 18 | less`,
		Args:              takesArgs(1, unlimited),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	asJSON := addJSONFlag(cmd, "entry, with its content as published")
	fullText := cmd.Flags().Bool("full-text", false, "first fetch their whole articles from their pages")
	markRead := cmd.Flags().BoolP("read", "r", false, "also mark them read")
	cmd.RunE = a.withKeys(func(ctx context.Context, db *database, keys []model.Key) error {
		for i, key := range keys {
			if *fullText {
				if _, err := db.Articles.Fetch(ctx, db.Library, key); errors.Is(err, model.ErrUnreachable) {
					a.warnf("entry %d: %v", key, err)
				} else if err != nil {
					return err
				}
			}
			shown, err := loadShown(ctx, db, key)
			if err != nil {
				return err
			}
			if *asJSON {
				err = a.printJSON(shown)
			} else {
				if i > 0 {
					a.printf("\n%s\n\n", strings.Repeat("─", a.textWidth()))
				}
				err = a.printEntry(shown)
			}
			if err = cmp.Or(err, a.stdout.Flush()); err == nil && *markRead {
				err = db.Mark(ctx, library.Read, key)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return cmd
}

func loadShown(ctx context.Context, db *database, key model.Key) (shown shownEntry, err error) {
	if shown.Entry, err = db.Entry(ctx, key); err != nil {
		return shown, err
	}
	if shown.Copies, err = db.Copies(ctx, shown.Key); err != nil {
		return shown, err
	}
	shown.Thread, err = db.Thread(ctx, shown.Key)
	return shown, err
}

func (a *app) printEntry(shown shownEntry) error {
	a.printHeading(shown.Entry)
	a.printField("Author", shown.Author)
	a.printField("Date", minute(shown.Date))
	a.printField("Link", shown.Link)
	a.printField("Comments", shown.Content.Comments)
	for _, file := range content.Files(shown.Content) {
		if file.Medium != content.Picture { // pictures are in the text
			a.printField("Enclosure", describeEnclosure(file))
		}
	}
	a.printField("State", describeState(shown.Entry))
	if shown.ArticleError != "" {
		a.printField("Article", "not fetched: "+shown.ArticleError)
	}
	if shown.Revision > 1 {
		a.printField("Revision", fmt.Sprintf("%d; 'idem history %d' shows what changed", shown.Revision, shown.Key))
	}
	if shown.Pruned && shown.Article == nil {
		a.printf("\n(The text was pruned.)\n")
	} else if text := terminal.RenderHTML(frontend.HTML(shown.Entry), a.textWidth()); text != "" {
		a.printf("\n%s", text)
	}
	copies := make([]model.Post, len(shown.Copies))
	for i, entry := range shown.Copies {
		copies[i].Entry = entry
	}
	return cmp.Or(a.printPosts("Thread:", shown.Thread, shown.Key), a.printPosts("Copies in other feeds:", copies, shown.Key))
}

// printHeading begins a page about an entry.
func (a *app) printHeading(entry model.Entry) {
	a.printHanging("", entry.Heading())
	a.printf("\n")
	a.printField("Key", decimal(entry.Key))
	a.printField("Feed", entry.FeedTitle)
}

func describeEnclosure(enclosure content.File) string {
	var facts phrases
	facts.addIf(enclosure.Type != "", enclosure.Type)
	facts.addIf(enclosure.Length >= 1e5, fmt.Sprintf("%.1f MB", float64(enclosure.Length)/1e6))
	if len(facts) == 0 {
		return enclosure.URL
	}
	return enclosure.URL + " (" + facts.String() + ")"
}

func describeState(entry model.Entry) string {
	state := phrases{"unread"}
	if entry.Read {
		state[0] = "read"
	}
	state.addIf(entry.Updated, "edited since")
	state.addIf(entry.Starred, "starred")
	state.addIf(entry.Muted, "muted")
	state.addIf(entry.Status == model.StatusDeleted, "deleted by its publisher")
	state.addIf(entry.Status == model.StatusRemoved, "its feed was removed")
	return state.String()
}

// printPosts lists entries under a heading, and marks the one with that key.
func (a *app) printPosts(heading string, posts []model.Post, key model.Key) error {
	if len(posts) == 0 {
		return nil
	}
	a.printf("\n%s\n", heading)
	table := a.newTable(terminal.Column{}, terminal.Column{Right: true}, terminal.Column{}, terminal.Column{Shrink: 1}, terminal.Column{Shrink: 2})
	for _, post := range posts {
		entry, pointer, source := post.Entry, "", post.Entry.FeedTitle
		if entry.Key == key {
			pointer = ">"
		}
		if entry.Author != "" {
			source += ", by " + entry.Author
		}
		if err := table.Add(pointer, decimal(entry.Key), day(entry.Date), strings.Repeat("  ", min(post.Depth, maxIndent))+entry.Heading(), source); err != nil {
			return err
		}
	}
	return table.Flush()
}
