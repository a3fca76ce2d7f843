package greader

import (
	"cmp"

	"github.com/idemfeed/idem/internal/library"
	"github.com/idemfeed/idem/internal/model"
)

func (c *call) editTags() error {
	marks, err := c.marks()
	if err != nil {
		return err
	}
	keys, err := c.existingKeys()
	if err != nil {
		return err
	}
	for _, mark := range marks {
		if err := c.library.Mark(c.r.Context(), mark, keys...); err != nil {
			return err
		}
	}
	return c.done(nil)
}

// marks reads the tags to add and to remove. Apps say one thing in several ways
// at once, and send tags that only Google knew, which are ignored.
func (c *call) marks() ([]library.Mark, error) {
	added, errAdded := statesOf(c.form.Values["a"])
	removed, errRemoved := statesOf(c.form.Values["r"])
	if err := cmp.Or(errAdded, errRemoved); err != nil {
		return nil, err
	}
	if len(added)+len(removed) == 0 {
		return nil, model.Invalidf("give a tag to add as a, or one to remove as r")
	}
	for _, s := range []state{read, keptUnread, starred} {
		if added[s] && removed[s] {
			return nil, model.Invalidf("the tag %s is both added and removed", s.id())
		}
	}
	var marks []library.Mark
	switch {
	case removed[read], added[keptUnread]:
		marks = append(marks, library.Unread)
	case added[read], removed[keptUnread]:
		marks = append(marks, library.Read)
	}
	switch {
	case added[starred]:
		marks = append(marks, library.Star)
	case removed[starred]:
		marks = append(marks, library.Unstar)
	}
	return marks, nil
}

// statesOf gives the empty state for a tag that is a label.
func statesOf(tags []string) (map[state]bool, error) {
	states := map[state]bool{}
	for _, tag := range tags {
		if tag == "" {
			continue
		}
		s, err := parseStream(tag)
		if err != nil {
			return nil, err
		}
		states[s.state] = true
	}
	return states, nil
}

func (c *call) markAllRead() error {
	names, err := c.form.required("s", "the stream to mark")
	if err != nil {
		return err
	}
	filter, err := c.filterFor(names[:1], nil)
	if err != nil {
		return err
	}
	filter.Hidden = true
	if _, filter.ArrivedUntil, err = c.form.instant("ts"); err != nil {
		return err
	}
	_, _, err = c.library.MarkAllRead(c.r.Context(), filter)
	return c.done(err)
}
