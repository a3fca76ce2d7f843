package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/idemfeed/idem/internal/scoring"
)

const (
	reasonUnseen      = "It has not been seen before."
	reasonUnchanged   = "Nothing has changed."
	reasonOnlyID      = "The feed gave it another id. Nothing else has changed."
	reasonListedAgain = "The feed lists it more than once."
	reasonCutShort    = "The document was cut short in this entry."

	noteNoise    = "What differs also changes in most of this feed's entries."
	noteReturned = "It is back at an earlier version."
	noteStale    = "The server is sending an earlier version again."
)

// reasonForKnown says what changed in an entry, and by what it was recognised.
func (m *matcher) reasonForKnown(r *row, c *candidate, changed partSet, otherID bool, note string) string {
	var move, evidence string
	host, formerHost := r.addresses().link.Host, c.addresses().link.Host
	allMoved := !m.stats.tallies[linkValue].mostKept() && (otherID || r.signal(bySlug) == c.signal(bySlug))
	switch {
	case changed[linkPart] && allMoved && host != formerHost && host != "" && formerHost != "":
		move = "The site moved to " + clip(host) + "."
	case changed[linkPart]:
		move = "Its link changed."
	case otherID:
		move = "The feed gave it another id."
	}
	edits := sentence(" changed.", " changed.",
		textIf(changed[titlePart], "title"), textIf(changed[textPart], "text"), textIf(changed[picturesPart], "pictures"),
		textIf(changed[filePart], "attachment"), textIf(changed[detailsPart], "author or categories"),
		textIf(changed[addressesPart] && !changed[linkPart] && !changed.isVisible(), "links in it"))
	switch r.matchedBy {
	case byScore:
		evidence = r.pair.agreements(changed)
	case byStrictID:
		evidence = "The id is the same."
	case byOwner:
		evidence = "It was merged by hand."
	case inGroup:
		evidence = "The feed lists it beside its earlier version."
	default:
		evidence = textIf(note == "", "The feed has had it in these very words.")
	}
	return join(move, edits, evidence, note)
}

// agreements names what is the same in a pair, or failing that what is alike.
func (p *pair) agreements(changed partSet) string {
	is := func(f field, name string) string { return textIf(f.agreement == equal, name) }
	same := sentence(" is the same.", " are the same.",
		textIf(p.id.agreement == equal && p.ownIDs, "id"), textIf(!changed[linkPart], is(p.link, "link")), is(p.file, "attachment"),
		textIf(!changed[titlePart], is(p.title, "title")), is(p.date, "date"), textIf(!changed[textPart], is(p.text, "text")))
	if p.id.agreement == equal || (p.link.isUnique(equal) || p.support() >= 2) && same != "" {
		return cmp.Or(same, "The id is the same.")
	}
	isAlike := func(f field, name string) string {
		return textIf(f.agreement != equal && (f.agreement >= similar || f.likeness >= alike), name)
	}
	almost := sentence(" is almost the same.", " are almost the same.",
		isAlike(p.link, "link"), isAlike(p.title, "title"), isAlike(p.text, "text"))
	return cmp.Or(join(same, almost), "It takes the place of its earlier version.")
}

// reasonForNew names the closest known entry, if there is one worth a word.
func reasonForNew(p *pair) string {
	if p == nil || p.id.agreement != equal && !p.link.isUnique(equal) && !p.title.isUnique(equal) && !p.hasOwnText() {
		return reasonUnseen
	}
	other := "an earlier entry"
	if title := p.c.entry.Title.Plain(); title != "" {
		other = "“" + clip(title) + "”"
	}
	differs := func(f field, name string) string { return textIf(f.agreement == different, name) }
	why := sentence(" differs.", " differ.",
		textIf(p.ownIDs, differs(p.id, "id")), differs(p.link, "link"), differs(p.file, "attachment"),
		differs(p.title, "title"), differs(p.date, "date"), differs(p.text, "text"))
	if p.rule == scoring.NextItem {
		why = "This feed shows only its latest entries, and this is the next."
	}
	return join("It resembles "+other+", but is a new entry.", why)
}

func textIf(holds bool, name string) string {
	if holds {
		return name
	}
	return ""
}

// sentence lists the names that are not empty as "The a, b and c", with the
// ending for one name or for several.
func sentence(one, several string, names ...string) string {
	names = slices.DeleteFunc(names, isEmpty)
	switch n := len(names); n {
	case 0:
		return ""
	case 1:
		return "The " + names[0] + one
	default:
		return "The " + strings.Join(names[:n-1], ", ") + " and " + names[n-1] + several
	}
}

func join(sentences ...string) string {
	return strings.Join(slices.DeleteFunc(sentences, isEmpty), " ")
}

func isEmpty(text string) bool { return text == "" }

// clip shortens a feed's text for use in a reason.
func clip(text string) string {
	const maxRunes = 60
	if runes := []rune(text[:min(len(text), 4*maxRunes+4)]); len(runes) > maxRunes {
		return string(runes[:maxRunes-1]) + "…"
	}
	return text
}
