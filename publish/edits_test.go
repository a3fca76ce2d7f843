package publish_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/publish"
)

const footer = "<p>Thank you for reading. Replies are welcome by post.</p>"

// movedDates returns the indexes of the entries whose pubDate differs.
func movedDates(before, after *feed.Feed) (moved []int) {
	for i, e := range after.Entries {
		if !e.Published.Equal(before.Entries[i].Published) {
			moved = append(moved, i)
		}
	}
	return moved
}

func TestAChangeOfTheTemplateIsNoEdit(t *testing.T) {
	for name, c := range map[string]struct {
		entries int
		change  func(i int, e *feed.Entry)
		want    []int
	}{
		"a footer":          {5, func(_ int, e *feed.Entry) { e.Summary.Value += footer }, nil},
		"a footer on two":   {2, func(_ int, e *feed.Entry) { e.Summary.Value += footer }, nil},
		"a header":          {5, func(_ int, e *feed.Entry) { e.Summary.Value = footer + e.Summary.Value }, nil},
		"a longer title":    {5, func(_ int, e *feed.Entry) { e.Title.Value += " | Harbour Bees" }, nil},
		"a banner":          {5, func(_ int, e *feed.Entry) { e.Summary.Value += `<img src="` + e.Link + `.png">` }, nil},
		"the full text":     {2, func(i int, e *feed.Entry) { e.Content = feed.Text{Value: e.Summary.Value + stories[4-i].text} }, nil},
		"other summaries":   {5, func(_ int, e *feed.Entry) { e.Summary.Value = e.Summary.Value[:40] + "…" }, nil},
		"other punctuation": {5, func(_ int, e *feed.Entry) { e.Summary.Value = strings.ReplaceAll(e.Summary.Value, ".", "…") }, nil},
		"a footer with the title": {2, func(_ int, e *feed.Entry) {
			e.Summary.Value += "<p>The post " + e.Title.Value + " appeared first here.</p>"
		}, nil},
		"a footer on most": {5, func(i int, e *feed.Entry) { e.Summary.Value += strings.Repeat(footer, min(i/2, 1)) }, nil},
		"a footer and one edit": {5, func(i int, e *feed.Entry) {
			e.Summary.Value += map[int]string{1: " Nobody was stung."}[i] + footer
		}, []int{1}},
		"a footer with the link and a number, and one edit": {5, func(i int, e *feed.Entry) {
			e.Summary.Value += map[int]string{1: " Nobody was stung."}[i] + fmt.Sprintf("<p>Read it in %d minutes at %s</p>", i, e.Link)
		}, []int{1}},
		"numbered titles in capitals": {2, func(i int, e *feed.Entry) { e.Title.Value = fmt.Sprint(i, ": ", strings.ToUpper(e.Title.Value)) }, nil},
		"a corrected number":          {5, func(i int, e *feed.Entry) { e.Summary.Value += map[int]string{1: " 12"}[i] }, []int{1}},
		"two edits of three": {3, func(i int, e *feed.Entry) {
			e.Summary.Value += []string{" It rained.", " Nobody was stung.", ""}[i]
		}, []int{0, 1}},
		"the same note on a few": {5, func(i int, e *feed.Entry) { e.Summary.Value += strings.Repeat(" Cancelled.", i/3) }, []int{3, 4}},
	} {
		t.Run(name, func(t *testing.T) {
			s, draft := &site{T: t}, blog(oldHost, []int{4, 3, 2, 1, 0}[5-c.entries:]...)
			before := s.publish(draft, rss)
			for i := range draft.Entries {
				c.change(i, &draft.Entries[i])
			}
			after := s.publish(draft, rss)
			same(t, "ids", ids(after), ids(before))
			same(t, "the text served", after.Entries[0].Summary.Value, draft.Entries[0].Summary.Value)
			same(t, "moved dates", movedDates(before, after), c.want)
			same(t, "faults", faults(publish.Diff(before, after, s.today())), nil)
		})
	}
}

// Where summaries are cut at a length, a footer shows only in the short posts.
func TestAFooterOnAMinorityOfManyIsNoEdit(t *testing.T) {
	s, draft := &site{T: t}, generatedFeed("", 20, func(int) bool { return true })
	before := s.publish(draft, rss)
	for i := range 5 {
		draft.Entries[3*i].Summary.Value += footer
	}
	same(t, "moved dates", movedDates(before, s.publish(draft, rss)), nil)
	for i := range 5 {
		draft.Entries[3*i].Summary.Value += " " + stories[i].text
	}
	same(t, "moved dates after different changes", movedDates(before, s.publish(draft, rss)), nil)
}

func TestAnOldEntryThatComesBackWithTheFooterIsNoEdit(t *testing.T) {
	withFooter := func(f *feed.Feed) *feed.Feed {
		for i := range f.Entries {
			f.Entries[i].Summary.Value += footer
		}
		return f
	}
	s := &site{T: t}
	before := s.publish(blog(oldHost, 3, 2, 1, 0), rss)
	s.publish(withFooter(blog(oldHost, 3, 2, 1)), rss)
	same(t, "moved dates", movedDates(before, s.publish(withFooter(blog(oldHost, 3, 2, 1, 0)), rss)), nil)
}

func TestAnEditedEpisodeKeepsItsDate(t *testing.T) {
	for mediaType, want := range map[string][]int{"audio/mpeg": nil, "video/mp4": nil, "image/jpeg": {1}} {
		s, draft := &site{T: t}, blog(oldHost, 2, 1, 0)
		for i := range draft.Entries {
			draft.Entries[i].Enclosures = []feed.Enclosure{{URL: fmt.Sprint(oldHost, "file/", i), Type: mediaType, Length: 1}}
		}
		before := s.publish(draft, rss)
		draft.Entries[1].Summary.Value += " Nobody was stung."
		after := s.publish(draft, rss)
		same(t, mediaType, movedDates(before, after), want)
		same(t, "the text served", after.Entries[1].Summary.Value, draft.Entries[1].Summary.Value)
		same(t, "faults", faults(publish.Diff(before, after, s.today())), nil)
	}
}
