package match

import (
	"math"
	"time"

	"github.com/idemfeed/idem/internal/scoring"
)

// features describes a pair to the model. Package scoring says what each means.
func (m *matcher) features(p *pair, x *context) scoring.Vector {
	// differs weighs a difference by how few of the other entries show it too.
	differs := func(v value) float64 { return indicator(p.field(v).agreement == different) * x.steady[v] }
	textShare := func(size int) float64 { return p.text.likeness * min(1, float64(p.textSize)/float64(size)) }
	// A place in the document means something only beside other evidence.
	hasEvidence := indicator(x.named || p.support() > 0 || p.title.unique && p.title.likeness >= alike || p.title.agreement == equal || p.text.likeness >= alike)
	isCounter := (p.sameTime || x.named && p.link.agreement == equal && p.c.hasSpecificLink()) && p.hasOwnText() && !p.otherVersion
	sameWording := max(differs(linkValue), differs(fileValue), differs(dateValue)) < 0.5 &&
		p.title.agreement != different && p.text.agreement != different && !p.otherPictures

	return scoring.Vector{
		scoring.Bias: 1,

		scoring.NameInGrowingFeed: indicator(x.named && x.growing),
		scoring.SpecificName:      indicator(x.sameID && p.c.hasNumberedID() || p.link.isUnique(similar) && !x.otherID && p.c.hasSpecificLink()),
		scoring.SameLink:          indicator(p.link.isUnique(equal)),
		scoring.OtherID:           differs(idValue) * indicator(p.ownIDs),
		scoring.OtherLink:         differs(linkValue),
		scoring.LinkNumbers:       x.steady[linkValue] * indicator(p.otherLinkNumbers && !p.sameTime && !p.isBackdated()),
		scoring.SameFile:          indicator(p.file.isUnique(similar)),
		scoring.OtherFile:         differs(fileValue),

		scoring.SimilarTitle:  indicator(p.title.unique) * p.title.likeness,
		scoring.OtherTitle:    differs(titleValue) * (1 - p.title.likeness),
		scoring.TitleNumbers:  differs(titleValue) * indicator(p.title.variation == otherNumbers && !isCounter),
		scoring.SimilarText:   textShare(ownText),
		scoring.LongText:      textShare(longText),
		scoring.OtherText:     differs(textValue) * (1 - p.text.likeness),
		scoring.OtherWords:    indicator(p.textSize < longText && (p.title.variation == otherWords || p.text.variation == otherWords)),
		scoring.OtherPictures: indicator(p.otherPictures),
		scoring.OtherAuthor:   indicator(p.otherAuthor),
		scoring.SameWording:   indicator(sameWording),

		scoring.SameDate:       indicator(p.date.isUnique(equal) || p.sameTime),
		scoring.LaterDate:      indicator(x.later),
		scoring.Age:            indicator(!p.c.FirstSeen.IsZero() && p.date.agreement < similar) * logScale(m.poll.Time.Sub(p.c.FirstSeen)),
		scoring.SameNeighbours: hasEvidence * m.sameNeighbours(p),
		scoring.LeftEarly:      hasEvidence * indicator(x.leftEarly),
		scoring.Absent:         indicator(p.c.slot < 0 && len(m.memory.window) > 0),
	}
}

// sameNeighbours is from 0 to 1: whether the rows before and after the pair's
// row are the entries that stood before and after its candidate.
func (m *matcher) sameNeighbours(p *pair) float64 {
	if p.c.slot < 0 {
		return 0
	}
	slots, last := m.stats.slots, len(m.memory.window)-1
	before := p.row > 0 && p.c.slot > 0 && slots[p.row-1] == p.c.slot-1
	after := p.row+1 < len(slots) && slots[p.row+1] == p.c.slot+1
	atEnd := after && p.c.slot == 0 || before && p.c.slot == last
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
