// Command matcheval scores, cross-validates and fits the matcher on labelled
// feed histories.
//
//	go run ./tools/matcheval [flags] COMMAND SET...
//
// A SET is a path that labelled.Read understands, or "generated" for the feeds
// that package labelled invents. The commands are:
//
//	score     count the errors of the weights that are compiled in
//	faults    score with each fault of package labelled in turn, such as ids that are positions
//	validate  count the errors on each history of weights that were fitted without its source
//	ablate    validate without each feature and each rule in turn
//	fit       fit the weights on all sets, and write them as Go source
//
// Sets with a SOURCES.tsv are real feeds. They are also fitted and scored with
// their ids removed, and with random ids. Every run gives the same output.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/idemfeed/idem/internal/scoring"
)

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "matcheval:", err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer) error {
	flags := flag.NewFlagSet("matcheval", flag.ContinueOnError)
	verbose := flags.Bool("v", false, "list each error, with the features behind it")
	output := flags.String("o", "internal/scoring/weights.go", "the `file` that fit writes")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() < 2 {
		return errors.New("usage: matcheval [-v] [-o FILE] score|faults|validate|ablate|fit SET [SET...]")
	}
	command, paths := flags.Arg(0), flags.Args()[1:]
	if !slices.Contains([]string{"score", "faults", "validate", "ablate", "fit"}, command) {
		return fmt.Errorf("there is no command %q; use score, faults, validate, ablate or fit", command)
	}
	trials, err := load(paths)
	if err != nil {
		return err
	}
	compiledIn := func(*trial) model { return model{weights: &scoring.Fitted} }
	switch command {
	case "score":
		return report(out, evaluate(trials, compiledIn), *verbose)
	case "faults":
		return report(out, evaluateFaults(trials, compiledIn), *verbose)
	}
	inParallel(trials, (*trial).collect)
	switch command {
	case "validate":
		return report(out, evaluate(trials, crossFit(trials, omission{})), *verbose)
	case "ablate":
		return ablate(out, trials)
	}
	weights := fit(trials, omission{}, scoring.Weights{})
	if err := writeWeights(*output, weights); err != nil {
		return err
	}
	return report(out, evaluate(trials, func(*trial) model { return model{weights: weights} }), *verbose)
}
