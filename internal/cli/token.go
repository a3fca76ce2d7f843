package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
)

func (a *app) tokenCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "token",
		Aliases: []string{"tokens"},
		Short:   "Make, list and revoke the server's tokens and logins",
		Long: `A token lets a program use the JSON API as one account. A reading app can be
given one in place of the password. /metrics needs an administrator's.`,
		Example: `  idem token add phone
  idem token list
  idem token revoke 1`,
	}
	collection[model.Token]{
		one: "token", many: "tokens and logins", advice: "'idem token add NAME' makes a token",
		load: func(ctx context.Context, db *database) ([]model.Token, error) {
			return db.Accounts.Tokens(ctx, db.Account().ID, model.ForAPI, model.ForLogin, model.ForApp)
		},
		columns: []terminal.Column{
			{Title: "TOKEN", Right: true}, {Title: "PURPOSE"}, {Title: "NAME", Shrink: 1}, {Title: "CREATED"}, {Title: "LAST USE"}, {Title: "EXPIRES"},
		},
		cells: func(t model.Token) []string {
			return []string{decimal(t.ID), string(t.Purpose), t.Name, minute(t.Created), minute(t.Used), day(t.Expires)}
		},
	}.attach(a, cmd)
	cmd.AddCommand(a.tokenAddCommand(), a.tokenRevokeCommand())
	return cmd
}

func (a *app) tokenAddCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "add NAME",
		Short:   "Make a token, and print it this once",
		Example: `  TOKEN=$(idem token add backup-script --days 90)`,
		Args:    takesArgs(1, 1),
	}
	days := cmd.Flags().Uint16("days", 0, "let it expire after this many `days` (default: never)")
	cmd.RunE = a.withDatabase(create, func(ctx context.Context, db *database, args []string) error {
		token, secret, err := db.Accounts.NewToken(ctx, db.Account().ID, model.ForAPI, args[0], time.Duration(*days)*24*time.Hour)
		if err != nil {
			return err
		}
		a.printf("%s\n", secret)
		a.notef("Keep the token now: it cannot be shown again. 'idem token revoke %d' ends it.", token.ID)
		return nil
	})
	return cmd
}

func (a *app) tokenRevokeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "revoke NUMBER",
		Short:   "End a token or a login, at once and on every node",
		Example: "  idem token revoke 1",
		Aliases: []string{"remove"},
		Args:    takesArgs(1, 1),
		RunE: a.withDatabase(refuse, func(ctx context.Context, db *database, args []string) error {
			id, err := parseNumber[model.TokenID](args[0], "token")
			if err == nil {
				err = db.Accounts.Revoke(ctx, db.Account().ID, id)
			}
			if err != nil {
				return ifNotFound(err, "'idem token list' lists them")
			}
			a.notef("Revoked token %d.", id)
			return nil
		}),
	}
}
