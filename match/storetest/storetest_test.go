package storetest_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/match"
	"github.com/idemfeed/idem/match/storetest"
)

// store has the mistake that it is given.
type store struct {
	mistake string
	values  map[string][]byte
	lastKey match.Key
}

func (s *store) Get(name string) ([]byte, error) {
	if s.values[name] == nil && s.mistake == "error for no value" {
		return nil, errors.New("no rows")
	}
	return s.values[name], nil
}

func (s *store) Put(name string, value []byte) error {
	switch {
	case s.mistake == "keeps the first" && s.values[name] != nil:
		return nil
	case s.mistake == "text column":
		value = bytes.ToValidUTF8(value, nil)
	case s.mistake == "short column":
		value = value[:min(len(value), 65535)]
	}
	s.values[name] = value
	return nil
}

func (s *store) Insert(*feed.Entry) (match.Key, error) {
	if s.mistake != "key 0" && (s.mistake != "one key" || s.lastKey == 0) {
		s.lastKey++
	}
	return s.lastKey, nil
}

func TestCheck(t *testing.T) {
	for mistake, want := range map[string]string{
		"":                   "",
		"error for no value": "must give nil and no error",
		"keeps the first":    "Put must replace",
		"text column":        "any bytes",
		"short column":       "as long as an entry",
		"shared values":      "values of its own",
		"key 0":              "not positive",
		"one key":            "to a second entry",
	} {
		a, b := &store{mistake: mistake, values: map[string][]byte{}}, &store{mistake: mistake, values: map[string][]byte{}}
		if mistake == "shared values" {
			b.values = a.values
		}
		if err := storetest.Check(a, b); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", mistake, err, want)
		}
	}
}
