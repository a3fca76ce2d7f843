package publish_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/feedid"
	"github.com/idemfeed/idem/publish"
)

func TestIDsSurviveAMoveInEveryFormat(t *testing.T) {
	formats := []feed.Format{feed.RSS10, feed.RSS20, feed.Atom03, feed.Atom10, feed.JSON10, feed.JSON11}
	for _, from := range formats {
		for _, to := range formats {
			t.Run(fmt.Sprint(from, " to ", to), func(t *testing.T) {
				s, options := &site{T: t}, publish.Options{Format: to}
				before := s.publish(written(t, blog(oldHost, 1, 0), from), options)
				after := s.publish(written(t, blog(newHost, 2, 1, 0), from), options)
				same(t, "ids", ids(after), []string{newHost + "harvest", oldHost + "swarm", oldHost + "inspection"})
				same(t, "the feed's id", after.ID, before.ID)
				moved := after.Entries[1]
				same(t, "link", moved.Link, newHost+"swarm")
				same(t, "permalink", moved.IsPermaLink, false)
				same(t, "dates", []time.Time{moved.Published, moved.Updated}, []time.Time{before.Entries[0].Published, before.Entries[0].Updated})
				same(t, "faults", publish.Diff(before, after, s.today()).Faults, nil)
			})
		}
	}
}

func TestIDThatIsNoIRI(t *testing.T) {
	s, draft := &site{T: t}, blog(oldHost, 0)
	draft.Entries[0].ID = "post 17"
	derived := ids(s.publish(draft, atom))
	same(t, "warnings, as the feed may be live in RSS", len(s.Warnings), 1)
	same(t, "in Atom", derived, []string{feedid.Derive(oldHost, "post 17")})
	for _, format := range []feed.Format{feed.RSS20, feed.JSON11} {
		same(t, string(format), ids(s.publish(draft, publish.Options{Format: format})), []string{"post 17"})
	}
	same(t, "in Atom after a move", ids(s.publish(blog(newHost, 0), atom)), derived)
}

func TestMinting(t *testing.T) {
	draft := blog(oldHost, 2, 1, 0)
	draft.Entries[0].ID, draft.Entries[2].ID = "", draft.Entries[1].ID
	for prefix, options := range map[string]publish.Options{
		"urn:uuid:":                            rss,
		"tag:example.org,2025-05-10:honey-har": {Format: feed.RSS20, Authority: "example.org"},
		oldHost + "harvest":                    {Format: feed.RSS20, LinkAsID: true},
	} {
		s := &site{T: t}
		first := ids(s.publish(draft, options))
		if !strings.HasPrefix(first[0], prefix) || first[1] != oldHost+"swarm" || first[2] == first[1] || feedid.Check(first[2]) != nil {
			t.Errorf("got %q; want %s..., the draft's id, and a minted one", first, prefix)
		}
		same(t, "warned of the missing id", slices.Contains(s.remedies(), "LinkAsID"), !options.LinkAsID)
		same(t, "once the generator is mended", ids(s.publish(blog(newHost, 2, 1, 0), rss)), first)
	}
}

func TestReusedID(t *testing.T) {
	s := &site{T: t}
	s.publish(blog(oldHost, 1, 0), atom)
	s.publish(blog(oldHost, 2, 1), atom)
	draft := blog(oldHost, 4, 2, 1)
	draft.Entries[0].ID = oldHost + "inspection"
	served := s.publish(draft, atom)
	if got := ids(served); len(got) != 4 || !strings.HasPrefix(got[0], "urn:uuid:") || got[3] != oldHost+"inspection" {
		t.Errorf("got %q", got)
	}
	same(t, "the first holder's title", served.Entries[3].Title.Value, stories[0].title)
}

func TestEdits(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*feed.Entry)
		minor   bool
		updated time.Time
	}{
		"words":           {change: func(e *feed.Entry) { e.Summary.Value += " Nobody was stung." }, updated: day(11)},
		"punctuation":     {change: func(e *feed.Entry) { e.Title.Value += "!" }, updated: day(11)},
		"a picture":       {change: func(e *feed.Entry) { e.Summary.Value += `<img src="https://example.org/jib.jpg">` }, updated: day(11)},
		"with a new date": {change: func(e *feed.Entry) { e.Title.Value += " again"; e.Published = day(2).Add(time.Minute) }, updated: day(2).Add(time.Minute)},
		"minor":           {change: func(e *feed.Entry) { e.Title.Value += " again"; e.Updated = day(4) }, minor: true, updated: day(2)},
		"markup":          {change: func(e *feed.Entry) { e.Summary.Value = "<p>" + e.Summary.Value + "</p>" }, updated: day(2)},
		"a category":      {change: func(e *feed.Entry) { e.Categories = []feed.Category{{Term: "swarms"}} }, updated: day(2)},
	} {
		t.Run(name, func(t *testing.T) {
			s, draft := &site{T: t}, blog(oldHost, 2, 1, 0)
			before := s.publish(draft, atom)
			c.change(&draft.Entries[1])
			after := s.publish(draft, publish.Options{Minor: c.minor})
			same(t, "changes", s.changes(), []publish.Change{publish.Unchanged, publish.Updated, publish.Unchanged})
			e := after.Entries[1]
			same(t, "content", e.Title.Value+e.Summary.Value, draft.Entries[1].Title.Value+draft.Entries[1].Summary.Value)
			same(t, "published and updated", []time.Time{e.Published, e.Updated}, []time.Time{day(2), c.updated})
			same(t, "the feed's date moved", after.Updated.After(before.Updated), c.updated != day(2))
			same(t, "pubDate", s.publish(draft, rss).Entries[1].Published, c.updated)
			same(t, "date_modified", s.publish(draft, publish.Options{Format: feed.JSON11}).Entries[1].Updated.Equal(c.updated), c.updated != day(2) || c.minor)
		})
	}
}

func TestEditOfAnEntryDatedInTheFuture(t *testing.T) {
	s, draft := &site{T: t}, blog(oldHost, 0)
	draft.Entries[0].Published = day(30)
	s.publish(draft, atom)
	draft.Entries[0].Summary.Value += " More."
	same(t, "updated", s.publish(draft, atom).Entries[0].Updated, day(30).Add(time.Second))
}

func TestDatesOfTheBuildChangeNothing(t *testing.T) {
	s := &site{T: t}
	var first []byte
	for build := range 4 {
		draft := blog(oldHost, 2, 1, 0)
		draft.Updated = day(10 + build)
		for i := range draft.Entries {
			draft.Entries[i].Updated, draft.Entries[i].ID = draft.Updated, feedid.NewUUID()
		}
		if s.publish(written(t, draft, feed.Atom10), atom); first == nil {
			first = s.Feed
		}
		same(t, "the feed", string(s.Feed), string(first))
	}
}

func TestACorrectedDateIsFollowed(t *testing.T) {
	s, draft := &site{T: t}, blog(oldHost, 2, 1, 0)
	draft.Entries[1].Published = day(2).AddDate(27, 0, 0)
	s.publish(draft, atom)
	e := s.publish(blog(oldHost, 2, 1, 0), atom).Entries[1]
	same(t, "the entry", fmt.Sprint(e.ID, e.Published, e.Updated), fmt.Sprint(oldHost+"swarm", day(2), day(2)))
}

func TestWindow(t *testing.T) {
	s := &site{T: t}
	s.publish(blog(oldHost, 0, 2), atom)
	served := s.publish(blog(oldHost, 3, 1), publish.Options{Window: 2})
	same(t, "the newest two", ids(served), ids(blog(oldHost, 3, 2)))
	same(t, "changes", s.changes(), []publish.Change{publish.New, publish.New, publish.Absent, publish.Absent})
	same(t, "warnings", s.remedies(), []string{"Window"})
	served = s.publish(blog(oldHost), publish.Options{Window: publish.Unlimited})
	same(t, "all, after an empty draft", ids(served), ids(blog(oldHost, 3, 2, 1, 0)))
	same(t, "tombstones", len(served.Deleted), 0)
}

func TestDefaultWindowHoldsTheDraft(t *testing.T) {
	s, draft := &site{T: t}, blog(oldHost)
	draft.Complete = true
	for n := range 30 {
		draft.Entries = append(draft.Entries, feed.Entry{ID: fmt.Sprint("episode-", 30-n), Title: feed.Text{Value: fmt.Sprint("Episode ", 30-n)}})
	}
	served := s.publish(draft, rss)
	same(t, "undated entries in the draft's order", ids(served), ids(draft))
	same(t, "complete", []bool{served.Complete, s.publish(draft, publish.Options{Window: 5}).Complete}, []bool{true, false})
	same(t, "RSS 0.91", len(s.publish(draft, publish.Options{Format: feed.RSS091}).Entries), 15)
	all := ids(draft)
	draft.Entries = draft.Entries[:3]
	same(t, "a short draft", ids(s.publish(draft, rss)), all[:20])
}

func TestDeleteAndRestore(t *testing.T) {
	s := &site{T: t}
	s.publish(blog(oldHost, 2, 1, 0), atom)
	served := s.publish(blog(oldHost, 2, 1, 0), publish.Options{Delete: []string{oldHost + "swarm"}})
	tombstones := []feed.Tombstone{{Ref: oldHost + "swarm", When: day(11)}}
	same(t, "tombstones", served.Deleted, tombstones)
	same(t, "the feed's date", served.Updated, day(11))

	draft := blog(newHost, 2, 1, 0)
	draft.Entries[1].Summary.Value += " Edited."
	served = s.publish(draft, rss)
	same(t, "after a move and an edit", ids(served), ids(blog(oldHost, 2, 0)))
	same(t, "tombstones", served.Deleted, tombstones)

	served = s.publish(draft, publish.Options{Restore: []string{newHost + "swarm"}})
	same(t, "restored", ids(served), ids(blog(oldHost, 2, 1, 0)))
	same(t, "its date, and tombstones", fmt.Sprint(served.Entries[1].Updated, len(served.Deleted)), fmt.Sprint(day(13), 0))
}

func TestTombstonesOfTheDraft(t *testing.T) {
	s := &site{T: t}
	s.publish(blog(oldHost, 2, 1, 0), atom)
	s.publish(blog(newHost, 2, 1, 0), atom)
	draft := blog(newHost, 2, 0)
	draft.Deleted = []feed.Tombstone{
		{Ref: newHost + "swarm", When: day(8), Comment: feed.Text{Value: "Wrong crane"}},
		{Ref: newHost + "harvest", When: day(1)}, // published again since
		{Ref: "urn:example:before-the-ledger", When: day(1)},
	}
	served := s.publish(draft, atom)
	same(t, "entries", ids(served), ids(blog(oldHost, 2, 0)))
	same(t, "tombstones", fmt.Sprint(len(served.Deleted), served.Deleted[0].Ref, served.Deleted[0].Comment.Value), fmt.Sprint(2, oldHost+"swarm", "Wrong crane"))
	same(t, "restored against the draft", len(s.publish(draft, publish.Options{Restore: []string{oldHost + "swarm"}}).Entries), 3)
}

func TestSeveralFeeds(t *testing.T) {
	s, tag := &site{T: t}, publish.Options{Feed: "honey"}
	main := s.publish(blog(oldHost, 2, 1, 0), atom)
	mainBytes := string(s.Feed)

	// The second feed has ids of its own, and the full text.
	honey := blog(newHost, 4, 2)
	honey.ID, honey.Entries[1].Content = oldHost, feed.Text{Type: feed.HTML, Value: stories[2].text + " There will be tea."}
	served := s.publish(honey, tag)
	same(t, "ids", ids(served), []string{newHost + "candles", oldHost + "harvest"})
	if served.ID == main.ID {
		t.Errorf("both feeds have the id %s", main.ID)
	}
	s.publish(blog(oldHost, 2, 1, 0), atom)
	same(t, "the main feed", string(s.Feed), mainBytes)

	edited := blog(oldHost, 2, 1, 0)
	edited.Entries[0].Title.Value += " at ten"
	honey.Entries[1].Title, honey.Entries[1].Content = edited.Entries[0].Title, feed.Text{}
	same(t, "the date of one edit in two feeds", s.publish(edited, atom).Entries[0].Updated, s.publish(honey, tag).Entries[1].Updated)

	s.publish(edited, publish.Options{Delete: []string{oldHost + "harvest", oldHost + "swarm"}})
	served = s.publish(honey, tag)
	same(t, "after a delete in the other feed", fmt.Sprint(ids(served), len(served.Deleted)), fmt.Sprint([]string{newHost + "candles"}, 1))

	honey.ID, honey.Title.Value = newHost+"honey", "Honey"
	s.publish(honey, atom)
	same(t, "warnings without the feed's name", s.remedies(), []string{"Feed"})
}

func TestRepliesFollowPublishedIDs(t *testing.T) {
	s := &site{T: t}
	first := blog(oldHost, 1, 0)
	first.Entries[0].ID, first.Entries[1].ID = "swarm 1", ""
	s.publish(first, atom)
	draft := blog(newHost, 1, 0)
	draft.Entries[1].ID = ""
	s.publish(draft, atom)

	comments := blog(newHost, 3)
	comments.Entries[0].InReplyTo = []feed.InReplyTo{{Ref: newHost + "swarm"}, {Ref: newHost + "inspection"}, {Ref: "urn:example:elsewhere"}}
	for _, format := range []feed.Format{feed.Atom10, feed.RSS20} {
		parents := ids(s.publish(draft, publish.Options{Format: format}))
		got := s.publish(comments, publish.Options{Feed: "comments", Format: format}).Entries[0].InReplyTo
		same(t, string(format), got, []feed.InReplyTo{{Ref: parents[0]}, {Ref: parents[1]}, {Ref: "urn:example:elsewhere"}})
	}
}

func TestOverruleAsSame(t *testing.T) {
	// The matcher cannot know that the post on wasps replaces that on the swarm.
	overruled := publish.Options{Same: map[int]string{0: oldHost + "swarm"}}
	for name, c := range map[string]struct {
		draft      []int
		afterwards bool
		title      string
	}{
		"rewritten":               {draft: []int{3, 0}, title: stories[3].title},
		"both listed":             {draft: []int{3, 1, 0}, title: stories[1].title},
		"rewritten, afterwards":   {draft: []int{3, 0}, afterwards: true, title: stories[3].title},
		"both listed, afterwards": {draft: []int{3, 1, 0}, afterwards: true, title: stories[1].title},
	} {
		t.Run(name, func(t *testing.T) {
			s := &site{T: t}
			s.publish(blog(oldHost, 1, 0), atom)
			var tombstones []feed.Tombstone
			if c.afterwards {
				before := s.publish(blog(oldHost, c.draft...), atom)
				same(t, "entries before, served or withdrawn", len(before.Entries)+len(before.Deleted), 3)
				tombstones = []feed.Tombstone{{Ref: oldHost + "wasps", When: day(12)}}
			}
			for _, served := range []*feed.Feed{s.publish(blog(oldHost, c.draft...), overruled), s.publish(blog(newHost, c.draft...), atom)} {
				same(t, "ids", ids(served), ids(blog(oldHost, 1, 0)))
				same(t, "title", served.Entries[0].Title.Value, c.title)
				same(t, "tombstones", served.Deleted, tombstones)
			}
			same(t, "overrulings in the ledger", bytes.Count(s.ledger, []byte(`overruled="same"`)), 1)
			same(t, "with the served feed as the draft", ids(s.publish(parse(t, s.Feed), atom)), ids(blog(oldHost, 1, 0)))
		})
	}
}

func TestOverruleAsNew(t *testing.T) {
	s, draft := &site{T: t}, blog(oldHost, 1, 0)
	s.publish(draft, atom)
	draft.Entries[0].Title.Value = "Another swarm on the crane"
	served := s.publish(draft, publish.Options{New: []int{0}})
	minted := ids(served)
	same(t, "the new entry", served.Entries[0].Title.Value+" "+minted[0][:9], "Another swarm on the crane urn:uuid:")
	same(t, "the older keeps its id, and has vanished", tombstoneRefs(served), []string{"swarm"})

	draft.Entries[0].Summary.Value += " It stayed."
	served = s.publish(draft, atom)
	same(t, "after an edit", fmt.Sprint(ids(served), tombstoneRefs(served)), fmt.Sprint(minted, []string{"swarm"}))

	same(t, "too late", ids(s.publish(draft, publish.Options{New: []int{1}})), minted)
	same(t, "warnings", len(s.Warnings), 1)
}

func TestEntryListedTwice(t *testing.T) {
	s, draft := &site{T: t}, blog(oldHost, 1, 1, 0)
	draft.Entries[1].Updated, draft.Entries[1].Summary.Value = day(5), stories[1].text+" It stayed."
	served := s.publish(written(t, draft, feed.Atom10), atom)
	same(t, "the latest revision", fmt.Sprint(ids(served), served.Entries[0].Summary.Value), fmt.Sprint(ids(blog(oldHost, 1, 0)), draft.Entries[1].Summary.Value))

	s = &site{T: t}
	s.publish(blog(oldHost, 1, 1, 0), atom)
	same(t, "told apart", len(s.publish(blog(oldHost, 1, 1, 0), publish.Options{New: []int{1}}).Entries), 3)

	s = &site{T: t}
	s.publish(blog(oldHost, 1, 0), atom)
	same(t, "told apart when the repeat appears", len(s.publish(blog(oldHost, 1, 1, 0), publish.Options{New: []int{0}}).Entries), 3)
}

// A deployment that runs twice over one file gives the served feed as the draft.
func TestOwnOutputAsDraft(t *testing.T) {
	for _, options := range []publish.Options{atom, rss} {
		s, draft := &site{T: t}, blog(newHost, 2, 1, 0)
		s.publish(blog(oldHost, 3, 2, 1, 0), options)
		draft.Entries[1].Title.Value += " again"
		served := s.publish(draft, publish.Options{Format: options.Format, Delete: []string{oldHost + "inspection"}})
		want := string(s.Feed)
		for _, next := range []*feed.Feed{served, draft} {
			s.publish(next, options)
			same(t, "the feed", string(s.Feed), want)
		}
	}
}

func TestRefusals(t *testing.T) {
	s := &site{T: t}
	draft := blog(oldHost, 1, 0)
	draft.Entries[0].Link, draft.Entries[1].Link = oldHost, oldHost
	s.publish(draft, atom)
	for want, options := range map[string]publish.Options{
		"no published entry":                  {Delete: []string{"urn:example:none"}},
		`did you mean "` + oldHost + `swarm"`: {Delete: []string{oldHost + "swarm/"}},
		"names both":                          {Delete: []string{oldHost}},
		"both delete and restore":             {Delete: []string{oldHost + "swarm"}, Restore: []string{oldHost + "swarm"}},
		"the draft has 2 entries":             {New: []int{2}},
		"both new and the same":               {New: []int{0}, Same: map[int]string{0: oldHost + "swarm"}},
		"not a domain name":                   {Authority: "https://example.org/"},
		"the feed's address":                  {Self: "feed.xml"},
		"unknown format":                      {Format: "cdf"},
	} {
		if _, err := publish.Record(s.ledger, draft, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if _, err := publish.Record(nil, parse(t, s.ledger), atom); err == nil {
		t.Error("a ledger was accepted as a draft")
	}
}
