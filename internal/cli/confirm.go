package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
)

// confirmer makes changes that may need the user's agreement.
type confirmer struct {
	*app
	yes bool
}

// newConfirmer adds --yes to cmd.
func (a *app) newConfirmer(cmd *cobra.Command) *confirmer {
	c := &confirmer{app: a}
	cmd.Flags().BoolVarP(&c.yes, "yes", "y", false, "agree without being asked, even if a share or a hook then sends more")
	return c
}

// run makes a change. If that needs a confirmation, it shows the consequences, and
// goes on with --yes or if the user agrees on a terminal.
func (c *confirmer) run(ctx context.Context, db *database, change func(*library.Library) error) error {
	err := change(db.Library)
	needed, ok := errors.AsType[*model.ConfirmationError](err)
	if !ok {
		return err
	}
	for _, consequence := range needed.Consequences {
		c.notef("%s", consequence)
	}
	if !c.yes {
		if _, isTerminal := c.stdinTerminal(); !isTerminal {
			return errors.New("the change was not made; add --yes to agree to this")
		}
		fmt.Fprintf(c.stderr, "%s [y/N] ", terminal.Line(needed.Question))
		answer, _ := cancellableRead(ctx, func() (string, error) { return firstLine(c.stdin) }) // no answer means no
		if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
			return errors.New("the change was not made")
		}
	}
	return change(db.Confirmed())
}
