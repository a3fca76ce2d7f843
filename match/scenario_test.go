package match_test

import (
	"testing"

	"github.com/idemfeed/idem/internal/labelled"
	"github.com/idemfeed/idem/match"
)

// TestScenarios runs the histories in testdata, whose README gives the notation.
func TestScenarios(t *testing.T) {
	for _, file := range []string{"apart", "same", "changes", "reasons"} {
		for _, h := range read(t, "testdata/"+file+".txt") {
			t.Run(h.Name, func(t *testing.T) { check(t, h) })
		}
	}
}

// A scenario that the matcher has learned to solve belongs with the others.
func TestUnsolvedScenariosAreUnsolved(t *testing.T) {
	for _, h := range read(t, "testdata/unsolved.txt") {
		if len(mistakesIn(h)) == 0 {
			t.Errorf("%q is solved; move it to apart.txt or same.txt", h.Name)
		}
	}
}

func TestPairsOfFaults(t *testing.T) {
	for _, h := range labelled.WithFaults() {
		for _, mistake := range mistakesIn(h) {
			t.Errorf("%s: %s", h.Name, mistake.Text)
		}
	}
}

// Where ids have been unique and steady, the matcher does no harm.
func TestHonestIDsAreFollowed(t *testing.T) {
	for seed := range uint64(300) {
		h := labelled.WithHonestIDs(seed)
		for _, mistake := range mistakesIn(h) {
			t.Errorf("%s: %s", h.Name, mistake.Text)
		}
	}
}

func read(t *testing.T, name string) []labelled.History {
	t.Helper()
	histories, err := labelled.Read(name)
	if err != nil || len(histories) == 0 {
		t.Fatalf("no scenarios in %s: %v", name, err)
	}
	return histories
}

func mistakesIn(h labelled.History) []labelled.Mistake {
	var history match.History
	var scorer labelled.Scorer
	for _, poll := range h.Polls {
		scorer.Add(poll, history.Record(poll.Poll))
	}
	return scorer.Mistakes
}

func check(t *testing.T, h labelled.History) {
	t.Helper()
	checkWith(t, h, newArchive(t).record)
}

func checkWith(t *testing.T, h labelled.History, record func(match.Poll) []match.Decision) {
	t.Helper()
	var scorer labelled.Scorer
	for n, poll := range h.Polls {
		decisions := record(poll.Poll)
		scorer.Add(poll, decisions)
		for i, want := range poll.Wants {
			if d := decisions[i]; want.Outcome != "" && want.Outcome != outcome(d) || want.Reason != "" && want.Reason != d.Reason {
				t.Errorf("poll %d: %s is %s: %s; want %+v", n+1, poll.Labels[i], outcome(d), d.Reason, want)
			}
		}
	}
	for _, mistake := range scorer.Mistakes {
		t.Error(mistake.Text)
	}
}

// outcome writes a decision as "updated add edited".
func outcome(d match.Decision) string {
	actions := map[match.Action]string{match.Keep: "keep", match.Add: "add", match.Return: "return", match.Refresh: "refresh"}
	text := string(d.Change) + " " + actions[d.Action]
	if d.Edited {
		text += " edited"
	}
	if d.Noise {
		text += " noise"
	}
	return text
}
