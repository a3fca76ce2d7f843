package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/extract"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/sanitize"
	"github.com/idemfeed/idem/internal/terminal"
)

// extracted is the JSON output of extract.
type extracted struct {
	Title string `json:"title"`
	Text  string `json:"text"`
	HTML  string `json:"html"`
}

func (a *app) extractCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "extract [--base URL] [--selector CSS] [--json] FILE",
		Short: "Print the article of a web page",
		Long: `Extract reads a web page from a file, a URL or standard input ("-"), and prints its
article as 'idem edit --full-text' would find it. Use it to try a selector.`,
		Example: `  idem extract https://example.org/a-post
  idem extract --selector 'div.story' --json page.html`,
		Args: takesArgs(1, 1),
	}
	loader, asJSON := a.newLoader(cmd), addJSONFlag(cmd, "page, with its title, text and sanitised HTML")
	base := cmd.Flags().String("base", "", "resolve relative addresses against this `URL` (default: where the page was fetched from)")
	selector := cmd.Flags().String("selector", "", "take what this CSS `selector` matches")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := checkBase(*base); err != nil {
			return err
		}
		doc, err := loader.load(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		article, err := extract.Page{Data: doc.data, Charset: doc.charset, Address: cmp.Or(*base, doc.url)}.Article(*selector)
		if err != nil {
			return fmt.Errorf("%s: %w", doc.name, err)
		}
		found := model.Article{HTML: article.HTML, Base: article.Base}
		markup := sanitize.Entry(&feed.Entry{Link: article.Base, Content: found.Text()}, "")
		if *asJSON {
			return a.printJSON(extracted{Title: article.Title, Text: content.PlainText(found.Text()), HTML: markup})
		}
		if article.Title != "" {
			a.printHanging("", article.Title)
			a.printf("\n")
		}
		a.printf("%s", terminal.RenderHTML(markup, a.textWidth()))
		return nil
	}
	return cmd
}

// fetchArticles waits for the articles of the account's new entries, and warns of pages that fail.
func (a *app) fetchArticles(ctx context.Context, db *database) error {
	bar := a.newProgress("Fetching articles")
	failures, err := db.Articles.FetchDue(ctx, db.Library, bar.set)
	bar.clear()
	for _, id := range slices.Sorted(maps.Keys(failures)) {
		a.warnf("feed %d: no whole article for %s: %v", id, count(failures[id].Pages, "entry", "entries"), failures[id].Last)
	}
	return err
}
