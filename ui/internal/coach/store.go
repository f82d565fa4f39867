package coach

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"lanset/internal/atomicfile"
	"lanset/internal/smallfile"
)

const (
	fileVersion = 1
	maxDrills   = 1000    // the oldest is dropped after that
	maxFile     = 1 << 20 // bytes: more than twice what so many drills take
)

// Record is one drill that ran its whole time.
type Record struct {
	Ended   time.Time     `json:"ended"`
	Found   int           `json:"found"`
	Wrong   int           `json:"wrong"`
	Skipped int           `json:"skipped"`
	Median  time.Duration `json:"median_ns"`
	// ByKind has the median for each Kind.Differs that was found.
	ByKind map[uint8]time.Duration `json:"median_ns_by_kind"`
}

type drillsFile struct {
	Version int      `json:"version"`
	Drills  []Record `json:"drills"`
}

func readDrills(path string) ([]Record, error) {
	var file drillsFile
	data, err := smallfile.Read(path, maxFile)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("cannot read your drills, so no more are kept: %w", err)
	case json.Unmarshal(data, &file) != nil || file.Version < fileVersion:
		return nil, fmt.Errorf("the file %s is damaged: delete it, and drills are kept again", path)
	case file.Version > fileVersion:
		return nil, fmt.Errorf("the file %s is from a later lanset: upgrade, and drills are kept again", path)
	}
	return file.Drills, nil
}

func writeDrills(path string, drills []Record) error {
	data, err := json.Marshal(drillsFile{fileVersion, drills})
	if err == nil {
		err = cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), atomicfile.Write(path, data))
	}
	if err != nil {
		return fmt.Errorf("cannot save the drill: %w", err)
	}
	return nil
}
