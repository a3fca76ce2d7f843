package idem_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/idemfeed/idem"
)

// rss returns a document with the items.
func rss(items ...string) []byte {
	return []byte(`<rss version="2.0"><channel><title>Harbour notes</title>` + strings.Join(items, "") + `</channel></rss>`)
}

const (
	tides = `<item><title>Spring tdies</title><link>https://harbour.example/tides</link>
		<description>The highest water of the year comes on Friday morning.</description></item>`
	tidesFixed = `<item><title>Spring tides</title><link>https://quay.example/tides</link>
		<description>The highest water of the year comes on Friday morning.</description></item>`
	ferry = `<item><title>A new ferry</title><link>https://quay.example/ferry</link>
		<description>It takes bicycles, and runs until midnight.</description></item>`
)

// open returns an engine on a new database, and a function that removes it.
func open(ctx context.Context) (*idem.Engine, func()) {
	dir, err := os.MkdirTemp("", "idem")
	check(err)
	engine, err := idem.Open(ctx, filepath.Join(dir, "feeds.db"))
	check(err)
	return engine, func() {
		check(engine.Close())
		check(os.RemoveAll(dir))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// serve returns a server that answers with the next document each time, and then with the last.
func serve(documents ...[]byte) *httptest.Server {
	var served atomic.Int64
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(documents[min(int(served.Add(1)), len(documents))-1])
	}))
}

// A reader subscribes, reads what is new, and syncs again. The first entry has
// no id, and changes both its title and its link; it is not shown again.
func Example() {
	ctx := context.Background()
	engine, remove := open(ctx)
	defer remove()
	site := serve(rss(tides), rss(ferry, tidesFixed))
	defer site.Close()

	readAll := func() {
		for entry, err := range engine.Entries(ctx, idem.Filter{Unread: true}) {
			check(err)
			fmt.Println(entry.Key, entry.Title)
			check(engine.Mark(ctx, idem.Read, entry.Key))
		}
	}
	_, err := engine.Add(ctx, site.URL, idem.Settings{})
	check(err)
	readAll()
	summary, err := engine.Sync(ctx, idem.SyncOptions{All: true})
	check(err)
	fmt.Println(summary.New, "new,", summary.Updated, "updated")
	readAll()
	// Output:
	// 1 Spring tdies
	// 1 new, 1 updated
	// 2 A new ferry
}

// A bot posts each new entry once, however often it is run.
func ExampleEngine_Consume() {
	ctx := context.Background()
	engine, remove := open(ctx)
	defer remove()
	site := serve(rss(tides), rss(ferry, tidesFixed))
	defer site.Close()
	_, err := engine.Add(ctx, site.URL, idem.Settings{})
	check(err)

	for range 3 {
		_, err := engine.Sync(ctx, idem.SyncOptions{All: true})
		check(err)
		check(engine.Consume(ctx, "bot", func(change idem.Change) error {
			if change.IsNews() {
				fmt.Println("post:", change.Title, change.Link)
			}
			return nil
		}))
	}
	// Output:
	// post: A new ferry https://quay.example/ferry
}

// A bot can follow a topic, and post an entry's text.
func ExampleEngine_ConsumeMatching() {
	ctx := context.Background()
	engine, remove := open(ctx)
	defer remove()
	_, err := engine.Ingest(ctx, "harbour", rss(ferry, tides), time.Time{})
	check(err)

	err = engine.ConsumeMatching(ctx, "ferries", "title:ferry -has:audio", func(change idem.Change) error {
		entry, err := engine.Entry(ctx, change.Key)
		if err != nil {
			return err
		}
		fmt.Println(entry.Title, entry.Text())
		return nil
	})
	check(err)
	// Output:
	// A new ferry It takes bicycles, and runs until midnight.
}

func ExampleWithHTTPClient() {
	ctx, client := context.Background(), &http.Client{Timeout: time.Minute}
	dir, err := os.MkdirTemp("", "idem")
	check(err)
	defer func() { check(os.RemoveAll(dir)) }()
	path := filepath.Join(dir, "bot.db")

	engine, err := idem.Open(ctx, path, idem.WithHTTPClient(client), idem.WithInterval(2*time.Minute))
	check(err)
	defer engine.Close()
	site := serve(rss(tides))
	defer site.Close()
	added, err := engine.Add(ctx, site.URL, idem.Settings{})
	check(err)
	fmt.Println(added.NextPoll.Sub(added.LastPoll).Round(time.Minute))
	// Output:
	// 2m0s
}

// A program that fetches documents itself uses Ingest to classify each entry.
func ExampleEngine_Ingest() {
	ctx := context.Background()
	engine, remove := open(ctx)
	defer remove()

	for _, document := range [][]byte{rss(tides), rss(ferry, tidesFixed)} {
		poll, err := engine.Ingest(ctx, "harbour", document, time.Now())
		check(err)
		for _, row := range poll.Rows {
			fmt.Println(row.Key, row.Kind, row.Title)
		}
	}
	// Output:
	// 1 new Spring tdies
	// 2 new A new ferry
	// 1 updated Spring tides
}
