package cli

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/idemfeed/idem/internal/account"
	"github.com/idemfeed/idem/internal/terminal"
)

// stdinTerminal returns the descriptor of standard input, if that is a terminal.
func (a *app) stdinTerminal() (fd int, isTerminal bool) {
	file, isFile := a.stdin.(*os.File)
	if !isFile {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}

func (a *app) readPassword(ctx context.Context, user string) (string, error) {
	fd, isTerminal := a.stdinTerminal()
	if !isTerminal {
		return cancellableRead(ctx, func() (string, error) { return firstLine(decodeText(a.stdin)) })
	}
	state, err := term.GetState(fd)
	if err != nil {
		return "", err
	}
	fmt.Fprintf(a.stderr, "Password for %s: ", terminal.Line(user))
	password, err := cancellableRead(ctx, func() ([]byte, error) { return term.ReadPassword(fd) })
	fmt.Fprintln(a.stderr)
	return string(password), errors.Join(err, term.Restore(fd, state)) // an interrupted read leaves the echo off
}

func firstLine(r io.Reader) (string, error) {
	lines := bufio.NewScanner(r)
	if lines.Scan() {
		return lines.Text(), nil
	}
	if err := lines.Err(); err != nil {
		return "", fmt.Errorf("cannot read the password from standard input: %w", err)
	}
	return "", errors.New("a password is needed, and standard input is empty; pipe it in, or run this on a terminal")
}

// readNewPassword asks twice on a terminal, where a typing error cannot be seen.
func (a *app) readNewPassword(ctx context.Context, name string) (string, error) {
	password, err := a.readPassword(ctx, name)
	if err != nil {
		return "", err
	}
	if password == "" {
		return "", errors.New("the password is empty")
	}
	if account.CheckLength(password) != nil {
		a.warnf("the password is short, and easy to guess")
	}
	if _, isTerminal := a.stdinTerminal(); !isTerminal {
		return password, nil
	}
	again, err := a.readPassword(ctx, name+", again")
	if err == nil && again != password {
		err = errors.New("the two passwords differ; nothing was changed")
	}
	return password, err
}

// ownersPassword returns the one line of a file, or else $IDEM_PASSWORD.
func ownersPassword(file string) (string, error) {
	password := os.Getenv("IDEM_PASSWORD")
	if file == "" {
		return password, nil
	}
	if password != "" {
		return "", usagef("both IDEM_PASSWORD and a password file are set; keep one")
	}
	data, err := os.ReadFile(file)
	if err == nil {
		data, err = io.ReadAll(decodeText(bytes.NewReader(data)))
	}
	if err != nil {
		return "", readError(file, err)
	}
	password = strings.TrimSpace(string(data))
	if password == "" || strings.ContainsAny(password, "\r\n\x00") {
		return "", fmt.Errorf("%s must hold the password as one line of text", file)
	}
	return password, nil
}
