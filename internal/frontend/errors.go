package frontend

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"

	"github.com/idemfeed/idem/internal/model"
)

// statusClientClosedRequest is the status that proxies log when the client disconnects before the response.
const statusClientClosedRequest = 499

// Refusal is an error that has its own status.
type Refusal struct {
	Status  int
	Message string
}

func (r *Refusal) Error() string { return r.Message }

// Refusef formats a Refusal.
func Refusef(status int, format string, args ...any) error {
	return &Refusal{Status: status, Message: fmt.Sprintf(format, args...)}
}

// Explain returns the status and message for an error. An internal error
// is logged, and its text is left out of the message.
func Explain(logger *slog.Logger, r *http.Request, err error) (status int, message string) {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Status, refusal.Message
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return http.StatusRequestEntityTooLarge, fmt.Sprintf("the request is larger than the limit of %d bytes", tooLarge.Limit)
	}
	if needed, ok := errors.AsType[*model.ConfirmationError](err); ok {
		return http.StatusConflict, needed.Error()
	}
	switch {
	case errors.Is(err, model.ErrUnreachable):
		return http.StatusUnprocessableEntity, err.Error()
	case errors.Is(err, model.ErrNotFound):
		return http.StatusNotFound, err.Error()
	case errors.Is(err, model.ErrForbidden):
		return http.StatusForbidden, err.Error()
	case errors.Is(err, model.ErrInvalid):
		return http.StatusBadRequest, err.Error()
	case errors.Is(r.Context().Err(), context.Canceled):
		return statusClientClosedRequest, "the request was broken off"
	}
	// The pattern, since a path may hold a secret.
	logger.Error("a request failed", "route", r.Pattern, "error", err)
	if r.Context().Err() != nil {
		return http.StatusServiceUnavailable, "the request took too long; try again"
	}
	return http.StatusInternalServerError, "the server failed; its log has the cause"
}

// BadBody maps an error from reading or decoding a request's body to a client error.
func BadBody(err error) error {
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return Refusef(http.StatusRequestTimeout, "the request took too long to arrive")
	}
	return model.Invalidf("cannot read the request: %w", err)
}
