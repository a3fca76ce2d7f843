package query

import (
	"database/sql"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	_ "modernc.org/sqlite"
	"pgregory.net/rapid"
)

func TestTokens(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "",
		"Hello, World_42!":              "hello world 42",
		"don't don’t donʼt":             "don t don t don t",
		"Café Cafe\u0301 CAFÉ Việt":     "cafe cafe cafe viet",
		"Straße STRAẞE Łódź Øre İzmir":  "strasse strasse lodz ore izmir",
		"Αθήνας ΑΘΗΝΑΣ":                 "αθηνασ αθηνασ",
		"Ёлка Йод":                      "елка йод",
		"שָׁלוֹם كَتَـبَ ٤":             "שלום كتب ٤",
		"हिन्दी":                        "हिन्दी",
		"Ｇｏ１ ﬁne Acme™ a\u00a0b":        "go1 fine acme a b",
		"soft\u00adware a\u200bb":       "software a b",
		"C++20 C#, c C#m 1++ i+1 とC++":  "c＋＋ 20 c＃ c c m 1 i 1 と c＋＋",
		"東京都、京":                         "東京 京都 都 京",
		"新iPhone用ｶﾞｰﾄﾞ":                 "新 iphone 用ガ ガー ード ド",
		"葛\U000e0100城":                  "葛城 城",
		"서울에서":                          "서울 울에 에서 서",
		"น้\u200bก":                     "น้ ้ก ก",
		"yes👍🏽no ❤\ufe0f":               "yes 👍 no ❤",
		"a\xffb\x00c":                   "a b c",
		strings.Repeat("A", 70) + " b":  strings.Repeat("a", 64) + " b",
		"a" + strings.Repeat("я", 40):   "a" + strings.Repeat("я", 31),
		strings.Repeat("É", 70) + "—ok": strings.Repeat("e", 64) + " ok",
	} {
		if got := string(AppendTokens(nil, text)); got != want {
			t.Errorf("tokens of %q = %q, want %q", text, got, want)
		}
	}
	if got := string(AppendTokens([]byte("title"), "Text")); got != "title text" {
		t.Errorf("appending gives %q", got)
	}
}

var safeToken = regexp.MustCompile(`^([a-z0-9]|[^\x00-\x7f])+$`)

func checkTokens(t rapid.TB, text string) {
	tokens := Tokens(text)
	if joined := string(AppendTokens(nil, text)); joined != strings.Join(tokens, " ") {
		t.Fatalf("%q gives stray spaces: %q", text, joined)
	}
	for _, token := range tokens {
		if len(token) > MaxToken || !utf8.ValidString(token) || !safeToken.MatchString(token) {
			t.Fatalf("%q gives the token %q", text, token)
		}
	}
}

func TestTokensAreSafe(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkTokens(t, rapid.String().Draw(t, "text")) })
}

func TestFastPathAgrees(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`([ -"$-*,-~]|[a-zA-Z]{60})*`).Draw(t, "text")
		var slow tokenizer
		slow.addUnicode(text)
		if fast := AppendTokens(nil, text); !slices.Equal(fast, slow.out) {
			t.Fatalf("fast %q, slow %q", fast, slow.out)
		}
	})
}

// In real FTS5, a phrase finds Japanese text exactly when it is a part of it.
func TestTermsFindSubstringsInFTS5(t *testing.T) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	db.SetMaxOpenConns(1)
	if _, err := db.Exec(`CREATE VIRTUAL TABLE texts USING fts5(tokens, tokenize=ascii)`); err != nil {
		t.Fatal(err)
	}
	phrases := rapid.StringMatching(`[東京の]{1,4}(([、]|go)[東京の]{1,4}){0,2}`)
	rapid.Check(t, func(t *rapid.T) {
		text := phrases.Draw(t, "text")
		if _, err := db.Exec(`REPLACE INTO texts(rowid, tokens) VALUES (1, ?)`, string(AppendTokens(nil, text))); err != nil {
			t.Fatal(err)
		}
		runes := []rune(text)
		from := rapid.IntRange(0, len(runes)-1).Draw(t, "from")
		to := rapid.IntRange(from+1, len(runes)).Draw(t, "to")
		for _, searched := range []string{strings.Trim(string(runes[from:to]), "、go"), phrases.Draw(t, "other")} {
			if searched == "" {
				continue
			}
			phrase := newPhrase(searched, false)
			match := `"` + strings.Join(phrase.Tokens, " ") + `"`
			if phrase.Prefix {
				match += "*"
			}
			var found bool
			if err := db.QueryRow(`SELECT count(*) FROM texts(?)`, match).Scan(&found); err != nil {
				t.Fatal(err)
			}
			if found != strings.Contains(text, searched) {
				t.Fatalf("%s in %s: found = %v", match, text, found)
			}
		}
	})
}

func BenchmarkAppendTokens(b *testing.B) {
	for name, sentence := range map[string]string{
		"English":  "The harbour office publishes new tide tables every Monday, at 9. ",
		"Russian":  "Управление порта публикует новые таблицы приливов по понедельникам. ",
		"Japanese": "港の事務所は毎週月曜日に新しい潮汐表をウェブで公開します。",
	} {
		b.Run(name, func(b *testing.B) {
			text := strings.Repeat(sentence, 40)
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			var tokens []byte
			for b.Loop() {
				tokens = AppendTokens(tokens[:0], text)
			}
		})
	}
}
