package feed

import "time"

// Feed is one document, whatever its format. Absent values are zero.
type Feed struct {
	Format   Format `json:"format,omitempty"`
	ID       string `json:"id,omitempty"`
	Title    Text   `json:"title,omitzero"`
	Subtitle Text   `json:"subtitle,omitzero"` // RSS description
	Rights   Text   `json:"rights,omitzero"`
	// Link is the site's address. Parse also lists it in Links. Where the two
	// disagree, Write uses Link.
	Link         string     `json:"link,omitempty"`
	Links        []Link     `json:"links,omitempty"`
	Language     string     `json:"language,omitempty"`
	Generator    *Generator `json:"generator,omitempty"`
	Icon         string     `json:"icon,omitempty"`
	Image        *Image     `json:"image,omitempty"`
	Published    time.Time  `json:"published,omitzero"`
	Updated      time.Time  `json:"updated,omitzero"`
	Created      time.Time  `json:"created,omitzero"`
	Authors      []Person   `json:"authors,omitempty"`
	Contributors []Person   `json:"contributors,omitempty"`
	Categories   []Category `json:"categories,omitempty"`

	WebMaster *Person    `json:"web_master,omitempty"`
	Docs      string     `json:"docs,omitempty"`
	Rating    string     `json:"rating,omitempty"` // a PICS label
	Cloud     *Cloud     `json:"cloud,omitempty"`
	TextInput *TextInput `json:"text_input,omitempty"`
	TTL       int        `json:"ttl,omitempty"`        // minutes
	SkipHours []int      `json:"skip_hours,omitempty"` // 0 to 23, GMT
	SkipDays  []string   `json:"skip_days,omitempty"`  // "Monday" to "Sunday"

	UserComment string `json:"user_comment,omitempty"` // JSON Feed
	Expired     bool   `json:"expired,omitempty"`      // JSON Feed: it will never change again

	Complete    bool         `json:"complete,omitempty"` // fh:complete
	Archive     bool         `json:"archive,omitempty"`  // fh:archive
	PodcastGUID string       `json:"podcast_guid,omitempty"`
	Syndication *Syndication `json:"syndication,omitempty"`
	DublinCore  *DublinCore  `json:"dublin_core,omitempty"`
	ITunes      *ITunes      `json:"itunes,omitempty"`
	Podcast     *Podcast     `json:"podcast,omitempty"`
	Media       *Media       `json:"media,omitempty"`

	// Stylesheets holds the pseudo-attributes of each xml-stylesheet instruction,
	// as written: `type="text/xsl" href="/feed.xsl"`. A browser runs an XSLT
	// stylesheet, so clear it before serving someone else's feed.
	Stylesheets []string `json:"stylesheets,omitempty"`

	Extra *Extra `json:"extra,omitempty"`
	// Outer is what RSS has on and in its root element, outside channel.
	Outer *Extra `json:"outer,omitempty"`

	// Entries has one Entry for each whole item or entry, in document order.
	Entries []Entry     `json:"entries,omitempty"`
	Deleted []Tombstone `json:"deleted,omitempty"`

	// Damaged means that the document is cut short, or so ill-formed that
	// entries may be missing. Conclude nothing from an entry's absence then.
	Damaged  bool      `json:"damaged,omitempty"`
	Problems []Problem `json:"problems,omitempty"`
}

// Entry is one item or entry element.
type Entry struct {
	// ID is the id, guid or rdf:about as written, but trimmed.
	ID string `json:"id,omitempty"`
	// IsPermaLink means that ID is an RSS guid that is the entry's web address.
	IsPermaLink bool `json:"is_permalink,omitempty"`
	Title       Text `json:"title,omitzero"`
	// Link is the alternate address, or else a permalink guid. Where it and
	// Links disagree, Write uses Link.
	Link         string      `json:"link,omitempty"`
	Links        []Link      `json:"links,omitempty"`
	Summary      Text        `json:"summary,omitzero"` // RSS description
	Content      Text        `json:"content,omitzero"` // RSS content:encoded
	Published    time.Time   `json:"published,omitzero"`
	Updated      time.Time   `json:"updated,omitzero"`
	Created      time.Time   `json:"created,omitzero"`
	Authors      []Person    `json:"authors,omitempty"` // its own, not the feed's
	Contributors []Person    `json:"contributors,omitempty"`
	Categories   []Category  `json:"categories,omitempty"`
	Enclosures   []Enclosure `json:"enclosures,omitempty"`
	Comments     string      `json:"comments,omitempty"`
	Rights       Text        `json:"rights,omitzero"`
	Language     string      `json:"language,omitempty"`
	Source       *Source     `json:"source,omitempty"`
	InReplyTo    []InReplyTo `json:"in_reply_to,omitempty"`
	TotalReplies *int        `json:"total_replies,omitempty"` // thr:total
	Expires      time.Time   `json:"expires,omitzero"`        // RSS 0.93 expirationDate

	// ContentText is JSON Feed's content_text, where Content holds content_html.
	ContentText string `json:"content_text,omitempty"`
	Image       string `json:"image,omitempty"`        // JSON Feed
	BannerImage string `json:"banner_image,omitempty"` // JSON Feed

	DublinCore *DublinCore `json:"dublin_core,omitempty"`
	ITunes     *ITunes     `json:"itunes,omitempty"`
	Podcast    *Podcast    `json:"podcast,omitempty"`
	Media      *Media      `json:"media,omitempty"`
	Extra      *Extra      `json:"extra,omitempty"`
}

// Link is an address with its relation to the feed or entry. JSON Feed's
// feed_url, next_url, hubs and external_url have the relations "self", "next",
// "hub" (with the hub's type as Title) and "related".
type Link struct {
	Href     string    `json:"href,omitempty" feed:"@href"`
	Rel      string    `json:"rel,omitempty" feed:"@rel"`
	Type     string    `json:"type,omitempty" feed:"@type"`
	Hreflang string    `json:"hreflang,omitempty" feed:"@hreflang"`
	Title    string    `json:"title,omitempty" feed:"@title"`
	Length   int64     `json:"length,omitempty" feed:"@length"`
	Count    int       `json:"count,omitempty" feed:"@thr:count"`    // of replies
	Updated  time.Time `json:"updated,omitzero" feed:"@thr:updated"` // the latest reply
	Extra    *Extra    `json:"extra,omitempty"`
}

// Person is an author or a contributor.
type Person struct {
	Name   string `json:"name,omitempty" feed:"name"`
	Email  string `json:"email,omitempty" feed:"email"`
	URI    string `json:"uri,omitempty" feed:"uri"`
	Avatar string `json:"avatar,omitempty"` // JSON Feed
	Extra  *Extra `json:"extra,omitempty"`
}

// Category is a subject that a feed or entry is filed under.
type Category struct {
	Term   string `json:"term,omitempty" feed:"@term"`
	Scheme string `json:"scheme,omitempty" feed:"@scheme"` // RSS domain
	Label  string `json:"label,omitempty" feed:"@label"`
	Extra  *Extra `json:"extra,omitempty"`
}

// Enclosure is a file that comes with an entry.
type Enclosure struct {
	URL      string  `json:"url,omitempty" feed:"@url"`
	Length   int64   `json:"length,omitempty" feed:"@length"` // bytes
	Type     string  `json:"type,omitempty" feed:"@type"`
	Title    string  `json:"title,omitempty"`
	Duration float64 `json:"duration,omitempty"` // seconds
	Extra    *Extra  `json:"extra,omitempty"`
}

// Source describes the feed that an entry was copied from. Anyone can forge it.
type Source struct {
	ID    string `json:"id,omitempty"`
	Title string `json:"title,omitempty"`
	Link  string `json:"link,omitempty"` // of the site
	URL   string `json:"url,omitempty"`  // of the feed
	// Feed is the whole of an atom:source that says more than the fields above.
	// Where they disagree with it, Write uses them.
	Feed *Feed `json:"feed,omitempty"`
}

// InReplyTo names the entry that an entry answers (RFC 4685).
type InReplyTo struct {
	Ref    string `json:"ref,omitempty" feed:"@ref"`
	Href   string `json:"href,omitempty" feed:"@href"`
	Type   string `json:"type,omitempty" feed:"@type"`
	Source string `json:"source,omitempty" feed:"@source"`
	Extra  *Extra `json:"extra,omitempty"`
}

// Tombstone says that an entry was deleted (RFC 6721).
type Tombstone struct {
	Ref     string    `json:"ref,omitempty" feed:"@ref"`
	When    time.Time `json:"when,omitzero" feed:"@when"`
	By      *Person   `json:"by,omitempty"`
	Comment Text      `json:"comment,omitzero"`
	Links   []Link    `json:"links,omitempty"`
	Source  *Source   `json:"source,omitempty"`
	Extra   *Extra    `json:"extra,omitempty"`
}

// Generator names the program that wrote a feed.
type Generator struct {
	Name    string `json:"name,omitempty" feed:"."`
	URI     string `json:"uri,omitempty" feed:"@uri"`
	Version string `json:"version,omitempty" feed:"@version"`
	Extra   *Extra `json:"extra,omitempty"`
}

// Image is a feed's logo.
type Image struct {
	URL         string `json:"url,omitempty" feed:"url"`
	Title       string `json:"title,omitempty" feed:"title"`
	Link        string `json:"link,omitempty" feed:"link"`
	Width       int    `json:"width,omitempty" feed:"width"`
	Height      int    `json:"height,omitempty" feed:"height"`
	Description string `json:"description,omitempty" feed:"description"`
	Extra       *Extra `json:"extra,omitempty"`
}

// Cloud is where to register for RSS's notifications of changes.
type Cloud struct {
	Domain            string `json:"domain,omitempty" feed:"@domain"`
	Port              int    `json:"port,omitempty" feed:"@port"`
	Path              string `json:"path,omitempty" feed:"@path"`
	RegisterProcedure string `json:"register_procedure,omitempty" feed:"@registerProcedure"`
	Protocol          string `json:"protocol,omitempty" feed:"@protocol"`
	Extra             *Extra `json:"extra,omitempty"`
}

// TextInput is a form of one field that an RSS feed offers.
type TextInput struct {
	Title       string `json:"title,omitempty" feed:"title"`
	Description string `json:"description,omitempty" feed:"description"`
	Name        string `json:"name,omitempty" feed:"name"`
	Link        string `json:"link,omitempty" feed:"link"`
	Extra       *Extra `json:"extra,omitempty"`
}

// Problem is a fault in a document that Parse read past. Lines and columns
// count from 1, columns in characters.
type Problem struct {
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}
