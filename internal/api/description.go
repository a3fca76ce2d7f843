package api

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/idemfeed/idem/internal/model"
)

// description is the API's OpenAPI document. Requests are validated against it.
//
//go:embed openapi.json
var description []byte

// The parts of OpenAPI 3.1 that the description uses.
type (
	document struct {
		OpenAPI    string                          `json:"openapi"`
		Info       map[string]string               `json:"info"`
		Servers    []map[string]string             `json:"servers"`
		Security   []map[string][]string           `json:"security"`
		Paths      map[string]map[string]*endpoint `json:"paths"`
		Components struct {
			SecuritySchemes map[string]map[string]string `json:"securitySchemes"`
			Responses       map[string]*message          `json:"responses"`
			Schemas         map[string]*schema           `json:"schemas"`
		} `json:"components"`
	}
	endpoint struct {
		ID         string              `json:"operationId"`
		Summary    string              `json:"summary"`
		Parameters []parameter         `json:"parameters,omitempty"`
		Body       *message            `json:"requestBody,omitempty"`
		Responses  map[string]*message `json:"responses"`
	}
	parameter struct {
		Name        string   `json:"name"`
		In          location `json:"in"`
		Description string   `json:"description,omitempty"`
		Required    bool     `json:"required,omitempty"`
		Schema      *schema  `json:"schema"`
	}
	message struct {
		Ref         string           `json:"$ref,omitempty"`
		Description string           `json:"description,omitempty"`
		Required    bool             `json:"required,omitempty"`
		Content     map[string]media `json:"content,omitempty"`
	}
	media struct {
		Schema *schema `json:"schema"`
	}
	schema struct {
		Ref         string             `json:"$ref,omitempty"`
		Type        string             `json:"type,omitempty"`
		Format      string             `json:"format,omitempty"`
		Description string             `json:"description,omitempty"`
		Enum        []string           `json:"enum,omitempty"`
		Default     json.RawMessage    `json:"default,omitempty"`
		Minimum     int64              `json:"minimum,omitempty"`
		Maximum     int64              `json:"maximum,omitempty"`
		Items       *schema            `json:"items,omitempty"`
		Required    []string           `json:"required,omitempty"`
		Properties  map[string]*schema `json:"properties,omitempty"`
		Additional  *schema            `json:"additionalProperties,omitempty"`
	}
)

// location is the part of a request that holds a parameter. It is also the
// struct tag that names the parameter in an operation's argument.
type location string

const (
	inPath  location = "path"
	inQuery location = "query"
)

const (
	schemaPrefix = "#/components/schemas/"
	jsonType     = "application/json"
)

// resolve returns the schema that s refers to, or s if it is no reference.
func (d *document) resolve(s *schema) *schema {
	if s.Ref == "" {
		return s
	}
	return d.Components.Schemas[strings.TrimPrefix(s.Ref, schemaPrefix)]
}

// validate checks a JSON value, decoded with UseNumber, against a schema. name
// is what the error calls the value. No schema allows null or a negative number.
func (d *document) validate(name string, s *schema, value any) error {
	s = d.resolve(s)
	switch value := value.(type) {
	case bool:
		if s.Type == "boolean" {
			return nil
		}
	case string:
		if s.Type == "string" {
			return s.validateString(name, value)
		}
	case json.Number:
		if n, err := value.Int64(); s.Type == "integer" && err == nil {
			return s.validateRange(name, float64(n))
		}
		if n, err := value.Float64(); s.Type == "number" && err == nil {
			return s.validateRange(name, n)
		}
	case []any:
		if s.Type == "array" {
			return d.validateArray(name, s, value)
		}
	case map[string]any:
		if s.Type == "object" {
			return d.validateObject(s, value)
		}
	}
	return model.Invalidf("%s must be %s", name, typeNames[s.Type])
}

var typeNames = map[string]string{
	"boolean": "true or false", "string": "a string", "integer": "a whole number",
	"number": "a number", "array": "a list", "object": "an object",
}

func (s *schema) validateString(name, text string) error {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return model.Invalidf("%s must be text in UTF-8, without NUL", name)
	}
	if len(s.Enum) > 0 && !slices.Contains(s.Enum, text) {
		return model.Invalidf("%s must be one of %s, not %.40q", name, strings.Join(s.Enum, ", "), text)
	}
	return nil
}

func (s *schema) validateRange(name string, n float64) error {
	if n < float64(s.Minimum) {
		return model.Invalidf("%s must be at least %d", name, s.Minimum)
	}
	if s.Maximum != 0 && n > float64(s.Maximum) {
		return model.Invalidf("%s must be at most %d", name, s.Maximum)
	}
	return nil
}

func (d *document) validateArray(name string, s *schema, elements []any) error {
	for _, element := range elements {
		if err := d.validate("each of "+name, s.Items, element); err != nil {
			return err
		}
	}
	return nil
}

func (d *document) validateObject(s *schema, fields map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		var err error
		if property := s.Properties[name]; property != nil {
			err = d.validate(name, property, fields[name])
		} else if s.Additional != nil {
			err = d.validate(fmt.Sprintf("%.40q", name), s.Additional, fields[name])
		} else {
			err = unknownName("field", name, slices.Sorted(maps.Keys(s.Properties)))
		}
		if err != nil {
			return err
		}
	}
	for _, name := range s.Required {
		if _, found := fields[name]; !found {
			return model.Invalidf("the field %s is missing", name)
		}
	}
	return nil
}

// unknownName refuses a parameter or field that the operation does not take.
// If it were ignored, a misspelt condition would widen a "mark all read".
func unknownName(noun, name string, known []string) error {
	if len(known) == 0 {
		known = []string{"none"}
	}
	return model.Invalidf("there is no %s %.40q here; this operation takes %s", noun, name, strings.Join(known, ", "))
}
