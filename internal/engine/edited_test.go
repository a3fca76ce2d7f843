package engine_test

import (
	"testing"

	"github.com/idemfeed/idem/internal/model"
)

func TestTheLogTellsAnEditFromANewLink(t *testing.T) {
	f, entry := newFixture(t), post("blog.example", 1)
	f.poll(blog, entry)
	entry.Link = "https://moved.example/1"
	f.poll(blog, entry)
	f.poll(blog, edited(entry, "A quokka came by."))
	changes, err := f.ChangePage(f.ctx, 1, 10)
	f.ok(err)
	equal(t, "the changes", kindsOf(changes), kinds{model.Updated, model.Updated})
	equal(t, "which are edits", []bool{changes[0].Edited, changes[1].Edited}, []bool{false, true})
}
