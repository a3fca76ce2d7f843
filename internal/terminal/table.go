package terminal

import (
	"io"
	"slices"
	"strings"
)

const (
	columnGap = "  "
	// batchRows is how many rows a table measures before it writes any.
	batchRows = 2000
	// maxPadding keeps one long cell from widening every row.
	maxPadding = 80
	// minShrunk is the width below which a column is not shortened.
	minShrunk = 8
)

// Column describes one column of a table.
type Column struct {
	Title string
	// Right aligns the cells to the right, as suits numbers.
	Right bool
	// Shrink lets the cells be cut short when the table does not fit. The
	// widest column is shortened first, with its width multiplied by Shrink.
	Shrink int
	// Widest, unless 0, cuts longer cells short even in a table without a limit.
	Widest int
}

// Table writes rows whose columns line up. It holds a bounded number of rows,
// so in a very long table a column may widen on the way.
type Table struct {
	w       io.Writer
	limit   int
	columns []Column
	widths  []int
	rows    []row
}

// row is either cells or a note.
type row struct {
	cells []string
	note  string
}

// NewTable returns a table that fits in limit columns, or that shortens nothing
// if limit is 0. A table without rows prints nothing, not even its titles.
// If no column has a title, there is no row of titles.
func NewTable(w io.Writer, limit int, columns ...Column) *Table {
	return &Table{w: w, limit: limit, columns: columns}
}

// Add appends a row with one cell for each column, without its control characters.
func (t *Table) Add(cells ...string) error {
	if t.widths == nil {
		t.widths = make([]int, len(t.columns))
		titles := make([]string, len(t.columns))
		for i, column := range t.columns {
			titles[i] = column.Title
		}
		if strings.Join(titles, "") != "" {
			t.measure(titles)
		}
	}
	t.measure(cells)
	if len(t.rows) >= batchRows {
		return t.Flush()
	}
	return nil
}

// Note appends a remark on the last row. It starts under the first column that
// may shrink, or else under the second, and is wrapped and never shortened.
func (t *Table) Note(text string) {
	t.rows = append(t.rows, row{note: Line(text)})
}

func (t *Table) measure(cells []string) {
	cleaned := make([]string, len(cells))
	for i, cell := range cells {
		if cleaned[i] = Line(cell); t.columns[i].Widest > 0 {
			cleaned[i] = Truncate(cleaned[i], t.columns[i].Widest)
		}
		t.widths[i] = max(t.widths[i], Width(cleaned[i]))
	}
	t.rows = append(t.rows, row{cells: cleaned})
}

// Flush writes the rows that have been added.
func (t *Table) Flush() error {
	widths := t.fit()
	var out strings.Builder
	for _, row := range t.rows {
		if row.cells != nil {
			out.WriteString(t.format(row.cells, widths) + "\n")
			continue
		}
		indent, lines := t.noteIndent(widths), []string{row.note}
		if t.limit > 0 {
			lines = Wrap(row.note, t.limit-indent)
		}
		for _, line := range lines {
			out.WriteString(strings.Repeat(" ", indent) + line + "\n")
		}
	}
	t.rows = t.rows[:0]
	_, err := io.WriteString(t.w, out.String())
	return err
}

func (t *Table) noteIndent(widths []int) int {
	under := slices.IndexFunc(t.columns, func(c Column) bool { return c.Shrink > 0 })
	indent := 0
	for _, width := range widths[:max(under, 1)] {
		indent += width + len(columnGap)
	}
	return indent
}

// fit returns the width of each column.
func (t *Table) fit() []int {
	widths, total := make([]int, len(t.widths)), -len(columnGap)
	for i, width := range t.widths {
		widths[i] = min(width, max(t.limit, maxPadding))
		total += widths[i] + len(columnGap)
	}
	for ; t.limit > 0 && total > t.limit; total-- {
		widest, weight := -1, 0
		for i, width := range widths {
			if width > minShrunk && width*t.columns[i].Shrink > weight {
				widest, weight = i, width*t.columns[i].Shrink
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	return widths
}

func (t *Table) format(cells []string, widths []int) string {
	var line strings.Builder
	for i, cell := range cells {
		if t.limit > 0 && t.columns[i].Shrink > 0 {
			cell = Truncate(cell, widths[i])
		}
		padding := strings.Repeat(" ", max(0, widths[i]-Width(cell)))
		if t.columns[i].Right {
			line.WriteString(padding + cell + columnGap)
		} else {
			line.WriteString(cell + padding + columnGap)
		}
	}
	return strings.TrimRight(line.String(), " ")
}
