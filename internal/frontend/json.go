package frontend

import (
	"bytes"
	"encoding/json"
	"net/http"
)

// WriteJSON answers with a value. If that cannot be encoded, it writes nothing.
func WriteJSON[T any](w http.ResponseWriter, status int, value T) error {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // it fails only if the client has disconnected
	return nil
}

// List makes a nil slice an empty one, which JSON spells [] and not null.
func List[T any](values []T) []T {
	if values == nil {
		return []T{}
	}
	return values
}
