package web

import (
	"slices"
	"time"

	"github.com/idemfeed/idem/internal/model"
)

const (
	chartWeeks = 26
	// The chart's own units: the height of its tallest bar, and the room for each.
	chartHeight = 100
	barSpacing  = 10
)

// chart shows how many entries a feed has for each week.
type chart struct {
	Bars          []bar
	Width, Height int
	Total, Most   int
	From          time.Time
}

type bar struct {
	Week         time.Time
	Entries      int
	X, Y, Height int
}

func chartOf(days []model.Activity) chart {
	c := chart{Height: chartHeight, From: days[0].Day}
	for week := range slices.Chunk(days, 7) {
		b := bar{Week: week[0].Day, X: c.Width}
		for _, day := range week {
			b.Entries += day.Entries
		}
		c.Bars, c.Width = append(c.Bars, b), c.Width+barSpacing
		c.Total, c.Most = c.Total+b.Entries, max(c.Most, b.Entries)
	}
	for i := range c.Bars {
		b := &c.Bars[i]
		b.Height = 1 // a minimal bar, so that an empty week is visible
		if b.Entries > 0 {
			b.Height = max(4, b.Entries*chartHeight/c.Most)
		}
		b.Y = chartHeight - b.Height
	}
	return c
}
