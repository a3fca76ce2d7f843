package web

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// formatNumber formats a count with thousands separators.
func formatNumber(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", formatNumber(n/1000), n%1000)
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return formatNumber(n) + " " + many
}

func formatBytes(n int64) string {
	switch {
	case n >= 1<<30:
		return fmt.Sprintf("%.1f GB", float64(n)/(1<<30))
	case n >= 1<<20:
		return fmt.Sprintf("%.0f MB", float64(n)/(1<<20))
	}
	return fmt.Sprintf("%d KB", (n+1023)>>10)
}

// sentence gives a message a capital and a full stop. A host or address at its
// start keeps its case.
func sentence(message string) string {
	if message == "" {
		return ""
	}
	if word, _, _ := strings.Cut(message, " "); !strings.ContainsAny(word, ".:/") {
		first, size := utf8.DecodeRuneInString(message)
		message = string(unicode.ToUpper(first)) + message[size:]
	}
	return strings.TrimSuffix(message, ".") + "."
}

// relativeTime formats a time as a distance from now, or as a date if that is a week or more.
func (h *reader) relativeTime(t time.Time) string {
	const day = 24 * time.Hour
	now := h.now()
	var distance string
	switch d := now.Sub(t).Abs(); {
	case d < time.Minute && t.After(now):
		return "in a moment"
	case d < time.Minute:
		return "just now"
	case d < time.Hour:
		distance = fmt.Sprintf("%d min", d/time.Minute)
	case d < day:
		distance = plural(int(d/time.Hour), "hour", "hours")
	case d < 7*day:
		distance = plural(int(d/day), "day", "days")
	default:
		return t.In(now.Location()).Format("2 Jan 2006")
	}
	if t.After(now) {
		return "in " + distance
	}
	return distance + " ago"
}

// firstBytes returns at most the first n bytes of a text, in whole characters.
func firstBytes(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return text[:characterStart(text, n)]
}

// lastWords returns about the last n bytes of a text, from the start of a word if one is near.
func lastWords(text string, n int) string {
	if len(text) <= n {
		return text
	}
	text = text[characterStart(text, len(text)-n):]
	if space := strings.IndexAny(text, " \n"); space >= 0 && space < n/2 {
		return text[space+1:]
	}
	return text
}

func characterStart(text string, i int) int {
	for i > 0 && !utf8.RuneStart(text[i]) {
		i--
	}
	return i
}

// firstWords is like firstBytes, but cuts at the end of a word if one is near.
func firstWords(text string, n int) string {
	cut := firstBytes(text, n)
	if space := strings.LastIndexAny(cut, " \n"); len(cut) < len(text) && space > n/2 {
		return cut[:space]
	}
	return cut
}
