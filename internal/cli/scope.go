package cli

import (
	"cmp"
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

// parseForSharing returns the scope of a share, a planet or a hook. An empty flag is an error,
// so that an unset variable in a script does not publish every feed.
func (s *scope) parseForSharing(ctx context.Context, db *database, cmd *cobra.Command) (model.Scope, error) {
	for _, name := range []string{"feed", "folder", "view"} {
		if flag := cmd.Flag(name); flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
			return model.Scope{}, usagef("--%s is empty; leave it out to mean every feed", name)
		}
	}
	filter, err := s.narrow(ctx, db, model.Filter{})
	return filter.Scope(), err
}

func describeScope(scope model.Scope) string {
	var parts phrases
	parts.addIf(scope.Feed != 0, "feed "+decimal(scope.Feed))
	parts.addIf(scope.Folder != "", "folder "+scope.Folder)
	parts.addIf(scope.View != "", "view "+scope.View)
	return cmp.Or(parts.String(), "every feed")
}
