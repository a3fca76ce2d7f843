package api

import (
	"encoding/json"
	"flag"
	"math"
	"net/http"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/model"
)

var update = flag.Bool("update", false, "write openapi.json from the routes")

func TestDescriptionFollowsTheRoutes(t *testing.T) {
	want, err := json.MarshalIndent(describe(), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	want = append(want, '\n')
	if *update {
		if err := os.WriteFile("openapi.json", want, 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(string(description), string(want)); diff != "" {
		t.Errorf("the API has changed; if that is meant, run: go test ./internal/api -run Description -update\n%s", diff)
	}
}

func describe() *document {
	d := &document{
		OpenAPI: "3.1.0",
		Info: map[string]string{"title": "Idem", "version": "1",
			"description": "Strings from feeds are neither escaped nor sanitised, except for an entry's html. Answers may gain fields."},
		Servers:  []map[string]string{{"url": ".", "description": "Where this description is served."}},
		Security: []map[string][]string{{"token": {}}},
		Paths:    map[string]map[string]*endpoint{},
	}
	d.Components.SecuritySchemes = map[string]map[string]string{"token": {"type": "http", "scheme": "bearer", "description": "From: idem token add NAME"}}
	d.Components.Schemas = map[string]*schema{}
	d.Components.Responses = map[string]*message{
		"Problem": {Description: "The request failed, and error names the cause.", Content: d.contentOf(reflect.TypeFor[problem]())},
	}
	for _, rt := range routes {
		if d.Paths[rt.path] == nil {
			d.Paths[rt.path] = map[string]*endpoint{}
		}
		d.Paths[rt.path][strings.ToLower(rt.method)] = d.endpointOf(rt)
	}
	return d
}

func (d *document) endpointOf(rt route) *endpoint {
	e := &endpoint{ID: rt.name, Summary: rt.summary, Responses: map[string]*message{
		strconv.Itoa(rt.status): {Description: http.StatusText(rt.status), Content: d.contentOf(reflect.TypeOf(rt.out))},
		"default":               {Ref: "#/components/responses/Problem"},
	}}
	body := &schema{Type: "object", Properties: map[string]*schema{}}
	for _, field := range reflect.VisibleFields(reflect.TypeOf(rt.in)) {
		if name, found := field.Tag.Lookup("json"); found {
			name, optional := strings.CutSuffix(name, ",omitempty")
			body.add(name, d.inputSchemaOf(field), field.Tag, !optional)
		}
		for _, in := range []location{inPath, inQuery} {
			if name, found := field.Tag.Lookup(string(in)); found {
				e.Parameters = append(e.Parameters, parameter{name, in, field.Tag.Get("doc"), in == inPath, d.inputSchemaOf(field)})
			}
		}
	}
	if isFile(rt.in) {
		e.Body = &message{Required: true, Content: d.contentOf(reflect.TypeOf(rt.in))}
	} else if len(body.Properties) > 0 {
		e.Body = &message{Required: len(body.Required) > 0, Content: map[string]media{"application/json": {body}}}
	}
	return e
}

// inputSchemaOf describes a field of an operation's argument, with the limits in its tags.
func (d *document) inputSchemaOf(field reflect.StructField) *schema {
	s := d.schemaOf(field.Type)
	limited := s
	if s.Items != nil {
		limited = s.Items
	}
	limited.Enum = strings.Fields(field.Tag.Get("enum"))
	limited.Minimum, _ = strconv.ParseInt(field.Tag.Get("min"), 10, 64) // 0 without the tag
	limited.Maximum, _ = strconv.ParseInt(field.Tag.Get("max"), 10, 64)
	if s.Default = []byte(field.Tag.Get("default")); len(s.Default) > 0 && s.Type == "string" {
		s.Default = strconv.AppendQuote(nil, string(s.Default))
	}
	return s
}

func (s *schema) add(name string, property *schema, tag reflect.StructTag, required bool) {
	property.Description = tag.Get("doc")
	if s.Properties[name] = property; required {
		s.Required = append(s.Required, name)
	}
}

func (d *document) contentOf(t reflect.Type) map[string]media {
	switch t {
	case reflect.TypeFor[none]():
		return nil
	case reflect.TypeFor[accountFile]():
		return map[string]media{"application/gzip": {&schema{Type: "string", Format: "binary"}}}
	case reflect.TypeFor[opmlFile]():
		return map[string]media{"text/x-opml": {&schema{Type: "string"}}}
	}
	return map[string]media{"application/json": {d.schemaOf(t)}}
}

func (d *document) schemaOf(t reflect.Type) *schema {
	switch t {
	case reflect.TypeFor[time.Time]():
		return &schema{Type: "string", Format: "date-time"}
	case reflect.TypeFor[model.Entry]():
		return d.schemaOf(reflect.TypeFor[entry]()) // which only adds an optional field
	case reflect.TypeFor[feed.Entry]():
		d.Components.Schemas["Content"] = &schema{Type: "object", Description: "An entry as published, in the model that idem parse prints."}
		return &schema{Ref: schemaPrefix + "Content"}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return d.schemaOf(t.Elem())
	case reflect.Bool:
		return &schema{Type: "boolean"}
	case reflect.String:
		return &schema{Type: "string"}
	case reflect.Int, reflect.Int64:
		return &schema{Type: "integer", Format: "int64"}
	case reflect.Float64:
		return &schema{Type: "number"}
	case reflect.Slice:
		return &schema{Type: "array", Items: d.schemaOf(t.Elem())}
	case reflect.Map:
		return &schema{Type: "object", Additional: d.schemaOf(t.Elem())}
	}
	object := &schema{Type: "object", Properties: map[string]*schema{}}
	for _, field := range reflect.VisibleFields(t) {
		if name, options, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			object.add(name, d.schemaOf(field.Type), field.Tag, options == "")
		}
	}
	name := strings.ToUpper(t.Name()[:1]) + t.Name()[1:]
	d.Components.Schemas[name] = object
	return &schema{Ref: schemaPrefix + name}
}

// conform fails the test unless a decoded value is what a schema says, with no
// field that it does not name.
func (d *document) conform(t *testing.T, where string, s *schema, value any) {
	t.Helper()
	s = d.resolve(s)
	kind := "null"
	switch value := value.(type) {
	case bool:
		kind = "boolean"
	case float64:
		if kind = "number"; s.Type == "integer" && value == math.Trunc(value) {
			kind = "integer"
		}
	case string:
		kind = "string"
		if _, err := time.Parse(time.RFC3339, value); s.Format == "date-time" && err != nil {
			t.Errorf("%s: %v", where, err)
		}
	case []any:
		kind = "array"
		for _, element := range value {
			d.conform(t, where+"[]", s.Items, element)
		}
	case map[string]any:
		kind = "object"
		for _, name := range s.Required {
			if _, found := value[name]; !found {
				t.Errorf("%s lacks %s", where, name)
			}
		}
		for name, field := range value {
			if property := s.Properties[name]; property != nil {
				d.conform(t, where+"."+name, property, field)
			} else if s.Additional != nil {
				d.conform(t, where+"."+name, s.Additional, field)
			} else if s.Properties != nil {
				t.Errorf("%s has %s, which is not described", where, name)
			}
		}
	}
	if kind != s.Type {
		t.Errorf("%s is %s, but is described as %s", where, kind, s.Type)
	}
}
