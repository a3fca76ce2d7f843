//go:build !linux

package cli

import "io"

// closedEarly is false where only a failed write shows that a pipe was closed.
func closedEarly(io.Writer) bool { return false }
