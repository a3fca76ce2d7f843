package library

import (
	"context"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/klauspost/compress/gzip"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/importer"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/opml"
	"github.com/idemfeed/idem/internal/store"
)

// Export writes the subscriptions as OPML, without their credentials.
func (l *Library) Export(ctx context.Context, w io.Writer) error {
	feeds, err := l.data.readAsStored(ctx).Subscriptions()
	if err != nil {
		return err
	}
	var subscriptions []opml.Subscription
	for _, f := range feeds {
		if model.IsLocal(f.Address) {
			continue
		}
		s := opml.Subscription{URL: f.Address, Title: f.Title, SiteURL: f.Site, Folders: f.Folders, Items: f.Items}
		if f.CustomTitle == "" && f.Title == model.FeedTitle("", "", f.Address) {
			s.Title = f.Address // the feed has no title yet, and an import must not take its host for one
		}
		subscriptions = append(subscriptions, s)
	}
	return opml.Write(w, subscriptions)
}

// ExportOptions say how ExportAll writes.
type ExportOptions struct {
	// Secrets includes the feeds' passwords, headers and proxies. Without it they are named as left out.
	Secrets bool
	// Compress writes gzip.
	Compress bool
}

// ExportAll writes all that the account has, for importer.ReadFile.
func (l *Library) ExportAll(ctx context.Context, w io.Writer, options ExportOptions) error {
	reader, err := l.data.Read(ctx)
	if err != nil {
		return err
	}
	header := importer.ExportHeader{Preferences: l.account.Preferences}
	if header.Rules, err = l.Rules(ctx); err != nil {
		return err
	}
	if header.Views, err = l.Views(ctx); err != nil {
		return err
	}
	var pending map[model.Key]importer.Pending
	if header.Cursors, pending, err = exportedCursors(reader); err != nil {
		return err
	}
	subscriptions, err := reader.AllSubscriptions()
	if err != nil {
		return err
	}
	if len(subscriptions) > 0 { // most owners have the same name and number
		header.Account = strconv.FormatInt(subscriptions[0].Added.UnixMicro(), 10)
	}
	for _, s := range subscriptions {
		if s.State == model.FeedMerged {
			continue
		}
		f := exportedFeed(s)
		if !options.Secrets && (f.Username != "" || f.Password != "" || len(f.Headers) > 0 || f.Proxy != "") {
			// Polling without its proxy would show the server's address.
			f.Username, f.Password, f.Headers, f.Proxy, f.Paused = "", "", nil, "", f.Paused || f.Proxy != ""
			header.Omitted = append(header.Omitted, s.Title+": its password, headers or proxy are not in the export; set them again")
		}
		header.Feeds, header.Entries = append(header.Feeds, f), header.Entries+s.Entries
	}
	omitted, err := l.omittedFromExport(reader)
	if header.Omitted = append(header.Omitted, omitted...); err != nil {
		return err
	}
	if !options.Compress {
		return importer.WriteExport(w, header, exportedEntries(reader, pending))
	}
	compressed := gzip.NewWriter(w)
	if err := importer.WriteExport(compressed, header, exportedEntries(reader, pending)); err != nil {
		return err
	}
	return compressed.Close()
}

func feedIDText(id model.FeedID) string { return strconv.FormatInt(int64(id), 10) }

func exportedFeed(s store.Subscription) importer.Feed {
	settings := keptSettings(s)
	f := importer.Feed{
		ID: feedIDText(s.ID), Address: s.Address, Title: s.CustomTitle, Site: s.Site, Folders: s.Folders, Removed: !s.Followed(),
		Proxy: settings.Proxy, Certificate: settings.Certificate, UserAgent: settings.UserAgent, Items: settings.Items, Strict: settings.Strict,
		Public: s.Public, Paused: s.Paused, Hidden: s.Hidden, IntervalSeconds: s.IntervalSeconds, FullText: s.FullText, Selector: s.Selector,
	}
	if !s.Polled() { // no poll will give it its title
		f.Title = s.Title
	}
	if fetch.SharesCredentials(settings.CredentialsFor, s.Address) { // those of a former host must not reach this one
		f.Username, f.Password, f.Headers = settings.Credentials.Username, settings.Credentials.Password, maps.Collect(settings.Headers.All())
	}
	return f
}

// omittedFromExport lists the shares, hooks and tokens, which are not exported:
// they work only with this server's address or secrets.
func (l *Library) omittedFromExport(reader *store.AccountReader) (names []string, err error) {
	shares, err := reader.Shares()
	if err != nil {
		return nil, err
	}
	for _, share := range shares {
		names = append(names, fmt.Sprintf("the share %q stays with the other server; add it again", share.Title))
	}
	hooks, err := reader.Hooks()
	if err != nil {
		return nil, err
	}
	for _, hook := range hooks {
		names = append(names, fmt.Sprintf("the hook to %s stays with the other server; add it again", fetch.HostName(hook.Address)))
	}
	tokens, err := reader.Tokens(l.parts.Now())
	for _, token := range tokens {
		if token.Purpose != model.ForLogin {
			names = append(names, fmt.Sprintf("the token %q stays with the other server; add it again", token.Name))
		}
	}
	return names, err
}

func exportedEntries(reader *store.AccountReader, pending map[model.Key]importer.Pending) iter.Seq2[importer.Entry, error] {
	histories := reader.NewHistories()
	return func(yield func(importer.Entry, error) bool) {
		for entry, err := range entriesByKey(reader, true) {
			var exported importer.Entry
			if err == nil {
				exported, err = exportedEntry(reader, histories, entry)
				exported.Pending = pending[entry.Key]
			}
			if !yield(exported, err) || err != nil {
				return
			}
		}
	}
}

// entriesByKey yields every entry that the account has, in the order of their keys. An error ends it.
func entriesByKey(reader *store.AccountReader, content bool) iter.Seq2[model.Entry, error] {
	return func(yield func(model.Entry, error) bool) {
		for after := model.Key(0); ; {
			keys, err := reader.KeysAfter(after, pageSize)
			var entries []model.Entry
			if err == nil {
				entries, err = reader.Entries(keys, content)
			}
			if err != nil {
				yield(model.Entry{}, err)
			}
			if err != nil || len(keys) == 0 {
				return
			}
			for _, entry := range entries {
				if !yield(entry, nil) {
					return
				}
			}
			after = keys[len(keys)-1]
		}
	}
}

func exportedEntry(reader *store.AccountReader, histories *store.Histories, entry model.Entry) (importer.Entry, error) {
	revisions, err := histories.Of(entry.Key, entry.FeedID)
	if err != nil {
		return importer.Entry{}, err
	}
	marks, err := reader.Marks(entry.Key)
	if err != nil {
		return importer.Entry{}, err
	}
	e := importer.Entry{
		ID: fmt.Sprint("idem ", entry.Key, " ", entry.Arrived.UnixMicro()), FeedID: feedIDText(entry.ListedIn),
		Content: *entry.Content, Read: entry.Read, Starred: entry.Starred, Deleted: entry.Status != model.StatusLive,
		Updated: entry.Updated, Article: entry.Article, PlayedSeconds: int64(marks.Played),
	}
	if at := slices.IndexFunc(revisions, func(r model.Revision) bool { return r.Current }); at >= 0 {
		e.Stored, e.LastSeen = revisions[at].At, revisions[at].LastSeen
		e.Earlier = slices.Delete(revisions, at, at+1)
	}
	return e, nil
}
