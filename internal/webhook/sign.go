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

// Deliveries are signed in the way of Standard Webhooks 1.0, so that a receiver
// can check them with any of that specification's libraries.

const secretPrefix = "whsec_"

// NewSecret returns a random key of 32 bytes, as the receiver is given it.
func NewSecret() string {
	key := make([]byte, 32)
	rand.Read(key)
	return secretPrefix + base64.StdEncoding.EncodeToString(key)
}

// DeliveryID names the delivery of one change to the hook with that secret. It
// is the same on every attempt, and no other hook or database has it.
func DeliveryID(secret string, seq int64) string {
	hook := sha256.Sum256([]byte(secret))
	return fmt.Sprintf("msg_%x_%d", hook[:8], seq)
}

// Headers returns the headers of one attempt to deliver a body of JSON.
func Headers(secret, id string, now time.Time, body []byte) (http.Header, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, secretPrefix))
	if err != nil {
		return nil, fmt.Errorf("the hook's secret is damaged: %w", err)
	}
	timestamp := strconv.FormatInt(now.Unix(), 10)
	mac := hmac.New(sha256.New, key)
	fmt.Fprintf(mac, "%s.%s.%s", id, timestamp, body)
	return http.Header{
		"Content-Type":      {"application/json"},
		"Webhook-Id":        {id},
		"Webhook-Timestamp": {timestamp},
		"Webhook-Signature": {"v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))},
	}, nil
}
