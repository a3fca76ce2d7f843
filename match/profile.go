package match

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
)

// profile holds an entry's values in the form in which they are compared. Each
// part is computed when it is first asked for, as most rows need none.
type profile struct {
	entry *feed.Entry

	cachedAddresses                        *addresses
	cachedTitle, cachedText, cachedSummary *parsedText
	cachedPictures                         []string
	signals                                *[signalKindLimit]Signal
}

type addresses struct {
	id, link, file content.Link
	fileLength     int64
	// ownID reports an id that is more than a copy of the link or the file's address.
	ownID bool
}

func (p *profile) addresses() *addresses {
	if p.cachedAddresses != nil {
		return p.cachedAddresses
	}
	e := p.entry
	a := &addresses{link: content.ParseLink(e.Link)}
	if a.id = a.link; e.ID != e.Link {
		a.id = content.ParseLink(e.ID)
	}
	for _, file := range filesOf(e) {
		if file.Medium != content.Picture {
			a.file, a.fileLength = content.ParseLink(file.URL), file.Length
			break
		}
	}
	local := a.id.Local()
	a.ownID = e.ID != "" && local != a.link.Local() && local != a.file.Local() && e.ID != e.Title.Value
	p.cachedAddresses = a
	return a
}

// filesOf returns the enclosures. Other media count only for an entry that has
// no text, since elsewhere they are thumbnails that come and go.
func filesOf(e *feed.Entry) []content.File {
	files := content.Files(e)
	if e.Summary.Value == "" && e.Content.Value == "" {
		return files
	}
	return slices.DeleteFunc(files, func(file content.File) bool { return file.Role != content.Enclosure })
}

func (p *profile) title() *parsedText {
	if p.cachedTitle == nil {
		p.cachedTitle = parseText(p.entry.Title)
	}
	return p.cachedTitle
}

// text returns the content, or the summary if there is none.
func (p *profile) text() *parsedText {
	if p.cachedText == nil {
		p.cachedText = parseText(content.Text(p.entry))
	}
	return p.cachedText
}

// summary returns the summary, or the content if there is none.
func (p *profile) summary() *parsedText {
	if p.entry.Summary.Value == "" || p.entry.Content.Value == "" {
		return p.text()
	}
	if p.cachedSummary == nil {
		p.cachedSummary = parseText(p.entry.Summary)
	}
	return p.cachedSummary
}

// pictures returns the addresses of the pictures and players, in the text or beside it.
func (p *profile) pictures() []string {
	if p.cachedPictures == nil {
		p.cachedPictures = append([]string{}, content.Embeds(content.Text(p.entry))...)
		for _, file := range filesOf(p.entry) {
			if file.Medium == content.Picture {
				p.cachedPictures = append(p.cachedPictures, file.URL)
			}
		}
	}
	return p.cachedPictures
}

// pictureNames is equal for entries that show the same pictures, wherever those are kept.
func (p *profile) pictureNames() string {
	var names []string
	for _, address := range p.pictures() {
		link := content.ParseLink(address)
		names = append(names, datedFolders(link)+fileName(link))
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

// parsedText is a title or a text.
type parsedText struct {
	plain  string // without markup
	folded string // also without case, spaces and punctuation

	cachedTokens   []token
	cachedShingles content.Shingles
}

func parseText(text feed.Text) *parsedText {
	plain := content.Normalize(text)
	return &parsedText{plain: plain, folded: content.Fold(plain)}
}

// maxShingled bounds the cost of comparing two texts to their openings.
const maxShingled = 2048

func (p *parsedText) shingles() content.Shingles {
	if p.cachedShingles == nil {
		p.cachedShingles = content.NewShingles(p.folded[:min(len(p.folded), maxShingled)])
	}
	return p.cachedShingles
}

func (p *parsedText) tokens() []token {
	if p.cachedTokens == nil {
		p.cachedTokens = tokenize(p.plain)
	}
	return p.cachedTokens
}

func hasNumeral(text string) bool { return strings.ContainsFunc(text, isNumeral) }

func isNumeral(r rune) bool {
	return unicode.IsDigit(r) || r >= '〇' && strings.ContainsRune("〇一二三四五六七八九十百", r)
}

// firstPublished returns the date that an edit should leave alone, or zero.
func firstPublished(e *feed.Entry) time.Time {
	if !e.Published.IsZero() {
		return e.Published
	}
	return e.Created
}

// dateOf returns the date by which an entry is listed, or zero.
func dateOf(e *feed.Entry) time.Time {
	if date := firstPublished(e); !date.IsZero() {
		return date
	}
	return e.Updated
}

// latestDate returns the latest of an entry's dates.
func latestDate(e *feed.Entry) time.Time {
	if date := dateOf(e); date.After(e.Updated) {
		return date
	}
	return e.Updated
}
