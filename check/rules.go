package check

// Rule is the name of a kind of finding. A name never changes its meaning, but
// a release may add names. docs/validation.md describes each.
type Rule string

// Rules about the document as a whole.
const (
	ruleNotAFeed       Rule = "not-a-feed"
	ruleLimit          Rule = "limit"
	ruleEncoding       Rule = "encoding"
	ruleXMLSyntax      Rule = "xml-syntax"
	ruleJSONSyntax     Rule = "json-syntax"
	ruleNamespace      Rule = "namespace"
	ruleVersion        Rule = "version"
	ruleNotInVersion   Rule = "not-in-version"
	ruleTooLong        Rule = "too-long"
	ruleUnexpectedText Rule = "unexpected-text"
)

// Rules about elements, attributes and the members of JSON objects.
const (
	ruleMissingElement     Rule = "missing-element"
	ruleRepeatedElement    Rule = "repeated-element"
	ruleUndefinedElement   Rule = "undefined-element"
	ruleMisplacedElement   Rule = "misplaced-element"
	ruleMissingAttribute   Rule = "missing-attribute"
	ruleUndefinedAttribute Rule = "undefined-attribute"
	ruleMissingMember      Rule = "missing-member"
	ruleRepeatedMember     Rule = "repeated-member"
	ruleUndefinedMember    Rule = "undefined-member"
	ruleWrongType          Rule = "wrong-type"
	ruleMissingAuthor      Rule = "missing-author"
	ruleMissingContent     Rule = "missing-content"
	ruleMissingLink        Rule = "missing-link"
	ruleRepeatedAlternate  Rule = "repeated-alternate"
	ruleRepeatedValue      Rule = "repeated-value"
	ruleUnescapedMarkup    Rule = "unescaped-markup"
	ruleHTMLInText         Rule = "html-in-text"
	ruleInvalidContent     Rule = "invalid-content"
	ruleRDFReference       Rule = "rdf-reference"
	ruleFeedHistory        Rule = "feed-history"
)

// Rules about values.
const (
	ruleInvalidDate      Rule = "invalid-date"
	ruleInvalidURL       Rule = "invalid-url"
	ruleInvalidEmail     Rule = "invalid-email"
	ruleInvalidLanguage  Rule = "invalid-language"
	ruleInvalidMediaType Rule = "invalid-media-type"
	ruleInvalidNumber    Rule = "invalid-number"
	ruleInvalidValue     Rule = "invalid-value"
)

// Rules about ids.
const (
	ruleInvalidID       Rule = "invalid-id"
	ruleMissingID       Rule = "missing-id"
	ruleRepeatedID      Rule = "repeated-id"
	ruleIDSchemeSyntax  Rule = "id-scheme-syntax"
	ruleIDNotNormalized Rule = "id-not-normalized"
	ruleVolatileID      Rule = "volatile-id"
)

// Rules of the podcast profile. It also reports under the other rules.
const (
	ruleEnclosureFormat Rule = "enclosure-format"
	ruleArtwork         Rule = "artwork"
	ruleUnreachable     Rule = "unreachable"
	ruleNoHead          Rule = "no-head"
	ruleNoByteRanges    Rule = "no-byte-ranges"
	ruleWrongMediaType  Rule = "wrong-media-type"
	ruleWrongLength     Rule = "wrong-length"
)

// Rules for common mistakes.
const (
	ruleOutsideChannel     Rule = "outside-channel"
	ruleTextInputSpelling  Rule = "textinput-spelling"
	ruleCloudInItem        Rule = "cloud-in-item"
	ruleGUIDNotPermalink   Rule = "guid-not-permalink"
	rulePersonURI          Rule = "person-uri"
	ruleLinkAsText         Rule = "link-as-text"
	ruleDateWithoutSeconds Rule = "date-without-seconds"
)
