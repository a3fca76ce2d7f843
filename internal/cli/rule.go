package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
)

func (a *app) ruleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "rule",
		Aliases: []string{"rules"},
		Short:   "List, add and remove rules that mute, mark read or star",
		Long: `A rule acts on the entries that match a query; 'idem search --help' gives the language.

  mute  keeps them out of the unread list, for as long as they match
  read  marks them read when they arrive
  star  stars them when they arrive`,
		Example: `  idem rule add --dry-run read 'title:/^(ad|sponsored):/'
  idem rule add star 'has:audio author:Mori'
  idem rule remove 1`,
	}
	add := &cobra.Command{
		Use:               "add mute|read|star QUERY...",
		Short:             "Add a rule",
		Example:           "  idem rule add read 'folder:News before:1w' --existing",
		Args:              takesArgs(2, unlimited),
		ValidArgsFunction: firstOnly(cobra.FixedCompletions([]string{"mute", "read", "star"}, cobra.ShellCompDirectiveNoFileComp)),
	}
	adder := a.newRuleAdder(add)
	add.Flags().BoolVar(&adder.existing, "existing", false, "also mark the entries that you have now")
	add.RunE = a.withIndex(create, func(ctx context.Context, db *database, args []string) error {
		action, err := model.ParseAction(args[0])
		if err != nil {
			return err
		}
		return adder.add(ctx, db, action, queryOf(args[1:]))
	})
	a.attachRules(cmd, add, "rules", func(ctx context.Context, db *database) ([]model.Rule, error) { return db.Rules(ctx) })
	return cmd
}

func (a *app) muteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "mute",
		Aliases: []string{"mutes"},
		Short:   "List, add and remove rules that hide entries",
		Long: `A mute rule keeps the entries that match a query, present and future, out of
the unread list; 'idem search --help' gives the language. It deletes nothing:
searches and 'idem list --all' still have them. 'idem rule' has the other actions.`,
		Example: `  idem mute add 'sponsored feed:"Harbour News"'
  idem mute remove 1`,
	}
	add := &cobra.Command{
		Use:               "add QUERY...",
		Short:             "Keep what a query selects out of the unread list",
		Example:           "  idem mute add sponsored OR advertisement",
		Args:              takesArgs(1, unlimited),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	adder := a.newRuleAdder(add)
	add.RunE = a.withIndex(create, func(ctx context.Context, db *database, args []string) error {
		return adder.add(ctx, db, model.MuteAction, queryOf(args))
	})
	a.attachRules(cmd, add, "mute rules", func(ctx context.Context, db *database) ([]model.Rule, error) { return db.Mutes(ctx) })
	return cmd
}

// attachRules gives a command the subcommands list, add and remove.
func (a *app) attachRules(cmd, add *cobra.Command, many string, load func(context.Context, *database) ([]model.Rule, error)) {
	name := "idem " + cmd.Name()
	collection[model.Rule]{
		one: "rule", many: many, advice: "'" + name + " " + strings.TrimSuffix(add.Use, "...") + "' makes one", load: load,
		columns: []terminal.Column{{Title: "RULE", Right: true}, {Title: "ACTION"}, queryColumn},
		cells:   func(r model.Rule) []string { return []string{decimal(r.ID), string(r.Action), r.Query} },
		note:    func(r model.Rule) string { return r.Problem },
	}.attach(a, cmd)
	cmd.AddCommand(add, &cobra.Command{
		Use:     "remove RULE",
		Short:   "Remove a rule, and bring back what it muted",
		Example: "  " + name + " remove 1",
		Args:    takesArgs(1, 1),
		ValidArgsFunction: firstOnly(a.completeFrom(func(ctx context.Context, db *database, _ string) ([]choice, error) {
			rules, err := load(ctx, db)
			return choicesOf(rules, func(r model.Rule) choice { return choice{decimal(r.ID), r.Query} }), err
		})),
		RunE: a.withIndex(refuse, func(ctx context.Context, db *database, args []string) error {
			id, err := parseNumber[model.RuleID](args[0], "rule")
			if err == nil {
				err = db.RemoveRule(ctx, id)
			}
			return ifNotFound(err, "'"+name+"' lists the rules")
		}),
	})
}

// ruleAdder has the flags of a command that adds a rule.
type ruleAdder struct {
	*app
	dryRun, existing bool
}

func (a *app) newRuleAdder(cmd *cobra.Command) *ruleAdder {
	adder := &ruleAdder{app: a}
	cmd.Flags().BoolVar(&adder.dryRun, "dry-run", false, "show what the rule would match, and do not save it")
	return adder
}

func (r *ruleAdder) add(ctx context.Context, db *database, action model.Action, query string) error {
	preview, err := db.PreviewRule(ctx, query)
	if err != nil {
		return err
	}
	matches := count(preview.Matches, "entry", "entries")
	if r.dryRun {
		table := r.newEntryTable()
		for _, entry := range preview.Newest {
			if err := table.Add(entryCells(entry)...); err != nil {
				return err
			}
		}
		if err := table.Flush(); err != nil {
			return err
		}
		r.printf("The rule would match %s so far. It was not saved.\n", matches)
		return nil
	}
	rule, err := db.AddRule(ctx, action, query, r.existing)
	if err != nil {
		return err
	}
	r.printf("Added rule %d, which matches %s so far.\n", rule.ID, matches)
	if action != model.MuteAction && !r.existing && preview.Matches > 0 {
		r.notef("Without --existing, it leaves those as they are.")
	}
	return nil
}
