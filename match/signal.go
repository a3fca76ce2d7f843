package match

import (
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/idemfeed/idem/internal/content"
)

// signalKind is one kind of value by which an entry can be recognised. Its number
// seeds the hash of a Signal, and so is part of a stored format.
type signalKind uint8

const (
	byDigest signalKind = iota + 1
	byID
	byPath // the link without its host
	byTitle
	byText
	byFileName
	byIDPath
	byLink
	byStem // the path without fragment and tokens
	byNumber
	bySlug
	byFile
	byDate
	byOpening
	byTitleAndDate
	byWording
	byTitleStem // the title without a rank before it and its last number
	signalKindLimit
)

var (
	// filedKinds are the ones that an archive keeps besides ids and digests.
	// Each costs a row for every entry, so there are just enough to find an
	// entry of which several values changed while it was away.
	filedKinds = []signalKind{byPath, byTitle, byText, byFileName}
	// pairedKinds pair rows with the entries that have been loaded.
	pairedKinds = []signalKind{byID, byIDPath, byPath, byStem, byNumber, bySlug, byFileName, byTitle, byTitleStem, byDate, byTitleAndDate, byText, byOpening}
)

// openingBytes is how much of a text's start finds it after an edit further down.
const openingBytes = 48

// signal returns 0 if the entry has no such value.
func (p *profile) signal(f signalKind) Signal {
	if p.signals == nil {
		p.signals = new([signalKindLimit]Signal)
	}
	if p.signals[f] == 0 {
		p.signals[f] = signalOf(f, p.value(f))
	}
	return p.signals[f]
}

func (p *profile) value(f signalKind) string {
	switch f {
	case byID:
		return p.entry.ID
	case byIDPath:
		return pathOf(withoutTokens(p.addresses().id))
	case byLink:
		return p.addresses().link.String()
	case byPath:
		return pathOf(p.addresses().link)
	case byStem:
		return pathOf(withoutTokens(p.addresses().link))
	case byNumber:
		return articleNumber(p.addresses().link)
	case bySlug:
		if link := p.addresses().link; link.Fragment == "" && (link.Query == "" || hasWordySlug(link)) {
			return link.Slug()
		}
	case byFile:
		return p.addresses().file.Local()
	case byFileName:
		return fileName(p.addresses().file)
	case byTitle:
		return p.title().folded
	case byTitleStem:
		return p.title().stem()
	case byText:
		if text := p.text().folded; text != "" {
			return text
		}
		return p.pictureNames()
	case byOpening:
		text := p.text().folded
		return text[:min(len(text), openingBytes)]
	case byDate:
		if date := dateOf(p.entry); !date.IsZero() {
			return strconv.FormatInt(date.Unix(), 10)
		}
	case byTitleAndDate:
		if date := p.value(byDate); date != "" {
			return date + " " + p.value(byTitle)
		}
	case byWording: // all that a reader sees, but for dates and noise in addresses
		return strings.Join([]string{p.value(byLink), p.value(byFileName), p.title().plain, p.text().plain, p.summary().plain, p.pictureNames()}, "\n")
	case byDigest, signalKindLimit:
	}
	return ""
}

// pathOf returns a link without its host, in the form in which it is filed. Home
// pages keep their hosts, as they have nothing else in common.
func pathOf(link content.Link) string {
	link.Query = strings.ReplaceAll(link.Query, "&", "?")
	if local := link.Local(); local != "/" {
		return local
	}
	return link.String()
}

func signalOf(f signalKind, value string) Signal {
	if value == "" {
		return 0
	}
	return Signal(xxh3.HashStringSeed(value, uint64(f)))
}

func (d Digest) signal() Signal {
	var raw [8]byte
	binary.LittleEndian.PutUint64(raw[:], uint64(d))
	return Signal(xxh3.HashSeed(raw[:], uint64(byDigest)))
}

// filingsFor returns what lets an entry be found once it is out of the last document.
// Ids that the feed changes on every poll are left out, as they never recur.
func filingsFor(c *candidate, learned habits) []Filing {
	var filings []Filing
	file := func(signal Signal) {
		if signal != 0 {
			filings = append(filings, Filing{Signal: signal, Key: c.Key})
		}
	}
	file(c.currentDigest().signal())
	if !learned.has(idsChange) {
		for _, id := range c.Aliases {
			file(signalOf(byID, id))
		}
	}
	for _, f := range filedKinds {
		file(c.signal(f))
	}
	return filings
}

// valueCount counts who has one value: the entries of this document, and those
// of the last that changed or vanished. Older entries do not count, or one wrong
// duplicate would make its values look common ever after.
type valueCount struct{ rows, former int }

// isUnique reports whether the profile's value singles an entry out.
func (m *matcher) isUnique(f signalKind, p *profile) bool {
	if m.counts[f] == nil {
		m.counts[f] = m.countValues(f)
	}
	count := m.counts[f][countedSignal(f, p)]
	return max(count.rows, count.former) <= 1
}

func (m *matcher) countValues(f signalKind) map[Signal]valueCount {
	counts := make(map[Signal]valueCount, len(m.rows))
	for i := range m.rows {
		if m.rows[i].lead == i {
			signal := countedSignal(f, &m.rows[i].profile)
			counts[signal] = valueCount{rows: counts[signal].rows + 1}
		}
	}
	for _, c := range m.candidates {
		if c.lastIndex >= 0 {
			signal := countedSignal(f, &c.profile)
			counts[signal] = valueCount{rows: counts[signal].rows, former: counts[signal].former + 1}
		}
	}
	return counts
}

// countedSignal takes texts as they are written, which spares reading the
// markup of every unchanged row.
func countedSignal(f signalKind, p *profile) Signal {
	if f == byText {
		if text := content.Text(p.entry).Value; text != "" {
			return signalOf(f, text)
		}
	}
	return p.signal(f)
}
