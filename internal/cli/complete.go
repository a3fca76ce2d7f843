package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
)

// choice is a shell completion.
type choice struct{ word, description string }

// completer returns the completions for a partly typed argument.
type completer func(ctx context.Context, db *database, typed string) ([]choice, error)

// completeFrom completes an argument from the database, if there is one.
func (a *app) completeFrom(choose completer) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		var choices []choice
		// A completion cannot report an error, so it returns no choices.
		_ = a.useDatabase(cmd.Context(), refuse, func(db *database) (err error) {
			choices, err = choose(cmd.Context(), db, typed)
			return err
		})
		var completions []cobra.Completion
		for _, c := range choices {
			// These values may come from a feed, so drop any with characters that a shell expands.
			if strings.HasPrefix(c.word, typed) && !strings.ContainsAny(c.word, "$`") {
				completions = append(completions, cobra.CompletionWithDesc(terminal.Line(c.word), terminal.Line(c.description)))
			}
		}
		return completions, cobra.ShellCompDirectiveNoFileComp
	}
}

// firstOnly completes the first argument, and no other.
func firstOnly(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return cobra.NoFileCompletions(cmd, args, typed)
		}
		return complete(cmd, args, typed)
	}
}

func completeFlag(cmd *cobra.Command, flag string, complete cobra.CompletionFunc) {
	_ = cmd.RegisterFlagCompletionFunc(flag, complete) // It fails only for an undefined flag.
}

// feedChoices offers addresses, and titles too once something has been typed.
func feedChoices(ctx context.Context, db *database, typed string) ([]choice, error) {
	feeds, err := db.Feeds(ctx)
	var choices []choice
	for _, f := range feeds {
		choices = append(choices, choice{f.Address, f.Title})
		if typed != "" {
			choices = append(choices, choice{f.Title, f.Address})
		}
	}
	return choices, err
}

func folderChoices(ctx context.Context, db *database, _ string) ([]choice, error) {
	feeds, err := db.Feeds(ctx)
	return choicesOf(library.FoldersOf(feeds), func(name string) choice { return choice{word: name} }), err
}

func viewChoices(ctx context.Context, db *database, _ string) ([]choice, error) {
	views, err := db.Views(ctx)
	return choicesOf(views, func(v model.View) choice { return choice{v.Name, v.Query} }), err
}

func cursorChoices(ctx context.Context, db *database, _ string) ([]choice, error) {
	cursors, err := db.Cursors(ctx)
	return choicesOf(cursors, func(c model.Cursor) choice { return choice{word: c.Name} }), err
}

func choicesOf[T any](things []T, describe func(T) choice) []choice {
	choices := make([]choice, len(things))
	for i, thing := range things {
		choices[i] = describe(thing)
	}
	return choices
}
