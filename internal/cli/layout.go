package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/idemfeed/idem/internal/terminal"
)

// The width of wrapped text when output is not a terminal, and its maximum on a terminal.
const (
	pipedTextWidth = 80
	maxTextWidth   = 100
)

// The columns that several tables share.
var (
	keyColumn   = terminal.Column{Title: "KEY", Right: true}
	feedColumn  = terminal.Column{Title: "FEED", Shrink: 3, Widest: 32}
	titleColumn = terminal.Column{Title: "TITLE", Shrink: 1}
)

// newTable returns a table on standard output that fits the terminal, if that is one.
func (a *app) newTable(columns ...terminal.Column) *terminal.Table {
	return terminal.NewTable(a.stdout, terminal.Columns(a.rawStdout), columns...)
}

// textWidth is where running text is wrapped.
func (a *app) textWidth() int {
	if columns := terminal.Columns(a.rawStdout); columns > 0 {
		return min(columns, maxTextWidth)
	}
	return pipedTextWidth
}

// printHanging prints text after a label. On a terminal it is wrapped, and its
// further lines start under the first.
func (a *app) printHanging(label, text string) {
	lines := []string{terminal.Line(text)}
	if columns := terminal.Columns(a.rawStdout); columns > 0 {
		lines = terminal.Wrap(lines[0], columns-terminal.Width(label))
	}
	a.printf("%s%s\n", label, strings.Join(lines, "\n"+strings.Repeat(" ", terminal.Width(label))))
}

// printField prints one line of a heading, unless it has no value.
func (a *app) printField(name, value string) {
	if value != "" {
		a.printHanging(fmt.Sprintf("%-11s", name+":"), value)
	}
}

// addJSONFlag adds --json to a command that prints one JSON object per line.
func addJSONFlag(cmd *cobra.Command, thing string) *bool {
	return cmd.Flags().Bool("json", false, "print one JSON object for each "+thing)
}

// printJSONLines prints each value as a line of JSON.
func printJSONLines[T any](a *app, values []T) error {
	for _, value := range values {
		if err := a.printJSON(value); err != nil {
			return err
		}
	}
	return nil
}

func decimal[N ~int | ~int64](n N) string { return strconv.FormatInt(int64(n), 10) }

// day and minute give a time in the local zone, and nothing for the zero time.
func day(t time.Time) string    { return localTime(t, time.DateOnly) }
func minute(t time.Time) string { return localTime(t, "2006-01-02 15:04") }

func localTime(t time.Time, layout string) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format(layout)
}

// phrases collects the parts of an enumeration such as "3 new, 1 updated".
type phrases []string

func (p *phrases) addIf(holds bool, phrase string) {
	if holds {
		*p = append(*p, phrase)
	}
}

// addCount leaves out a count of zero.
func (p *phrases) addCount(n int, what string) { p.addIf(n > 0, decimal(n)+" "+what) }

func (p phrases) String() string { return strings.Join(p, ", ") }
