package websub

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/idemfeed/idem/feed"
	"github.com/idemfeed/idem/internal/fetch"
)

func TestDiscover(t *testing.T) {
	const atom = `<feed xmlns="http://www.w3.org/2005/Atom"><link rel="hub" href="https://hub.test/"/><link rel="self" href="https://a.test/é"/></feed>`
	for _, test := range []struct {
		document, header string
		want             Topic
	}{
		{`<rss><channel/></rss>`, `</x>; rel=self`, Topic{}},
		{`<rss><channel/></rss>`, `<mailto:a@a.test>; rel=hub`, Topic{}},
		{`<rss><channel/></rss>`, `</hub>; rel=hub`, Topic{"https://a.test/hub", "https://a.test/feed"}},
		{atom, "", Topic{"https://hub.test/", "https://a.test/é"}},
		{atom, `<https://b.test/>; rel=hub, </topic>; rel=self`, Topic{"https://b.test/", "https://a.test/topic"}},
		{`{"version":"https://jsonfeed.org/version/1.1","feed_url":"https://a.test/j","hubs":[{"type":"WebSub","url":"https://hub.test/"}],"items":[]}`, "",
			Topic{"https://hub.test/", "https://a.test/j"}},
	} {
		document, err := feed.Parse([]byte(test.document))
		if err != nil {
			t.Fatal(err)
		}
		if got := Discover(&fetch.Response{URL: "https://a.test/feed", Header: http.Header{"Link": {test.header}}}, document); got != test.want {
			t.Errorf("%s with %s gives %+v", test.document, test.header, got)
		}
	}
}

func TestLease(t *testing.T) {
	for seconds, want := range map[string]time.Duration{"3600": time.Hour, "": Lease, "-1": Lease, "99999999999": Lease} {
		if got := ParseVerification(url.Values{"hub.lease_seconds": {seconds}}).Lease; got != want {
			t.Errorf("%q gives %v", seconds, got)
		}
	}
}

func TestIsSigned(t *testing.T) {
	// Test case 2 of RFC 2202 and of RFC 4231.
	for signature, want := range map[string]bool{
		"sha1=effcdf6ae5eb2fa2d27416d5f184df9c259a7c79":                           true,
		"sha256=5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843": true,
		"sha1=effcdf6ae5eb2fa2d27416d5f184df9c259a7c78":                           false,
		"md5=750c783e6ab0b503eaa86e310a5db738":                                    false,
		"sha1=":                                                                   false,
		"":                                                                        false,
	} {
		if got := IsSigned(strings.NewReader("what do ya want for nothing?"), signature, "Jefe"); got != want {
			t.Errorf("%q gives %v", signature, got)
		}
	}
}
