package library

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/opml"
	"github.com/idemfeed/idem/internal/query"
	"github.com/idemfeed/idem/internal/store"
)

// Folder counts what is in a folder and the folders below it.
type Folder struct {
	Name   string `json:"name"`
	Feeds  int    `json:"feeds"`
	Unread int    `json:"unread"`
}

// Folders returns the folders, in order.
func (l *Library) Folders(ctx context.Context) ([]Folder, error) {
	counts, err := l.Counts(ctx)
	if err != nil {
		return nil, err
	}
	feeds, err := l.Feeds(ctx)
	sizes := map[string]int{}
	for _, f := range feeds {
		for _, name := range withOuterFolders(f.Folders) {
			sizes[name]++
		}
	}
	var folders []Folder
	for _, name := range FoldersOf(feeds) {
		folders = append(folders, Folder{Name: name, Feeds: sizes[name], Unread: counts.Folders[name]})
	}
	return folders, err
}

// Refile adds a feed to some folders and takes it out of others. It needs a confirmation as Edit does.
func (l *Library) Refile(ctx context.Context, id model.FeedID, add, remove []string) error {
	return l.reorganize(ctx, func(tx *store.AccountTx, r *reorganization) error {
		s, err := followedSubscription(tx.AccountReader, id)
		if err != nil {
			return err
		}
		kept := slices.DeleteFunc(s.Folders, func(name string) bool { return slices.Contains(remove, name) })
		if err := setFolders(&s, slices.Concat(kept, add)); err != nil {
			return err
		}
		r.describeEdit(id, s)
		return tx.SaveSubscription(s)
	})
}

// describeEdit describes a change to the feed with that number, which then is as edited. Putting
// a feed into a folder and making it public are requests to share it. Leaving a folder is not.
func (r *reorganization) describeEdit(id model.FeedID, edited store.Subscription) {
	r.Question = fmt.Sprintf("Change %s?", describeFeed(edited.Summary()))
	r.intended = func(s *store.FeedSummary) {
		if s.ID == id {
			s.Folders, s.Public = slices.Concat(s.Folders, edited.Folders), edited.Public
		}
	}
}

// RenameFolder renames a folder and those below it, also in the views, rules, shares
// and hooks that name them. With the empty name it dissolves the folder: its feeds
// stay subscribed, and the folders below it move to the top.
//
// It needs a confirmation if a share, a hook or a rule would then select more feeds.
func (l *Library) RenameFolder(ctx context.Context, from, to string) error {
	to = normalizeFolder(to)
	renamed := func(name string) string {
		if !model.WithinFolder(name, from) {
			return name
		}
		return normalizeFolder(to + strings.TrimPrefix(name, from))
	}
	// A reference to a dissolved folder keeps its name, since no folder would mean every feed.
	reference := func(name string) string { return cmp.Or(renamed(name), name) }
	return l.reorganize(ctx, func(tx *store.AccountTx, r *reorganization) error {
		if r.checkRules, r.Question = true, fmt.Sprintf("Rename the folder %q to %q?", from, to); to == "" {
			r.Question = fmt.Sprintf("Remove the folder %q?", from)
		}
		feeds, err := tx.AllSubscriptions()
		if err != nil {
			return err
		}
		feeds = slices.DeleteFunc(feeds, func(s store.Subscription) bool { return !s.InFolder(from) })
		if len(feeds) == 0 {
			return noFolder(from)
		}
		for _, s := range feeds {
			for i, name := range s.Folders {
				s.Folders[i] = renamed(name)
			}
			if err := setFolders(&s, s.Folders); err != nil {
				return err
			}
			if err := tx.SaveSubscription(s); err != nil {
				return err
			}
		}
		if err := renameInQueries(tx, reference); err != nil {
			return err
		}
		return tx.UpdateScopes(func(scope *model.Scope) { scope.Folder = reference(scope.Folder) })
	})
}

func renameInQueries(tx *store.AccountTx, rename func(string) string) error {
	var tooLong error
	err := tx.UpdateQueries(func(text string) string {
		rewritten, err := query.Rewrite(text, func(field query.Field, value string) string {
			if field == query.Folder {
				return rename(value)
			}
			return value
		})
		if err != nil { // a query that cannot be parsed selects nothing
			return text
		}
		if utf8.RuneCountInString(rewritten) > query.MaxLength {
			tooLong = model.Invalidf("that name would make a view or a rule longer than the limit of %d characters", query.MaxLength)
		}
		return rewritten
	})
	return cmp.Or(err, tooLong)
}

// FoldersOf returns the folders that hold the feeds, with those above them, in order.
func FoldersOf(feeds []model.Subscription) []string {
	var folders []string
	for _, f := range feeds {
		folders = append(folders, f.Folders...)
	}
	return withOuterFolders(folders)
}

func folderNames(feeds []store.FeedSummary) []string {
	var folders []string
	for i := range feeds {
		folders = append(folders, feeds[i].Folders...)
	}
	return withOuterFolders(folders)
}

// withOuterFolders returns the folders and those above them, sorted and once each.
func withOuterFolders(folders []string) []string {
	var all []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(folders))) {
		levels := opml.SplitFolder(name)
		for depth := range levels {
			all = append(all, opml.JoinFolder(levels[:depth+1]...))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// inFolder returns the feeds of the folders that a typed name may stand for.
func inFolder(feeds []store.FeedSummary, name string) []model.FeedID {
	if exact := idsWhere(feeds, func(f store.FeedSummary) bool { return f.InFolder(name) }); len(exact) > 0 {
		return exact
	}
	alike := foldersLike(folderNames(feeds), name)
	return idsWhere(feeds, func(f store.FeedSummary) bool { return slices.ContainsFunc(alike, f.InFolder) })
}

// foldersLike returns the folders that differ from a name only in case, or in
// the escape before a slash that is part of their name.
func foldersLike(folders []string, name string) []string {
	folded := foldFolder(name)
	return slices.DeleteFunc(slices.Clone(folders), func(folder string) bool { return foldFolder(folder) != folded })
}

// folderNamed returns the one folder that a typed name stands for, or else that name.
func folderNamed(folders []string, name string) string {
	if slices.Contains(folders, name) {
		return name
	}
	if alike := foldersLike(folders, name); len(alike) == 1 {
		return alike[0]
	}
	return name
}

func foldFolder(name string) string {
	return strings.ToLower(normalizeFolder(strings.ReplaceAll(name, `\/`, "/")))
}

// normalizeFolder drops stray space, and slashes at the ends.
func normalizeFolder(name string) string {
	return opml.JoinFolder(opml.SplitFolder(strings.Join(strings.Fields(name), " "))...)
}

func noFolder(name string) error { return model.NotFoundf("no folder is named %q", name) }
