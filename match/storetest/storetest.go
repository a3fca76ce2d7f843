// Package storetest checks an implementation of [match.Store].
package storetest

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/match"
)

// Check returns the first fault that it finds in a store, or nil. Give it the
// stores of two different feeds, both empty and in one database. It leaves
// entries and values in both.
func Check(a, b match.Store) error {
	if err := checkValues(a, b); err != nil {
		return err
	}
	return checkPolls(a)
}

func checkValues(a, b match.Store) error {
	const name = "storetest/0123456789abcdef012345"
	expect := func(store match.Store, name string, want []byte, fault string) error {
		got, err := store.Get(name)
		if err != nil {
			return fmt.Errorf("%s: Get(%q): %w", fault, name, err)
		}
		if !bytes.Equal(got, want) {
			return fmt.Errorf("%s: Get(%q) gave %d bytes %.20q, want %d bytes %.20q", fault, name, len(got), got, len(want), want)
		}
		return nil
	}
	if err := expect(a, name, nil, "a name without a value must give nil and no error"); err != nil {
		return err
	}
	for _, step := range []struct {
		value []byte
		fault string
	}{
		{[]byte("first"), "a value must come back as it was put"},
		{[]byte("second"), "Put must replace a value"},
		{[]byte("\x00\xff 'é\r\n "), "a value may hold any bytes"},
		{bytes.Repeat([]byte("long"), 1<<18), "a value may be as long as an entry"},
	} {
		if err := a.Put(name, step.value); err != nil {
			return fmt.Errorf("%s: Put: %w", step.fault, err)
		}
		if err := expect(a, name, step.value, step.fault); err != nil {
			return err
		}
	}
	return errors.Join(
		expect(a, name[:len(name)-1]+"x", nil, "all 32 bytes of a name must count"),
		expect(b, name, nil, "each feed must have values of its own"))
}

// checkPolls follows a feed in which a post is edited, leaves, and returns after the site has moved.
func checkPolls(store match.Store) error {
	start := time.Date(2025, time.March, 1, 9, 30, 0, 0, time.UTC)
	post := func(site string, day int, title string) feed.Entry {
		link := fmt.Sprintf("https://%s.example/posts/%d", site, day)
		return feed.Entry{ID: link, Link: link, Title: feed.Text{Value: title}, Published: start.AddDate(0, 0, day)}
	}
	var keys []match.Key // by day
	for n, poll := range []struct {
		entries []feed.Entry
		want    []match.Change
	}{
		{[]feed.Entry{post("old", 1, "The bells are back"), post("old", 0, "Winter timtable")}, []match.Change{match.New, match.New}},
		{[]feed.Entry{post("old", 1, "The bells are back"), post("old", 0, "Winter timetable")}, []match.Change{match.Unchanged, match.Updated}},
		{[]feed.Entry{post("old", 2, "Firing the kiln"), post("old", 1, "The bells are back")}, []match.Change{match.New, match.Unchanged}},
		{[]feed.Entry{post("new", 2, "Firing the kiln"), post("new", 0, "Winter timetable")}, []match.Change{match.Reidentified, match.Reidentified}},
	} {
		decisions, err := match.Record(store, match.Poll{Entries: poll.entries, Time: start.AddDate(0, 0, 2+n)})
		if err != nil {
			return fmt.Errorf("poll %d: %w", n+1, err)
		}
		for i, d := range slices.Backward(decisions) {
			if d.Change == match.New && slices.Contains(keys, d.Key) {
				return fmt.Errorf("poll %d: Insert gave the key %d to a second entry", n+1, d.Key)
			}
			if d.Change != poll.want[i] {
				return fmt.Errorf("poll %d: row %d is %s, want %s", n+1, i, d.Change, poll.want[i])
			}
			if d.Change == match.New {
				keys = append(keys, d.Key)
			}
			if want := keys[poll.entries[i].Published.Day()-1]; d.Key != want {
				return fmt.Errorf("poll %d: row %d has the key %d, want %d", n+1, i, d.Key, want)
			}
		}
	}
	return nil
}
