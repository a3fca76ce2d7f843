package api

import (
	"net/http"
	"strings"

	"github.com/idemfeed/idem/internal/enginetest"
)

func fetchAndPrune(c *client) {
	origin, post := enginetest.NewOrigin(c.t), enginetest.Post("bees.example", 0)
	post.Link = origin.Serve("/post", []byte("<main>"+post.Text+"<script>steal()</script></main>"))
	whole := post.Text
	post.Text = "A teaser."
	added := ask[subscribed](c, "POST /feeds", `{"feed":"`+origin.Serve("/feed", enginetest.Atom("", post))+`","selector":"main","full_text":false}`)
	expect(c.t, "the settings", []any{added.FullText, added.Selector}, []any{false, "main"})
	fetched := ask[entry](c, "POST /entries/1/article", "")
	expect(c.t, "the article", []any{strings.Contains(fetched.HTML, whole), strings.Contains(fetched.HTML, "steal"), fetched.Content.Content.Value}, []any{true, false, post.Text})
	expect(c.t, "a bad selector", c.send("PATCH /feeds/1", `{"selector":"p["}`).Code, http.StatusBadRequest)

	c.do("PUT /pruning", `{"after":"6M"}`)
	expect(c.t, "pruning", ask[pruning](c, "GET /pruning", "").After, "6m")
}
