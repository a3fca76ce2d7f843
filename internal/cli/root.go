package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/version"
)

// commandGroup is one heading of the main help.
type commandGroup struct {
	title    string
	commands []*cobra.Command
}

// groups lists every command, in the order of the help.
func (a *app) groups() []commandGroup {
	return []commandGroup{
		{"Follow feeds:", []*cobra.Command{
			a.addCommand(),
			a.syncCommand(),
			a.feedsCommand(),
			a.editCommand(),
			a.folderCommand(),
			a.moveCommand(),
			a.removeCommand(),
			a.importCommand(),
			a.exportCommand(),
			a.ingestCommand(),
		}},
		{"Read entries:", []*cobra.Command{
			a.listCommand(),
			a.showCommand(),
			a.episodeCommand(),
			a.readCommand(),
			a.unreadCommand(),
			a.starCommand(),
			a.unstarCommand(),
			a.searchCommand(),
			a.viewCommand(),
			a.muteCommand(),
			a.ruleCommand(),
			a.changesCommand(),
			a.cursorCommand(),
		}},
		{"See and correct what was recognised:", []*cobra.Command{
			a.historyCommand(),
			a.explainCommand(),
			a.splitCommand(),
			a.mergeCommand(),
		}},
		{"Work with documents:", []*cobra.Command{
			// These need no database.
			a.parseCommand(),
			a.extractCommand(),
			a.convertCommand(),
			a.checkCommand(),
			a.diffCommand(),
			a.publishCommand(),
			a.idCommand(),
		}},
		{"Pass entries on:", []*cobra.Command{
			a.shareCommand(),
			a.planetCommand(),
			a.hookCommand(),
		}},
		{"Serve and maintain:", []*cobra.Command{
			a.serveCommand(),
			a.userCommand(),
			a.tokenCommand(),
			a.backupCommand(),
			a.pruneCommand(),
			a.dumpCommand(),
			a.restoreCommand(),
		}},
		{"About Idem:", []*cobra.Command{
			a.versionCommand(),
		}},
	}
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "idem",
		Short: "A feed engine that shows each entry once and loses none",
		Long: `Idem follows RSS, Atom and JSON feeds. It recognises an entry whose id, address
or text has changed, so it shows each entry once and loses none.`,
		Example: `  idem add https://example.org/feed.xml
  idem sync
  idem list
  idem show 17`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(describeFlagError)
	root.SetVersionTemplate("idem {{.Version}}\n")
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages ", ".FlagUsagesWrapped "+decimal(a.textWidth())+" "))
	root.PersistentFlags().StringVar(&a.db, "db", "",
		"the `database`: a SQLite file or a postgres:// URL (default $IDEM_DB, or idem/idem.db in your data directory)")
	a.addAccountFlag(root)

	var last string
	for _, group := range a.groups() {
		last = group.title
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	addBuiltins(root, last)
	walk(root, a.classifyErrors)
	return root
}

// addBuiltins adds cobra's help and completion commands to a group, and makes
// them behave like the others.
func addBuiltins(root *cobra.Command, group string) {
	root.SetHelpCommandGroupID(group)
	root.SetCompletionCommandGroupID(group)
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Long = "Help prints the options of a command, with an example."
			cmd.Example = "  idem help sync"
			cmd.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		case "completion":
			cmd.Short = "Print the completion script for a shell"
			cmd.Example = "  source <(idem completion bash)"
			for _, shell := range cmd.Commands() {
				shell.Example = "  idem completion " + shell.Name() + " > idem-completion"
			}
		}
	}
}

// walk calls visit for cmd and every command below it.
func walk(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, child := range cmd.Commands() {
		walk(child, visit)
	}
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  idem version",
		Args:    takesArgs(0, 0),
		Run: func(*cobra.Command, []string) {
			a.printf("idem %s\n", version.String())
		},
	}
}
