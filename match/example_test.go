package match_test

import (
	"fmt"
	"log"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/match"
)

// A feed without ids fixes a typo, and then moves to another site.
func Example() {
	documents := []string{
		`<rss><channel>
		<item><title>Winter timtable</title><link>http://old.example/ferry</link></item>
		</channel></rss>`,

		`<rss><channel>
		<item><title>The bells are back</title><link>http://old.example/bells</link></item>
		<item><title>Winter timetable</title><link>http://old.example/ferry</link></item>
		</channel></rss>`,

		`<rss><channel>
		<item><title>The bells are back</title><link>https://new.example/bells/</link></item>
		<item><title>Winter timetable</title><link>https://new.example/ferry/</link></item>
		</channel></rss>`,
	}

	var history match.History
	for _, document := range documents {
		doc, err := feed.Parse([]byte(document))
		if err != nil {
			log.Fatal(err)
		}
		poll := match.Poll{Entries: doc.Entries, Format: doc.Format, Time: time.Now()}
		for i, d := range history.Record(poll) {
			fmt.Printf("%d %s: %s (%s)\n", d.Key, d.Change, doc.Entries[i].Title.Plain(), d.Reason)
		}
	}
	// Output:
	// 1 new: Winter timtable (It has not been seen before.)
	// 2 new: The bells are back (It has not been seen before.)
	// 1 updated: Winter timetable (The title changed. The link is the same.)
	// 2 updated: The bells are back (The site moved to new.example. The title is the same.)
	// 1 updated: Winter timetable (The site moved to new.example. The title is the same.)
}
