package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"github.com/idemfeed/idem/internal/labelled"
	"github.com/idemfeed/idem/internal/scoring"
	"github.com/idemfeed/idem/match"
)

// trial is one history with one kind of damage.
type trial struct {
	labelled.History
	set    string
	damage damage
	// weight is how much the trial counts in a fit.
	weight float64
	// examples are the pairs that the matcher meets if it makes no mistake.
	examples []example
}

// example is a labelled pair, and how often it occurred.
type example struct {
	features scoring.Vector
	rule     scoring.Rule
	same     bool
	// outranked marks a wrong pair whose row or entry has a right one too.
	outranked bool
	count     int
}

type damage string

const (
	undamaged damage = ""
	noIDs     damage = "no ids"
	randomIDs damage = "random ids"
)

func load(paths []string) (trials []*trial, err error) {
	for _, path := range paths {
		add := func(d damage, weight float64, histories ...labelled.History) {
			for _, h := range histories {
				trials = append(trials, &trial{History: h, set: filepath.Base(path), damage: d, weight: weight})
			}
		}
		if path == "generated" {
			// These are many and much alike, so each counts little. The seeds are not those of the tests.
			const firstSeed = 1_000_000
			add(undamaged, 0.05, labelled.WithFaults()...)
			for n := range uint64(300) {
				add(undamaged, 0.05, labelled.WithHonestIDs(firstSeed+n))
				add(undamaged, 0.3, labelled.WithEdits(firstSeed+2*n), labelled.WithEdits(firstSeed+2*n+1))
			}
			continue
		}
		histories, err := labelled.Read(path)
		if err != nil {
			return nil, err
		}
		if len(histories) == 0 {
			return nil, fmt.Errorf("%s holds no labelled history", path)
		}
		add(undamaged, 1, histories...)
		if _, err := os.Stat(filepath.Join(path, "SOURCES.tsv")); err == nil {
			add(noIDs, 0.5, histories...)
			add(randomIDs, 0.5, histories...)
		}
	}
	return trials, nil
}

// poll returns poll n with the trial's damage.
func (t *trial) poll(n int) labelled.Poll {
	poll := t.Polls[n]
	if t.damage == undamaged {
		return poll
	}
	poll.Entries = slices.Clone(poll.Entries)
	for i := range poll.Entries {
		e := &poll.Entries[i]
		if e.IsPermaLink && len(e.Links) == 0 {
			e.Link = "" // it was the guid
		}
		if t.damage == noIDs {
			e.ID = ""
		} else if e.ID != "" {
			e.ID = fmt.Sprintf("urn:random:%016x", xxh3.HashString(fmt.Sprint(n, i)))
		}
	}
	return poll
}

// archive is a match.Archive in memory that has the matcher ask judge about each pair.
type archive struct {
	entries map[match.Key]*match.Known
	filed   map[match.Signal][]match.Key // in ascending order
	judge   func(*scoring.Pair) (float64, bool)
}

func (a *archive) Judge(pair *scoring.Pair) (float64, bool) { return a.judge(pair) }

func (a *archive) Find(signals []match.Signal, limit int) (map[match.Signal][]match.Key, error) {
	found := map[match.Signal][]match.Key{}
	for _, signal := range signals {
		if keys := a.filed[signal]; len(keys) > 0 {
			found[signal] = keys[max(0, len(keys)-limit):]
		}
	}
	return found, nil
}

func (a *archive) Load(keys []match.Key) (loaded []match.Known, err error) {
	for _, key := range keys {
		loaded = append(loaded, *a.entries[key])
	}
	return loaded, nil
}

// replay runs the trial's polls through the matcher. judge is given
// the number of the poll and the score so far.
func (t *trial) replay(judge func(poll int, pair *scoring.Pair, soFar *labelled.Scorer) (float64, bool)) outcome {
	a := &archive{entries: map[match.Key]*match.Known{}, filed: map[match.Signal][]match.Key{}}
	var memory match.Memory
	var scorer labelled.Scorer
	for n := range t.Polls {
		poll := t.poll(n)
		a.judge = func(pair *scoring.Pair) (float64, bool) { return judge(n, pair, &scorer) }
		result, _ := match.Match(poll.Poll, memory, a) // fails only when the archive does
		var newKeys []match.Key
		for _, d := range result.Decisions {
			if d.Change == match.New {
				key := match.Key(len(a.entries) + 1)
				a.entries[key], newKeys = &match.Known{Key: key, FirstSeen: poll.Time}, append(newKeys, key)
			}
		}
		var filings []match.Filing
		memory, filings = result.Settle(newKeys)
		for _, f := range filings {
			if at, found := slices.BinarySearch(a.filed[f.Signal], f.Key); !found {
				a.filed[f.Signal] = slices.Insert(a.filed[f.Signal], at, f.Key)
			}
		}
		for i, d := range result.Decisions {
			a.entries[d.Key].Apply(d, &poll.Entries[i])
		}
		scorer.Add(poll, result.Decisions)
	}
	return outcome{trial: t, entries: scorer.Entries(), mistakes: scorer.Mistakes}
}

// collect gathers the trial's examples by letting the labels decide each pair.
// No feature depends on the weights, so this is needed only once.
func (t *trial) collect() {
	type occurrence struct {
		example
		row, entry [2]int64 // each with the number of the poll
	}
	var all []occurrence
	rowMatched, entryMatched := map[[2]int64]bool{}, map[[2]int64]bool{}
	t.replay(func(poll int, pair *scoring.Pair, soFar *labelled.Scorer) (float64, bool) {
		label, known := t.Polls[poll].Labels[pair.Row], soFar.Labels(match.Key(pair.Key))
		if label == "" || len(known) == 0 {
			return 0, label == "" && len(known) == 0 && pair.Features[scoring.NameInGrowingFeed]+pair.Features[scoring.SpecificName] > 0
		}
		o := occurrence{example{features: pair.Features, rule: pair.Rule, same: known[label]}, [2]int64{int64(poll), int64(pair.Row)}, [2]int64{int64(poll), pair.Key}}
		if all = append(all, o); o.same {
			rowMatched[o.row], entryMatched[o.entry] = true, true
		}
		return 1, o.same
	})
	places := map[example]int{}
	for _, o := range all {
		o.outranked = !o.same && (rowMatched[o.row] || entryMatched[o.entry])
		for f, value := range o.features {
			o.features[f] = math.Round(value*20) / 20 // so that near-equal pairs are one example
		}
		if _, seen := places[o.example]; !seen {
			places[o.example], t.examples = len(t.examples), append(t.examples, o.example)
		}
		t.examples[places[o.example]].count++
	}
}

func inParallel[T any](items []T, do func(T)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, item := range items {
		group.Go(func() error { do(item); return nil })
	}
	_ = group.Wait() // no error is returned
}
