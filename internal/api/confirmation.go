package api

import "github.com/idemfeed/idem/internal/library"

// confirmation is part of the input of each operation that may need the user's agreement.
type confirmation struct {
	Confirm bool `query:"confirm" doc:"Agree to the consequences that an answer with the status 409 has listed."`
}

func (in confirmation) library(c call) *library.Library {
	if in.Confirm {
		return c.library.Confirmed()
	}
	return c.library
}
