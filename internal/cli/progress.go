package cli

import (
	"time"

	"github.com/schollz/progressbar/v3"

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
