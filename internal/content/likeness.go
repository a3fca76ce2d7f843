package content

import "slices"

// Shingles is a sorted set of the hashed n-grams of a folded text. Their length
// is counted in bytes, so that one holds about a word in any script: six Latin
// letters, three Cyrillic ones, or two Chinese characters.
type Shingles []uint32

const shingleBytes = 6

// NewShingles returns the shingles of a result of [Fold].
func NewShingles(folded string) Shingles {
	set := make(Shingles, 0, len(folded))
	var window uint64
	for i := range len(folded) {
		window = (window<<8 | uint64(folded[i])) & (1<<(8*shingleBytes) - 1)
		if i >= shingleBytes-1 || i == len(folded)-1 {
			set = append(set, uint32(window*0x9e3779b97f4a7c15>>32))
		}
	}
	slices.Sort(set)
	return slices.Compact(set)
}

// Overlap counts the shingles that are in both sets.
func (s Shingles) Overlap(other Shingles) int {
	n := 0
	for i, j := 0, 0; i < len(s) && j < len(other); {
		switch {
		case s[i] < other[j]:
			i++
		case s[i] > other[j]:
			j++
		default:
			n, i, j = n+1, i+1, j+1
		}
	}
	return n
}

// Without returns the shingles that other lacks.
func (s Shingles) Without(other Shingles) Shingles {
	rest := make(Shingles, 0, len(s))
	j := 0
	for _, shingle := range s {
		for j < len(other) && other[j] < shingle {
			j++
		}
		if j == len(other) || other[j] != shingle {
			rest = append(rest, shingle)
		}
	}
	return rest
}

// Compare returns two measures from 0 to 1: the Dice coefficient of the sets,
// and the share of the smaller set that the larger contains. Both are 0 if a
// set is empty.
func (s Shingles) Compare(other Shingles) (dice, contained float64) {
	if len(s) == 0 || len(other) == 0 {
		return 0, 0
	}
	both := float64(s.Overlap(other))
	return 2 * both / float64(len(s)+len(other)), both / float64(min(len(s), len(other)))
}

const (
	// minContained is how many shingles a text needs before it means anything
	// that a longer text contains it.
	minContained = 16
	// containedSimilarity is the similarity of a text to one that contains it.
	containedSimilarity = 0.9
)

// Similarity joins the measures of [Shingles.Compare] into one from 0 to 1, by
// which a summary is similar to its full text.
func (s Shingles) Similarity(other Shingles) float64 {
	dice, contained := s.Compare(other)
	if min(len(s), len(other)) < minContained {
		return dice
	}
	return max(dice, containedSimilarity*contained)
}

// maxEditRunes bounds the quadratic cost of [EditSimilarity].
const maxEditRunes = 96

// EditSimilarity is 1 less the Levenshtein distance of two short strings, as a
// share of the longer one. Unrelated titles score about 0.3. After a common
// prefix and suffix, only the first 96 characters are compared.
func EditSimilarity(a, b string) float64 {
	long, short := []rune(a), []rune(b)
	if len(long) < len(short) {
		long, short = short, long
	}
	length := min(len(long), maxEditRunes)
	for len(short) > 0 && long[0] == short[0] {
		long, short = long[1:], short[1:]
	}
	for len(short) > 0 && long[len(long)-1] == short[len(short)-1] {
		long, short = long[:len(long)-1], short[:len(short)-1]
	}
	long, short = long[:min(len(long), maxEditRunes)], short[:min(len(short), maxEditRunes)]

	var costs [maxEditRunes + 1]int
	for j := range costs {
		costs[j] = j
	}
	for i, x := range long {
		diagonal := costs[0]
		costs[0] = i + 1
		for j, y := range short {
			if x != y {
				diagonal++
			}
			diagonal, costs[j+1] = costs[j+1], min(diagonal, costs[j]+1, costs[j+1]+1)
		}
	}
	return 1 - float64(costs[len(short)])/float64(max(length, 1))
}
