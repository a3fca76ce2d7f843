package feed

import (
	"slices"
	"strings"
	"time"
)

// parseRFC3339 reads a date only if it has the form of RFC 3339.
func parseRFC3339(text string) (time.Time, bool) {
	t, err := time.ParseInLocation(time.RFC3339, text, time.UTC)
	_, offset := t.Zone() // package time allows 24 hours
	if err != nil || max(offset, -offset) >= 24*3600 || !isWritable(t) {
		return time.Time{}, false
	}
	return t, true
}

// parseRFC822 reads a date only if it has the form of RFC 822, section 5, with
// a year of two or four digits.
func parseRFC822(text string) (time.Time, bool) {
	if len(text) > 5 && text[3:5] == ", " && slices.Contains(rfc822Days, text[:3]) {
		text = text[5:]
	}
	day, text := cutField(text)
	month, text := cutField(text)
	year, text := cutField(text)
	clock, text := cutField(text)
	zone, text := cutField(text)
	if text != "" || !hasShape(day, "9", "99") || !hasShape(year, "9999", "99") || !hasShape(clock, "99:99:99", "99:99") {
		return time.Time{}, false
	}
	d := dateParts{
		number: [3]string{day, year}, numbers: 2, month: slices.Index(rfc822Months, month) + 1,
		hour: value(clock[:2]), minute: value(clock[3:5]), second: value(clock[min(len(clock), 6):]),
	}
	if hasShape(zone, "+9999", "-9999") {
		d.rest = zone
		d.numericZone()
	} else {
		offset, known := rfc822Zones[zone]
		d.offset, d.bad = offset*60, !known
	}
	d.bad = d.bad || d.month == 0
	return d.time(false)
}

func cutField(text string) (field, rest string) {
	text = trimLeft(text)
	end := 0
	for end < len(text) && text[end] != ' ' {
		end++
	}
	return text[:end], text[end:]
}

// hasShape reports whether text matches one of the shapes, where 9 is any digit.
func hasShape(text string, shapes ...string) bool {
	for _, shape := range shapes {
		matches := len(text) == len(shape)
		for i := 0; matches && i < len(shape); i++ {
			matches = text[i] == shape[i] || shape[i] == '9' && isDigit(text[i])
		}
		if matches {
			return true
		}
	}
	return false
}

var (
	rfc822Days   = strings.Fields("Mon Tue Wed Thu Fri Sat Sun")
	rfc822Months = strings.Fields("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec")
	rfc822Zones  = map[string]int{ // hours east of UTC
		"GMT": 0, "UT": 0, "Z": 0, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
	}
)
