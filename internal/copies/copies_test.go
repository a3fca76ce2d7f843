package copies_test

import (
	"strings"
	"testing"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/copies"
)

const (
	opening = "From November the first crossing leaves an hour later. "
	story   = opening + "Bicycles travel free, but the cafe on board stays shut until spring. " +
		"Season tickets are sold at the kiosk on the quay, which also has the printed timetable."
	footer = " Posted by Planet Harbour."
)

func post(text string, files ...string) *feed.Entry {
	entry := &feed.Entry{Title: feed.Text{Value: "Winter timetable"}, Summary: feed.Text{Type: feed.HTML, Value: text}}
	for _, file := range files {
		entry.Enclosures = append(entry.Enclosures, feed.Enclosure{URL: file})
	}
	return entry
}

func withContent(entry *feed.Entry, content string) *feed.Entry {
	entry.Content = feed.Text{Type: feed.HTML, Value: content}
	return entry
}

func TestSimilarTexts(t *testing.T) {
	for _, test := range []struct {
		name string
		a, b *feed.Entry
		want bool
	}{
		{"other markup", post(story), post("<p>" + story + "</p>"), true},
		{"a footer", post(story), post(story + footer), true},
		{"one other word", post(story), post(strings.Replace(story, "cafe", "bar", 1)), true},
		{"the summary of a full text", post(opening), withContent(post(opening), story), true},
		{"a quotation", post(story), post(opening), false},
		{"another text", post(opening), post("Masons replaced forty cracked stones in the tower."), false},
		{"no text", post(""), post(""), false},
		{"one picture", post(`<img src="/a/1.png">`), post(`<img src="https://blog.example/a/1.png">`), true},
		{"one caption on two pictures", post(`Today <img src="1.png">`), post(`Today <img src="2.png">`), false},
		{"two episodes", post(story, "https://a.example/1.mp3"), post(story, "https://a.example/2.mp3"), false},
		{"an enclosure left out", post(story, "https://a.example/1.mp3"), post(story), true},
	} {
		if got, back := copies.SimilarTexts(test.a, test.b), copies.SimilarTexts(test.b, test.a); got != test.want || back != test.want {
			t.Errorf("%s: got %t, and in reverse %t, want %t", test.name, got, back, test.want)
		}
	}
}

func TestSimilarTitles(t *testing.T) {
	for other, want := range map[string]bool{
		"Ines: Winter timetable for the ferry": true,
		"Winter timetable for the boat":        true,
		"The bells are back":                   false,
		"":                                     false,
	} {
		if got := copies.SimilarTitles("Winter timetable for the ferry", other); got != want {
			t.Errorf("%q: got %t, want %t", other, got, want)
		}
	}
}

func TestCovers(t *testing.T) {
	for _, test := range []struct {
		name           string
		seen, other    *feed.Entry
		original, want bool
	}{
		{"a part of what was seen", post(story + footer), post(story), false, true},
		{"the original with a footer", post(story), post(story + footer), true, true},
		{"more than a copy had", post(story), post(story + footer), false, false},
		{"another word", post(story), post(strings.Replace(story, "free", "dear", 1)), true, false},
		{"an enclosure of its own", post(story), post(story, "https://a.example/1.mp3"), true, false},
	} {
		if got := copies.Covers(test.seen, test.other, test.original); got != test.want {
			t.Errorf("%s: got %t, want %t", test.name, got, test.want)
		}
	}
}

func TestRankOf(t *testing.T) {
	const address, link = "https://www.blog.example/feed", "https://blog.example/post"
	for _, test := range []struct {
		address, id, link string
		want              copies.Rank
	}{
		{address, link, link, copies.Original},
		{address, "tag:blog.example,2024:1", link, copies.Original},
		{address, "tag:other.example,2024:1", link, copies.Hosted},
		{"https://planet.example/feed", link, link, copies.Carried},
		{"https://blog.example.evil.example/feed", link, link, copies.Carried},
		{"https://blog.example@evil.example/feed", link, link, copies.Carried},
		{"ingested", "", "", copies.Carried},
	} {
		if got := copies.RankOf(test.address, test.id, test.link); got != test.want {
			t.Errorf("%+v: got %d", test, got)
		}
	}
}
