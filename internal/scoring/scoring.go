// Package scoring holds the logistic model with which package match scores a
// row of a document against a known entry: the features, their fitted weights,
// and the policy rules that may overrule the score.
//
// It is apart from match so that tools/matcheval can fit and vary the model
// without any of that being public.
package scoring

// Vector holds the value of each feature for one pair, mostly from 0 to 1.
type Vector [FeatureCount]float64

// Weights holds the weight of each feature.
type Weights [FeatureCount]float64

// Score returns the log-odds that the pair is one entry.
func (w *Weights) Score(v *Vector) float64 {
	score := 0.0
	for f, value := range v {
		// The conversion forbids a fused multiply-add, so that all processors agree.
		score += float64(w[f] * value)
	}
	return score
}

// Threshold is the score from which a pair is one entry. It is above 0 because
// a lost entry is worse than a duplicate.
const Threshold = 0.7

// Rule is a policy that decides a pair whatever its score. The conditions are
// in match/policy.go.
type Rule string

// The rules.
const (
	NoRule    Rule = ""
	TrustedID Rule = "TrustedID"
	Reissue   Rule = "Reissue"
	UnknownID Rule = "UnknownID"
	Rerun     Rule = "Rerun"
	NextItem  Rule = "NextItem"
)

// Rules lists every rule.
var Rules = []Rule{TrustedID, Reissue, UnknownID, Rerun, NextItem}

// Joins reports whether the rule makes a pair one entry, rather than two.
func (r Rule) Joins() bool { return r == TrustedID || r == Reissue }

// Pair is a row and a known entry, as the model sees them.
type Pair struct {
	Row      int   // the index in the document
	Key      int64 // of the known entry
	Features Vector
	Rule     Rule
}

// Judge gives a pair its rank among the pairs of a poll, and says whether it is
// one entry. If the archive that is given to match.Match implements Judge, it
// takes the place of [Fitted].
type Judge interface {
	Judge(pair *Pair) (rank float64, same bool)
}

// Judge applies the pair's rule, or else the threshold.
func (w *Weights) Judge(pair *Pair) (rank float64, same bool) {
	score := w.Score(&pair.Features)
	if pair.Rule != NoRule {
		return score, pair.Rule.Joins()
	}
	return score, score >= Threshold
}
