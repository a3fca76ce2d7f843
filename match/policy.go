package match

import (
	"cmp"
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
func (m *matcher) ruleFor(p *pair, x *pairContext) scoring.Rule {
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
func (m *matcher) isNextItem(p *pair, x *pairContext) bool {
	allReplaced := m.stats.unchanged == 0 && p.date.agreement < similar && (x.later || len(m.rows) == 1)
	otherContent := p.title.variation >= otherWords || p.text.variation >= otherWords && p.textSize < longText ||
		p.text.isUnrelated() || p.otherPictures
	written := cmp.Or(dateOf(m.rows[p.row].entry), m.poll.Time)
	young := p.shift <= newsSpan && (p.c.FirstSeen.IsZero() || written.Sub(p.c.FirstSeen) <= newsSpan)
	develops := x.sameID && p.c.hasNumberedID() && (young || p.hasOwnText())
	return !x.growing && allReplaced && otherContent && !develops
}

// hasTrustedID reports the same id in a feed whose ids are unique and steady,
// and name entries rather than fixed pages.
func hasTrustedID(p *pair, x *pairContext) bool {
	samePage := p.ownIDs && p.c.hasNumberedID() && p.link.isUnique(equal)
	sameWords := p.hasOwnText() || p.title.isUnique(equal) && (!x.later || p.text.likeness >= alike && p.text.variation != otherNumbers)
	confirmed := (samePage || sameWords) && p.file.agreement != different && x.others[titleValue].mostKept()
	return x.sameID && (x.growing || p.c.hasSerialID() || confirmed)
}

// looksReused reports evidence so strong that the score decides despite a trusted id.
func looksReused(p *pair, x *pairContext) bool {
	switch {
	case isByAnother(p, x):
		return true
	case p.date.agreement >= similar, p.file.isUnique(similar), p.text.likeness >= related && p.text.variation != otherNumbers:
		return false
	case p.title.isUnique(equal) && !x.later && x.others[titleValue].mostKept():
		return false
	case !p.c.hasNumberedID():
		// It may name a page, unless the title is in it and stays much the same.
		otherTitle := p.shift > newsSpan && (p.title.likeness < related || p.title.variation == otherWords)
		return otherTitle || !p.c.hasSpecificLink()
	case max(p.title.likeness, p.text.likeness) >= related:
		return false
	}
	// Nothing of the content is left. It is a rewrite if it comes soon or in place, while other ids hold.
	sameLink, soon := p.link.agreement != different, !x.later || p.shift <= newsSpan
	rewritten := count(sameLink, p.c.lastIndex >= 0, soon) >= 2 || sameLink && p.shift <= editSpan
	return !rewritten || !x.others[idValue].mostKept()
}

// isReissue reports an entry's text under its slug, with a new id, title or date,
// as that entry vanishes before its turn. A rerun would leave it in place.
func isReissue(p *pair, x *pairContext) bool {
	sameLink := p.link.agreement == equal
	sameAddress := p.link.isUnique(similar) && p.c.hasSpecificLink() ||
		sameLink && p.hasOwnText() && (p.link.unique || p.c.hasSpecificLink())

	renumbered := sameLink && p.hasOwnTitle() && p.text.agreement != different && !p.otherPictures && !p.otherAuthor
	retitled := sameLink && p.hasOwnText() && p.title.variation < otherWords && !x.otherID
	redated := p.title.isUnique(equal) && p.hasOwnText() && p.textSize >= ownText && !x.otherID
	return x.leftEarly && sameAddress && p.file.agreement != different && (renumbered || retitled || redated)
}

// hasUnknownID reports another id in a feed whose ids can be trusted. Equal
// words do not overrule it, if the row is dated as a new entry; a link or a file may.
func hasUnknownID(p *pair, x *pairContext) bool {
	trusted := x.growing && x.others[idValue].mostKept()
	sameAddress := p.link.isUnique(similar) || p.file.isUnique(similar)
	sameEvent := p.date.isUnique(similar) && (p.hasOwnText() || p.hasOwnTitle())
	// An id may be made of a date that the generator works out from "3 hours ago".
	dateDrifted := p.date.agreement == different && !p.later &&
		p.title.agreement == equal && p.text.likeness >= nearlyEqual && p.textSize >= ownText
	return x.otherID && trusted && !sameAddress && !sameEvent && !dateDrifted
}

// isRerun reports a later row with another name, file or version: a rerun, or the next
// build or episode. It is new however alike it reads.
func isRerun(p *pair, x *pairContext) bool {
	otherName := x.otherID || !x.sameID && p.link.agreement <= different && !p.file.isUnique(similar)
	otherFile := p.file.agreement == different && x.isSteady(fileValue)
	sameName := x.sameID && p.ownIDs || x.named && x.growing
	return x.later && !sameName && (otherFile || p.otherVersion || otherName && !x.leftEarly) || isByAnother(p, x)
}

// isByAnother reports a later row by another author: a reply under the thread's
// link, or a post of another site in a planet whose members count alike.
func isByAnother(p *pair, x *pairContext) bool {
	return x.later && p.otherAuthor && (p.link.agreement == moved || !x.sameID && p.text.isUnrelated())
}
