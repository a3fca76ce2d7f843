package api

import (
	"github.com/idemfeed/idem/internal/enginetest"
	"github.com/idemfeed/idem/internal/model"
)

func playEpisode(c *client) {
	post := enginetest.Post("field.example", 1)
	post.XML = `<itunes:duration>90</itunes:duration><chapters xmlns="http://podlove.org/simple-chapters"><chapter start="1.5" title="Dusk"/></chapters>`
	c.ingest("a", post)
	c.do("PUT /entries/1/played", `{"played_seconds": 12.7}`)
	expect(c.t, "episode", ask[model.Episode](c, "GET /entries/1/episode", ""), model.Episode{Key: 1, Duration: 90, Played: 12, HasChapters: true})
	expect(c.t, "chapters", ask[chapterList](c, "GET /entries/1/chapters", "").Chapters, []model.Chapter{{Start: 1.5, Title: "Dusk"}})

	post.Text += "<p>Corrected on Monday.</p>"
	c.ingest("a", post)
	c.do("POST /marks", `{"keys": [1], "mark": "read", "revision": 1}`)
	expect(c.t, "updated since the revision that was read", ask[entry](c, "GET /entries/1", "").Updated, true)
}
