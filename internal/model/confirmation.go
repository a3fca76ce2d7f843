package model

import "strings"

// ConfirmationError means that nothing was changed, because the change has
// consequences that the user must agree to first. It is of the class ErrInvalid.
type ConfirmationError struct {
	// Question names the change, and can be answered with yes or no.
	Question string
	// Consequences are whole sentences.
	Consequences []string
}

func (e *ConfirmationError) Error() string {
	return "this needs a confirmation: " + e.Question + " " + strings.Join(e.Consequences, " ")
}

func (e *ConfirmationError) Unwrap() error { return ErrInvalid }
