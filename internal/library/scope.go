package library

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// CheckScope checks that what a scope names exists, and returns it with its folder spelled as the feeds spell it.
func (d Data) CheckScope(reader *store.AccountReader, scope model.Scope) (model.Scope, error) {
	if _, _, err := d.termsOf(reader, scope.Filter()); err != nil || scope.Folder == "" {
		return scope, err
	}
	subscriptions, err := reader.AllSubscriptions()
	var folders []string
	for _, s := range subscriptions {
		folders = append(folders, withOuterFolders(s.Folders)...)
	}
	alike := slices.IndexFunc(folders, func(name string) bool { return strings.EqualFold(name, normalizeFolder(scope.Folder)) })
	if alike >= 0 && !slices.Contains(folders, scope.Folder) {
		scope.Folder = folders[alike]
	}
	return scope, err
}

// ScopeSelection is Selection for a scope that was stored. A folder exists only
// through its feeds, so one that has lost them all is empty, and no error.
func (d Data) ScopeSelection(ctx context.Context, scope model.Scope) (store.Selection, error) {
	selection, err := d.Selection(ctx, scope.Filter())
	if errors.Is(err, model.ErrNotFound) && scope.Folder != "" {
		return store.Selection{Terms: []store.Term{{Test: store.InFeeds}}}, nil
	}
	return selection, err
}
