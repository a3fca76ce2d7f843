//go:build !linux

package cli

import "io"

// readerLeft is false where only a failed write shows that a pipe's reader has left.
func readerLeft(io.Writer) bool { return false }
