package cli

import (
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/terminal"
)

// progress is a bar on standard error, drawn only if that is a
// terminal. Errors in drawing it are ignored.
type progress struct {
	app   *app
	label string
	bar   *progressbar.ProgressBar
}

func (a *app) newProgress(label string) *progress { return &progress{app: a, label: label} }

// set shows how much of the work is done.
func (p *progress) set(done, total int) {
	if done >= total {
		p.clear()
		return
	}
	if p.bar == nil {
		if terminal.Columns(p.app.stderr) == 0 {
			return
		}
		p.bar = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(p.app.stderr),
			progressbar.OptionSetDescription(p.label),
			progressbar.OptionSetWidth(max(terminal.Columns(p.app.stderr)/2-len(p.label), 1)),
			progressbar.OptionShowCount(),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false),
			progressbar.OptionThrottle(50*time.Millisecond),
		)
	}
	_ = p.bar.Set(done)
}

// clear takes the bar off the screen, until the next call of set.
func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}

// withIndex is withDatabase for a command that may have to wait for the search index.
func (a *app) withIndex(missing ifMissing, run databaseCommand) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		bar := a.newProgress("Indexing")
		defer bar.clear()
		a.options.IndexProgress = bar.set
		return a.withDatabase(missing, run)(cmd, args)
	}
}
