package worddiff

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func marked(spans []Span) string {
	var out strings.Builder
	for _, span := range spans {
		fmt.Fprintf(&out, map[Kind]string{Same: "%s", Removed: "[-%s-]", Added: "{+%s+}"}[span.Kind], span.Text)
	}
	return out.String()
}

func TestDiff(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"", "", ""},
		{"same", "same", "same"},
		{"", "new", "{+new+}"},
		{"We recieve 12 hives.", "We receive 12 hives!", "We [-recieve-]{+receive+} 12 hives[-.-]{+!+}"},
		{"At 6:40, 1,200 came", "At 6:20, 1,300 came", "At [-6:40-]{+6:20+}, [-1,200-]{+1,300+} came"},
		{"a red fox ran", "a grey wolf ran", "a [-red fox-]{+grey wolf+} ran"},
		{"One.\n\nThree.", "One.\n\nTwo.\n\nThree.", "One.\n\n{+Two.\n\n+}Three."},
		{"明日は東京で会議です。", "明日は大阪で会議です。", "明日は[-東京-]{+大阪+}で会議です。"},
		{"我们有3个Go项目", "我们有30个Go项目", "我们有[-3-]{+30+}个Go项目"},
		{"cafe\u0301 noir", "cafe noir", "[-cafe\u0301-]{+cafe+} noir"},
	} {
		if got := marked(Diff(c.before, c.after)); got != c.want {
			t.Errorf("Diff(%q, %q) = %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

func TestSpansJoinToBothTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", "bc", " ", " ", ". ", "\n\n", "東", "。", "\xff", "\u0301"}
	text := func(length int) string {
		var out strings.Builder
		for range length {
			out.WriteString(pieces[random.IntN(len(pieces))])
		}
		return out.String()
	}
	for i := range 500 {
		length := i % 60
		if i == 0 {
			length = 100_000 // past the budget
		}
		before, after := text(length), text(length)
		var old, now strings.Builder
		for _, span := range Diff(before, after) {
			if span.Kind != Added {
				old.WriteString(span.Text)
			}
			if span.Kind != Removed {
				now.WriteString(span.Text)
			}
		}
		if old.String() != before || now.String() != after {
			t.Fatalf("the spans of %.200q and %.200q join to other texts", before, after)
		}
	}
}

func TestSmallEditsInALongText(t *testing.T) {
	var long strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&long, "Sentence number %d has a few more words in it. ", i)
	}
	spans := Diff("First. "+long.String()+"Last", "Start. "+long.String()+"End")
	if len(spans) != 5 || spans[0].Text != "First" || spans[4].Text != "End" {
		t.Errorf("got %d spans, want two words replaced", len(spans))
	}
}

func TestAnAddressIsOneWord(t *testing.T) {
	got := Diff("See (http://a.example/x). Then go.", "See (https://b.example/new/x). Then go.")
	want := []Span{{Same, "See ("}, {Removed, "http://a.example/x"}, {Added, "https://b.example/new/x"}, {Same, "). Then go."}}
	if marked(got) != marked(want) {
		t.Errorf("got %s, want %s", marked(got), marked(want))
	}
}
