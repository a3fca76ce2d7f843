package query

import (
	"strconv"
	"strings"
	"time"
)

var dateLayouts = []string{"2006-1-2", "2006/1/2", "2006-1", "2006", time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04"}

// ParseDate returns the start of the period that text names, or now less an age.
func ParseDate(text string, now time.Time) (time.Time, bool) {
	for _, layout := range dateLayouts {
		if date, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return date, true
		}
	}
	text = strings.ToLower(text)
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	switch text {
	case "":
		return time.Time{}, false
	case "today":
		return today, true
	case "yesterday":
		return today.AddDate(0, 0, -1), true
	}

	count, err := strconv.ParseUint(text[:len(text)-1], 10, 16)
	if err != nil {
		return time.Time{}, false
	}
	var date time.Time
	switch n := int(count); text[len(text)-1] {
	case 'h':
		date = now.Add(-time.Duration(n) * time.Hour)
	case 'd':
		date = now.AddDate(0, 0, -n)
	case 'w':
		date = now.AddDate(0, 0, -7*n)
	case 'm':
		date = now.AddDate(0, -n, 0)
	case 'y':
		date = now.AddDate(-n, 0, 0)
	}
	return date, date.Year() > 1
}
