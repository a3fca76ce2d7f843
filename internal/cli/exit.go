package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/terminal"
)

const (
	exitSuccess = 0
	exitFailure = 1
	exitUsage   = 2
)

// errReported gives exit status 1 with no further message, for a command whose
// output already says what is wrong.
var errReported = errors.New("failure already reported")

// usageError is a command line that cannot be right, whatever the data.
type usageError struct{ error }

// usagef returns an error that gives exit status 2.
func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// classifyErrors prepares cmd so that exitStatus can tell wrong usage, which
// cobra reports in plain errors, from failed work.
func (a *app) classifyErrors(cmd *cobra.Command) {
	if !cmd.Runnable() && cmd.HasParent() {
		// Cobra would answer an unknown subcommand with help and success.
		cmd.Args = cobra.NoArgs
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	if check := cmd.Args; check != nil {
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			if err := check(cmd, args); err != nil {
				return fmt.Errorf("%w\nUsage: %s", err, cmd.UseLine())
			}
			return checkFlags(cmd)
		}
	}
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			a.started = true
			return run(cmd, args)
		}
	}
}

// exitStatus reports the error that cmd ended with, if any.
func (a *app) exitStatus(ctx context.Context, cmd *cobra.Command, err error) int {
	switch {
	case err == nil, errors.Is(err, syscall.EPIPE) && errors.Is(a.stdout.Flush(), syscall.EPIPE):
		return exitSuccess
	case errors.Is(err, errReported):
		return exitFailure
	case ctx.Err() != nil:
		a.notef("idem: interrupted")
		return exitFailure
	}
	fmt.Fprintf(a.stderr, "idem: %s\n", terminal.Clean(strings.TrimSpace(err.Error())))
	if !a.started || errors.As(err, new(usageError)) {
		a.notef("Run '%s --help' for the options and an example.", cmd.CommandPath())
		return exitUsage
	}
	return exitFailure
}
