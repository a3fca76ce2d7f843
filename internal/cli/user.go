package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/account"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
)

const newPasswordHelp = `The password is asked for on the terminal, or else read from the first line of
standard input.`

func (a *app) userCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "user",
		Aliases: []string{"users"},
		Short:   "Add, list, disable and remove accounts",
		Long: `Each account has its own feeds, marks, rules and tokens. A database starts with
one, the owner's. Every command acts as the owner, or with --as as another account.`,
		Example: `  idem user add ann
  idem --as ann add https://example.org/feed.xml
  idem user`,
	}
	collection[model.Account]{
		one: "account", many: "accounts",
		load:    func(ctx context.Context, db *database) ([]model.Account, error) { return db.Accounts.List(ctx) },
		columns: []terminal.Column{{Title: "NAME", Shrink: 1}, {Title: "ROLE"}, {Title: "STATE"}, {Title: "CREATED"}},
		cells: func(u model.Account) []string {
			state := "active"
			if u.Disabled {
				state = "disabled"
			}
			return []string{u.Name, u.Role(), state, day(u.Created)}
		},
	}.attach(a, cmd)
	cmd.AddCommand(a.userAddCommand(), a.userPasswordCommand(), a.userDisableCommand(), a.userEnableCommand(), a.userRemoveCommand())
	return cmd
}

func (a *app) userAddCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add NAME",
		Short: "Add an account",
		Long:  "Add makes an account that has no feeds yet.\n\n" + newPasswordHelp,
		Example: `  idem user add ann
  idem user add bob --admin < password.txt`,
		Args: takesArgs(1, 1),
	}
	admin := cmd.Flags().Bool("admin", false, "let it manage accounts, follow private addresses and exceed the limits")
	noPassword := cmd.Flags().Bool("no-password", false, "let it log in only through OpenID Connect or a proxy")
	cmd.RunE = a.withDatabase(create, func(ctx context.Context, db *database, args []string) (err error) {
		draft := account.Draft{Name: args[0], Admin: *admin}
		if !*noPassword {
			if draft.Password, err = a.readNewPassword(ctx, args[0]); err != nil {
				return err
			}
		}
		neededLogin, err := db.Accounts.NeedsLogin(ctx)
		if err != nil {
			return err
		}
		added, err := db.Accounts.Add(ctx, draft)
		if err != nil {
			return err
		}
		a.notef("Added the account %s.", added.Name)
		if !neededLogin {
			a.notef("The server now asks everybody to log in. Unless it has IDEM_PASSWORD, set the owner's with 'idem user password'.")
		}
		return nil
	})
	return cmd
}

// onAccount sets the RunE of a command that acts on the account named by its
// argument or, without one, on the account chosen by --as.
func (a *app) onAccount(cmd *cobra.Command, missing ifMissing, done string, do func(context.Context, *account.Service, model.Account) error) *cobra.Command {
	cmd.ValidArgsFunction = firstOnly(a.completeFrom(accountChoices))
	cmd.RunE = a.withDatabase(missing, func(ctx context.Context, db *database, args []string) (err error) {
		chosen := db.Account()
		if len(args) > 0 {
			if chosen, err = findAccount(ctx, db.Accounts, args[0]); err != nil {
				return err
			}
		}
		if err := do(ctx, db.Accounts, chosen); err != nil {
			return err
		}
		a.notef(done, chosen.Name)
		return nil
	})
	return cmd
}

func (a *app) userPasswordCommand() *cobra.Command {
	return a.onAccount(&cobra.Command{
		Use:     "password [NAME]",
		Aliases: []string{"passwd"},
		Short:   "Set an account's password, and end its logins",
		Long:    "Password sets the password of an account, or of the owner. The account's logins\nend, and its tokens stay.\n\n" + newPasswordHelp,
		Example: "  idem user password ann",
		Args:    takesArgs(0, 1),
	}, create, "Set the password of %s, and ended its logins.", func(ctx context.Context, accounts *account.Service, u model.Account) error {
		password, err := a.readNewPassword(ctx, u.Name)
		if err != nil {
			return err
		}
		return accounts.SetPassword(ctx, u.ID, password)
	})
}

func (a *app) userDisableCommand() *cobra.Command {
	return a.onAccount(&cobra.Command{
		Use:     "disable NAME",
		Short:   "Stop an account's logins, tokens, shares and hooks, and keep its data",
		Example: "  idem user disable ann",
		Args:    takesArgs(1, 1),
	}, refuse, "Disabled %s; 'idem user enable' undoes that.", func(ctx context.Context, accounts *account.Service, u model.Account) error {
		return accounts.SetDisabled(ctx, u.ID, true)
	})
}

func (a *app) userEnableCommand() *cobra.Command {
	return a.onAccount(&cobra.Command{
		Use:     "enable NAME",
		Short:   "Let a disabled account be used again",
		Example: "  idem user enable ann",
		Args:    takesArgs(1, 1),
	}, refuse, "Enabled %s.", func(ctx context.Context, accounts *account.Service, u model.Account) error {
		return accounts.SetDisabled(ctx, u.ID, false)
	})
}

func (a *app) userRemoveCommand() *cobra.Command {
	return a.onAccount(&cobra.Command{
		Use:   "remove NAME",
		Short: "Delete an account with all its data",
		Long: `Remove deletes an account, and the feeds and entries that no other account has.
This cannot be undone; 'idem user disable' can.`,
		Example: "  idem user remove ann",
		Args:    takesArgs(1, 1),
	}, refuse, "Removed %s with all its data.", func(ctx context.Context, accounts *account.Service, u model.Account) error {
		return accounts.Remove(ctx, u.ID)
	})
}

func accountChoices(ctx context.Context, db *database, _ string) ([]choice, error) {
	accounts, err := db.Accounts.List(ctx)
	return choicesOf(accounts, func(u model.Account) choice { return choice{u.Name, u.Role()} }), err
}
