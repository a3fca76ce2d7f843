package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/model"
)

// scope is the flags that narrow a command to a feed, a folder or a view.
type scope struct{ feed, folder, view string }

// newScope returns a scope, and adds its flags to cmd.
func (a *app) newScope(cmd *cobra.Command) *scope {
	s := &scope{}
	cmd.Flags().StringVar(&s.feed, "feed", "", "only the entries of this `feed`: an address, title or number")
	cmd.Flags().StringVar(&s.folder, "folder", "", "only those of this `folder` and the folders below it")
	cmd.Flags().StringVar(&s.view, "view", "", "only those that this saved `view` selects")
	completeFlag(cmd, "feed", a.completeFrom(feedChoices))
	completeFlag(cmd, "folder", a.completeFrom(folderChoices))
	completeFlag(cmd, "view", a.completeFrom(viewChoices))
	return s
}

func (s *scope) given() bool { return *s != scope{} }

// narrow returns filter with the scope's conditions.
func (s *scope) narrow(ctx context.Context, db *database, filter model.Filter) (model.Filter, error) {
	filter.Folder, filter.View = strings.TrimSpace(s.folder), strings.TrimSpace(s.view)
	if s.feed == "" {
		return filter, nil
	}
	f, err := findFeed(ctx, db, s.feed)
	filter.Feed = f.ID
	return filter, err
}

// advise adds to a not-found error the command that lists the folders or views.
func (s *scope) advise(err error) error {
	var advice phrases
	advice.addIf(s.folder != "", folderAdvice)
	advice.addIf(s.view != "", viewAdvice)
	if len(advice) == 0 {
		return err
	}
	return ifNotFound(err, advice.String())
}
