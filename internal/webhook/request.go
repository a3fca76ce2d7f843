package webhook

import (
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"time"

	"github.com/idemfeed/idem/internal/fetch"
	"github.com/idemfeed/idem/internal/store"
)

// request is one attempt to deliver one change.
type request struct {
	method, address string
	header          http.Header
	body            []byte
}

// newRequest returns the signed request for a delivery, in the form that the hook's template gives it.
func newRequest(hook store.Hook, d Delivery, now time.Time) (r request, err error) {
	r = request{method: http.MethodPost, address: hook.Address, header: http.Header{}}
	for name, value := range hook.HeaderLines.All() {
		r.header.Add(name, value)
	}
	id := deliveryID(hook.Secret, d)
	if hook.Template == "" {
		r.setDefault("Content-Type", "application/json")
		r.body, err = json.Marshal(d)
	} else {
		err = r.applyTemplate(hook, newMessage(id, d))
	}
	if err != nil {
		return r, err
	}
	return r, sign(r.header, hook.Secret, id, now, r.body)
}

// setDefault sets a header, unless the hook has its own of that name.
func (r *request) setDefault(name, value string) {
	if value != "" && r.header.Get(name) == "" {
		r.header.Set(name, value)
	}
}

// looksLikeJSON matches a template with an object in it. Two braces begin an action instead.
var looksLikeJSON = regexp.MustCompile(`(^|[^{])\{\s*"|^\{[^{]|^\[\s*"`)

func (r *request) applyTemplate(hook store.Hook, m message) error {
	t, err := templateOf(hook)
	if err != nil {
		return err
	}
	if t.adjust != nil {
		t.adjust(r, m)
	}
	if looksLikeJSON.MatchString(t.body) {
		r.setDefault("Content-Type", "application/json")
	}
	r.setDefault("Content-Type", "text/plain; charset=utf-8")
	r.body, err = render(t.body, r.header.Get("Content-Type"), m)
	return err
}

// send makes one attempt, which succeeds if the receiver answers 2xx.
func (s *Service) send(ctx context.Context, hook store.Hook, d Delivery) error {
	r, err := newRequest(hook, d, s.now())
	if err != nil {
		return err
	}
	_, err = s.client.Send(ctx, r.method, fetch.Request{
		URL: r.address, Header: r.header, Username: hook.Credentials.Username, Password: hook.Credentials.Password, PublicOnly: hook.PublicOnly,
	}, r.body)
	return err
}
