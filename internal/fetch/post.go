package fetch

import (
	"context"
	"errors"
	"net/http"
	"time"
)

// Post is [Client.Send] with the method POST, and a [*Refusal] for a status other than 2xx.
func (c *Client) Post(ctx context.Context, request Request, header http.Header, body []byte) error {
	request.Header = header
	_, err := c.Send(ctx, http.MethodPost, request, body)
	if failure, ok := errors.AsType[*Error](err); ok && failure.Status != 0 {
		return &Refusal{error: failure, Wait: max(time.Until(failure.RetryAt).Round(time.Second), 0)}
	}
	return err
}

// Refusal is an answer to a POST other than 2xx.
type Refusal struct {
	error
	// Wait is the server's Retry-After, at most a day.
	Wait time.Duration
}
