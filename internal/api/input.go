package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	form "github.com/gorilla/schema"

	"github.com/idemfeed/idem/internal/frontend"
	"github.com/idemfeed/idem/internal/model"
)

// maxBodySize bounds a body of JSON.
const maxBodySize = 1 << 20

// decodeRequest validates a request against the route's description, and
// decodes it into the struct that argument points to.
func (d *document) decodeRequest(w http.ResponseWriter, r *http.Request, rt route, argument any) error {
	e := d.Paths[rt.path][strings.ToLower(rt.method)]
	if e == nil {
		return fmt.Errorf("openapi.json lacks the operation %s", rt.name)
	}
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return model.Invalidf("cannot read the query: %w", err)
	}
	path := url.Values{}
	for _, p := range e.Parameters {
		if p.In == inPath {
			path.Set(p.Name, r.PathValue(p.Name))
		}
	}
	if err := d.decodeParameters(e, inPath, path, argument); err != nil {
		return err
	}
	if err := d.decodeParameters(e, inQuery, query, argument); err != nil {
		return err
	}
	body := &schema{Type: "object"}
	if e.Body != nil {
		if body = e.Body.Content[jsonType].Schema; body == nil {
			return nil // the body is a file, which the operation reads
		}
	}
	return d.decodeBody(http.MaxBytesReader(w, r.Body, maxBodySize), body, argument)
}

// decodeParameters decodes the parameters of the path or of the query. An empty
// value counts as not given.
func (d *document) decodeParameters(e *endpoint, in location, given url.Values, argument any) error {
	var known []string
	values := url.Values{}
	for _, p := range e.Parameters {
		if p.In != in {
			continue
		}
		known = append(known, p.Name)
		if len(given[p.Name]) > 1 {
			return model.Invalidf("%s is given more than once", p.Name)
		}
		text := cmp.Or(given.Get(p.Name), strings.Trim(string(p.Schema.Default), `"`))
		if text == "" {
			continue
		}
		if err := d.validate(p.Name, p.Schema, parameterValue(p.Schema, text)); err != nil {
			return err
		}
		values.Set(p.Name, text)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(known, name) {
			return unknownName("parameter", name, known)
		}
	}
	decoder := form.NewDecoder()
	decoder.SetAliasTag(string(in))
	return decoder.Decode(argument, values)
}

// parameterValue returns the JSON value that a parameter's text stands for.
func parameterValue(s *schema, text string) any {
	switch {
	case s.Type == "string":
		return text
	case text == "true", text == "false":
		return text == "true"
	}
	return json.Number(text)
}

// decodeBody decodes a JSON object. An empty body counts as an object without fields.
func (d *document) decodeBody(body io.Reader, s *schema, argument any) error {
	data, err := io.ReadAll(body)
	if err != nil {
		return frontend.BadBody(err)
	}
	switch data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff"))); {
	case len(data) == 0:
		data = []byte("{}")
	case !utf8.Valid(data):
		return model.Invalidf("the body must be JSON in UTF-8")
	case data[0] != '{':
		return model.Invalidf("the body must be a JSON object")
	}
	var fields map[string]any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&fields); err != nil {
		return model.Invalidf("the body is not valid JSON: %w", err)
	}
	if err := d.validateObject(s, fields); err != nil {
		return err
	}
	if err := json.Unmarshal(data, argument); err != nil {
		return model.Invalidf("the body is not valid JSON: %w", err)
	}
	return nil
}
