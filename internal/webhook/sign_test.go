package webhook

import (
	"net/http"
	"testing"
	"time"
)

func TestSignature(t *testing.T) {
	// The signature was computed with Python's hmac module.
	const secret, want = "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=", "v1,8xr3aGyl6FJKMllWW4YnrULzwlAMy88j3uqr9SfgDMA="
	header := http.Header{}
	err := sign(header, secret, "msg_1", time.Unix(1700000000, 0), []byte(`{"seq":1}`))
	if err != nil || header.Get("Webhook-Signature") != want || header.Get("Webhook-Timestamp") != "1700000000" {
		t.Errorf("got %v and %v, want the signature %s", header, err, want)
	}
}

func TestDeliveryIDsDifferByHookAndChange(t *testing.T) {
	a, b := newSecret(), newSecret()
	ids := map[string]bool{deliveryID(b, Delivery{Seq: 1}): true}
	// After a restore, one number can stand for another change.
	for _, d := range []Delivery{{Seq: 1}, {Seq: 2}, {Seq: 1, At: time.Unix(1, 0)}, {Seq: 1, Title: "Herons"}, {Seq: 1, Kind: "updated"}, {Seq: 1, Key: 2}} {
		if ids[deliveryID(a, d)] {
			t.Errorf("%+v has the id of another delivery", d)
		}
		ids[deliveryID(a, d)] = true
	}
}
