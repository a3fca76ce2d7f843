package xmlscan

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

// TestTranscode compares transcode with the plain decoders, on runs of ASCII
// among random bytes.
func TestTranscode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, label := range []string{"latin1", "koi8-r", "shift_jis", "euc-jp", "euc-kr", "big5", "gbk", "gb18030", "iso-2022-jp", "utf-16le", "ibm037"} {
		enc := lookupEncoding(label)
		for range 200 {
			var data []byte
			for range random.IntN(20) {
				data = append(data, "0A9z<p>\x1b$BF|tides and ferries"[:random.IntN(28)]...)
				for range random.IntN(4) {
					data = append(data, byte(random.Uint32()))
				}
			}
			if want, err := enc.NewDecoder().Bytes(data); err != nil || !bytes.Equal(transcode(data, enc), want) {
				t.Fatalf("%s: %q gives %q, want %q (%v)", label, data, transcode(data, enc), want, err)
			}
		}
	}
}
