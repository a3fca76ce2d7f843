package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/model"
)

const passwordHelp = `With --user, the password is asked for on the terminal, or else read from the
first line of standard input. It is stored apart from the address, is never
printed, and goes to the feed's own host alone. The same holds for --header,
whose values stay out of your shell's history with --header @FILE.`

// settingFlags is the flags with which add and edit choose a feed's settings.
type settingFlags struct {
	*app
	cmd                       *cobra.Command
	title, userAgent, user    string
	folders                   []string
	strict, public            bool
	headers                   []string
	proxy, certificate, items string
	selector                  string
	fullText, paused, hidden  bool
	interval                  interval
}

// newSettingFlags returns settingFlags, and adds the flags to cmd.
func (a *app) newSettingFlags(cmd *cobra.Command) *settingFlags {
	s, flags := &settingFlags{app: a, cmd: cmd}, cmd.Flags()
	flags.StringVar(&s.title, "title", "", "your own `title` for the feed")
	flags.StringArrayVar(&s.folders, "folder", nil, "a `folder` for it, such as News/Local; may be repeated")
	flags.StringVar(&s.user, "user", "", "log in with this user `name` and a password")
	flags.StringVar(&s.userAgent, "user-agent", "", "send this `text` as the User-Agent")
	flags.BoolVar(&s.strict, "strict", false, "recognise its entries by their ids alone")
	flags.BoolVar(&s.public, "public", false, "let shares and hooks pass on its address, and its entries even if it needs a password")
	flags.StringVar(&s.items, "items", "", "follow a web page: each match of this CSS `selector` is an entry")
	flags.BoolVar(&s.fullText, "full-text", false, "fetch each entry's whole article from its page")
	flags.StringVar(&s.selector, "selector", "", "take what this CSS `selector` matches as the whole article")
	flags.BoolVar(&s.paused, "paused", false, "stop polling it")
	flags.BoolVar(&s.hidden, "hidden", false, "keep it out of the main unread list")
	flags.Var(&s.interval, "interval", "poll it this often, such as 30m, 6h or 2d")
	flags.StringArrayVar(&s.headers, "header", nil, "send this `header`, as 'NAME: VALUE' or @FILE; may be repeated")
	flags.StringVar(&s.proxy, "proxy", "", "fetch it through the proxy at this `URL`")
	flags.StringVar(&s.certificate, "certificate", "", "trust the certificate in this `file` for it")
	completeFlag(cmd, "folder", a.completeFrom(folderChoices))
	return s
}

// settings returns what the flags chose for that many feeds. It may ask for a password.
func (s *settingFlags) settings(ctx context.Context, feeds int) (model.Settings, error) {
	if s.title != "" && feeds > 1 {
		return model.Settings{}, usagef("--title is for one feed, and %d were given", feeds)
	}
	settings := model.Settings{
		Title:       ifGiven(s.cmd, "title", &s.title),
		Folders:     ifGiven(s.cmd, "folder", &s.folders),
		Strict:      ifGiven(s.cmd, "strict", &s.strict),
		Public:      ifGiven(s.cmd, "public", &s.public),
		UserAgent:   ifGiven(s.cmd, "user-agent", &s.userAgent),
		Items:       ifGiven(s.cmd, "items", &s.items),
		FullText:    ifGiven(s.cmd, "full-text", &s.fullText),
		Selector:    ifGiven(s.cmd, "selector", &s.selector),
		Paused:      ifGiven(s.cmd, "paused", &s.paused),
		Hidden:      ifGiven(s.cmd, "hidden", &s.hidden),
		Interval:    ifGiven(s.cmd, "interval", (*time.Duration)(&s.interval)),
		Proxy:       ifGiven(s.cmd, "proxy", &s.proxy),
		Certificate: ifGiven(s.cmd, "certificate", &s.certificate),
	}
	if s.cmd.Flags().Changed("header") {
		headers, err := s.parseHeaders(ctx, s.headers)
		if err != nil {
			return settings, err
		}
		settings.Headers = &headers
	}
	if s.certificate != "" {
		text, err := s.readSettingFile(ctx, s.certificate)
		if err != nil {
			return settings, err
		}
		if _, err := fetch.ParseCertificates([]byte(text)); err != nil {
			return settings, fmt.Errorf("%s: %w", s.certificate, err)
		}
		settings.Certificate = &text
	}
	if !s.cmd.Flags().Changed("user") {
		return settings, nil
	}
	name, password, found := strings.Cut(s.user, ":")
	var err error
	if !found && name != "" {
		password, err = s.readPassword(ctx, name)
	}
	settings.Credentials = &model.Credentials{Username: name, Password: password}
	return settings, err
}

func ifGiven[T any](cmd *cobra.Command, flag string, value *T) *T {
	if !cmd.Flags().Changed(flag) {
		return nil
	}
	return value
}
