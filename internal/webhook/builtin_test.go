package webhook

import (
	"encoding/json"
	"html"
	"mime"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/idemfeed/idem/feed"
)

// payload has the fields of all the services' bodies.
type payload struct {
	Text, Title, Message, Body string
	FormattedBody              string                   `json:"formatted_body"`
	Mentions                   map[string]any           `json:"m.mentions"`
	AllowedMentions            struct{ Parse []string } `json:"allowed_mentions"`
	Embeds                     []struct {
		Title, Description, URL string
		Footer                  struct{ Text string }
	}
}

// within reports whether a text has from 1 to limit characters.
func within(limit int, text string) bool {
	return strings.TrimSpace(text) != "" && len(utf16.Encode([]rune(text))) <= limit
}

var (
	ownLink = regexp.MustCompile(`^<a href="https://[^"<>]+">([^<>]+)</a>`)
	mention = regexp.MustCompile(`@\w|<[!#]|<@\w`)
)

// isText reports whether HTML has no markup but the link at its start.
func isText(markup string) bool {
	return !strings.ContainsAny(ownLink.ReplaceAllString(markup, "$1"), "<>")
}

// serviceLimits has what each service's documentation requires of a request.
var serviceLimits = map[string]func(request, payload) bool{
	"discord": func(_ request, p payload) bool {
		e := p.Embeds[0]
		return within(256, e.Title) && within(4096, "."+e.Description) && within(2048, e.Footer.Text) && len(e.URL) <= 2048 &&
			within(6000, e.Title+e.Description+e.Footer.Text) && !strings.Contains(strings.ReplaceAll(e.Title+e.Description, `\]`, ""), "](") &&
			p.AllowedMentions.Parse != nil && len(p.AllowedMentions.Parse) == 0
	},
	"slack": func(_ request, p payload) bool {
		return within(40_000, p.Text) && regexp.MustCompile(`^(<https://[^<>|]+\|[^<>]+>)?[^<>]*$`).MatchString(p.Text)
	},
	"telegram": func(_ request, p payload) bool {
		return isText(p.Text) && within(4096, html.UnescapeString(ownLink.ReplaceAllString(p.Text, "$1")))
	},
	// An event may have 65,536 bytes with what the server adds (Client-Server API, "Size limits").
	"matrix": func(r request, p payload) bool {
		return r.method == "PUT" && r.address == "https://receiver.example/in/"+r.header.Get("Webhook-Id")+"?token=x" && len(r.body) < 60_000 &&
			p.Mentions != nil && len(p.Mentions) == 0 && p.Body != "" && isText(strings.Replace(p.FormattedBody, "<br>", "", 1))
	},
	"ntfy": func(r request, _ payload) bool {
		title, err := new(mime.WordDecoder).DecodeHeader(r.header.Get("Title"))
		return err == nil && len(title) <= 1024 && !strings.Contains(title, "\n") && !mention.MatchString(title) && len(r.body) > 0 && len(r.body) < 4096
	},
	"gotify":  func(_ request, p payload) bool { return p.Title != "" && p.Message != "" },
	"apprise": func(_ request, p payload) bool { return within(32768, p.Body) && p.Title != "" },
}

func TestBuiltInTemplatesKeepToTheServicesLimits(t *testing.T) {
	texts := []string{
		"", "Plain", `@everyone @here @room <!channel> <@U1> <#C1> "}]} \`, "</a><b>[x](https://forged.example) |> \r\nX-Email: a\x00",
		"=?utf-8?q?a=0Ab=40room?=", strings.Repeat("🐝", 5000), strings.Repeat("東", 5000), strings.Repeat("*", 5000), strings.Repeat("&", 5000),
	}
	links := []string{"", "https://blog.example/@everyone?a='&b", "https://blog.example/" + strings.Repeat("&", 1970), "https://blog.example/" + strings.Repeat("x", 5000)}
	for _, name := range TemplateNames() {
		for _, text := range texts {
			for _, link := range links {
				plain := feed.Text{Value: text}
				r := requestOf(t, Spec{Template: name}, Delivery{Kind: "starred", FeedTitle: text, Entry: feed.Entry{Title: plain, Summary: plain, Link: link}})
				p := payload{Body: string(r.body)}
				if name != "ntfy" {
					p = payload{}
					if err := json.Unmarshal(r.body, &p); err != nil {
						t.Fatalf("%s: %v", name, err)
					}
				}
				all := p.Text + p.Title + p.Message + p.Body + p.FormattedBody + string(r.body)
				if !serviceLimits[name](r, p) || mention.MatchString(all) {
					t.Errorf("%s, with %.30q and %.30q: %v %.400s", name, text, link, r.header, r.body)
				}
			}
		}
	}
}
