//go:build unix

package store

import "golang.org/x/sys/unix"

// freeSpace returns the bytes that are free on the disk of a file, or 0 if that is unknown.
func freeSpace(path string) uint64 {
	var stat unix.Statfs_t
	if unix.Statfs(path, &stat) != nil {
		return 0
	}
	return stat.Bavail * uint64(stat.Bsize)
}
