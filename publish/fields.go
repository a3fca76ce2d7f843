package publish

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/idemfeed/idem/feed"
)

// A row is stored as the fields in which it differs from its atom:entry, under
// their names in the model's JSON. So whatever Atom lacks or alters is kept,
// with no list of such fields to keep in step with the model.

// fieldNames holds the JSON name of each field of feed.Entry, by its index.
var fieldNames = func() (names []string) {
	for field := range reflect.TypeFor[feed.Entry]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	return names
}()

// encodeFields returns an idem:field for each field of row that base has
// otherwise. That of an absent value is empty.
func encodeFields(row, base *feed.Entry) ([]feed.Element, error) {
	var elements []feed.Element
	for i, name := range fieldNames {
		value, baseValue := reflect.ValueOf(row).Elem().Field(i), reflect.ValueOf(base).Elem().Field(i)
		if value.IsZero() && baseValue.IsZero() || sameValue(value.Addr().Interface(), baseValue.Addr().Interface()) {
			continue
		}
		el := element("field", "name", name)
		switch date, isDate := value.Interface().(time.Time); {
		case value.IsZero():
		case isDate:
			el.Text = formatDate(date)
		case value.Kind() == reflect.String:
			el.Text = quote(value.String())
		default:
			var err error
			if el.Text, err = encodeJSON(value.Interface()); err != nil {
				return nil, err
			}
		}
		elements = append(elements, el)
	}
	return elements, nil
}

// decodeField is the inverse of encodeFields for one element.
func decodeField(el *feed.Element, row *feed.Entry) error {
	i := slices.Index(fieldNames, el.Attr("name"))
	if i < 0 || len(el.Children) > 0 {
		return fmt.Errorf("there is no field %q", el.Attr("name"))
	}
	value := reflect.ValueOf(row).Elem().Field(i)
	value.SetZero()
	switch date, isDate := value.Addr().Interface().(*time.Time); {
	case el.Text == "":
		return nil
	case isDate:
		return date.UnmarshalText([]byte(el.Text))
	case value.Kind() == reflect.String:
		value.SetString(unquote(el.Text))
		return nil
	}
	return json.Unmarshal([]byte(el.Text), value.Addr().Interface())
}

// sameValue reports whether two parts of the model say the same. Unlike
// reflect.DeepEqual, it is indifferent to the names of time zones.
func sameValue[T any](a, b T) bool {
	if reflect.DeepEqual(a, b) {
		return true
	}
	x, errX := json.Marshal(a)
	y, errY := json.Marshal(b)
	return errX == nil && errY == nil && bytes.Equal(x, y)
}

// escapeNoncharacters spells out the two characters that JSON allows and XML does not.
var escapeNoncharacters = strings.NewReplacer("\uFFFE", `\ufffe`, "\uFFFF", `\uffff`).Replace

func encodeJSON[T any](value T) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return escapeNoncharacters(strings.TrimSpace(out.String())), err
}

// quote returns text as it is if XML keeps it so, and otherwise as a JSON string.
func quote(text string) string {
	unsafe := func(r rune) bool { return unicode.IsControl(r) || r == '\uFFFE' || r == '\uFFFF' }
	if !strings.HasPrefix(text, `"`) && !strings.ContainsFunc(text, unsafe) && strings.Trim(text, " ") == text {
		return text
	}
	quoted, _ := encodeJSON(text) // a string always has an encoding
	return quoted
}

func unquote(text string) string {
	var plain string
	if strings.HasPrefix(text, `"`) && json.Unmarshal([]byte(text), &plain) == nil {
		return plain
	}
	return text
}
