package query

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"
)

var now = time.Date(2026, 3, 16, 9, 30, 0, 0, time.FixedZone("", 9*3600))

// describe writes a query in a form that shows its structure.
func describe(q Query) string {
	text := map[bool]string{true: "not "}[q.Negated]
	if q.Operator != Leaf {
		var operands []string
		for _, operand := range q.Operands {
			operands = append(operands, describe(operand))
		}
		return text + "(" + strings.Join(operands, map[Operator]string{And: ", ", Or: " | "}[q.Operator]) + ")"
	}
	switch text += string(q.Field); {
	case q.Pattern != nil:
		return text + "/" + q.Pattern.String() + "/"
	case q.Phrase.Tokens != nil:
		return text + fmt.Sprint(q.Phrase.Tokens) + map[bool]string{true: "*"}[q.Phrase.Prefix] + map[bool]string{true: "?"}[q.UnknownField != ""]
	case !q.Time.IsZero():
		return text + "=" + q.Time.In(now.Location()).Format("2006-01-02 15:04")
	}
	return text + "=" + q.Value
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		" Tide　Tables\n":                    "[tide], [tables]",
		`"Tide tables" -moon`:               "[tide tables], not [moon]",
		`-"tide tab"* ebb*`:                 "not [tide tab]*, [ebb]*",
		`“tide tables” „Ebbe Flut“`:         "[tide tables], [ebbe flut]",
		`ebb OR "low tide" OR fl* x`:        "([ebb] | [low tide] | [fl]*), [x]",
		`("low tide" OR fl*) AND x`:         "([low tide] | [fl]*), [x]",
		`ebb or "OR" -OR`:                   "[ebb], [or], [or], not [or]",
		`ebb - & flood`:                     "[ebb], [flood]",
		`--verbose e-mail 5" disk`:          "[verbose], [e mail], [5], [disk]",
		`http://x re:invent C++`:            "[http x], [re invent]?, [c＋＋]",
		`"is:read" '); drop--`:              "[is read], [drop]",
		`東京 京 東京都 東京* 第3回`:                  "[東京], [京]*, [東京 京都], [東京], [第 3 回]*",
		`Feed:https://a.test/?x=1`:          "feed=https://a.test/?x=1",
		`-folder:"Sea \"air\" \\ \x"`:       `not folder=Sea "air" \ \x`,
		`author:"Zoë Mori" author:?`:        "author[zoe mori], author[]",
		`is:Unread -is:starred`:             "is=unread, not is=starred",
		`after:2026-03-01`:                  "after=2026-03-01 00:00",
		`after:2025 before:2025-2`:          "after=2025-01-01 00:00, before=2025-02-01 00:00",
		`after:2026-03-01T00:00:00Z`:        "after=2026-03-01 09:00",
		`after:7d before:12H`:               "after=2026-03-09 09:30, before=2026-03-15 21:30",
		`after:2w after:6m after:1y`:        "after=2026-03-02 09:30, after=2025-09-16 09:30, after=2025-03-16 09:30",
		`(a b) OR -(c OR is:read) d`:        "(([a], [b]) | not ([c] | is=read)), [d]",
		`-(-a) (b)OR(c)`:                    "[a], ([b] | [c])",
		`f() :) (g(x) h`:                    "[f], ([g x], [h])",
		`title:(ebb OR "low tide" url:x)`:   "(title[ebb] | title[low tide]), url[x]",
		`-Title,url:ferr* has:Image`:        "not (title[ferr]* | url[ferr]*), has=picture",
		`title:/^ebb (and|or)\b/ x`:         `title/(?i)^ebb (and|or)\b/, [x]`,
		`(title:/Ebb\/\S/) text:/Ebb/i`:     `title/Ebb\/\S/, text/(?i)Ebb/`,
		`url:/a.test/b/ url:/b/c title:/d/`: `url/(?i)a.test/b/, url[b c], title/(?i)d/`,
		`/ebb|flood/ /usr/ /a/b*/`:          `/(?i)ebb|flood/, [usr], [a b]`,
		`tag:a Note: std::b "tag:c"`:        "[tag a]?, [note], [std b], [tag c]",
		`feed:/a/ (folder:A(1))`:            "feed=/a/, folder=A(1)",
		`after:yesterday`:                   "after=2026-03-15 00:00",
	} {
		q, err := Parse(text, now)
		if got := describe(q); err != nil || got != want && got != "("+want+")" {
			t.Errorf("Parse(%q) = %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		" ":               "empty",
		`* "" - ?`:        "no letters or digits",
		`"low tide`:       "quote is not closed",
		`feed:"a\"`:       "quote is not closed",
		"OR ebb":          "OR needs a word",
		"ebb OR":          "OR needs a word",
		"ebb OR OR flood": "OR needs a word",
		"ebb AND":         "AND needs a word",
		"ebb NOT flood":   "write -word",
		"(ebb OR) flood":  "OR needs a word",
		"title:/ebb":      "not closed",
		"title:/[a/":      "missing closing ]",
		"title:/" + strings.Repeat("a{999}", 11) + "/": "too large",
		"has:wings":                   "has:audio, has:video",
		strings.Repeat("(", 11) + "a": "limit of 10",
		"folder: Work":                "folder: needs a value",
		"is:new":                      `"new" is not a value of is:`,
		"after:2026-02-30":            "not a date",
		"after:03/04/2026":            "not a date",
		"before:7":                    "not a date",
		"before:7x":                   "not a date",
		"before:9999y":                "not a date",
		"a\x00":                       "not UTF-8",
		"\xff":                        "not UTF-8",
		strings.Repeat("a ", 101):     "limit of 100",
		strings.Repeat("é", 4001):     "limit of 4000",
	} {
		_, err := Parse(text, now)
		if _, ok := errors.AsType[*Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) gives %v, want %q", text, err, want)
		}
	}
}

func TestMatches(t *testing.T) {
	for text, want := range map[string]bool{
		"yes": true, "-yes": false, "yes no": false, "no OR yes": true, "no OR no": false,
		"-(yes no)": true, "-(no OR yes)": false, "-(no OR no) -(yes yes) OR yes": true,
	} {
		q, err := Parse(text, now)
		if got := q.Matches(func(c *Clause) bool { return c.Value == "yes" }); err != nil || got != want {
			t.Errorf("%s is %t, %v", text, got, err)
		}
	}
}

func TestFormatPatternKeepsTheMeaning(t *testing.T) {
	samples := []string{"a/ b", "A/ B", "a/b", "x.y/", "Advert", "advert", `a\`}
	for _, pattern := range []string{`a/ b`, `(a/)b`, `a\/b`, `\Qx.y/\E`, `\Qx.y`, `advert`, `Advert`, `(?i)advert`, `(?i)ADVERT`, `a\\`, `[/ ]`} {
		text := "(" + FormatPattern(pattern, Title, URL) + ") after:7d"
		q, err := Parse(text, now)
		if err != nil || len(q.Operands) != 2 || len(q.Operands[0].Operands) != 2 {
			t.Fatalf("%s gives %s, %v", text, describe(q), err)
		}
		for _, sample := range samples {
			if got := q.Operands[0].Operands[1].Pattern.MatchString(sample); got != regexp.MustCompile(pattern).MatchString(sample) {
				t.Errorf("%s matches %q: %t", text, sample, got)
			}
		}
	}
}

func TestRewrite(t *testing.T) {
	got, err := Rewrite(`a  -folder:a folder:(b OR "a") feed:a`, func(field Field, value string) string {
		if field == Folder && value == "a" {
			return `x "y"`
		}
		return value
	})
	if want := `a  -folder:"x \"y\"" folder:(b OR "x \"y\"") feed:a`; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`-feed:"a\" b" 東京* OR “c++ é” (is:read after:7d) title,url:/a|b/i`)
	f.Fuzz(func(t *testing.T, text string) {
		checkTokens(t, text)
		q, err := Parse(text, now)
		if err != nil {
			return
		}
		for clause := range q.Clauses() {
			if clause.Field == Anywhere && clause.Pattern == nil && len(clause.Phrase.Tokens) == 0 {
				t.Fatal("a phrase has no tokens")
			}
		}
	})
}
