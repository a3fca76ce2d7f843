// Package cli is the idem command. It translates between the command line and
// the engine or the public packages, and decides nothing itself.
//
// A command is a method of app that returns a *cobra.Command, listed in
// app.groups. An error from its RunE gives exit status 1, unless it comes from
// usagef; whatever cobra refuses before RunE is wrong usage, status 2.
package cli

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/fetch"
)

// app is what the commands of one run share.
type app struct {
	stdin io.Reader
	// stdout is flushed when the command ends and before each message on
	// stderr. A command that waits flushes it first. A failed write is
	// reported when the command ends, so only a long loop needs to check.
	stdout *bufio.Writer
	stderr io.Writer
	// rawStdout is stdout without the buffer.
	rawStdout io.Writer
	// db is the value of --db.
	db string
	// as is the value of --as, or nil.
	as *string
	// options are what the engine is opened with.
	options engine.Options
	// started is set once the command line has been accepted.
	started bool
}

func newApp() *app {
	cobra.EnableCommandSorting = false
	return &app{
		stdin: os.Stdin, stdout: bufio.NewWriterSize(os.Stdout, 32<<10), stderr: os.Stderr, rawStdout: os.Stdout,
		options: engine.Options{Fetch: fetch.Options{Timeout: fetch.DefaultTimeout, MaxSize: fetch.DefaultMaxSize}},
	}
}

// Commands returns the tree of commands, for generating man pages and completions.
func Commands() *cobra.Command { return newApp().rootCommand() }

// Main runs the command that the process was given, and returns the exit
// status. SIGINT and SIGTERM cancel the command's context; a second signal
// ends the process at once.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	// A closed pipe becomes a write error, so a command can finish its work.
	signal.Ignore(syscall.SIGPIPE)

	a := newApp()
	cmd, err := a.rootCommand().ExecuteContextC(ctx)
	if flushErr := a.stdout.Flush(); err == nil && flushErr != nil {
		a.started, err = true, flushErr
	}
	return a.exitStatus(ctx, cmd, err)
}
