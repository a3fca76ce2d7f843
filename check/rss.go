package check

import (
	"strconv"
	"strings"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/xmlscan"
)

// The trees of RSS 0.91 to 2.0.
//
// RSS 2.0 declares every 0.91 and 0.92 document valid under it. So what breaks
// the column of 2.0 is an error in any version, and what breaks only an older
// column, known in part from secondary sources, is a warning.

// rssVersion is one version of the rss family.
type rssVersion struct {
	name   string
	format feed.Format
	column int
}

// The columns of an rssRow.
const (
	netscape091 = iota
	userland091
	rss092
	rss20
)

type rssRow struct {
	name    string
	columns [4]occurs
	*element
}

// cells is the count in Netscape's 0.91, UserLand's 0.91, 0.92 and 2.0.
type cells = [4]occurs

func (r rssVersion) channel() *element {
	channel := r.table("<channel>", []rssRow{
		{"title", cells{once.chars(100), once.chars(100), once, once}, r.plain()},
		{"link", cells{once.chars(500), once.chars(500), once, once}, r.link()},
		{"description", cells{once.chars(500), once.chars(500), once, once}, r.description()},
		{"language", cells{once, once, atMostOnce, atMostOnce}, text(languageTag)},
		{"copyright", cells{atMostOnce.chars(100), atMostOnce.chars(100), atMostOnce, atMostOnce}, r.plain()},
		{"managingEditor", cells{atMostOnce.chars(100), atMostOnce.chars(100), atMostOnce, atMostOnce}, text(emailAndName)},
		{"webMaster", cells{atMostOnce.chars(100), atMostOnce.chars(100), atMostOnce, atMostOnce}, text(emailAndName)},
		{"rating", cells{atMostOnce.chars(500), atMostOnce.chars(500), atMostOnce, atMostOnce}, text(nil)},
		{"docs", cells{atMostOnce.chars(500), atMostOnce.chars(500), atMostOnce, atMostOnce}, text(absoluteURL)},
		{"pubDate", cells{atMostOnce.chars(100), atMostOnce, atMostOnce, atMostOnce}, rssDate},
		{"lastBuildDate", cells{atMostOnce.chars(100), atMostOnce, atMostOnce, atMostOnce}, rssDate},
		{"image", cells{atMostOnce, once, atMostOnce, atMostOnce}, r.image()},
		{r.textInputName(), cells{atMostOnce, atMostOnce, atMostOnce, atMostOnce}, r.textInput()},
		{"skipHours", cells{atMostOnce, atMostOnce, atMostOnce, atMostOnce}, r.skipHours()},
		{"skipDays", cells{atMostOnce, atMostOnce, atMostOnce, atMostOnce}, r.skipDays()},
		{"cloud", cells{never, never, atMostOnce, atMostOnce}, rssCloud},
		{"category", cells{never, never, never, anyNumber}, rssCategory},
		{"generator", cells{never, never, never, atMostOnce}, text(nil)},
		{"ttl", cells{never, never, never, atMostOnce}, text(wholeNumber)},
		{"item", cells{upTo(15), upTo(15), anyNumber, anyNumber}, r.item()},
	})
	wrong, severity := "textinput", Error
	if r.column == netscape091 {
		wrong = "textInput"
	}
	if r.format == feed.RSS091 {
		severity = Warning
	}
	right := "<" + r.textInputName() + ">"
	channel.rules = historyRules
	channel.mistakes = map[string]mistake{
		wrong: {ruleTextInputSpelling, severity, "is spelled " + right + " in " + r.name, "write " + right, r.textInput()},
	}
	return channel
}

func (r rssVersion) item() *element {
	item := r.table("<item>", []rssRow{
		{"title", cells{once.chars(100), once.chars(100), atMostOnce, atMostOnce}, r.plain()},
		{"link", cells{once.chars(500), once.chars(500), atMostOnce, atMostOnce}, r.link()},
		{"description", cells{atMostOnce.chars(500), atMostOnce.chars(500), atMostOnce, atMostOnce}, r.description()},
		{"source", cells{never, never, atMostOnce, atMostOnce}, text(nil).with(required("url", absoluteURL))},
		{"category", cells{never, never, anyNumber, anyNumber}, rssCategory},
		{"author", cells{never, never, never, atMostOnce}, text(emailAndName)},
		{"comments", cells{never, never, never, atMostOnce}, text(absoluteURL)},
		{"guid", cells{never, never, never, atMostOnce}, rssGUID},
		{"pubDate", cells{never, never, never, atMostOnce}, rssDate},
	})
	// The specification does not say whether a second enclosure is allowed.
	enclosures := cells{never, never, atMostOnce, atMostOnce}[r.column]
	item.children = append(item.children, has("enclosure", anyNumber, rssEnclosure).ideally(enclosures))
	if r.format == feed.RSS093 || r.format == feed.RSS094 {
		item.children = append(item.children, has("expirationDate", atMostOnce, rssDate))
	}
	item.mistakes = map[string]mistake{
		"cloud": {ruleCloudInItem, Error, "belongs in <channel>, not in an item", "move it up into <channel>", rssCloud},
	}
	if r.format == feed.RSS20 {
		item.rules = rssItemRules
	}
	return item
}

func (r rssVersion) image() *element {
	return r.table("<image>", []rssRow{
		{"url", cells{once.chars(500), once.chars(500), once, once}, r.link()},
		{"title", cells{once.chars(100), once.chars(100), once, once}, r.plain()},
		{"link", cells{once.chars(500), once.chars(500), once, once}, r.link()},
		{"width", cells{atMostOnce, atMostOnce, atMostOnce, atMostOnce}, text(between(0, 144))},
		{"height", cells{atMostOnce, atMostOnce, atMostOnce, atMostOnce}, text(between(0, 400))},
		{"description", cells{atMostOnce, atMostOnce, atMostOnce, atMostOnce}, r.plain()},
	})
}

func (r rssVersion) textInput() *element {
	return r.table("<"+r.textInputName()+">", []rssRow{
		{"title", cells{once.chars(100), once.chars(100), once, once}, r.plain()},
		{"description", cells{once.chars(500), once.chars(500), once, once}, r.plain()},
		{"name", cells{once.chars(20), once.chars(20), once, once}, text(fieldName)},
		{"link", cells{once.chars(500), once.chars(500), once, once}, r.link()},
	})
}

func (r rssVersion) skipHours() *element {
	midnight := "0"
	if r.column == userland091 || r.column == rss092 {
		midnight = "24"
	}
	hour := text(between(0, 24)).then(func(v *validator, n *node) {
		hour := number(n.value(), -1)
		if hour < 0 {
			return
		}
		if (hour == 0 || hour == 24) && strconv.Itoa(hour) != midnight {
			v.at(n, warningf(ruleInvalidNumber, "%s is %d, but midnight is %s in %s", n, hour, midnight, r.name).fix("write %s", midnight))
		}
		v.distinct(n, strconv.Itoa(hour%24))
	})
	return &element{section: r.name + ", <skipHours>", children: []child{has("hour", upTo(24), hour)}}
}

func (r rssVersion) skipDays() *element {
	day := text(oneOf("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")).
		then(func(v *validator, n *node) { v.distinct(n, n.value()) })
	return &element{section: r.name + ", <skipDays>", children: []child{has("day", upTo(7), day)}}
}

var (
	rssDate     = text(rfc822Date).in("RFC 822, 5")
	rssCategory = text(nil).with(optional("domain", nil))
	rssGUID     = text(nil).in("RSS 2.0, <guid>").with(optional("isPermaLink", boolean)).then(guidRules)
	fieldName   = matching(ruleInvalidValue, `[A-Za-z][\w:.-]*`, "the name of a form field", "q or search_terms")

	rssEnclosure = &element{
		section:    "RSS 2.0, <enclosure>",
		attributes: []attribute{required("url", httpURL), required("length", wholeNumber), required("type", mediaType)},
		content:    mixed,
	}
	rssCloud = &element{
		section: "RSS 2.0, <cloud>",
		attributes: []attribute{
			required("domain", nil),
			required("port", between(0, 65535)),
			required("path", nil),
			required("registerProcedure", nil),
			required("protocol", advised(anyCase(oneOf("xml-rpc", "soap", "http-post")))),
		},
	}
)

func (r rssVersion) root() *element {
	outside := func(meant *element) mistake {
		return mistake{ruleOutsideChannel, Error, "stands beside <channel>, as only RSS 0.90 and 1.0 have it", "move it inside <channel>", meant}
	}
	return &element{
		section:    r.name + ", <rss>",
		attributes: []attribute{required("version", nil)},
		children:   []child{has("channel", once, r.channel())},
		mistakes: map[string]mistake{
			"item": outside(r.item()), "image": outside(r.image()),
			"textinput": outside(r.textInput()), "textInput": outside(r.textInput()),
		},
	}
}

func (r rssVersion) table(section string, rows []rssRow) *element {
	e := &element{section: r.name + ", " + section}
	for _, row := range rows {
		e.children = append(e.children, has(row.name, row.columns[rss20], row.element).ideally(row.columns[r.column]))
	}
	return e
}

func (r rssVersion) textInputName() string {
	if r.column == netscape091 {
		return "textinput"
	}
	return "textInput"
}

func (r rssVersion) plain() *element {
	if r.format == feed.RSS091 {
		return plainText
	}
	return text(nil)
}

func (r rssVersion) description() *element {
	if r.format == feed.RSS094 {
		return text(nil).with(optional("type", advised(mediaType)))
	}
	return r.plain()
}

func (r rssVersion) link() *element {
	if r.column == rss20 {
		return text(absoluteURL)
	}
	return linkOf("http://", "ftp://")
}

// rssVersions is keyed by the version attribute. The drafts 0.93 and 0.94 lie
// between 0.92 and 2.0, and are checked as 2.0.
var rssVersions = map[string]rssVersion{
	"0.91": {"RSS 0.91 (UserLand)", feed.RSS091, userland091},
	"0.92": {"RSS 0.92", feed.RSS092, rss092},
	"0.93": {"RSS 0.93", feed.RSS093, rss20},
	"0.94": {"RSS 0.94", feed.RSS094, rss20},
	"2.0":  {"RSS 2.0", feed.RSS20, rss20},
}

func (v *validator) rssRoot() {
	s := v.scanner
	declared, ok := s.Attr("version")
	version, known := rssVersions[strings.TrimSpace(declared)]
	switch {
	case !known:
		version = rssVersions["2.0"]
		if ok {
			v.report(s.Offset, "RSS 2.0, <rss>", errorf(ruleVersion, "<rss> has no version %s", quote(declared)).fix(`write version="2.0"`))
		}
	case version.format == feed.RSS091 && s.Doctype.PublicID == xmlscan.NetscapeDTD:
		version = rssVersion{"RSS 0.91 (Netscape)", feed.RSS091, netscape091}
	}
	v.format = version.format
	v.expectNamespace("", "RSS 2.0, Extending RSS")
	v.element(nil, version.root(), s.Name.Space)
}
