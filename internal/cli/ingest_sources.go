package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/idemfeed/idem/internal/archive"
)

// pollTime is a flag value: a date, perhaps with a time of day and a zone.
type pollTime struct{ time.Time }

func (t *pollTime) Type() string   { return "TIME" }
func (t *pollTime) String() string { return minute(t.Time) }

func (t *pollTime) Set(text string) (err error) {
	for _, layout := range []string{
		time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateTime, "2006-01-02 15:04", time.DateOnly,
		"2006-01-02T15:04Z07:00", time.DateTime + "Z07:00", time.DateTime + " -0700", time.RFC1123Z,
	} {
		if t.Time, err = time.ParseInLocation(layout, text, time.Local); err == nil && t.Year() > 1970 {
			return nil
		}
	}
	return errors.New("give a time after 1970, such as 2019-03-04, '2019-03-04 10:15' or 2019-03-04T10:15:00Z")
}

// listVersions finds the versions that the arguments name, in the order in which they are ingested.
func (in *ingestRun) listVersions(ctx context.Context, sources []string) error {
	for _, source := range sources {
		if err := in.addSource(ctx, source); err != nil {
			return err
		}
	}
	in.list.ResolveCaptures()
	if in.feed != "" {
		if err := in.list.SelectCaptures(in.feed); err != nil {
			return fmt.Errorf("%w; give --feed one of them, or leave it out to take all", err)
		}
	}
	if in.list.HasArchive {
		in.list.SortByTime()
	}
	if !in.at.IsZero() {
		if in.list.HasArchive || len(in.list.Versions) != 1 {
			return usagef("--at gives the time of a single document; those of several are their own")
		}
		in.list.Versions[0].At = in.at.Time
	}
	return nil
}

func (in *ingestRun) addSource(ctx context.Context, source string) error {
	if in.repository != "" {
		return in.list.AddGit(ctx, in.repository, source)
	}
	info, err := os.Stat(source)
	switch {
	case source == "-" || err != nil || !info.IsDir() && !info.Mode().IsRegular():
		doc, err := in.loader.load(ctx, source)
		if err != nil {
			return err
		}
		return in.list.AddData(ctx, doc.name, doc.data, doc.charset)
	case info.IsDir():
		err = in.list.AddFolder(ctx, source)
	default:
		err = in.list.AddFile(ctx, source)
	}
	if err != nil {
		return readError(source, err)
	}
	return nil
}

// checkForFeed fails unless some version is a feed, so that wrong input creates no database.
func (in *ingestRun) checkForFeed() error {
	var first error
	for _, version := range in.list.Versions {
		data, err := version.Read()
		switch {
		case errors.Is(err, archive.ErrTooLarge):
			err = in.loader.tooLarge(version.Name)
		case err != nil:
			err = fmt.Errorf("%s: %w", version.Name, err)
		default:
			if _, err = in.loader.parse(document{name: version.Name, data: data, charset: version.Charset}, ""); err == nil {
				return nil
			}
		}
		if first == nil {
			first = err
		}
	}
	switch len(in.list.Versions) {
	case 0:
		return errors.New("there is no feed to ingest: no file, or no capture of an RSS, Atom or JSON Feed document")
	case 1:
		return first
	}
	return fmt.Errorf("none of the %d documents is a feed; %w", len(in.list.Versions), first)
}
