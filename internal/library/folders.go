package library

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/opml"
	"github.com/idemfeed/idem/internal/store"
)

// Refile adds a feed to some folders and takes it out of others.
func (l *Library) Refile(ctx context.Context, id model.FeedID, add, remove []string) error {
	return l.data.Write(ctx, func(tx *store.AccountTx) error {
		s, err := followedSubscription(tx.AccountReader, id)
		if err != nil {
			return err
		}
		kept := slices.DeleteFunc(s.Folders, func(name string) bool { return slices.Contains(remove, name) })
		return saveFolders(tx, s, slices.Concat(kept, add))
	})
}

func saveFolders(tx *store.AccountTx, s store.Subscription, folders []string) error {
	if err := setFolders(&s, folders); err != nil {
		return err
	}
	return tx.SaveSubscription(s)
}

// RenameFolder renames a folder, and so those below it. With the empty name it
// dissolves the folder: its feeds stay subscribed, and the folders below it move up.
func (l *Library) RenameFolder(ctx context.Context, from, to string) error {
	return l.data.Write(ctx, func(tx *store.AccountTx) error {
		subscriptions, err := tx.AllSubscriptions()
		if err != nil {
			return err
		}
		subscriptions = slices.DeleteFunc(subscriptions, func(s store.Subscription) bool { return !s.InFolder(from) })
		if len(subscriptions) == 0 {
			return noFolder(from)
		}
		for _, s := range subscriptions {
			for i, name := range s.Folders {
				if model.WithinFolder(name, from) {
					s.Folders[i] = to + strings.TrimPrefix(name, from)
				}
			}
			if err := saveFolders(tx, s, s.Folders); err != nil {
				return err
			}
		}
		// The shares and hooks of a dissolved folder keep its name, since no folder would mean every feed.
		return tx.UpdateScopes(func(scope *model.Scope) {
			if model.WithinFolder(scope.Folder, from) {
				scope.Folder = cmp.Or(normalizeFolder(to+strings.TrimPrefix(scope.Folder, from)), scope.Folder)
			}
		})
	})
}

// FoldersOf returns the folders that hold the feeds, with those above them, in order.
func FoldersOf(feeds []model.Subscription) []string {
	var folders []string
	for _, f := range feeds {
		folders = append(folders, f.Folders...)
	}
	return withOuterFolders(folders)
}

func withOuterFolders(folders []string) []string {
	var all []string
	for _, name := range folders {
		levels := opml.SplitFolder(name)
		for depth := range levels {
			all = append(all, opml.JoinFolder(levels[:depth+1]...))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// normalizeFolder drops stray space, and slashes at the ends.
func normalizeFolder(name string) string {
	return opml.JoinFolder(opml.SplitFolder(strings.Join(strings.Fields(name), " "))...)
}

func noFolder(name string) error { return model.NotFoundf("no folder is named %q", name) }
