package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/auth"
	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/picture"
	"github.com/idemfeed/idem/internal/server"
)

const defaultListen = "127.0.0.1:8080"

// serveFlags are the flags of serve as they were typed.
type serveFlags struct {
	pictures              string
	listen, baseURL, role string
	user, passwordFile    string
	logLevel, logFormat   string
	issuer, clientID      string
	authHeader, authProxy string
	createAccounts        bool
}

func (a *app) serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Poll in the background, and serve the web reader and the APIs",
		Long: `Serve polls each feed when it is due, and answers HTTP: the web reader, clean
feeds, the JSON API, the Google Reader API, /healthz and /metrics. The other
commands can use the database meanwhile.

Without a password it serves this machine alone. Set the owner's in IDEM_PASSWORD,
with --password-file or with 'idem user password'; no flag takes it, since other
users can see flags.`,
		Example: `  idem serve
  IDEM_PASSWORD=... idem serve --listen :8080
  IDEM_PASSWORD=... idem serve --base-url https://example.org/idem`,
		Args: takesArgs(0, 0),
	}
	var flags serveFlags
	cmd.Flags().StringVar(&flags.listen, "listen", defaultListen, "listen on this `address`")
	cmd.Flags().StringVar(&flags.baseURL, "base-url", "", "the `URL` at which people reach the server through a proxy")
	cmd.Flags().StringVar(&flags.user, "user", "", "give the owner's account this `name` (at first it is idem)")
	cmd.Flags().StringVar(&flags.passwordFile, "password-file", "", "read the owner's password from this `file`")
	cmd.Flags().StringVar(&flags.issuer, "oidc-issuer", "", "let people log in through the OpenID Connect provider at this `URL`")
	cmd.Flags().StringVar(&flags.clientID, "oidc-client-id", "", "this server's `id` at the provider; IDEM_OIDC_CLIENT_SECRET has its secret")
	cmd.Flags().StringVar(&flags.authHeader, "auth-header", "", "take the user's name from this `header`, which a proxy sets")
	cmd.Flags().StringVar(&flags.authProxy, "auth-proxy", "", "trust that header only from these `addresses` or networks, separated by commas")
	cmd.Flags().BoolVar(&flags.createAccounts, "create-accounts", false, "make an account for each new person whom the provider or proxy logs in")
	cmd.Flags().StringVar(&flags.pictures, "proxy-pictures", string(picture.Insecure), "pass `which` pictures through the server: all, none, or insecure (http: ones, if it has https:)")
	cmd.Flags().StringVar(&flags.role, "role", string(server.All), "this node's `part`: all, web (no polls) or worker (no pages)")
	cmd.Flags().StringVar(&flags.logLevel, "log-level", "info", "log from this `level` up: debug, info, warn or error")
	cmd.Flags().StringVar(&flags.logFormat, "log-format", "text", "log in this `format`: text or json")
	a.addFetchFlags(cmd)
	bindEnvironment(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		config, err := a.serverConfig(flags)
		if err != nil {
			return err
		}
		s, err := server.Listen(config)
		if errors.Is(err, server.ErrNeedsPassword) && a.ownerHasStoredPassword(cmd.Context()) {
			config.RequireLogin = true
			s, err = server.Listen(config)
		}
		switch {
		case errors.Is(err, server.ErrNeedsPassword):
			return fmt.Errorf("%w; set IDEM_PASSWORD, give --password-file, or run 'idem user password'", err)
		case errors.Is(err, syscall.EADDRINUSE):
			return fmt.Errorf("another program listens on %s; choose another port with --listen", config.Listen)
		case err != nil:
			return err
		}
		defer s.Close()
		a.options.OnWait = func() { config.Logger.Warn("waiting for another process that is writing to the database") }
		return a.useDatabase(cmd.Context(), create, func(db *database) error { return s.Serve(cmd.Context(), db.Engine) })
	}
	return cmd
}

// ownerHasStoredPassword is false also if the database is missing or cannot be read.
func (a *app) ownerHasStoredPassword(ctx context.Context) (has bool) {
	err := a.useDatabase(ctx, refuse, func(db *database) error {
		owner, err := db.Accounts.Account(ctx, model.OwnerID)
		has = owner.HasPassword
		return err
	})
	return has && err == nil
}

func (a *app) serverConfig(flags serveFlags) (config server.Config, err error) {
	config = server.Config{Listen: flags.listen, Role: server.Role(strings.ToLower(flags.role)), User: flags.user}
	if config.Role != server.All && config.Role != server.Web && config.Role != server.Worker {
		return config, usagef("there is no role %q; give all, web or worker", flags.role)
	}
	config.Pictures = picture.Mode(strings.ToLower(flags.pictures))
	if config.Pictures != picture.Insecure && config.Pictures != picture.All && config.Pictures != picture.None {
		return config, usagef("--proxy-pictures is all, none or insecure, not %q", flags.pictures)
	}
	if config.Base, err = frontend.ParseBase(flags.baseURL); err != nil {
		return config, usageError{err}
	}
	if config.Logger, err = a.newLogger(flags.logLevel, flags.logFormat); err != nil {
		return config, err
	}
	if config.Provider, err = auth.NewProvider(flags.issuer, flags.clientID, os.Getenv("IDEM_OIDC_CLIENT_SECRET")); err != nil {
		return config, usagef("%w; check --oidc-issuer and --oidc-client-id", err)
	}
	if config.Proxy, err = auth.ParseProxy(flags.authHeader, flags.authProxy); err != nil {
		return config, usagef("%w; check --auth-header and --auth-proxy", err)
	}
	if config.CreateAccounts = flags.createAccounts; config.CreateAccounts && config.Provider == nil && !config.Proxy.Enabled() {
		return config, usagef("--create-accounts needs --oidc-issuer or --auth-header")
	}
	config.Password, err = ownersPassword(flags.passwordFile)
	return config, err
}

func (a *app) newLogger(levelName, format string) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(levelName)) != nil {
		return nil, usagef("there is no log level %q; give debug, info, warn or error", levelName)
	}
	options := &slog.HandlerOptions{Level: level}
	switch strings.ToLower(format) {
	case "text":
		return slog.New(slog.NewTextHandler(a.stderr, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(a.stderr, options)), nil
	}
	return nil, usagef("there is no log format %q; give text or json", format)
}
