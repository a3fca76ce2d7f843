package match

import (
	"time"

	"github.com/idemfeed/idem/internal/scoring"
)

const (
	// newsSpan is how long a story may be rewritten beyond recognition.
	newsSpan = 18 * time.Hour
	// editSpan is how long that may take if the entry's link stays.
	editSpan = 14 * day
)

// ruleFor returns the policy rule that decides the pair, if one does. The rules
// state what subscribers expect where labelled histories have too few examples.
func (m *matcher) ruleFor(p *pair, x *context) scoring.Rule {
	switch {
	case m.isNextItem(p, x):
		return scoring.NextItem
	case hasTrustedID(p, x) && !looksReused(p, x):
		return scoring.TrustedID
	case isReissue(p, x):
		return scoring.Reissue
	case hasUnknownID(p, x):
		return scoring.UnknownID
	case isRerun(p, x):
		return scoring.Rerun
	}
	return scoring.NoRule
}

// isNextItem reports other content in a feed that shows just the latest of something.
func (m *matcher) isNextItem(p *pair, x *context) bool {
	allReplaced := m.stats.unchanged == 0 && p.date.agreement < similar && (x.later || len(m.rows) == 1)
	otherContent := p.title.variation >= otherWords || p.text.variation >= otherWords && p.textSize < longText ||
		p.text.isUnrelated() || p.otherPictures
	develops := x.sameID && p.c.hasNumberedID() && (p.shift <= newsSpan || p.hasOwnText())
	return !x.growing && allReplaced && otherContent && !develops
}

// hasTrustedID reports the same id in a feed whose ids are unique and steady,
// and name entries rather than slots.
func hasTrustedID(p *pair, x *context) bool {
	confirmed := p.ownIDs && p.c.hasNumberedID() && p.link.isUnique(equal) && p.file.agreement != different && x.others[titleValue].mostKept()
	return x.sameID && (x.growing || p.c.hasSerialID() || confirmed)
}

// looksReused reports evidence so strong that the score decides despite a trusted id.
func looksReused(p *pair, x *context) bool {
	switch {
	case isByAnother(p, x):
		return true
	case p.date.agreement >= similar, p.file.isUnique(similar), p.text.likeness >= related && p.text.variation != otherNumbers:
		return false
	case !p.c.hasNumberedID():
		// It may name a page, unless the title is in it and stays much the same.
		otherArticle := p.later && p.title.agreement == equal && p.text.isUnrelated() && p.textSize >= ownText
		otherTitle := p.shift > newsSpan && (p.title.likeness < related || p.title.variation == otherWords)
		return otherArticle || otherTitle || !p.c.hasSpecificLink()
	case max(p.title.likeness, p.text.likeness) >= related:
		return false
	}
	// Nothing of the content is left. It is a rewrite if it comes soon or in place, while other ids hold.
	sameLink := p.link.agreement != different
	inPlace := count(sameLink, p.c.slot >= 0, !x.later || p.shift <= newsSpan) >= 2 || sameLink && p.shift <= editSpan
	return !inPlace || !x.others[idValue].mostKept()
}

// isReissue reports an entry's text under its slug, with a new id, title or date,
// as that entry vanishes before its turn. A rerun would leave it in place.
func isReissue(p *pair, x *context) bool {
	sameTitle, sameLink := p.title.isUnique(equal), p.link.agreement == equal
	renumbered := sameTitle && sameLink && p.hasSameWording()
	retitled := sameLink && p.hasOwnText() && p.title.variation < otherWords && !x.otherID
	redated := sameTitle && p.hasOwnText() && p.textSize >= longText && !x.otherID
	return (renumbered || retitled || redated) &&
		x.leftEarly && p.link.isUnique(similar) && p.c.hasSpecificLink() && p.file.agreement != different
}

// hasUnknownID reports another id in a feed whose ids can be trusted. Equal
// words do not overrule it, unless the date is the same too; a link or a file may.
func hasUnknownID(p *pair, x *context) bool {
	// An id that is the link changes with the slug, so there it takes more.
	unlike := p.support() == 0 && p.title.likeness < nearlyEqual && p.text.likeness < alike
	otherID := p.id.agreement == different && (p.ownIDs || unlike || p.nextLink && !p.isBackdated())
	trusted := x.growing && x.isSteady(idValue) && x.others[idValue].mostKept()
	sameEvent := p.date.isUnique(similar) && (!p.ownIDs || p.hasOwnText() || p.title.unique && p.title.variation < otherWords)
	return otherID && trusted && !p.link.isUnique(similar) && !p.file.isUnique(similar) && !sameEvent
}

// isRerun reports a later row with another name, file or version: a rerun, or the next
// build or episode. It is new however alike it reads.
func isRerun(p *pair, x *context) bool {
	otherName := x.otherID || !x.sameID && p.link.agreement <= different && !p.file.isUnique(similar)
	otherFile := p.file.agreement == different && x.isSteady(fileValue)
	sameName := x.sameID && p.ownIDs || x.named && x.growing
	return x.later && !sameName && (otherFile || p.otherVersion || otherName && !x.leftEarly) || isByAnother(p, x)
}

// isByAnother reports a later row by another author: a reply under the thread's
// link, or a post of another site in a planet whose members count alike.
func isByAnother(p *pair, x *context) bool {
	return x.later && p.otherAuthor && (p.link.agreement == moved || !x.sameID && p.text.isUnrelated())
}
