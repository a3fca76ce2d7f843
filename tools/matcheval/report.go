package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/idemfeed/idem/internal/labelled"
	"github.com/idemfeed/idem/internal/scoring"
	"github.com/idemfeed/idem/match"
)

// outcome is how one trial went.
type outcome struct {
	trial    *trial
	entries  int
	mistakes []labelled.Mistake
	// evidence describes, by poll and row, a pair that was judged against its labels.
	evidence map[[2]int]string
}

func evaluate(trials []*trial, modelFor func(*trial) model) []*outcome {
	outcomes := make([]*outcome, len(trials))
	for i, t := range trials {
		outcomes[i] = &outcome{trial: t}
	}
	inParallel(outcomes, func(o *outcome) { *o = o.trial.evaluate(modelFor(o.trial)) })
	return outcomes
}

// evaluateFaults makes a set of the undamaged trials for each fault.
func evaluateFaults(trials []*trial, modelFor func(*trial) model) (outcomes []*outcome) {
	for _, fault := range labelled.Faults {
		var spoiled []*trial
		for _, t := range trials {
			if t.damage == undamaged {
				spoiled = append(spoiled, &trial{History: t.WithFault(fault), set: fault.Name})
			}
		}
		for _, o := range evaluate(spoiled, modelFor) {
			o.trial.Polls = nil // the copies for all faults would take gigabytes
			outcomes = append(outcomes, o)
		}
	}
	return outcomes
}

func (t *trial) evaluate(m model) outcome {
	evidence := map[[2]int]string{}
	o := t.replay(func(poll int, pair *scoring.Pair, soFar *labelled.Scorer) (float64, bool) {
		score, same := m.judge(*pair)
		if same != soFar.Labels(match.Key(pair.Key))[t.Polls[poll].Labels[pair.Row]] {
			evidence[[2]int{poll, pair.Row}] = describe(pair, m.weights)
		}
		return score, same
	})
	o.evidence = evidence
	return o
}

// describe lists what each feature adds to a pair's score, the heaviest first.
func describe(pair *scoring.Pair, weights *scoring.Weights) string {
	part := func(f int) float64 { return weights[f] * pair.Features[f] }
	var features []int
	for f, value := range pair.Features {
		if value >= 0.1 && scoring.Feature(f) != scoring.Bias {
			features = append(features, f)
		}
	}
	slices.SortStableFunc(features, func(a, b int) int { return cmp.Compare(math.Abs(part(b)), math.Abs(part(a))) })
	text := strings.TrimSpace(fmt.Sprintf("%s score %.1f:", pair.Rule, weights.Score(&pair.Features)))
	for _, f := range features {
		text += fmt.Sprintf(" %s %.1f", scoring.Features[f].Name, part(f))
	}
	return text
}

// total sums the outcomes of one set with one damage.
type total struct {
	name                                    string
	feeds, clean, entries, duplicates, lost int
	worst                                   *outcome
}

func (t *total) add(o *outcome) {
	t.feeds, t.entries = t.feeds+1, t.entries+o.entries
	for _, mistake := range o.mistakes {
		if mistake.Lost {
			t.lost++
		} else {
			t.duplicates++
		}
	}
	if len(o.mistakes) == 0 {
		t.clean++
	} else if t.worst == nil || len(o.mistakes) > len(t.worst.mistakes) {
		t.worst = o
	}
}

func (t *trial) group() string { return strings.TrimSuffix(t.set+", "+string(t.damage), ", ") }

func totals(outcomes []*outcome) (all []*total) {
	for _, o := range outcomes {
		if len(all) == 0 || all[len(all)-1].name != o.trial.group() {
			all = append(all, &total{name: o.trial.group()})
		}
		all[len(all)-1].add(o)
	}
	return all
}

func report(out io.Writer, outcomes []*outcome, verbose bool) error {
	var text strings.Builder
	for _, o := range outcomes {
		if !verbose {
			break
		}
		for _, mistake := range o.mistakes {
			evidence := cmp.Or(o.evidence[[2]int{mistake.Poll, mistake.Row}], "not decided by a score")
			fmt.Fprintf(&text, "%s: %s: %s\n    %s\n", o.trial.group(), o.trial.Name, mistake.Text, evidence)
		}
	}
	text.WriteString("Set\tEntries\tDuplicates\tLost\tFeeds without error\tWorst feed\n")
	for _, t := range totals(outcomes) {
		worst := ""
		if t.worst != nil {
			worst = fmt.Sprintf("%s (%d)", t.worst.trial.Name, len(t.worst.mistakes))
		}
		fmt.Fprintf(&text, "%s\t%d\t%d\t%d\t%d of %d\t%s\n", t.name, t.entries, t.duplicates, t.lost, t.clean, t.feeds, worst)
	}
	return writeTable(out, text.String())
}

func writeTable(out io.Writer, text string) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if _, err := io.WriteString(table, text); err != nil {
		return err
	}
	return table.Flush()
}

// ablate cross-validates the model without each feature and each rule. To be
// quick it counts the examples that are judged wrongly, and so misses the errors
// that follow from an earlier one.
func ablate(out io.Writer, trials []*trial) error {
	omissions := []omission{{}}
	for _, f := range scoring.Features[scoring.Bias+1:] {
		omissions = append(omissions, omission{feature: f.Name})
	}
	for _, rule := range scoring.Rules {
		omissions = append(omissions, omission{rule: rule})
	}
	var sets []string
	for _, t := range trials {
		sets = slices.Compact(append(sets, t.set))
	}
	text := "Duplicates/lost/histories with error, without\t" + strings.Join(sets, "\t")
	for _, without := range omissions {
		modelFor := crossFit(trials, without)
		text += "\n" + cmp.Or(without.feature, string(without.rule), "nothing")
		for _, set := range sets {
			var duplicates, lost, faulty int
			for _, t := range trials {
				if t.set == set {
					d, l := t.wrongExamples(modelFor(t))
					duplicates, lost, faulty = duplicates+d, lost+l, faulty+min(1, d+l)
				}
			}
			text += fmt.Sprintf("\t%d/%d/%d", duplicates, lost, faulty)
		}
	}
	return writeTable(out, text+"\n")
}

func (t *trial) wrongExamples(m model) (duplicates, lost int) {
	for _, e := range t.examples {
		if _, same := m.judge(scoring.Pair{Features: e.features, Rule: e.rule}); e.same && !same {
			duplicates += e.count
		} else if same && !e.same && !e.outranked {
			lost += e.count
		}
	}
	return duplicates, lost
}
