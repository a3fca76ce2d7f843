package index

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/content"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/query"
	"github.com/idemfeed/idem/internal/store"
)

// The index has one sequence of words for each entry. Words of single fields
// are told apart by a prefix, a sign that no token has.
var fieldPrefixes = map[query.Field]string{query.Title: "¶", query.Author: "§", query.Category: "‡"}

const (
	// factPrefix starts the words that stand for has:audio and the like.
	factPrefix = "†"
	// boundary keeps a phrase from spanning two values, such as title and author.
	boundary = "¦"
)

// Document is an entry as a query sees it. It gives the words that are indexed,
// and evaluates a clause without the index, so that the two agree.
type Document struct {
	Title, Link, Author string
	// Content may be nil if [NeedsContent] is false for the clauses that are evaluated.
	Content *feed.Entry
	// Article, unless nil, is searched like the text.
	Article *model.Article

	values map[query.Field][]string
	tokens map[query.Field]string
}

// NeedsContent reports whether evaluating a clause reads Document.Content.
func NeedsContent(clause query.Clause) bool {
	switch clause.Field {
	case query.Anywhere, query.Text, query.Category, query.Comments, query.HTML, query.Has:
		return true
	}
	return clause.Field == query.Is && clause.Value == query.Future
}

// Matches evaluates a clause of a text field or of has:.
func (d *Document) Matches(clause *query.Clause) bool {
	switch {
	case clause.Field == query.Has:
		return slices.Contains(factsOf(d.Content), clause.Value) || d.Article != nil && slices.Contains(articleFacts(d.Article), clause.Value)
	case clause.Pattern != nil:
		return slices.ContainsFunc(d.valuesOf(clause.Field), clause.Pattern.MatchString)
	case len(clause.Phrase.Tokens) == 0:
		return false
	}
	phrase := " " + strings.Join(clause.Phrase.Tokens, " ")
	if !clause.Phrase.Prefix {
		phrase += " "
	}
	return strings.Contains(d.tokensOf(clause.Field), phrase)
}

// Lookup returns a phrase that the index has for every entry that matches a
// clause, and whether only those entries have it. The phrase has no words if
// the index cannot help.
func Lookup(clause query.Clause) (phrase store.Phrase, exact bool) {
	prefix, indexed := fieldPrefixes[clause.Field]
	switch {
	case clause.Field == query.Has, clause.Field == query.Is && clause.Value == query.Future:
		return store.Phrase{Words: []string{factPrefix + clause.Value}}, clause.Field == query.Has
	case clause.Pattern == nil && (indexed || clause.Field == query.Anywhere || clause.Field == query.Text):
		phrase = store.Phrase{Words: withPrefix(prefix, clause.Phrase.Tokens), Prefix: clause.Phrase.Prefix}
	}
	return phrase, len(phrase.Words) > 0 && clause.Field != query.Text
}

// StatedDate returns the date that the publisher gave an entry, or zero.
func StatedDate(entry *feed.Entry) time.Time {
	for _, date := range []time.Time{entry.Published, entry.Updated} {
		if !date.IsZero() {
			return date
		}
	}
	return entry.Created
}

// words returns what the index stores for an entry that arrived at firstSeen.
func (d *Document) words(firstSeen time.Time) []string {
	words := strings.Fields(d.tokensOf(query.Anywhere))
	for _, field := range []query.Field{query.Title, query.Author, query.Category} {
		words = append(words, withPrefix(fieldPrefixes[field], strings.Fields(d.tokensOf(field)))...)
	}
	facts := factsOf(d.Content)
	if StatedDate(d.Content).After(firstSeen) {
		facts = append(facts, query.Future)
	}
	return append(words, withPrefix(factPrefix, facts)...)
}

// InArticle returns the phrase as the index has it for an account's own articles.
func InArticle(account model.AccountID, phrase store.Phrase) store.Phrase {
	return store.Phrase{Words: withPrefix(articlePrefix(account), phrase.Words), Prefix: phrase.Prefix}
}

func articlePrefix(account model.AccountID) string {
	return "¤" + strconv.FormatInt(int64(account), 10) + "¤"
}

func articleWords(article store.AccountArticle) []string {
	words := strings.Fields(string(query.AppendTokens(nil, article.Text().Plain())))
	return withPrefix(articlePrefix(article.Account), append(words, withPrefix(factPrefix, articleFacts(&article.Article))...))
}

func withPrefix(prefix string, words []string) []string {
	prefixed := make([]string, len(words))
	for i, word := range words {
		prefixed[i] = prefix + word
	}
	return prefixed
}

var mediumFacts = map[content.Medium]string{content.Audio: query.Audio, content.Video: query.Video, content.Picture: query.Picture}

func articleFacts(article *model.Article) []string {
	return factsOf(&feed.Entry{Content: article.Text()})
}

// factsOf returns the values of has: that hold.
func factsOf(entry *feed.Entry) (facts []string) {
	for _, medium := range content.MediaOf(entry) {
		facts = append(facts, mediumFacts[medium])
	}
	if len(entry.Enclosures) > 0 {
		facts = append(facts, query.Enclosure)
	}
	return facts
}

// tokensOf returns the tokens of a field, with a space on both sides of each.
func (d *Document) tokensOf(field query.Field) string {
	tokens, cached := d.tokens[field]
	if cached {
		return tokens
	}
	var joined []byte
	for _, value := range d.valuesOf(field) {
		if field == query.URL || field == query.Comments {
			value = content.Unescape(value)
		}
		if len(joined) > 0 && value != "" {
			joined = append(joined, " "+boundary...)
		}
		joined = query.AppendTokens(joined, value)
	}
	if d.tokens == nil {
		d.tokens = map[query.Field]string{}
	}
	d.tokens[field] = " " + string(joined) + " "
	return d.tokens[field]
}

// valuesOf returns the texts of a field. An entry has one for each category.
func (d *Document) valuesOf(field query.Field) []string {
	values, cached := d.values[field]
	if cached {
		return values
	}
	switch field {
	case query.Anywhere:
		values = slices.Concat([]string{d.Title, d.Author}, d.valuesOf(query.Category), d.valuesOf(query.Text))
	case query.Title:
		values = []string{d.Title}
	case query.Author:
		values = []string{d.Author}
	case query.URL:
		values = []string{d.Link}
	case query.Comments:
		values = []string{d.Content.Comments}
	case query.Text:
		if values = []string{content.Searchable(d.Content)}; d.Article != nil {
			values = append(values, d.Article.Text().Plain())
		}
	case query.HTML:
		if values = []string{content.Text(d.Content).Value}; d.Article != nil {
			values = append(values, d.Article.HTML)
		}
	case query.Category:
		for _, category := range d.Content.Categories {
			if values = append(values, category.Term); category.Label != "" && category.Label != category.Term {
				values = append(values, category.Label)
			}
		}
	}
	if d.values == nil {
		d.values = map[query.Field][]string{}
	}
	d.values[field] = values
	return values
}
