package store

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// Sync makes the data and the file's length durable, but not its times.
func (f *JournalFile) Sync() error {
	for {
		if err := unix.Fdatasync(int(f.Fd())); !errors.Is(err, unix.EINTR) {
			return os.NewSyscallError("fdatasync", err)
		}
	}
}
