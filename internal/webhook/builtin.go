package webhook

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/store"
)

// requestTemplate gives a request its form.
type requestTemplate struct {
	body string
	// adjust, unless nil, changes the method, address or headers.
	adjust func(*request, message)
}

// Parts of several templates.
const (
	changeNote  = `{{if ne .Change "new"}} ({{.Change}}){{end}}`
	source      = `{{.Feed}}` + changeNote
	sourceAsXML = `{{xml .Feed}}` + changeNote
	titleAsHTML = `{{if .Link}}<a href=\"{{html .Link}}\">{{xml .Title}}</a>{{else}}{{xml .Title}}{{end}}`
)

// builtIn has the templates for services. The limits on a message's fields keep
// each within the service's own, which builtin_test.go states.
var builtIn = map[string]requestTemplate{
	"discord": {body: `{"allowed_mentions": {"parse": []}, "embeds": [{"title": "{{markdown .Title | clip 256}}", ` +
		`{{with .Link}}"url": "{{.}}", {{end}}{{with .Summary}}"description": "{{markdown .}}", {{end}}"footer": {"text": "` + source + `"}}]}`},

	"slack": {body: `{"text": "{{if .Link}}<{{xml .Link}}|{{xml .Title}}>{{else}}{{xml .Title}}{{end}}\n` + sourceAsXML + `"}`},

	// The chat is named in the address, as ?chat_id=ID.
	"telegram": {body: `{"parse_mode": "HTML", "text": "` + titleAsHTML + `\n` + sourceAsXML + `"}`},

	"matrix": {
		body: `{"msgtype": "m.notice", "m.mentions": {}, "body": "{{.Title}}\n` + source + `{{with .Link}}\n{{.}}{{end}}", ` +
			`"format": "org.matrix.custom.html", "formatted_body": "` + titleAsHTML + `<br>` + sourceAsXML + `"}`,
		// The homeserver drops a message whose transaction id it has seen, so a retry is not shown twice.
		adjust: func(r *request, m message) {
			path, query, hasQuery := strings.Cut(r.address, "?")
			if r.method, r.address = http.MethodPut, strings.TrimSuffix(path, "/")+"/"+m.ID; hasQuery {
				r.address += "?" + query
			}
		},
	},

	"ntfy": {
		body: "{{.Title}}" + changeNote + "{{with .Summary}}\n\n{{.}}{{end}}",
		adjust: func(r *request, m message) {
			r.setDefault("Title", encodeHeader(m.Feed))
			r.setDefault("Click", encodeHeader(m.Link))
		},
	},

	"gotify": {body: `{"title": "` + source + `", "message": "{{.Title}}{{with .Link}}\n{{.}}{{end}}", ` +
		`"extras": {"client::display": {"contentType": "text/plain"}{{with .Link}}, "client::notification": {"click": {"url": "{{.}}"}}{{end}}}}`},

	"apprise": {body: `{"title": "` + source + `", "body": "{{.Title}}{{with .Link}}\n{{.}}{{end}}", "type": "info", "format": "text"}`},
}

// TemplateNames returns the names of the built-in templates, in order.
func TemplateNames() []string { return slices.Sorted(maps.Keys(builtIn)) }

func templateOf(hook store.Hook) (requestTemplate, error) {
	if hook.Template == model.OwnTemplate {
		return requestTemplate{body: hook.Body}, nil
	}
	t, found := builtIn[hook.Template]
	if !found {
		return t, fmt.Errorf("no template is named %.40q; there are %s", hook.Template, strings.Join(TemplateNames(), ", "))
	}
	return t, nil
}

// encodeHeader encodes a value by RFC 2047 if it is not ASCII, or looks encoded already.
// mime.WordEncoder would leave the second kind for the receiver to decode.
func encodeHeader(value string) string {
	if !strings.Contains(value, "=?") && !strings.ContainsFunc(value, func(r rune) bool { return r > '~' }) {
		return value
	}
	return "=?UTF-8?B?" + base64.StdEncoding.EncodeToString([]byte(value)) + "?="
}
