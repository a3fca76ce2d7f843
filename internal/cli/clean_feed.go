package cli

import (
	"context"
	"io"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/clean"
	"github.com/idemfeed/idem/internal/model"
)

// printCleanFeed prints the entries that a filter selects as a clean feed.
func (a *app) printCleanFeed(ctx context.Context, db *database, filter model.Filter, format feed.Format) error {
	return a.writeCleanFeed(ctx, db, escapingWriter{a, escapeOf(format)}, filter, format)
}

// escapingWriter is app.writeEscaped as a writer. Each write must hold whole characters.
type escapingWriter struct {
	app *app
	as  escape
}

func (w escapingWriter) Write(text []byte) (int, error) {
	return len(text), w.app.writeEscaped(text, w.as)
}

func (a *app) writeCleanFeed(ctx context.Context, db *database, w io.Writer, filter model.Filter, format feed.Format) error {
	listed, err := db.Outputs.List(ctx, db.Library, filter, format)
	if err != nil {
		return err
	}
	redacted, err := listed.Write(w, clean.Links{})
	if err != nil {
		return err
	}
	return a.warnOfOmissions(ctx, db, filter, redacted)
}

// warnOfOmissions names the feeds that a filter selects but that are withheld, and those with redacted entries.
func (a *app) warnOfOmissions(ctx context.Context, db *database, filter model.Filter, redacted []string) error {
	for _, title := range redacted {
		a.warnf("links or enclosures of %q are left out, since they hold part of its address; if that is no secret, use 'idem edit --public'", title)
	}
	withheld, err := db.Withheld(ctx, filter)
	for _, f := range withheld {
		a.warnf("%q is left out, since it needs a password or a cookie; to pass it on, use --feed %d or 'idem edit %[2]d --public'", f.Title, f.ID)
	}
	return err
}
