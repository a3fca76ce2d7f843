package match

import (
	"math"
	"time"

	. "github.com/idemfeed/idem/internal/scoring"
)

// features describes a pair to the model. Package scoring lists what each means.
func (m *matcher) features(p *pair, x *context) Vector {
	var v Vector
	set := func(f Feature, holds bool) { v[f] = indicator(holds) }
	// differs weighs a difference by how few of the other entries show it too.
	differs := func(of value) float64 { return indicator(p.field(of).agreement == different) * x.steady[of] }

	v[Bias] = 1

	set(SameID, x.sameID)
	set(SameOwnID, x.sameID && p.ownIDs)
	set(SimilarID, p.id.agreement == similar && p.ownIDs)
	v[OtherID] = differs(idValue) * indicator(p.ownIDs)
	set(OtherIDAmongKept, x.otherID && x.others[idValue].mostKept())
	set(SameLink, x.sameLink)
	set(SharedLink, p.link.agreement >= moved && !p.link.unique)
	set(SimilarLink, p.link.isUnique(similar))
	v[OtherLink] = differs(linkValue)
	set(NameInGrowingFeed, x.named && x.growing)
	set(SpecificName, x.sameID && p.c.hasSpecificID() || p.link.isUnique(similar) && !x.otherID && p.c.hasSpecificLink())
	v[AllRenamed] = indicator(p.link.agreement != equal && p.link.agreement != absent && p.support() > 0) * (1 - x.steady[linkValue])
	set(SameFile, p.file.isUnique(similar))
	v[OtherFile] = differs(fileValue)

	v[SimilarTitle] = indicator(p.title.unique) * p.title.likeness
	v[OtherTitle] = differs(titleValue) * (1 - p.title.likeness)
	v[TitleNumbers] = differs(titleValue) * indicator(p.title.variation == otherNumbers)
	v[SimilarText] = p.text.likeness * min(1, float64(p.textSize)/ownText)
	v[LongText] = p.text.likeness * min(1, float64(p.textSize)/longText)
	set(SameText, p.text.isUnique(equal))
	v[OtherText] = differs(textValue) * (1 - p.text.likeness)
	v[TextNumbers] = differs(textValue) * indicator(p.text.variation == otherNumbers)
	set(OtherWords, p.textSize < longText && (p.title.variation == otherWords || p.text.variation == otherWords))
	set(OtherPictures, p.otherPictures)
	set(OtherAuthor, p.otherAuthor)
	set(SameWording, max(differs(linkValue), differs(fileValue), differs(dateValue)) < 0.5 &&
		p.title.agreement != different && p.text.agreement != different && !p.otherPictures)
	set(OwnTextLeftEarly, p.hasOwnText() && p.textSize >= ownText && x.leftEarly)

	set(SameTime, p.sameTime)
	set(SameDate, p.date.isUnique(equal))
	set(ShiftedDate, p.date.agreement == equal && !p.date.unique)
	set(LaterDate, x.later)
	v[DateDistance] = differs(dateValue) * logDays(p.shift.Abs())

	v[LinkNumbers] = indicator(p.otherLinkNumbers && !p.sameTime) * x.steady[linkValue]
	set(NothingShared, p.support() == 0 && !x.named && p.title.likeness < alike && p.text.likeness < alike)
	v[SameNeighbours] = m.sameNeighbours(p)
	set(LeftEarly, x.leftEarly)
	set(Absent, p.c.slot < 0 && len(m.memory.window) > 0)
	if !p.c.FirstSeen.IsZero() && p.date.agreement < similar {
		v[Age] = logDays(m.poll.Time.Sub(p.c.FirstSeen))
	}
	return v
}

func indicator(holds bool) float64 { return float64(count(holds)) }

// logDays is 0 for no time, about 0.3 for a day, 0.6 for a week and 1 from three months on.
func logDays(span time.Duration) float64 {
	return min(1, math.Log1p(max(0, span.Hours()/6))/6)
}
