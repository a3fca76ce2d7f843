package clean

import (
	"regexp"
	"strings"
	"unicode"
)

// This file divides a feed's address into parts, and finds those that look like
// tokens. These are removed even where the publisher shows them; parts.go has the rest.

// The shortest values that are searched for alone, as name=value, and, if the name
// says that it is a secret, in any parameter or directory.
const (
	minToken          = 8
	minParameterValue = 6
	minSecretValue    = 5
)

var (
	// secretName matches the names of parameters and directories that hold a secret.
	secretName = regexp.MustCompile(`(?i)(^private|token|secret|password|(^|[-_.]|api|auth|access|pass|feed|rss|user)(key|pass|auth))$`)
	// secretParameter matches further such names of parameters.
	secretParameter = regexp.MustCompile(`(?i)^(k|pw|sig|signature|code|hash|sid|.*session(id)?)$`)
	// descriptiveParameter matches the names of parameters that say what a feed is about, or how it is written.
	descriptiveParameter = regexp.MustCompile(`(?i)^(q|s|f|hl|ceid|do|page|url|title|term|bridge|context|` +
		`.*(query|search|keyword|tag|label|cat|category|topic|section|board|forum|genre|author|name|` +
		`feed|format|type|output|mode|view|action|option|module|layout|sort|order|filter|lang|language|locale|country|region|city|source|medium|campaign)s?)(\[\d*\])?$`)
	// oddDirectory matches a name that mixes letters with digits, is in capitals,
	// is very long, or says that it is a secret.
	oddDirectory = regexp.MustCompile(`\pL.*\d|\d.*\pL|\p{Lu}{4}|\pL{16}|.(token|secret)$`)
	// bloggerPath matches the public number of a blog on Blogger, which is in the id of each entry.
	bloggerPath = regexp.MustCompile(`^/feeds/\d+/(\d+/)?(posts|comments)`)

	longNumber  = regexp.MustCompile(`^(\d[-_]?){10,}$`)
	latinWord   = regexp.MustCompile(`^[a-zA-Z]+$`)
	consonants  = regexp.MustCompile(`(?i)[b-df-hj-np-tv-xz]{7}`)
	longOneCase = regexp.MustCompile(`^([\p{Ll}\d]{16,}|[\p{Lu}\d]{16,})$`)
	// symbol matches what names in a path do not have.
	symbol        = regexp.MustCompile(`[!$*^|\\]|=$|[\pL\d][~=][\pL\d]+[~=]`)
	fileExtension = regexp.MustCompile(`(?i)\.(xml|rss2?|atom|rdf|json|php|aspx?|html?|cgi|jsp|txt|xml\.gz)$`)
)

// addQuery treats the value of every parameter as a token, unless its name
// matches descriptiveParameter or the site's address has it too.
func (r *Redactor) addQuery(query, site string) {
	for _, parameter := range strings.FieldsFunc(query, func(c rune) bool { return c == '&' || c == ';' }) {
		name, value, named := strings.Cut(parameter, "=")
		if !named {
			name, value = "", name
		}
		r.addRandomParts(unescape(parameter))
		secret := secretName.MatchString(name) || secretParameter.MatchString(name)
		if !topicName.MatchString(name) {
			r.addPart(unescape(value), false, site)
		}
		switch {
		case !secret && (descriptiveParameter.MatchString(name) && !longOneCase.MatchString(value) || strings.Contains(site, fold(value))):
		case len(value) >= minToken:
			r.tokens = append(r.tokens, fold(value))
		case named && (len(value) >= minParameterValue || secret && value != ""):
			r.tokens = append(r.tokens, fold(parameter))
			if secret && len(value) >= minSecretValue {
				r.tokens = append(r.tokens, "="+fold(value), "/"+fold(value)+"/")
			}
		}
	}
}

// addPath treats a segment as a token unless it is an ordinary name. It also
// redacts the segments below a directory that may be a token.
func (r *Redactor) addPath(host, path, site string) {
	if bloggerPath.MatchString(path) {
		return
	}
	segments := strings.Split(strings.TrimPrefix(path, "/"), "/")
	prefix, belowSecret, hidden := host+"/", false, false
	for i, segment := range segments {
		r.addRandomParts(segment)
		if _, parameters, found := strings.Cut(segment, ";"); found { // as in ;jsessionid=
			r.addQuery(parameters, site)
		}
		name := fileExtension.ReplaceAllString(segment, "")
		odd := longOneCase.MatchString(name) || symbol.MatchString(name)
		if len(name) >= minToken && odd && !strings.Contains(site+host, fold(name)) {
			r.tokens = append(r.tokens, fold(name))
		}
		prefix += fold(segment) + "/"
		if !topicName.MatchString(segment) && !secretName.MatchString(segment) && (i == 0 || !topicName.MatchString(segments[i-1])) {
			r.addPart(name, i == 0 && len(segments) > 1, site+host)
		}
		odd = len(segment) >= 6 && oddDirectory.MatchString(segment) && !strings.Contains(site, prefix)
		if isDirectory := i < len(segments)-1; isDirectory && !hidden && (belowSecret || odd) {
			r.directories, hidden = append(r.directories, prefix), true
		}
		belowSecret = secretName.MatchString(segment)
	}
}

func (r *Redactor) addRandomParts(text string) {
	separates := func(c rune) bool { return c != '-' && c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) }
	for _, part := range strings.FieldsFunc(text, separates) {
		if len(part) >= minToken && (looksRandom(part) || longNumber.MatchString(part) || hasFewVowels(part)) {
			r.tokens = append(r.tokens, fold(part))
		}
	}
}

// looksRandom counts the changes between letters and digits, and from small to
// capital letters. Names have a few; random text has one in every two or three.
func looksRandom(part string) bool {
	steps, last := 0, '-'
	for _, c := range part {
		if unicode.IsDigit(last) && unicode.IsLetter(c) || unicode.IsLetter(last) && unicode.IsDigit(c) || unicode.IsLower(last) && unicode.IsUpper(c) {
			steps++
		}
		last = c
	}
	return steps >= 6 || steps >= 3 && 5*steps >= len(part)
}

// hasFewVowels reports whether a run of letters has too few vowels for a name.
func hasFewVowels(part string) bool {
	vowels := 0
	for _, c := range strings.ToLower(part) {
		if strings.ContainsRune("aeiouy", c) {
			vowels++
		}
	}
	return latinWord.MatchString(part) && (consonants.MatchString(part) || len(part) >= 10 && 6*vowels <= len(part))
}
