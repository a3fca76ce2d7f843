package clean

import (
	"fmt"
	"slices"
	"strings"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/feedid"
	"github.com/idemfeed/idem/internal/model"
	"github.com/idemfeed/idem/internal/sanitize"
)

// Member is a subscription as others may see it.
type Member struct {
	// ID is the feed's own id, or a derived one.
	ID    string
	Title string
	Site  string
	// Feed is the subscription's address if that is public.
	Feed string

	redactor Redactor
	// ids is the same whether or not the feed is public, since ids must not change.
	ids Redactor
}

// NewMember describes a subscription, given the id and title that its documents
// have, the addresses that it has had before, and its password and cookies.
func NewMember(s model.Subscription, id, title string, former []string, secrets ...string) Member {
	m := Member{ID: id, ids: NewRedactor(s.Site, append(slices.Clip(former), s.Address)...)}
	m.redactor = m.ids.ForFeed(title).With(secrets...)
	if s.Public {
		m.redactor, m.Feed = m.redactor.Except(s.Address), webAddress(s.Address)
	}
	m.Title, m.Site = m.Text(s.Title), m.Address(s.Site)
	if !feedid.Valid(id) || m.redactor.Reveals(id) {
		m.ID = Derive(fmt.Sprintf("feed %d of %d", s.ID, s.Added.UnixMicro()))
	}
	return m
}

// HasToken reports whether an entry's id holds a token from one of the member's addresses.
func (m Member) HasToken(id string) bool { return Redactor{tokens: m.ids.tokens}.Reveals(id) }

// Text returns plain text from the member's feed as others may see it.
func (m Member) Text(text string) string { return m.redactor.Text(text) }

// Address returns an address from the member's feed as others may see it, or "".
func (m Member) Address(address string) string {
	if m.redactor.Reveals(address) {
		return ""
	}
	return webAddress(address)
}

// Link is Address for an entry's own link.
func (m Member) Link(link string) string {
	m.redactor = m.redactor.ForEntry(&feed.Entry{Link: link})
	return m.Address(link)
}

// webAddress returns an http or https address in a form that is valid in every format, or "".
func webAddress(address string) string {
	scheme, rest, _ := strings.Cut(sanitize.URL(address), "://")
	if scheme != "http" && scheme != "https" {
		return ""
	}
	host := rest[:strings.IndexAny(rest+"/", "/?#")]
	out := []byte(scheme + "://" + host)
	// net/url leaves the query as it found it, and brackets in any part.
	for _, c := range []byte(rest[len(host):]) {
		if c > '~' || strings.IndexByte("[]{}|\\^`", c) >= 0 {
			out = fmt.Appendf(out, "%%%02X", c)
		} else {
			out = append(out, c)
		}
	}
	if !feedid.Valid(string(out)) {
		return ""
	}
	return string(out)
}
