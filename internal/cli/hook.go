package cli

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
)

func (a *app) hookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "hook",
		Aliases: []string{"hooks"},
		Short:   "Send changes to other programs by webhook",
		Long: `A hook is an address that gets a signed POST for each change to a feed, folder or
view: in order, and again until it answers 2xx. 'idem serve' delivers them, and so
does 'idem hook deliver'. The list shows a failing hook's error under it.`,
		Example: `  idem hook add --view rust https://example.org/incoming
  idem hook
  idem sync && idem hook deliver`,
	}
	collection[model.Hook]{
		one: "hook", many: "hooks", advice: "'idem hook add URL' makes one",
		load: func(ctx context.Context, db *database) ([]model.Hook, error) {
			return db.Webhooks.List(ctx, db.Library)
		},
		columns: []terminal.Column{
			{Title: "HOOK", Right: true}, {Title: "ADDRESS", Shrink: 1}, {Title: "OF", Shrink: 1}, {Title: "DELIVERED"}, {Title: "BEHIND", Right: true},
		},
		cells: func(h model.Hook) []string {
			return []string{decimal(h.ID), h.Address, describeScope(h.Scope), minute(h.Delivered), decimal(h.Behind)}
		},
		note: hookFailure,
	}.attach(a, cmd)
	cmd.AddCommand(a.hookAddCommand(), a.hookDeliverCommand(),
		a.numberedCommand("hook", "skip", "Pass over the change that a failing hook is stuck at", func(ctx context.Context, db *database, id int64) error {
			hook, err := db.Webhooks.Skip(ctx, db.Library, model.HookID(id))
			if err == nil {
				a.notef("Hook %d will not get change %d.", id, hook.Seq)
			}
			return err
		}),
		a.numberedCommand("hook", "remove", "Remove a hook", func(ctx context.Context, db *database, id int64) error {
			return db.Webhooks.Remove(ctx, db.Library, model.HookID(id))
		}))
	return cmd
}

func hookFailure(h model.Hook) string {
	if h.Failures == 0 {
		return ""
	}
	text := fmt.Sprintf("error: %s (change %d, %s", h.Error, h.Seq+1, count(h.Failures, "attempt", "attempts"))
	if !h.NextTry.IsZero() {
		text += ", next at " + minute(h.NextTry)
	}
	return text + ")"
}

func (a *app) hookAddCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add [--feed FEED] [--folder FOLDER] [--view VIEW] URL",
		Short: "Add a hook, and print the secret that signs its deliveries",
		Long: `Add has the changes from now on sent to an address. It prints the hook's secret,
which is not shown again. The signatures follow Standard Webhooks.`,
		Example:           "  idem hook add --folder News https://example.org/incoming",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	scope, asJSON := a.newScope(cmd), addJSONFlag(cmd, "hook")
	cmd.RunE = a.withDatabase(create, func(ctx context.Context, db *database, args []string) error {
		followed, err := scope.forOthers(ctx, db, cmd)
		if err != nil {
			return err
		}
		hook, err := db.Webhooks.Add(ctx, db.Library, args[0], followed)
		if err != nil {
			return scope.advise(err)
		}
		if *asJSON {
			return a.printJSON(hook)
		}
		a.printf("%s\n", hook.Secret)
		a.notef("Hook %d gets the changes to %s. Give its receiver this secret; it is not shown again.", hook.ID, describeScope(hook.Scope))
		return nil
	})
	return cmd
}

func (a *app) hookDeliverCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "deliver",
		Short: "Deliver what is waiting now, also to hooks that are backing off",
		Long: `Deliver sends each hook its changes until it has caught up or keeps failing. It
serves in place of 'idem serve', or to try a mended receiver at once. The exit
status is 1 if a hook is left failing.`,
		Example:           "  idem sync && idem hook deliver",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.Flags().Var((*timeLimit)(&a.options.Fetch.Timeout), "timeout", "give up on a request after this long")
	cmd.RunE = a.withIndex(refuse, func(ctx context.Context, db *database, _ []string) error {
		hooks, err := db.Webhooks.List(ctx, db.Library)
		if err != nil {
			return err
		}
		failures := make([]error, len(hooks))
		var couriers sync.WaitGroup
		for i, hook := range hooks {
			couriers.Go(func() {
				if hook, failures[i] = db.Webhooks.Drain(ctx, db.Library, hook.ID); hook.Failures > 0 {
					failures[i] = fmt.Errorf("hook %d: %s", hook.ID, hook.Error)
				}
			})
		}
		couriers.Wait()
		return errors.Join(failures...)
	})
	return cmd
}
