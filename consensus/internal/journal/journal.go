// Package journal is an append-only file of checksummed frames that tells a
// write torn by a crash from damage done later.
//
// After one line that names the format, each frame is:
//
//	length   uint32  of the payload
//	durable  uint64  how much of the file had been synced when this was written
//	payload  uint32  CRC-32C of the payload
//	header   uint32  CRC-32C of the three fields above
//	the payload
//
// A bad frame is damage if a later one says that it had been synced. Otherwise
// nothing was promised on the strength of it, and it is cut off.
package journal

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"regexp"
)

const (
	family     = "lanset journal "
	magic      = family + "3\n"
	headerSize = 20
	// maxTail bytes may be unsynced, since they are kept in memory until then.
	maxTail = 1 << 20
)

// ErrDamaged is returned for a journal that a crash cannot explain.
var ErrDamaged = errors.New("the journal is damaged")

// readable matches the first line of every version. They all have the same frames.
var readable = regexp.MustCompile("^" + family + "[123]\n")

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Disk is one file.
type Disk interface {
	io.ReaderAt
	io.WriterAt
	Sync() error
	Truncate(size int64) error
}

// Journal appends to a Disk. What cannot be written is kept for the next try.
type Journal struct {
	disk    Disk
	durable int64  // bytes synced
	written int64  // bytes handed to the disk
	tail    []byte // the finished frames past durable
	open    []byte // the payload of the next frame
}

// Create starts a journal on an empty disk.
func Create(disk Disk) *Journal { return &Journal{disk: disk, tail: []byte(magic)} }

// Open calls visit with each frame's payload and the offset just past it, and
// then cuts off a torn tail. If it returns an error, the disk is untouched.
func Open(disk Disk, visit func(payload []byte, end int64) error) (*Journal, error) {
	data, err := io.ReadAll(io.NewSectionReader(disk, 0, math.MaxInt64))
	if err != nil {
		return nil, fmt.Errorf("reading the journal: %w", err)
	}
	if !readable.Match(data) {
		if bytes.HasPrefix(data, []byte(family)) && len(data) >= len(magic) {
			return nil, errors.New("the journal was written by a newer lanset: upgrade to resume it")
		}
		return nil, fmt.Errorf("%w: it does not start as one", ErrDamaged)
	}
	end := len(magic)
	for {
		payload, _, ok := frame(data[end:])
		if !ok {
			break
		}
		end += headerSize + len(payload)
		if err := visit(payload, int64(end)); err != nil {
			return nil, err
		}
	}
	if end == len(magic) {
		return nil, fmt.Errorf("%w: it holds no whole record", ErrDamaged)
	}
	for later := end + 1; later < len(data); later++ {
		if _, durable, ok := frame(data[later:]); ok && durable > uint64(end) {
			return nil, fmt.Errorf("%w at byte %d", ErrDamaged, end)
		}
	}
	// What was read may have reached only the page cache before the crash, and
	// the frames to come will say that it is durable.
	if !bytes.HasPrefix(data, []byte(magic)) {
		_, err = disk.WriteAt([]byte(magic), 0) // records of this version will follow
	}
	if err := errors.Join(err, disk.Truncate(int64(end)), disk.Sync()); err != nil {
		return nil, fmt.Errorf("recovering the journal: %w", err)
	}
	return &Journal{disk: disk, durable: int64(end), written: int64(end)}, nil
}

func frame(data []byte) (payload []byte, durable uint64, ok bool) {
	if len(data) < headerSize || crc32.Checksum(data[:16], castagnoli) != binary.BigEndian.Uint32(data[16:]) {
		return nil, 0, false
	}
	length := uint64(binary.BigEndian.Uint32(data))
	if length == 0 || length > uint64(len(data)-headerSize) {
		return nil, 0, false
	}
	payload = data[headerSize:][:length]
	ok = crc32.Checksum(payload, castagnoli) == binary.BigEndian.Uint32(data[12:])
	return payload, binary.BigEndian.Uint64(data[4:]), ok
}

// Append adds a record to the open frame.
func (j *Journal) Append(record []byte) { j.open = append(j.open, record...) }

// End finishes the open frame and returns the offset just past it.
func (j *Journal) End() int64 {
	if len(j.open) > 0 {
		start := len(j.tail)
		j.tail = binary.BigEndian.AppendUint32(j.tail, uint32(len(j.open)))
		j.tail = binary.BigEndian.AppendUint64(j.tail, uint64(j.durable))
		j.tail = binary.BigEndian.AppendUint32(j.tail, crc32.Checksum(j.open, castagnoli))
		j.tail = binary.BigEndian.AppendUint32(j.tail, crc32.Checksum(j.tail[start:], castagnoli))
		j.tail = append(j.tail, j.open...)
		j.open = j.open[:0]
	}
	return j.durable + int64(len(j.tail))
}

// Write hands everything to the disk. It then survives the process, but not
// the machine.
func (j *Journal) Write() error {
	if j.End()-j.durable > maxTail {
		return j.Sync()
	}
	return j.write()
}

func (j *Journal) write() error {
	end := j.End()
	if j.written == end {
		return nil
	}
	if _, err := j.disk.WriteAt(j.tail[j.written-j.durable:], j.written); err != nil {
		return err
	}
	j.written = end
	return nil
}

// Sync makes everything durable.
func (j *Journal) Sync() error {
	if err := j.write(); err != nil || j.written == j.durable {
		return err
	}
	if err := j.disk.Sync(); err != nil {
		// A failed sync may drop the dirty pages, so the next try writes them again.
		j.written = j.durable
		return err
	}
	j.durable, j.tail = j.written, nil
	return nil
}

// Read returns the records between two offsets that End or Open gave.
func (j *Journal) Read(from, to int64) ([]byte, error) {
	data := make([]byte, to-from)
	stored := min(max(j.durable-from, 0), to-from)
	if n, err := j.disk.ReadAt(data[:stored], from); int64(n) < stored {
		return nil, fmt.Errorf("reading the journal: %w", err)
	}
	copy(data[stored:], j.tail[max(from-j.durable, 0):])
	var records []byte
	for len(data) > 0 {
		payload, _, ok := frame(data)
		if !ok {
			return nil, fmt.Errorf("%w at byte %d", ErrDamaged, to-int64(len(data)))
		}
		records, data = append(records, payload...), data[headerSize+len(payload):]
	}
	return records, nil
}
