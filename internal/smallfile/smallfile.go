// Package smallfile reads a whole file of a bounded size, so that a wrong file,
// such as a disk image, is refused before it fills the memory.
package smallfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/dustin/go-humanize"
)

// MaxTranscript is the limit for a transcript, in bytes. It is far beyond any real table.
const MaxTranscript = 256 << 20

// ErrTooLarge is wrapped by the error for a file that is over its limit.
var ErrTooLarge = errors.New("too large")

// Read is os.ReadFile for a file of at most limit bytes, which is a whole number of KiB or MiB.
func Read(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() <= limit {
		// A pipe or a device has no size, so the reading is bounded too.
		data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		if n, err := data.ReadFrom(io.LimitReader(file, limit+1)); n <= limit {
			return data.Bytes(), err
		}
	}
	return nil, fmt.Errorf("%s is %w: the limit is %s", path, ErrTooLarge, humanize.IBytesN(uint64(limit), 1))
}
