package check

import (
	"fmt"
	"strings"
)

// suggest adds a name that may have been meant, written by format, if any.
func (f *fault) suggest(format, name string) *fault {
	if name == "" {
		return f
	}
	name = fmt.Sprintf(format, name)
	f.message += "; did you mean " + name + "?"
	return f.fix("write %s", name)
}

// nearest returns the name among rows that is one or two typing errors from written, or "".
func nearest[Row any](written string, rows []Row, name func(Row) string) string {
	const longest = 32 // No defined name comes near it.
	if len(written) > longest {
		return ""
	}
	written = strings.ToLower(written)
	best, least := "", 2
	if len(written) > 5 {
		least = 3
	}
	for _, row := range rows {
		candidate := name(row)
		_, local, prefixed := strings.Cut(candidate, ":")
		if prefixed && local == written {
			return candidate
		}
		if gap := len(candidate) - len(written); gap >= least || -gap >= least {
			continue
		}
		if d := distance(written, strings.ToLower(candidate)); d < least {
			best, least = candidate, d
		}
	}
	return best
}

// distance counts the insertions, deletions, substitutions and swaps of
// neighbours that turn a into b.
func distance(a, b string) int {
	width := len(b) + 1
	rows := make([]int, 3*width)
	older, old, row := rows[:width], rows[width:2*width], rows[2*width:]
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range len(b) {
			row[j+1] = min(old[j], old[j+1], row[j]) + 1
			if a[i] == b[j] {
				row[j+1] = old[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
