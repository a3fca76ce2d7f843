// Package labelled holds feed histories in which each row has a label that says
// which entry it is. The tests of package match and tools/matcheval share it.
// It reads histories from folders and from scenario files, and generates some.
package labelled

import (
	"fmt"

	"github.com/idemfeed/idem/match"
)

// History is one feed over time.
type History struct {
	Name string
	// Source is equal for histories that may resemble each other, such as those
	// of one repository. Cross-validation keeps them together.
	Source string
	Polls  []Poll
}

// Poll is a document with a label for each row. Rows with one label are one
// entry; an empty label is not scored.
type Poll struct {
	match.Poll
	Labels []string
	// Wants is set by scenarios only.
	Wants []Want
}

// Want is what a row's decision must be. Empty fields are not checked.
type Want struct{ Outcome, Reason string }

// Mistake is a row that got the wrong key.
type Mistake struct {
	// Lost is true for a new entry taken for another, and false for a duplicate.
	Lost      bool
	Poll, Row int
	Key       match.Key
	Text      string
}

// Scorer finds the mistakes in the decisions about one history.
type Scorer struct {
	Mistakes []Mistake

	labelsOf map[match.Key]map[string]bool
	seen     map[string]bool
	polls    int
}

// Add scores the decisions about the history's next poll.
func (s *Scorer) Add(poll Poll, decisions []match.Decision) {
	if s.seen == nil {
		s.labelsOf, s.seen = map[match.Key]map[string]bool{}, map[string]bool{}
	}
	for i, d := range decisions {
		label := poll.Labels[i]
		if s.labelsOf[d.Key] == nil {
			s.labelsOf[d.Key] = map[string]bool{}
		}
		labels := s.labelsOf[d.Key]
		if label == "" || labels[label] {
			continue
		}
		if lost := len(labels) > 0; lost || d.Change == match.New && s.seen[label] {
			kind := map[bool]string{true: "lost", false: "duplicate"}[lost]
			text := fmt.Sprintf("%s: poll %d, row %d (%s) %.60q: %s", kind, s.polls+1, i, label, poll.Entries[i].Title.Plain(), d.Reason)
			s.Mistakes = append(s.Mistakes, Mistake{Lost: lost, Poll: s.polls, Row: i, Key: d.Key, Text: text})
		}
		labels[label], s.seen[label] = true, true
	}
	s.polls++
}

// Labels returns the labels of the rows that have had the key.
func (s *Scorer) Labels(key match.Key) map[string]bool { return s.labelsOf[key] }

// Entries counts the labels so far.
func (s *Scorer) Entries() int { return len(s.seen) }
