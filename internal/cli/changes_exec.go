package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/terminal"
)

// maxVariable bounds an environment variable. A system refuses to start a program
// with a very long one, and the cursor would then never pass that change.
const maxVariable = 8000

// execute runs a shell command for one change. The change is on its standard
// input and in its environment, and never part of the command's text.
func (a *app) execute(ctx context.Context, command string, change model.Change) error {
	row, err := json.Marshal(change)
	if err != nil {
		return err
	}
	// A command that has started may finish, so that its success is recorded.
	ctx = context.WithoutCancel(ctx)
	cmd := exec.CommandContext(ctx, "sh", "-c", command) //nolint:gosec // The user's own command.
	if runtime.GOOS == "windows" {                       // cmd.exe would run what a variable expands to
		cmd = exec.CommandContext(ctx, "powershell", "-NoProfile", "-NonInteractive", "-Command", command) //nolint:gosec // As above.
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(append(row, '\n')), a.rawStdout, a.stderr
	cmd.Env = os.Environ()
	for name, value := range map[string]string{
		"IDEM_SEQ": decimal(change.Seq), "IDEM_KEY": decimal(change.Key), "IDEM_CHANGE": string(change.Kind),
		"IDEM_FEED": change.Feed, "IDEM_TITLE": change.Title, "IDEM_LINK": change.Link,
	} {
		cmd.Env = append(cmd.Env, name+"="+model.Clip(terminal.Line(value), maxVariable))
	}
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the command failed for change %d: %w; the next run begins with that change", change.Seq, err)
	}
	return nil
}
