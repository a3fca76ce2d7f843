package store

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

// freeSpace returns the bytes that are free on the disk of a file, or 0 if that is unknown.
func freeSpace(path string) (free uint64) {
	folder, err := windows.UTF16PtrFromString(filepath.Dir(path))
	if err != nil || windows.GetDiskFreeSpaceEx(folder, &free, nil, nil) != nil {
		return 0
	}
	return free
}
