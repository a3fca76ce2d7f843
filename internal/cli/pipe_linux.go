package cli

import (
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// closedEarly reports whether output is a pipe that its reader closes without
// waiting for the end, as head does. It waits until the pipe has been empty for
// a moment, but not for ever: a parent may read only after this process has ended.
func closedEarly(output io.Writer) bool {
	const step, emptyFor, longest = 10 * time.Millisecond, 200 * time.Millisecond, 3 * time.Second
	file, isFile := output.(*os.File)
	if !isFile {
		return false
	}
	if info, err := file.Stat(); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
		return false
	}
	pipe := []unix.PollFd{{Fd: int32(file.Fd())}} //nolint:gosec // A descriptor is a small number.
	for start, lastUnread := time.Now(), time.Now(); time.Since(lastUnread) < emptyFor && time.Since(start) < longest; {
		if _, err := unix.Poll(pipe, int(step.Milliseconds())); err == nil && pipe[0].Revents&unix.POLLERR != 0 {
			return true
		}
		if unread, err := unix.IoctlGetInt(int(pipe[0].Fd), unix.TIOCINQ); err == nil && unread > 0 {
			lastUnread = time.Now()
		}
	}
	return false
}
