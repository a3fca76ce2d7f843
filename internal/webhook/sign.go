package webhook

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Deliveries are signed according to Standard Webhooks 1.0, so that a receiver
// can check them with any of that specification's libraries.

const secretPrefix = "whsec_"

// newSecret returns a random key of 32 bytes, as the receiver is given it.
func newSecret() string {
	key := make([]byte, 32)
	rand.Read(key)
	return secretPrefix + base64.StdEncoding.EncodeToString(key)
}

// deliveryID is the same on every attempt to deliver one change to the hook with
// that secret. It depends on more than the change's number, which a database
// that was restored from a backup gives out again.
func deliveryID(secret string, d Delivery) string {
	sum := sha256.Sum256(fmt.Appendln(nil, secret, d.At.UnixMicro(), d.Key, d.Kind, d.Entry.ID, d.Title))
	return fmt.Sprintf("msg_%x_%d", sum[:12], d.Seq)
}

// sign sets the headers of one attempt to deliver a body.
func sign(header http.Header, secret, id string, now time.Time, body []byte) error {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, secretPrefix))
	if err != nil {
		return fmt.Errorf("the hook's secret is damaged: %w", err)
	}
	timestamp := strconv.FormatInt(now.Unix(), 10)
	mac := hmac.New(sha256.New, key)
	fmt.Fprintf(mac, "%s.%s.%s", id, timestamp, body)
	header.Set("Webhook-Id", id)
	header.Set("Webhook-Timestamp", timestamp)
	header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	return nil
}
