package library

import (
	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/worddiff"
)

// Differences compares the text of each revision with that of the one before.
// The first has none.
func Differences(revisions []model.Revision) [][]worddiff.Span {
	differences := make([][]worddiff.Span, len(revisions))
	var before string
	for i := range revisions {
		text := content.Transcript(&revisions[i].Content)
		if i > 0 {
			differences[i] = worddiff.Diff(before, text)
		}
		before = text
	}
	return differences
}
