package check

// Rule is the name of a kind of finding. A name never changes its meaning, but
// a release may add names.
type Rule string

// Rules about the document as a whole.
const (
	ruleNotAFeed       Rule = "not-a-feed"      // it is empty, a web page or something else
	ruleLimit          Rule = "limit"           // it is too large, nests more than 1,000 levels deep, or expands entities by more than 4 MiB
	ruleEncoding       Rule = "encoding"        // the bytes do not fit the declared encoding, or the declarations disagree
	ruleXMLSyntax      Rule = "xml-syntax"      // the XML is ill-formed, as with a bare & or an HTML entity
	ruleJSONSyntax     Rule = "json-syntax"     // the JSON is ill-formed
	ruleNamespace      Rule = "namespace"       // a namespace is wrong, missing or undeclared
	ruleVersion        Rule = "version"         // the declared version does not exist
	ruleNotInVersion   Rule = "not-in-version"  // the declared version does not allow this, though a later one does
	ruleTooLong        Rule = "too-long"        // a text or the document exceeds the limit of RSS 0.90, 0.91 or the podcast profile
	ruleUnexpectedText Rule = "unexpected-text" // an element that takes no text has some
)

// Rules about elements, attributes and the members of JSON objects.
const (
	ruleMissingElement     Rule = "missing-element"     // a required or recommended element is absent
	ruleRepeatedElement    Rule = "repeated-element"    // an element occurs too often
	ruleUndefinedElement   Rule = "undefined-element"   // the format has no such element there
	ruleMisplacedElement   Rule = "misplaced-element"   // the element belongs elsewhere, such as before the entries
	ruleMissingAttribute   Rule = "missing-attribute"   // a required or recommended attribute is absent
	ruleUndefinedAttribute Rule = "undefined-attribute" // the element has no such attribute
	ruleMissingMember      Rule = "missing-member"      // a JSON object lacks a required member
	ruleRepeatedMember     Rule = "repeated-member"     // a JSON object has a member twice
	ruleUndefinedMember    Rule = "undefined-member"    // a JSON member is neither defined nor a well-named extension
	ruleWrongType          Rule = "wrong-type"          // a JSON value has another type than it must, or is null
	ruleMissingAuthor      Rule = "missing-author"      // an Atom entry has no author, and neither has its feed
	ruleMissingContent     Rule = "missing-content"     // an entry lacks the text, summary or link that its format requires
	ruleMissingLink        Rule = "missing-link"        // an Atom 1.0 feed has no self link, or Atom 0.3 no alternate
	ruleRepeatedAlternate  Rule = "repeated-alternate"  // two alternate links have the same type and language
	ruleRepeatedValue      Rule = "repeated-value"      // an hour, a day, a tombstone or a podcast's enclosure is listed twice
	ruleUnescapedMarkup    Rule = "unescaped-markup"    // an element that takes only text holds elements
	ruleHTMLInText         Rule = "html-in-text"        // plain text seems to be HTML, or in JSON Feed to be escaped for it
	ruleInvalidContent     Rule = "invalid-content"     // content is not what its attributes announce: one XHTML div, Base64, or empty beside src
	ruleRDFReference       Rule = "rdf-reference"       // in RSS 1.0, rdf:about disagrees with the channel's list or with the item's link
	ruleFeedHistory        Rule = "feed-history"        // a complete feed links to more pages, or an archive does not link to the current feed
)

// Rules about values.
const (
	ruleInvalidDate      Rule = "invalid-date"       // not in the format's syntax, impossible, or with the wrong weekday
	ruleInvalidURL       Rule = "invalid-url"        // not an address, or relative where a full one is required
	ruleInvalidEmail     Rule = "invalid-email"      // not an email address
	ruleInvalidLanguage  Rule = "invalid-language"   // not a language tag
	ruleInvalidMediaType Rule = "invalid-media-type" // not a media type, or one that is not allowed there
	ruleInvalidNumber    Rule = "invalid-number"     // not a number in the allowed range
	ruleInvalidValue     Rule = "invalid-value"      // not one of the defined values, or with white space around it where Atom allows none
)

// Rules about ids.
const (
	ruleInvalidID       Rule = "invalid-id"        // an id, or a reference to one, is empty or is not the absolute IRI that the format requires
	ruleMissingID       Rule = "missing-id"        // an RSS 2.0 item has no guid, or a JSON Feed no feed_url
	ruleRepeatedID      Rule = "repeated-id"       // two entries have one id. A warning in Atom, where they count as revisions of one entry
	ruleIDSchemeSyntax  Rule = "id-scheme-syntax"  // a tag URI, URN or web address breaks the rules of its scheme, or a tag is dated in the future
	ruleIDNotNormalized Rule = "id-not-normalized" // the id is not in the form of RFC 4287, 4.2.6, so other software may rewrite it
	ruleVolatileID      Rule = "volatile-id"       // the id holds a session or tracking parameter
)

// Rules of the podcast profile. It also reports under the other rules.
const (
	ruleEnclosureFormat Rule = "enclosure-format" // the type or extension is not that of MP3, M4A, MP4, M4V, MOV or PDF, or the two disagree
	ruleArtwork         Rule = "artwork"          // it is not named .jpg or .png. Online: it is another format, not a square of 1,400 to 3,000 pixels, or not RGB without transparency
	ruleUnreachable     Rule = "unreachable"      // online: the file cannot be fetched
	ruleNoHead          Rule = "no-head"          // online: the server refuses HEAD
	ruleNoByteRanges    Rule = "no-byte-ranges"   // online: the server sends the whole enclosure when asked for a part
	ruleWrongMediaType  Rule = "wrong-media-type" // online: the server gives another type
	ruleWrongLength     Rule = "wrong-length"     // online: the file's size is not the enclosure's length
)

// Rules for common mistakes.
const (
	ruleOutsideChannel     Rule = "outside-channel"      // item, image or textInput is outside channel, which only RSS 0.90 and 1.0 allow
	ruleTextInputSpelling  Rule = "textinput-spelling"   // it is textinput in RSS 0.90, 1.0 and Netscape's 0.91, and textInput elsewhere
	ruleCloudInItem        Rule = "cloud-in-item"        // cloud belongs in the channel
	ruleGUIDNotPermalink   Rule = "guid-not-permalink"   // a guid that is not a web address lacks isPermaLink="false"
	rulePersonURI          Rule = "person-uri"           // a person's address is uri in Atom 1.0 and url in Atom 0.3
	ruleLinkAsText         Rule = "link-as-text"         // an Atom link has its address as text, not in href
	ruleDateWithoutSeconds Rule = "date-without-seconds" // atom 1.0 and JSON Feed require seconds
)
