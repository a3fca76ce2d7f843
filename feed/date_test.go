package feed

import (
	"testing"
	"time"
)

// dates maps each spelling to its meaning, which is empty if it has none.
var dates = map[string]string{
	"Sat, 01 Mar 2025 10:20:30 +0100":                   "2025-03-01T10:20:30+01:00",
	"1 Mar 25 10:20 EST":                                "2025-03-01T10:20:00-05:00",
	"1 Mar 99 10:20 Z":                                  "1999-03-01T10:20:00Z",
	"1 Mar 125 10:20 GMT":                               "2025-03-01T10:20:00Z",
	"Saturday, 01-Mar-25 10:20:30 GMT":                  "2025-03-01T10:20:30Z",
	"Mon,1 march 2025  9:05:07 cest":                    "2025-03-01T09:05:07+02:00",
	"Sat, 01 Mar 2025 10:20:30 +05:30":                  "2025-03-01T10:20:30+05:30",
	"Sat, 01 Mar 2025 10:20:30 0200":                    "2025-03-01T10:20:30+02:00",
	"Sat, 01 Mar 2025 10:20:30 \u22120500":              "2025-03-01T10:20:30-05:00",
	"Sat, 01 Mar 2025 10:20:30 GMT+2":                   "2025-03-01T10:20:30+02:00",
	"Sat, 01 Mar 2025 10:20:30 XYZ":                     "2025-03-01T10:20:30Z",
	"Sat, 01 Mar 2025 24:00:00 GMT":                     "2025-03-02T00:00:00Z",
	"Sat Mar  1 10:20:30 PST 2025":                      "2025-03-01T10:20:30-08:00",
	"Sat Mar 01 10:20:30 +0000 2025":                    "2025-03-01T10:20:30Z",
	"Sat Mar 01 2025 10:20:30 GMT-0700 (Mountain Time)": "2025-03-01T10:20:30-07:00",
	"March 1st, 2025 12:20 a.m.":                        "2025-03-01T00:20:00Z",
	"Sept. 1, 2025 at 3 PM EDT":                         "2025-09-01T15:00:00-04:00",
	"12:20 PM EST, 1 March 2025":                        "2025-03-01T12:20:00-05:00",
	"1\u00a0Mar\u00a02025 3:20\u202fPM":                 "2025-03-01T15:20:00Z",
	"March 2025":                                        "2025-03-01T00:00:00Z",
	"2025-03-01T10:20:30.123456789123Z":                 "2025-03-01T10:20:30.123456789Z",
	"2025-03-01t10:20:30,5-03":                          "2025-03-01T10:20:30.5-03:00",
	"2025-03-01T10:20:30+01:00[Europe/Paris]":           "2025-03-01T10:20:30+01:00",
	"2025-03-01 10:20:30 +0100 +0100":                   "2025-03-01T10:20:30+01:00",
	"2025-03-01 10:20:30 +0900 JST":                     "2025-03-01T10:20:30+09:00",
	"2016-12-31T23:59:60Z":                              "2017-01-01T00:00:00Z",
	"2025-03-01T10:20:30 00:00":                         "2025-03-01T10:20:30Z",
	"2025-03-01T10:20:30.5 05:30":                       "2025-03-01T10:20:30.5+05:30",
	"Sat, 01 Mar 2025 10:20:30 GMT 2":                   "2025-03-01T10:20:30+02:00",
	"Sat, 01 Mar 2025 10:20:30 &#43;0100":               "2025-03-01T10:20:30+01:00",
	"2025-03-01T10:20:30%2B01:00":                       "2025-03-01T10:20:30+01:00",
	"2025/3/1":                                          "2025-03-01T00:00:00Z",
	"2025-03":                                           "2025-03-01T00:00:00Z",
	"2025":                                              "2025-01-01T00:00:00Z",
	"20250301T102030Z":                                  "2025-03-01T10:20:30Z",
	"20250301102030":                                    "2025-03-01T10:20:30Z",
	"1740824430":                                        "2025-03-01T10:20:30Z",
	"1740824430250":                                     "2025-03-01T10:20:30.25Z",
	"Sat, 03/01/2025 - 10:20":                           "2025-03-01T10:20:00Z",
	"13/03/2025 1:20:30 PM":                             "2025-03-13T13:20:30Z",
	"01.03.2025 10.20.30":                               "2025-03-01T10:20:30Z",
	"Sa, 01 Mär 2025 10:20:30 MEZ":                      "2025-03-01T10:20:30+01:00",
	"samedi 1 février 2025 à 10h20":                     "2025-02-01T10:20:00Z",
	"mar, 1 de abril de 2025 10:20:30 -0300":            "2025-04-01T10:20:30-03:00",
	"śr., 01 paź 2025 10:20:30 +0200":                   "2025-10-01T10:20:30+02:00",
	"Cum, 01 Ağu 2025 10:20:30 +0300":                   "2025-08-01T10:20:30+03:00",
	"Сб, 01 марта 2025 10:20:30 MSK":                    "2025-03-01T10:20:30+03:00",
	"土, 01 3月 2025 10:20:30 +0900":                      "2025-03-01T10:20:30+09:00",
	"2025年3月1日午後3時20分":                                  "2025-03-01T15:20:00Z",
	"2025년 3월 1일 오후 3:20":                               "2025-03-01T15:20:00Z",
	"29 Feb 2024":                                       "2024-02-29T00:00:00Z",
	"29 Feb 2025":                                       "",
	"2025-13-01":                                        "",
	"2025-03-01T25:00:00Z":                              "",
	"2025-03-01T10:61:00Z":                              "",
	"2025-03-01T10:20:30+25:00":                         "",
	"Mon, 01 Jan 0001 00:00:00 +0000":                   "",
	"0000-00-00 00:00:00":                               "",
	"Sat, 1 Mar 10:20:30 GMT":                           "",
	"1 Brumaire 2025":                                   "",
	"01/02/03":                                          "",
	"3 hours ago":                                       "",
	"":                                                  "",
}

func TestParseDate(t *testing.T) {
	for text, want := range dates {
		if date, ok := parseDate(text); rfc3339(date) != want || ok != (want != "") {
			t.Errorf("%q: got %q, %v; want %q", text, rfc3339(date), ok, want)
		}
	}
}

func TestParseRFC822(t *testing.T) {
	for text, want := range map[string]bool{
		"Sat, 01 Mar 2025 10:20:30 +0100":   true,
		"1 Mar 25  10:20 EST":               true,
		"Sat, 01 March 2025 10:20:30 +0100": false,
		"Sat, 01 Mar 2025 10:20:30 +01:00":  false,
		"Sat, 01 Mar 2025 10:20:30":         false,
		"Sam, 01 Mar 2025 10:20:30 GMT":     false,
		"2025-03-01T10:20:30Z":              false,
	} {
		if _, ok := parseRFC822(text); ok != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

// FuzzDate has package time for its oracle.
func FuzzDate(f *testing.F) {
	for text := range dates {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, ok := parseDate(text)
		if again, _ := parseDate(rfc3339(got)); ok && (got.IsZero() || !again.Equal(got)) {
			t.Fatalf("%q gives %v, which is written and read as %v", text, got, again)
		}
		for _, parseStrict := range []func(string) (time.Time, bool){parseRFC822, parseRFC3339} {
			if strict, ok := parseStrict(text); ok && len(text) <= 100 && !strict.Equal(got) {
				t.Fatalf("%q gives %v, but its standard form gives %v", text, got, strict)
			}
		}
		for _, layout := range []string{time.RFC3339Nano, time.RFC1123Z, time.ANSIC} {
			want, err := time.Parse(layout, text)
			if err == nil && formatDate(want, layout) == text && !got.Equal(want) {
				t.Fatalf("%q gives %v, but package time reads %v", text, got, want)
			}
		}
	})
}
