package library

import (
	"context"
	"strings"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// Views returns the saved views.
func (l *Library) Views(ctx context.Context) ([]model.View, error) {
	parser := &searchParser{reader: l.data.readAsStored(ctx)}
	views, err := parser.reader.Views()
	for i := 0; err == nil && i < len(views); i++ {
		views[i].Query, err = parser.display(views[i].Query)
	}
	return views, err
}

// SaveView saves a query under a name, in place of any that had it.
func (l *Library) SaveView(ctx context.Context, view model.View) error {
	view.Name = strings.TrimSpace(view.Name)
	if err := model.CheckName("view", view.Name); err != nil {
		return err
	}
	if _, err := l.data.parseTyped(ctx, view.Query); err != nil {
		return err
	}
	return l.data.Write(ctx, func(tx *store.AccountTx) error {
		bound, err := l.data.bindTyped(tx.AccountReader, view.Query)
		if err != nil {
			return err
		}
		return tx.SaveView(model.View{Name: view.Name, Query: bound})
	})
}

// RemoveView removes a view, unless a share or a hook uses it.
func (l *Library) RemoveView(ctx context.Context, name string) error {
	return l.data.Write(ctx, func(tx *store.AccountTx) error {
		users, err := tx.ViewUsers(name)
		if err != nil {
			return err
		}
		if len(users) > 0 && name != "" {
			return model.Invalidf("the view %q is in use; first remove %s", name, strings.Join(users, " and "))
		}
		return tx.RemoveView(name)
	})
}
