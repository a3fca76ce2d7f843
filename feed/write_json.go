package feed

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strings"
)

// object is a JSON object whose members keep their order.
type object struct{ members []Member }

// set adds a member, unless its value is zero.
func set[T string | bool | int64 | float64](o *object, name string, value T) {
	if value != *new(T) {
		o.members = append(o.members, Member{name, encodeJSON(value)})
	}
}

func encodeJSON[T string | bool | int64 | float64](value T) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil { // NaN or infinity
		return "null"
	}
	return escapeNoncharacters(out.String())
}

// escapeNoncharacters escapes the two characters that Parse drops where they stand
// for themselves.
var escapeNoncharacters = strings.NewReplacer("\uFFFE", `\ufffe`, "\uFFFF", `\uffff`).Replace

func (o *object) setPlainText(name string, t Text) {
	if t.plainText() != "" {
		o.members = append(o.members, Member{name, encodePlainText(t)})
	}
}

// encodePlainText is the inverse of jsonReader.plainText.
func encodePlainText(t Text) string {
	text := t.plainText()
	if looksEscaped(text) {
		return strings.ReplaceAll(encodeJSON(text), ";", literalSemicolon)
	}
	return encodeJSON(text)
}

// setList adds an array of encoded values, unless it is empty.
func setList[T any](o *object, name string, list []T, encode func(T) string) {
	if len(list) == 0 {
		return
	}
	var array []byte
	for _, item := range list {
		array = append(append(array, ','), encode(item)...)
	}
	o.members = append(o.members, Member{name, "[" + string(array[1:]) + "]"})
}

// encode returns the object, followed by those of extra's members that are valid.
func (o *object) encode(extra *Extra) string {
	out := []byte{'{'}
	for i, m := range slices.Concat(o.members, ensure(&extra).Members) {
		if i >= len(o.members) && !json.Valid([]byte(m.JSON)) {
			continue
		}
		if len(out) > 1 {
			out = append(out, ',')
		}
		out = append(append(append(out, encodeJSON(m.Name)...), ':'), m.JSON...)
	}
	return string(out) + "}"
}

func writeJSON(f *Feed) []byte {
	var o object
	if f.Format == JSON10 {
		set(&o, "version", "https://jsonfeed.org/version/1")
	} else {
		set(&o, "version", "https://jsonfeed.org/version/1.1")
	}
	o.members = append(o.members, Member{"title", encodePlainText(f.Title)})
	set(&o, "home_page_url", mainHref(withMainLink(f.Links, f.Link)))
	set(&o, "feed_url", hrefOf(f.Links, relSelf))
	set(&o, "next_url", hrefOf(f.Links, relNext))
	o.setPlainText("description", f.Subtitle)
	set(&o, "user_comment", f.UserComment)
	if f.Image != nil {
		set(&o, "icon", f.Image.URL)
	}
	set(&o, "favicon", f.Icon)
	set(&o, "language", f.Language)
	set(&o, "expired", f.Expired)
	o.setAuthors(f.Authors, f.Format)
	setList(&o, "hubs", slices.DeleteFunc(slices.Clone(f.Links), func(l Link) bool { return l.Rel != relHub }), jsonHub)
	setList(&o, "items", f.Entries, func(e Entry) string { return jsonItem(&e, f.Format) })
	if len(f.Entries) == 0 {
		o.members = append(o.members, Member{"items", "[]"})
	}
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(o.encode(f.Extra)), "", "  ") // if it fails, Write cannot read the result
	return append(out.Bytes(), '\n')
}

func jsonItem(e *Entry, format Format) string {
	var o object
	set(&o, "id", e.ID)
	set(&o, "url", mainHref(withMainLink(e.Links, e.Link)))
	set(&o, "external_url", hrefOf(e.Links, relRelated))
	o.setPlainText("title", e.Title)
	o.setPlainText("summary", e.Summary)
	if e.Content.Type.isHTML() && e.Content.Value != "" {
		set(&o, "content_html", e.Content.Value)
		set(&o, "content_text", e.ContentText)
	} else { // one of the two is required
		o.members = append(o.members, Member{"content_text", encodeJSON(e.Content.plainText())})
	}
	set(&o, "image", e.Image)
	set(&o, "banner_image", e.BannerImage)
	set(&o, "date_published", rfc3339(e.Published))
	set(&o, "date_modified", rfc3339(e.Updated))
	set(&o, "language", e.Language)
	o.setAuthors(e.Authors, format)
	setList(&o, "tags", e.Categories, func(c Category) string { return encodeJSON(c.Term) })
	setList(&o, "attachments", e.Enclosures, jsonAttachment)
	return o.encode(e.Extra)
}

func (o *object) setAuthors(authors []Person, format Format) {
	if format == JSON10 && len(authors) == 1 {
		o.members = append(o.members, Member{"author", jsonAuthor(authors[0])})
	} else {
		setList(o, "authors", authors, jsonAuthor)
	}
}

func jsonAuthor(p Person) string {
	var o object
	set(&o, "name", p.Name)
	set(&o, "url", p.URI)
	set(&o, "avatar", p.Avatar)
	return o.encode(p.Extra)
}

func jsonHub(l Link) string {
	var o object
	set(&o, "type", l.Title)
	set(&o, "url", l.Href)
	return o.encode(l.Extra)
}

func jsonAttachment(e Enclosure) string {
	var o object
	set(&o, "url", e.URL)
	set(&o, "mime_type", e.Type)
	set(&o, "title", e.Title)
	set(&o, "size_in_bytes", max(e.Length, 0))
	set(&o, "duration_in_seconds", math.Max(e.Duration, 0))
	return o.encode(e.Extra)
}
