package webhook

import (
	"cmp"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/idemfeed/idem/internal/model"
)

// The limits on the fields of a message: characters of text, and bytes of the rest.
const (
	maxTitle   = 250
	maxSummary = 500
	maxLink    = 2000
	maxContent = 128 << 10
)

// message is the data of a template. docs/hooks.md describes the fields.
type message struct {
	ID, Change, Date string
	Key              model.Key
	// These are single lines of plain text that mention nobody. Title is never empty.
	Title, Summary, Author, Categories, Feed string
	Link, Image, Enclosure                   string
	// Content is sanitised HTML.
	Content string
}

func newMessage(id string, d Delivery) message {
	e := d.Entry
	var authors, categories []string
	for _, author := range e.Authors {
		authors = append(authors, author.Name)
	}
	for _, category := range e.Categories {
		categories = append(categories, cmp.Or(category.Label, category.Term))
	}
	m := message{
		ID: id, Change: string(d.Kind), Date: e.Published.UTC().Format(time.RFC3339), Key: d.Key,
		Summary:    line(maxSummary, cmp.Or(e.Summary, e.Content).Plain()),
		Author:     line(maxTitle, strings.Join(authors, ", ")),
		Categories: line(maxTitle, strings.Join(categories, ", ")),
		Feed:       cmp.Or(line(maxTitle, d.FeedTitle), "(untitled)"),
		Link:       link(e.Link), Image: link(e.Image),
	}
	m.Title = cmp.Or(line(maxTitle, e.Title.Value), clip(80, m.Summary), "(untitled)")
	if len(e.Enclosures) > 0 {
		m.Enclosure = link(e.Enclosures[0].URL)
	}
	if content := cmp.Or(e.Content.Value, e.Summary.Value); len(content) <= maxContent {
		m.Content = content
	}
	return m
}

// breakMentions puts a zero-width space into what chat services take for a
// mention: @everyone, @room and @name, and Slack's <!channel> and <#C123>.
var breakMentions = strings.NewReplacer("@", "@\u200b", "<!", "<\u200b!", "<#", "<\u200b#").Replace

func line(limit int, text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return clip(limit, breakMentions(strings.Join(words, " ")))
}

var groupMention = regexp.MustCompile(`(?i)@(everyone|here|channel|all|room)`)

// link leaves out an address that is too long, since a part of one is useless.
func link(address string) string {
	if address = groupMention.ReplaceAllString(address, "%40$1"); len(address) > maxLink {
		return ""
	}
	return address
}

// clip shortens a text to limit UTF-16 code units, which is the strictest way in
// which the services count characters, and marks the cut.
func clip(limit int, text string) string {
	length, cut := 0, 0
	for i, r := range text {
		if length < limit {
			cut = i
		}
		if length += utf16.RuneLen(r); length > limit {
			return strings.TrimSpace(text[:cut]) + "…"
		}
	}
	return text
}
