package match

import (
	"math"
	"time"

	"github.com/idemfeed/idem/internal/scoring"
)

// features describes a pair to the model. Package scoring says what each means.
func (m *matcher) features(p *pair, x *pairContext) scoring.Vector {
	// differs weighs a difference by how few of the other entries show it too.
	differs := func(v value) float64 { return indicator(p.field(v).agreement == different) * x.steady[v] }

	sameAddress := x.sameID && p.c.hasNumberedID() || p.link.isUnique(similar) && p.c.hasSpecificLink() && (!x.otherID || !x.later)
	hasCounter := (p.sameTime || x.named) && p.hasOwnText() && !p.otherVersion
	differsAsOthers := max(differs(linkValue), differs(fileValue), differs(dateValue)) < 0.5
	sameWording := differsAsOthers && p.title.agreement != different && p.text.agreement != different && !p.otherPictures
	// An entry that differs only as all others do may have been away for any time.
	mayReturn := differsAsOthers && p.title.isUnique(equal) && !x.otherID && p.file.agreement != different &&
		(sameWording || p.text.variation == corrected)
	// When a site changes all its links, its old entries change too.
	migrated := p.c.lastIndex >= 0 && x.others[pageValue].mostChanged() && !m.habits.has(linksChange)
	// A place in the document means something only beside other evidence. A date
	// alone is too little for an entry with another title and link.
	weakDate := p.date.isUnique(similar) && p.title.isUnrelated() && differs(linkValue) > 0.5
	// In a sorted list, the next of a series takes the place of the last.
	nextOfSeries := x.later && p.title.variation == otherNumbers
	hasEvidence := indicator(x.named || !nextOfSeries && (p.support() > count(weakDate) || p.hasSimilarWords()))

	return scoring.Vector{
		scoring.Bias: 1,

		scoring.NameInGrowingFeed: indicator(x.named && x.growing),
		scoring.SpecificName:      indicator(sameAddress),
		scoring.OtherID:           differs(idValue) * indicator(p.ownIDs),
		scoring.OtherLink:         differs(linkValue),
		scoring.LinkNumbers:       indicator(x.isSteady(linkValue) && p.otherLinkNumbers && !p.sameTime && !p.isBackdated()),
		scoring.SameFile:          indicator(p.file.isUnique(similar)),
		scoring.OtherFile:         differs(fileValue),

		scoring.SimilarTitle: indicator(p.title.unique) * p.title.likeness,
		scoring.OtherTitle:   differs(titleValue) * (1 - p.title.likeness),
		scoring.TitleNumbers: differs(titleValue) * indicator(p.title.variation == otherNumbers && !hasCounter),
		scoring.SimilarText:  p.text.likeness * min(1, float64(p.textSize)/ownText),
		scoring.OtherText:    differs(textValue) * (1 - p.text.likeness),
		scoring.OtherWords:   indicator(p.textSize < longText && (p.title.variation == otherWords || p.text.variation == otherWords)),
		scoring.OtherAuthor:  indicator(p.otherAuthor),
		scoring.SameWording:  indicator(sameWording),

		scoring.SameDate:       indicator(p.date.isUnique(equal) || p.sameTime),
		scoring.LaterDate:      indicator(x.later),
		scoring.Age:            indicator(!p.c.FirstSeen.IsZero() && p.date.agreement < similar && !mayReturn && !migrated) * logScale(m.poll.Time.Sub(p.c.FirstSeen)),
		scoring.SameNeighbours: hasEvidence * m.sameNeighbours(p),
		scoring.LeftEarly:      hasEvidence * indicator(x.leftEarly),
		scoring.Absent:         indicator(p.c.lastIndex < 0 && !mayReturn && len(m.memory.lastDocument) > 0),
	}
}

// hasSimilarWords reports a title or text that may be a correction of the other.
// The feed's template does not count.
func (p *pair) hasSimilarWords() bool {
	similarTitle := p.title.agreement == equal || p.title.unique && p.title.likeness >= alike && p.title.variation < otherWords
	similarText := p.text.likeness >= alike && (p.textSize > 0 || p.title.likeness >= nearlyEqual)
	return similarTitle || similarText
}

// sameNeighbours is from 0 to 1: whether the rows before and after the pair's
// row are the entries that stood before and after its candidate.
func (m *matcher) sameNeighbours(p *pair) float64 {
	if p.c.lastIndex < 0 {
		return 0
	}
	lastIndexes, last := m.stats.lastIndexes, len(m.memory.lastDocument)-1
	before := p.row > 0 && p.c.lastIndex > 0 && lastIndexes[p.row-1] == p.c.lastIndex-1
	after := p.row+1 < len(lastIndexes) && lastIndexes[p.row+1] == p.c.lastIndex+1
	atEnd := after && p.c.lastIndex == 0 || before && p.c.lastIndex == last
	return float64(count(before, after))/2 + indicator(atEnd)/4
}

// logScale is 0 for no time, about 0.3 for a day, 0.6 for a week and 1 from three months on.
func logScale(span time.Duration) float64 {
	return min(1, math.Log1p(max(0, span.Hours()/6))/6)
}

func indicator(holds bool) float64 { return float64(count(holds)) }

// count returns how many of the conditions hold.
func count(conditions ...bool) (n int) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}
