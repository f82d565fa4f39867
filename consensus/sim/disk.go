package sim

import (
	"bytes"
	"errors"
	"math/rand/v2"
)

var (
	errFull      = errors.New("no space left on device")
	errPowerLoss = errors.New("the power failed")
)

// disk is one file, of which only what was synced is sure to survive a crash.
type disk struct {
	data   []byte
	synced int
	full   bool
	dying  bool // the power fails during the next sync
	dead   bool
}

func (d *disk) ReadAt(p []byte, offset int64) (int, error) {
	return bytes.NewReader(d.data).ReadAt(p, offset)
}

func (d *disk) WriteAt(p []byte, offset int64) (n int, err error) {
	if d.full {
		p, err = p[:len(p)/2], errFull
	}
	if end := int(offset) + len(p); end > len(d.data) {
		d.data = append(d.data, make([]byte, end-len(d.data))...)
	}
	return copy(d.data[offset:], p), err
}

func (d *disk) Sync() error {
	if d.dead = d.dying; d.dead {
		return errPowerLoss
	}
	d.synced = len(d.data)
	return nil
}

func (d *disk) Truncate(size int64) error {
	d.data, d.synced = d.data[:size], min(d.synced, int(size))
	return nil
}

// crash keeps, loses or tears what was not synced, and says which it did.
func (d *disk) crash(random *rand.Rand) string {
	d.full, d.dying, d.dead = false, false, false
	unsynced := d.data[d.synced:]
	if len(unsynced) == 0 {
		return ""
	}
	at := random.IntN(len(unsynced))
	switch random.IntN(4) {
	case 0:
		d.data = d.data[:d.synced]
		return "lost writes"
	case 1:
		d.data = d.data[:d.synced+at]
		return "torn write"
	case 2:
		// A later block reached the disk, and an earlier one did not.
		clear(unsynced[at:min(at+1+random.IntN(64), len(unsynced))])
		return "torn write"
	}
	return ""
}
