package match_test

import (
	"testing"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/match"
)

func TestAnOlderPollKeepsAnEarlierAlertApartFromItsRerun(t *testing.T) {
	alert := func(id string, day int) match.Poll {
		date := time.Date(2025, 3, day, 9, 17, 5, 0, time.UTC)
		return match.Poll{Time: date.Add(time.Hour), Entries: []feed.Entry{{
			ID: id, Link: "https://ferry.example/alerts/" + id, Published: date,
			Title: feed.Text{Value: "No crossings"}, Summary: feed.Text{Value: "The ferry stays in port because of the wind."},
		}}}
	}
	var history match.History
	history.Record(alert("73", 20))
	if decision := history.Record(alert("41", 4))[0]; decision.Change != match.New {
		t.Errorf("the earlier alert is %s: %s", decision.Change, decision.Reason)
	}
}
