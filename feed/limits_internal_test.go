package feed

import (
	"errors"
	"strings"
	"testing"

	"github.com/idemfeed/idem/internal/xmlscan"
)

// TestCountLimits lowers the limits, since a document that meets the real ones takes
// a gigabyte to read.
func TestCountLimits(t *testing.T) {
	for content, want := range map[string]string{
		strings.Repeat("<item/>", 5):                      "",
		strings.Repeat("<item/>", 6):                      "limit of 5 entries",
		"<item>" + strings.Repeat("<a/>", 20) + "</item>": "limit of 20 elements",
	} {
		r := newReader(xmlscan.Decode([]byte("<rss><channel>"+content+"</channel></rss>"), ""), options{}, hints{})
		r.maxEntries, r.maxParts = 5, 20
		_, _, err := r.document("")
		if errors.Is(err, ErrTooLarge) != (want != "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
	}
}
