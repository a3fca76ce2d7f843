package match

import (
	"time"

	"github.com/idemfeed/idem/internal/scoring"
)

// newsSpan is how long a story may be rewritten beyond recognition.
// editSpan is how long it may be if its link stays.
const newsSpan, editSpan = 18 * time.Hour, 14 * day

// ruleFor returns the policy rule that decides the pair, if one does. The rules
// state what subscribers expect where labelled histories have too few examples.
func (m *matcher) ruleFor(p *pair, x *context) scoring.Rule {
	switch {
	case m.isNextItem(p, x):
		return scoring.NextItem
	case hasTrustedID(p, x):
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

// hasTrustedID follows the id in a feed whose ids are unique and steady, and
// whose new entries get new ones. It leaves to the score what looks like a
// reused id: an entry with nothing of its old content, in another place or long after.
func hasTrustedID(p *pair, x *context) bool {
	serial := p.c.hasSerialID() || p.c.hasSpecificID() && p.ownIDs && x.sameLink && p.file.agreement != different && x.others[titleValue].mostKept()
	if !x.sameID || !x.growing && !serial || p.later && p.otherAuthor && p.link.agreement != equal {
		return false
	}
	if p.date.agreement >= similar || p.file.isUnique(similar) || p.text.likeness >= related && p.text.variation != otherNumbers {
		return true
	}
	if p.c.hasSpecificID() {
		soon := count(p.c.slot >= 0, p.link.agreement != different, p.shift <= newsSpan || !x.later) >= 2 || p.link.agreement != different && p.shift <= editSpan
		return p.title.likeness >= related || p.text.likeness >= related || soon && x.others[idValue].mostKept()
	}
	// An id without a number may name a slot, unless the title is in it.
	otherArticle := p.later && p.title.agreement == equal && p.text.isUnrelated() && p.textSize >= ownText
	return p.c.hasSpecificLink() && !otherArticle && (p.shift <= newsSpan || p.title.likeness >= related && p.title.variation != otherWords)
}

// isReissue reports the same words at the same link, in the place of an entry
// that vanished before its turn. A rebuild gives a post a new id and date so.
func isReissue(p *pair, x *context) bool {
	return p.link.isUnique(equal) && p.title.isUnique(equal) && p.hasSameWording() && x.leftEarly && p.c.hasSpecificLink()
}

// hasUnknownID keeps an entry with another id apart, in a feed whose ids can be trusted. Equal words
// are not enough to overrule the id; the two must share a link, a file or a date.
func hasUnknownID(p *pair, x *context) bool {
	nextPermalink := p.nextLink && p.id.agreement == different && x.steady[idValue] > 0.5 && p.shift >= 0
	return (x.otherID || nextPermalink) && x.growing && x.others[idValue].mostKept() &&
		!p.link.isUnique(similar) && !p.file.isUnique(similar) && !p.date.isUnique(similar)
}

// isRerun reports a later entry under another name, or with another file. It is
// new however alike it reads, unless it takes the place of the known one.
func isRerun(p *pair, x *context) bool {
	if !x.later || x.sameID && p.ownIDs {
		return false
	}
	renamed := x.otherID || !x.sameID && p.link.agreement <= different && !p.file.isUnique(similar)
	return renamed && !x.leftEarly || p.file.agreement == different && x.steady[fileValue] > 0.5 && !(x.named && x.growing)
}

// isNextItem reports other content in a feed that shows just the latest of
// something, under a name that stays.
func (m *matcher) isNextItem(p *pair, x *context) bool {
	if x.growing || m.stats.unchanged > 0 || p.date.agreement >= similar || x.others[titleValue].kept > 0 && !x.later {
		return false
	}
	refilled := p.title.variation >= otherWords || p.text.variation >= otherWords && p.textSize < longText || p.text.isUnrelated() || p.otherPictures
	return refilled && !(x.sameID && p.c.hasSpecificID() && (p.shift <= newsSpan || p.hasOwnText())) && (x.later || len(m.rows) == 1)
}
