package match

import (
	"slices"
	"strings"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/scoring"
)

// pair is the comparison of a row with a candidate. It holds facts only; what
// they mean depends on the rest of the poll.
type pair struct {
	row int
	c   *candidate

	id, link, file, title, text, date field
	// page is the link without its host and tokens.
	page field
	// ownIDs reports ids that are more than a copy of the link.
	ownIDs bool
	// textSize is how many shingles the shorter text has, without the template's.
	textSize int
	// shift is how much later the row is dated. later reports that its date could
	// be a new entry's.
	shift time.Duration
	later bool
	// sameTime reports a unique date that is more precise than the hour, perhaps in another zone.
	sameTime bool
	// datedAtPoll reports a row that bears the time of the poll.
	datedAtPoll bool
	// otherLinkNumbers reports links with other numbers, and nextLink that only those differ.
	otherLinkNumbers, nextLink bool
	// otherVersion reports titles that differ in their numbers, of which one is like "1.4".
	otherVersion               bool
	otherPictures, otherAuthor bool

	rank float64
	rule scoring.Rule
}

// field is the comparison of one value.
type field struct {
	agreement agreement
	// unique reports that no other entry has the part that agrees.
	unique bool
	// For titles and texts: the likeness from 0 to 1, and the kind of difference.
	likeness  float64
	variation variation
}

type agreement uint8

const (
	absent agreement = iota // on either side
	different
	similar // an address that agrees in part, or a date in another time zone
	moved   // an address that agrees but for its host
	equal
)

func (f field) isUnique(least agreement) bool { return f.agreement >= least && f.unique }

// isUnrelated reports two titles or texts that have next to nothing in common.
func (f field) isUnrelated() bool { return f.agreement == different && f.likeness < related }

// support counts the values that the two share with no other entry.
func (p *pair) support() int {
	return count(p.id.isUnique(similar) && p.ownIDs, p.link.isUnique(similar), p.file.isUnique(similar),
		p.title.isUnique(equal), p.hasOwnText(), p.date.isUnique(similar))
}

// hasOwnText reports a text that agrees, and is more than the feed's template.
func (p *pair) hasOwnText() bool {
	return p.text.isUnique(equal) || p.text.likeness >= nearlyEqual && p.textSize >= ownText && p.text.variation != otherNumbers
}

// hasOwnTitle reports a title that agrees but for corrections, and that no other entry has.
func (p *pair) hasOwnTitle() bool {
	return p.title.unique && p.title.likeness >= nearlyEqual && p.title.variation < otherWords
}

// isSameArticle reports a title and a text of some length that agree, and that no other entry has.
func (p *pair) isSameArticle() bool {
	return p.hasOwnTitle() && p.hasOwnText() && p.textSize >= ownText && p.file.agreement != different
}

// isBackdated reports the same title with an earlier date, which the next item of a series does not have.
func (p *pair) isBackdated() bool { return p.shift < 0 && p.title.agreement == equal }

// hasSameWording reports that only id and date tell the two apart.
func (p *pair) hasSameWording() bool {
	differs := func(f field) bool { return f.agreement == different }
	return !differs(p.link) && !differs(p.file) && !differs(p.title) && !differs(p.text) && !p.otherPictures && !p.otherAuthor
}

// Degrees of likeness.
const (
	related     = 0.3
	alike       = 0.5
	nearlyEqual = 0.8
)

func (m *matcher) compare(i int, c *candidate) *pair {
	r := &m.rows[i]
	p := &pair{row: i, c: c, ownIDs: r.addresses().ownID || c.addresses().ownID, otherAuthor: authorsDiffer(r.entry, c.entry)}
	p.id = m.compareAddress(r, c, step{byID, equal}, step{byIDPath, similar})
	if slices.Contains(c.Aliases, r.entry.ID) {
		p.id = field{agreement: equal, unique: m.isUnique(byID, &r.profile)}
	}
	p.link = m.compareAddress(r, c, step{byLink, equal}, step{byPath, moved}, step{byStem, similar}, step{byNumber, similar}, step{bySlug, similar})
	if p.page = p.link; p.link.agreement >= similar || p.link.agreement == different && r.signal(byStem) == c.signal(byStem) {
		p.page.agreement = equal
	}
	p.file = m.compareFiles(r, c)
	p.title = m.compareTitles(i, c)
	p.otherVersion = p.title.variation == otherNumbers &&
		slices.ContainsFunc(r.title().tokens(), func(t token) bool { return t.number && strings.Contains(t.text, ".") })
	m.compareTexts(p)
	m.compareDates(p)
	p.compareLinkNumbers(r.addresses().link, c.addresses().link)
	return p
}

func (p *pair) compareLinkNumbers(ours, theirs content.Link) {
	if p.link.agreement != different && p.link.agreement != similar {
		return
	}
	sameText := p.text.agreement == absent || p.hasOwnText() && p.textSize >= ownText
	if p.link.agreement == similar && p.hasOwnTitle() && sameText && !p.otherAuthor {
		ours.Fragment, theirs.Fragment = "", "" // it counts replies, as in "#reply4"
	}
	if p.link.agreement == similar {
		ours.Query, theirs.Query = withoutTokens(ours).Query, withoutTokens(theirs).Query
	}
	if p.isSameArticle() && p.text.variation < otherWords && (p.date.agreement >= similar || p.shift < -editSpan) {
		return // the next of a series is not dated the same, or weeks earlier
	}
	p.otherLinkNumbers = bothDiffer(numbersIn(ours), numbersIn(theirs))
	p.nextLink = p.link.agreement == different && p.otherLinkNumbers && withoutDigits(ours.String()) == withoutDigits(theirs.String())
}

// step is one level of detail at which two addresses may agree.
type step struct {
	signalKind signalKind
	agreement  agreement
}

// compareAddress finds the first step at which the two agree. A part of an
// address counts only if it is unique.
func (m *matcher) compareAddress(r *row, c *candidate, steps ...step) field {
	if r.signal(steps[0].signalKind) == 0 || c.signal(steps[0].signalKind) == 0 {
		return field{}
	}
	for _, s := range steps {
		if signal := r.signal(s.signalKind); signal != 0 && signal == c.signal(s.signalKind) {
			if unique := m.isUnique(s.signalKind, &r.profile); unique || s.agreement > similar {
				return field{agreement: s.agreement, unique: unique}
			}
		}
	}
	return field{agreement: different}
}

func (m *matcher) compareFiles(r *row, c *candidate) field {
	file := m.compareAddress(r, c, step{byFile, equal}, step{byFileName, similar})
	ours, theirs := r.addresses(), c.addresses()
	otherFolder := file.agreement == similar && bothDiffer(datedFolders(ours.file), datedFolders(theirs.file))
	// A name without a number, such as "latest.mp3", holds another recording when its length changes.
	name := strings.TrimSuffix(ours.file.Path, content.Extension(ours.file.Path))
	if otherFolder || file.agreement == equal && bothDiffer(ours.fileLength, theirs.fileLength) && !hasNumeral(name) {
		return field{agreement: different}
	}
	return file
}

// bothDiffer reports two values that are given, and not the same.
func bothDiffer[T comparable](a, b T) bool {
	var none T
	return a != none && b != none && a != b
}

func (m *matcher) compareTitles(i int, c *candidate) field {
	ours, theirs := m.rows[i].title(), c.title()
	switch {
	case ours.folded == "" || theirs.folded == "":
		return field{}
	case ours.folded == theirs.folded:
		return field{agreement: equal, unique: m.isUnique(byTitle, &c.profile), likeness: 1}
	}
	f := field{agreement: different, likeness: titleLikeness(ours, theirs)}
	if f.likeness >= related {
		f.variation = variationOf(ours, theirs)
		const margin = 0.15
		// In a series, the neighbours' titles are just as like the known one.
		f.unique = !slices.ContainsFunc(m.neighbours(i), func(n *row) bool { return titleLikeness(n.title(), theirs) > f.likeness-margin })
	}
	return f
}

// titleLikeness is from 0 for unrelated titles to 1 for equal ones.
func titleLikeness(a, b *parsedText) float64 {
	const byChance = 0.3
	return max((content.EditSimilarity(a.folded, b.folded)-byChance)/(1-byChance), a.shingles().Similarity(b.shingles()))
}

func (m *matcher) compareTexts(p *pair) {
	r, c := &m.rows[p.row], p.c
	ours, theirs := r.text(), c.text()
	if (r.entry.Content.Value == "") != (c.entry.Content.Value == "") && r.summary().folded == c.summary().folded {
		ours, theirs = r.summary(), c.summary()
	}
	if c.pruned && m.filedUnder(r.signal(byText), c) {
		theirs = ours
	} else if r.signal(byText) == 0 || c.signal(byText) == 0 {
		return
	}
	if p.link.isUnique(equal) && p.title.agreement == equal && content.Text(r.entry) == content.Text(c.entry) && ours.folded != "" {
		// The usual case of a date that moves is not worth reading the neighbours for.
		p.text, p.textSize = field{agreement: equal, unique: m.isUnique(byText, &r.profile), likeness: 1}, len(ours.folded)
		p.textSize *= count(p.text.unique)
		return
	}
	p.text.agreement = different
	p.text.likeness, p.textSize = textLikeness(ours, theirs, m.neighbours(p.row))
	if p.textSize < longText && content.Text(r.entry) != content.Text(c.entry) || ours.folded == "" {
		p.otherPictures = len(r.pictures()) > 0 && len(c.pictures()) > 0 && r.pictureNames() != c.pictureNames()
	}
	switch {
	case ours.folded != theirs.folded:
		if ours.shingles().Similarity(theirs.shingles()) >= related {
			p.text.variation = variationOf(ours, theirs)
		}
	case !p.otherPictures || p.textSize >= ownText:
		p.text = field{agreement: equal, unique: m.isUnique(byText, &r.profile), likeness: 1}
		if ours.folded == "" && p.text.unique {
			p.textSize = ownText // a picture says as much
		}
	default:
		p.text.likeness = 0 // the words are a caption, and the picture is the entry
	}
}

// Sizes of a text in shingles, which is about its number of Latin letters.
const (
	ownText  = 50  // from here on, a text is more than a filled-in form
	longText = 400 // from here on, two entries do not share it by chance
)

// textLikeness compares two texts without what the other rows have too, and
// returns the size of the smaller remainder.
func textLikeness(a, b *parsedText, others []*row) (likeness float64, size int) {
	ours, theirs := a.shingles(), b.shingles()
	if ours.Overlap(theirs) == 0 {
		return 0, min(len(ours), len(theirs))
	}
	for _, other := range others {
		template := other.text().shingles()
		ours, theirs = ours.Without(template), theirs.Without(template)
	}
	switch size = min(len(ours), len(theirs)); {
	case a.folded == b.folded:
		return 1, size
	case size == 0:
		return related, 0 // the template alone says nothing either way
	}
	return ours.Similarity(theirs), size
}

func (m *matcher) compareDates(p *pair) {
	r := &m.rows[p.row]
	ours, theirs := dateOf(r.entry), dateOf(p.c.entry)
	if ours.IsZero() || theirs.IsZero() {
		return
	}
	if firstPublished(r.entry).IsZero() != firstPublished(p.c.entry).IsZero() && latestDate(r.entry).Equal(latestDate(p.c.entry)) {
		theirs = ours // a change of format, after which another date is given
	}
	p.date = field{agreement: equal, unique: m.isUnique(byDate, &r.profile)}
	p.datedAtPoll = m.poll.Time.Sub(ours).Abs() <= generatedSpread
	precise := p.date.unique && ours.Minute()+ours.Second() > 0
	if p.shift = ours.Sub(theirs); p.shift.Abs() < time.Second {
		p.sameTime = precise
		// A title and a date that others have too may still be unique together.
		p.date.unique = p.date.unique || p.title.agreement == equal && !p.title.unique && m.isUnique(byTitleAndDate, &r.profile)
		return
	}
	if p.c.isAdopted() { // its former store may have kept another date
		p.date, p.shift = field{}, 0
		return
	}
	p.date.agreement = different
	p.later = p.shift > 0 && (ours.Unix() >= m.memory.newest || !p.c.FirstSeen.IsZero() && ours.After(p.c.FirstSeen))
	if p.shift < 0 && !m.poll.Time.IsZero() && p.c.FirstSeen.After(m.poll.Time) && theirs.After(m.poll.Time) {
		p.later, p.shift = true, -p.shift // in an older poll, the known entry is the later of the two
	}

	// A job that runs by the clock also moves its dates by whole hours, but
	// seldom has seconds in them.
	const widestZone = 14 * time.Hour
	zone := p.shift%(30*time.Minute) == 0 && p.shift.Abs() <= widestZone && (!p.later || ours.Second() != 0)
	cutToDay := !p.later && p.shift.Abs() < day+widestZone && isMidnight(ours) != isMidnight(theirs)
	if zone || cutToDay {
		p.date.agreement, p.later, p.sameTime = similar, false, zone && precise
	}
}

func isMidnight(date time.Time) bool {
	hour, minute, second := date.Clock()
	return hour+minute+second == 0
}

// authorsDiffer reports bylines of which neither names the other's first author.
func authorsDiffer(a, b *feed.Entry) bool {
	if len(a.Authors) == 0 || len(b.Authors) == 0 {
		return false
	}
	includes := func(e *feed.Entry, author feed.Person) bool {
		name := content.Fold(author.Name)
		return slices.ContainsFunc(e.Authors, func(p feed.Person) bool { return strings.Contains(content.Fold(p.Name), name) })
	}
	return !includes(a, b.Authors[0]) && !includes(b, a.Authors[0])
}
