package store

import (
	"io"
	"os"
)

// maxAhead bytes of zeros, or a quarter of its size, follow a journal's end.
const maxAhead = 64 << 10

// JournalFile is a journal that is quick to sync. A sync that makes a file longer
// must also commit the file system's own log, which every process on the machine
// queues for. So the file grows in steps, and most syncs write data alone. To a
// reader the zeros are a torn tail.
type JournalFile struct {
	*os.File
	size int64 // 0 if not known
}

// WriteAt adds zeros after a write that reaches the end of the file.
func (f *JournalFile) WriteAt(data []byte, offset int64) (int, error) {
	n, err := f.File.WriteAt(data, offset)
	if f.size == 0 && err == nil {
		f.size, err = f.Seek(0, io.SeekEnd)
	}
	if end := offset + int64(n); err == nil && end >= f.size {
		// With no room for the zeros, the data is still safe.
		padded, _ := f.File.WriteAt(make([]byte, min(end/4, maxAhead)), end)
		f.size = end + int64(padded)
	}
	return n, err
}

// Truncate cuts the file to a size.
func (f *JournalFile) Truncate(size int64) error {
	f.size = 0
	return f.File.Truncate(size)
}
