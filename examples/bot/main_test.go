package main

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/idemfeed/idem"
	"github.com/idemfeed/idem/internal/engine"
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
)

func TestTheBotPostsEachNewEntryOnce(t *testing.T) {
	database, origin := filepath.Join(t.TempDir(), "bot.db"), enginetest.NewOrigin(t)
	publish := func(posts int) []string {
		document := enginetest.Atom("", enginetest.Posts("blog.example", 0, posts)...)
		return []string{origin.Serve("/blog", document), origin.Serve("/planet", document)}
	}
	var posted []string
	post := func(change idem.Change) error { posted = append(posted, change.Link); return nil }
	if err := run(t.Context(), database, publish(2), post); err != nil {
		t.Fatal(err)
	}
	feeds := publish(4)
	// No feed is due so soon.
	if _, err := enginetest.Open(t, database, engine.Options{}).Sync(t.Context(), library.SyncOptions{All: true}); err != nil {
		t.Fatal(err)
	}
	down := errors.New("the chat service is down")
	if err := run(t.Context(), database, feeds, func(idem.Change) error { return down }); !errors.Is(err, down) {
		t.Fatalf("got %v", err)
	}
	for range 2 {
		if err := run(t.Context(), database, feeds, post); err != nil {
			t.Fatal(err)
		}
	}
	if want := []string{"https://blog.example/posts/2", "https://blog.example/posts/3"}; !slices.Equal(posted, want) {
		t.Errorf("posted %v, want %v", posted, want)
	}
}
