package feed

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// parseDate reads a date by its parts, in whatever order they come: RFC 822,
// RFC 3339, asctime and their many misspellings. A date without a zone is UTC,
// and missing parts take their lowest value. An impossible date gives false.
func parseDate(text string) (time.Time, bool) {
	parts := splitDate(text)
	return parts.time(false)
}

func splitDate(text string) dateParts {
	const longest = 100
	if len(text) > longest {
		return dateParts{bad: true}
	}
	if t, ok := unixTime(text); ok {
		text = t.Format(time.RFC3339Nano)
	}
	d := dateParts{rest: text}
	for d.rest != "" && !d.bad {
		switch c := d.rest[0]; {
		case c == ' ' || c == ',':
			d.rest = d.rest[1:]
		case isDigit(c):
			d.numeric()
		case (c == '+' || c == '-') && d.hasClock && !d.hasOffset && d.numbers > 0 && len(d.rest) > 1 && isDigit(d.rest[1]):
			d.numericZone()
		case c == '(': // a comment, such as the zone's long name
			_, d.rest, _ = strings.Cut(d.rest, ")")
		case isLetter(c):
			d.word()
		default:
			d.other()
		}
	}
	d.startsWithWord = text != "" && !isDigit(text[0])
	return d
}

// other reads a misspelt sign, a word in another script or a separator.
func (d *dateParts) other() {
	for _, sign := range misspeltSigns {
		if rest, ok := strings.CutPrefix(d.rest, sign.written); ok {
			d.rest = sign.meant + rest
			return
		}
	}
	if r, size := utf8.DecodeRuneInString(d.rest); unicode.IsLetter(r) {
		d.word()
	} else {
		d.rest = d.rest[size:]
	}
}

// misspeltSigns lists the typographer's minus, and a plus that was escaped for
// HTML or for an address.
var misspeltSigns = [...]struct{ written, meant string }{{"\u2212", "-"}, {"&#43;", "+"}, {"&#x2B;", "+"}, {"%2B", "+"}}

// unixTime reads seconds or milliseconds since 1970, for the years 2001 to 2033.
// Later ones would look like the digits of a date.
func unixTime(text string) (time.Time, bool) {
	if len(text) != 10 && len(text) != 13 || text[0] != '1' {
		return time.Time{}, false
	}
	n, err := strconv.ParseInt((text + "000")[:13], 10, 64)
	return time.UnixMilli(n).UTC(), err == nil
}

type dateParts struct {
	rest           string
	bad            bool
	startsWithWord bool

	number  [3]string // of the calendar date, as they came
	numbers int
	month   int  // if named
	dotted  bool // 31.12.2003
	unknown bool // a word that means nothing to us came amid the numbers

	hour, minute, second, nanosecond int
	offset                           int // minutes east
	hasClock, hasOffset              bool
	morning, afternoon               bool
}

func (d *dateParts) digits() string {
	i := 0
	for i < len(d.rest) && isDigit(d.rest[i]) {
		i++
	}
	digits := d.rest[:i]
	d.rest = d.rest[i:]
	return digits
}

// after reads a separator and the digits after it, if they are next.
func (d *dateParts) after(separator byte) string {
	if len(d.rest) < 2 || d.rest[0] != separator || !isDigit(d.rest[1]) {
		return ""
	}
	d.rest = d.rest[1:]
	return d.digits()
}

// afterUnit is like after, for the separators of clocks without colons.
func (d *dateParts) afterUnit() string {
	for _, unit := range [...]string{".", "h", "時", "时", "시", "分", "분"} {
		if rest, ok := strings.CutPrefix(d.rest, unit); ok {
			d.rest = trimLeft(rest)
			return d.digits()
		}
	}
	return ""
}

// value returns the number that digits spell, or one too large for any part of
// a date.
func value(digits string) (n int) {
	for i := range len(digits) {
		n = min(n*10+int(digits[i]-'0'), 1e6)
	}
	return n
}

func (d *dateParts) numeric() {
	digits := d.digits()
	switch {
	case !d.hasClock && strings.HasPrefix(d.rest, ":"):
		d.clock(digits, d.after(':'), d.after(':'))
	case strings.HasPrefix(d.rest, "月") || strings.HasPrefix(d.rest, "월"):
		d.month = value(digits)
	case !d.hasClock && d.complete() && len(digits) <= 2: // 10.30, 10h30, 10時30分, 3 pm
		d.clock(digits, cmp.Or(d.afterUnit(), "0"), d.afterUnit())
	case !d.hasClock && d.numbers == 3 && (len(digits) == 4 || len(digits) == 6): // 101455
		d.clock(digits[:2], digits[2:4], digits[4:])
	case d.numbers == 0 && (len(digits) == 8 || len(digits) == 14): // 20031231
		d.number, d.numbers = [3]string{digits[:4], digits[4:6], digits[6:8]}, 3
		d.rest = digits[8:] + d.rest
	case d.hasClock && d.complete() && len(digits) <= 4 && !d.hasOffset: // the zone's plus became a space
		d.setOffset(1, digits)
	case d.hasClock && d.complete() && d.hasOffset && len(digits) <= 4: // the zone once more
	case d.complete() || len(digits) > 4:
		d.bad = true
	default:
		d.number[d.numbers] = digits
		d.numbers++
		d.dotted = d.dotted || strings.HasPrefix(d.rest, ".")
	}
}

func (d *dateParts) complete() bool { return d.numbers == 3 || d.numbers == 2 && d.month != 0 }

func (d *dateParts) clock(hour, minute, second string) {
	d.hasClock, d.bad = true, minute == ""
	d.hour, d.minute, d.second = value(hour), value(minute), value(second)
	fraction := d.after('.')
	if fraction == "" && d.complete() {
		fraction = d.after(',')
	}
	if fraction != "" {
		d.nanosecond, _ = strconv.Atoi((fraction + "00000000")[:9]) // nine digits always fit
	}
}

func (d *dateParts) numericZone() {
	sign := 1
	if d.rest[0] == '-' {
		sign = -1
	}
	d.rest = d.rest[1:]
	d.setOffset(sign, d.digits())
}

// setOffset reads the rest of a zone such as 0530, 05:30 or 5 after its first digits.
func (d *dateParts) setOffset(sign int, digits string) {
	hours, minutes := digits, ""
	if n := len(digits); n > 2 {
		hours, minutes = digits[:n-2], digits[n-2:]
	} else {
		minutes = d.after(':')
	}
	d.offset, d.hasOffset = sign*(value(hours)*60+value(minutes)), true
	d.bad = value(hours) > 23 || value(minutes) > 59
}

func (d *dateParts) word() {
	var buffer [32]byte
	lower, end := buffer[:0], len(d.rest)
	for i, r := range d.rest {
		if !unicode.IsLetter(r) {
			end = i
			break
		}
		if lower = utf8.AppendRune(lower, unicode.ToLower(r)); r == '日' { // no space follows it
			end = i + len("日")
			break
		}
	}
	d.rest = d.rest[end:]
	switch word := string(lower); {
	case word == "pm" || word == "p" && d.hasClock && strings.HasPrefix(d.rest, "."), word == "午後", word == "下午", word == "오후":
		d.afternoon = true
	case d.hasClock && (word == "am" || word == "a" && strings.HasPrefix(d.rest, ".")), word == "午前", word == "上午", word == "오전":
		d.morning = true
	case (!d.hasClock || d.month == 0 && d.numbers < 3) && months[word] != 0:
		d.month = months[word] // the last wins: "mar" is also a Spanish Tuesday
	case d.hasClock:
		if offset, ok := zones[word]; ok && !d.hasOffset {
			d.offset = offset
		}
	case d.numbers > 0 && !d.complete():
		d.unknown = true
	}
}

// dateOrder is what a date such as 05/12/2024 shows about the order of its day
// and month.
type dateOrder uint8

const (
	knownOrder dateOrder = iota // the date has another form
	dayThenMonth
	monthThenDay
	eitherOrder
	// eitherOrderAfterWord is Drupal's "Thu, 12/05/2024", which has the month
	// first by default, whatever the site's language.
	eitherOrderAfterWord
)

func (d *dateParts) order() dateOrder {
	switch n := d.number; {
	case d.month != 0 || d.dotted || len(n[2]) != 4 || len(n[0]) == 4:
		return knownOrder
	case value(n[0]) > 12:
		return dayThenMonth
	case value(n[1]) > 12:
		return monthThenDay
	case d.startsWithWord:
		return eitherOrderAfterWord
	}
	return eitherOrder
}

// writesDayFirst reports whether the readers of a language put the day before
// the month. It is false for plain "en", and where the year usually comes first.
func writesDayFirst(tag string) bool {
	language, region, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(tag), "_", "-"), "-")
	switch {
	case region == "us" || region == "ph" || region == "ca":
		return false
	case language == "en":
		return region != "" && region != "en"
	}
	return len(language) == 2 && !slices.Contains([]string{"zh", "ja", "ko", "hu", "lt", "mn", "tl"}, language)
}

// calendar assigns the numbers to year, month and day.
func (d *dateParts) calendar(dayFirst bool) (year string, month, day int) {
	n := d.number
	switch {
	case d.month != 0 && d.numbers == 1 && len(n[0]) == 4:
		return n[0], d.month, 1
	case d.month != 0 && len(n[0]) == 4:
		return n[0], d.month, value(n[1])
	case d.month != 0:
		return n[1], d.month, value(n[0])
	case d.unknown:
		return "", 0, 0
	case len(n[0]) == 4 && d.numbers == 1 && !d.hasClock:
		return n[0], 1, 1
	case len(n[0]) == 4 && d.numbers == 2:
		return n[0], value(n[1]), 1
	case len(n[0]) == 4:
		return n[0], value(n[1]), value(n[2])
	case len(n[2]) != 4:
		return "", 0, 0
	case dayFirst || d.dotted || value(n[0]) > 12:
		return n[2], value(n[1]), value(n[0])
	}
	return n[2], value(n[0]), value(n[1]) // 12/31/2003
}

func (d *dateParts) time(dayFirst bool) (time.Time, bool) {
	digits, month, day := d.calendar(dayFirst)
	year := value(digits)
	switch {
	case len(digits) == 2 && year < 69: // as POSIX does
		year += 2000
	case len(digits) == 2 || len(digits) == 3: // RFC 5322, 4.3
		year += 1900
	case len(digits) != 4:
		return time.Time{}, false
	}
	if d.afternoon && d.hour < 12 {
		d.hour += 12
	} else if d.morning && d.hour == 12 {
		d.hour = 0
	}
	midnight := d.hour == 24 && d.minute == 0 && d.second == 0
	if d.bad || month < 1 || month > 12 || day < 1 || d.hour > 23 && !midnight || d.minute > 59 || d.second > 60 ||
		day > 28 && time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Day() != day {
		return time.Time{}, false
	}
	zone := time.UTC
	if d.offset != 0 {
		zone = time.FixedZone("", d.offset*60)
	}
	t := time.Date(year, time.Month(month), day, d.hour, d.minute, d.second, d.nanosecond, zone)
	if !isWritable(t) {
		return time.Time{}, false
	}
	return t, true
}

// isWritable reports whether t is a date with a year of four digits, in its
// own zone and in UTC.
func isWritable(t time.Time) bool {
	return t.After(time.Time{}) && t.Year() >= 1 && t.Year() <= 9999 && t.UTC().Year() <= 9999
}
