package publish

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Whatever decoding passed over would be missing from the ledger written next.
func TestLedgerOfVersion1IsReadWhole(t *testing.T) {
	stored, err := os.ReadFile("testdata/ledger-1.atom")
	if err != nil {
		t.Fatal(err)
	}
	l, err := decodeLedger(stored)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range l.entries {
		e.stored = nil // so that each is written from what was decoded
	}
	again, err := l.encode()
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.Replace(string(stored), "ledger/1", "ledger/2", 1), string(again)); diff != "" {
		t.Error(diff)
	}
}
