package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
	"github.com/idemfeed/idem/internal/webhook"
)

func (a *app) hookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "hook",
		Aliases: []string{"hooks"},
		Short:   "Send entries to chats, phones and other programs by webhook",
		Long: `A hook is an address that gets a signed POST for each change to a feed, folder or
view: in order, and again until it answers 2xx. 'idem serve' delivers them, and so
does 'idem hook deliver'. The list shows a failing hook's error under it.`,
		Example: `  idem hook add --view rust https://example.org/incoming
  idem hook add --template ntfy https://ntfy.example.org/news
  idem hook test 2
  idem hook
  idem sync && idem hook deliver`,
	}
	collection[model.Hook]{
		one: "hook", many: "hooks", advice: "'idem hook add URL' makes one",
		load: func(ctx context.Context, db *database) ([]model.Hook, error) {
			return db.Webhooks.List(ctx, db.Library)
		},
		columns: []terminal.Column{
			{Title: "HOOK", Right: true}, {Title: "ADDRESS", Shrink: 1}, {Title: "OF", Shrink: 1}, {Title: "SENDS"},
			{Title: "DELIVERED"}, {Title: "BEHIND", Right: true},
		},
		cells: func(h model.Hook) []string {
			return []string{decimal(h.ID), h.Address, describeScope(h.Scope), describePayload(h), minute(h.Delivered), decimal(h.Behind)}
		},
		note: hookFailure,
	}.attach(a, cmd)
	cmd.AddCommand(a.hookAddCommand(), a.hookDeliverCommand(),
		a.numberedCommand("hook", "test", "Send a hook a made-up entry", func(ctx context.Context, db *database, id int64) error {
			err := db.Webhooks.Test(ctx, db.Library, model.HookID(id))
			if err == nil {
				a.notef("Hook %d accepted the test.", id)
			}
			return err
		}),
		a.numberedCommand("hook", "retry", "Try a failing or stopped hook again now", func(ctx context.Context, db *database, id int64) error {
			if err := db.Webhooks.Retry(ctx, db.Library, model.HookID(id)); err != nil {
				return err
			}
			return drain(ctx, db, model.HookID(id))
		}),
		a.numberedCommand("hook", "skip", "Drop the change that a failing hook is stuck at", func(ctx context.Context, db *database, id int64) error {
			skipped, err := db.Webhooks.Skip(ctx, db.Library, model.HookID(id))
			if err == nil {
				a.notef("Hook %d will not get change %d.", id, skipped)
			}
			return err
		}),
		a.numberedCommand("hook", "remove", "Remove a hook", func(ctx context.Context, db *database, id int64) error {
			return db.Webhooks.Remove(ctx, db.Library, model.HookID(id))
		}))
	return cmd
}

func describePayload(h model.Hook) string {
	if h.Template == "" {
		return string(h.On)
	}
	return fmt.Sprintf("%s (%s)", h.On, h.Template)
}

func hookFailure(h model.Hook) string {
	switch {
	case h.Failures == 0:
		return ""
	case h.Stopped:
		return fmt.Sprintf("stopped: %s; 'idem hook retry %d' starts it again", h.Error, h.ID)
	}
	text := fmt.Sprintf("error: %s (change %d, %s", h.Error, h.Seq+1, count(h.Failures, "attempt", "attempts"))
	if !h.NextTry.IsZero() {
		text += ", next at " + minute(h.NextTry)
	}
	return text + ")"
}

func (a *app) hookAddCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add [--feed FEED] [--folder FOLDER] [--view VIEW] [--template NAME|FILE] URL",
		Short: "Add a hook, and print the secret that signs its deliveries",
		Long: `Add makes a hook, which sends future changes to an address. It prints the hook's
secret, which is not shown again. The signatures follow Standard Webhooks.

With --template, each new entry is sent in the form that a service takes:
` + strings.Join(webhook.TemplateNames(), ", ") + `.
Or name a file with a body of your own, such as {"url": "{{.Link}}"}.`,
		Example: `  idem hook add --folder News https://example.org/incoming
  idem hook add --template gotify --header 'X-Gotify-Key: TOKEN' https://gotify.example.org/message
  idem hook add --on starred --template later.json https://example.org/api/bookmarks`,
		Args:              takesArgs(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var spec webhook.Spec
	scope, asJSON, flags := a.newScope(cmd), addJSONFlag(cmd, "hook"), cmd.Flags()
	template := flags.String("template", "", "send the body of this `template`: a service's name, or a file")
	flags.StringArrayVar(&spec.Headers, "header", nil, "send this `header`, as 'Name: value'; its value is never shown")
	flags.StringVar((*string)(&spec.On), "on", "", "fire on these `events`: changes, new or starred (default changes, or new with --template)")
	completeFlag(cmd, "on", cobra.FixedCompletions([]string{"changes", "new", "starred"}, cobra.ShellCompDirectiveNoFileComp))
	completeFlag(cmd, "template", cobra.FixedCompletions(webhook.TemplateNames(), cobra.ShellCompDirectiveDefault))
	cmd.RunE = a.withDatabase(create, func(ctx context.Context, db *database, args []string) (err error) {
		if spec.Scope, err = scope.parseForSharing(ctx, db, cmd); err != nil {
			return err
		}
		if spec.Address = args[0]; slices.Contains(webhook.TemplateNames(), *template) {
			spec.Template = *template
		} else if flags.Changed("template") {
			spec.Template = model.OwnTemplate
			if spec.Body, err = readHookTemplate(*template); err != nil {
				return err
			}
		}
		hook, err := db.Webhooks.Add(ctx, db.Library, spec)
		if err != nil {
			return scope.advise(err)
		}
		if *asJSON {
			return a.printJSON(hook)
		}
		a.printf("%s\n", hook.Secret)
		a.notef("Added hook %d for %s; 'idem hook test %[1]d' tries it. The secret signs its requests, and is not shown again.", hook.ID, describeScope(hook.Scope))
		return a.warnOfOmissions(ctx, db, hook.Filter(), nil)
	})
	return cmd
}

func readHookTemplate(path string) (string, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%q is neither a file nor one of the templates %s", path, strings.Join(webhook.TemplateNames(), ", "))
	} else if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(decodeText(file), webhook.MaxTemplate+1))
	return string(text), err
}

// drain delivers a hook's pending changes. A failure of the receiver is an error too.
func drain(ctx context.Context, db *database, id model.HookID) error {
	hook, err := db.Webhooks.Drain(ctx, db.Library, id)
	switch {
	case hook.Stopped:
		return fmt.Errorf("hook %d has %s", id, hookFailure(hook))
	case hook.Failures > 0:
		return fmt.Errorf("hook %d: %s", id, hook.Error)
	}
	return err
}

func (a *app) hookDeliverCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "deliver",
		Short: "Deliver what is waiting now, also to hooks that are backing off",
		Long: `Deliver sends each hook its changes until it has caught up or keeps failing. Use
it when 'idem serve' is not running. The exit status is 1 if a hook is left failing.`,
		Example:           "  idem sync && idem hook deliver",
		Args:              takesArgs(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.Flags().Var((*timeLimit)(&a.options.Fetch.Timeout), "timeout", "give up on a request after this long")
	cmd.RunE = a.withIndex(refuse, func(ctx context.Context, db *database, _ []string) error {
		hooks, err := db.Webhooks.List(ctx, db.Library)
		if err != nil {
			return err
		}
		failures := make([]error, len(hooks))
		var workers sync.WaitGroup
		for i, hook := range hooks {
			workers.Go(func() { failures[i] = drain(ctx, db, hook.ID) })
		}
		workers.Wait()
		return errors.Join(failures...)
	})
	return cmd
}
