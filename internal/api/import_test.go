package api

import (
	"io"
	"time"

	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/library"
)

func moveInAndOut(c *client) {
	finished := func() library.ImportStatus {
		for {
			if status := ask[library.ImportStatus](c, "GET /import", ""); !status.Running {
				return status
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
	miniflux := enginetest.NewOrigin(c.t)
	miniflux.Serve("/v1/me", []byte(`{"id":1}`))
	miniflux.Serve("/v1/feeds", []byte(`[{"id":1,"feed_url":"https://harbour.example/feed"}]`))
	miniflux.Serve("/v1/entries", []byte(`{"total":1,"entries":[{"id":1,"feed_id":1,"status":"unread","title":"Tides"}]}`))
	c.do("POST /import/reader", `{"from":"miniflux","address":"`+miniflux.URL+`","password":"key"}`)
	status := finished()
	expect(c.t, "entries", status.Entries, 1)
	expect(c.t, "the error for a server that repeats its page", status.Error != "", true)

	file, err := io.ReadAll(c.do("GET /export", ""))
	c.must(err)
	c.do("POST /import", string(file))
	status = finished()
	expect(c.t, "feeds and entries of the export", []int{status.Already, status.Done}, []int{1, 1})
	c.expectKeys("", 1)
}
