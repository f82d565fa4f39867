package journal

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type memory struct {
	data    []byte
	syncErr error
}

func (m *memory) ReadAt(p []byte, at int64) (int, error) {
	return bytes.NewReader(m.data).ReadAt(p, at)
}
func (m *memory) WriteAt(p []byte, at int64) (int, error) {
	m.data = append(m.data[:at], p...)
	return len(p), nil
}
func (m *memory) Sync() error               { return m.syncErr }
func (m *memory) Truncate(size int64) error { m.data = m.data[:size]; return nil }

func read(disk Disk) (frames []string, err error) {
	_, err = Open(disk, func(payload []byte, _ int64) error { frames = append(frames, string(payload)); return nil })
	return frames, err
}

// sample has two synced frames, and two that were only written.
func sample(t testing.TB) (disk *memory, ends []int64) {
	disk = &memory{}
	j := Create(disk)
	for i, record := range []string{"one", "two", "three", "four"} {
		j.Append([]byte(record))
		require.NoError(t, j.Write())
		if i < 2 {
			require.NoError(t, j.Sync())
		}
		ends = append(ends, j.End())
	}
	return disk, ends
}

func TestAChangeIsDamageWhereItWasSyncedAndATornTailElsewhere(t *testing.T) {
	whole, ends := sample(t)
	for at := range whole.data {
		disk := &memory{data: slices.Clone(whole.data)}
		disk.data[at] ^= 0x40
		before := slices.Clone(disk.data)
		frames, err := read(disk)
		switch at := int64(at); {
		case at < ends[1]:
			require.Error(t, err, "byte %d", at)
			assert.Equal(t, before, disk.data)
		case at < ends[2]:
			require.NoError(t, err)
			assert.Equal(t, []string{"one", "two"}, frames)
			assert.Len(t, disk.data, int(ends[1]))
		default:
			require.NoError(t, err)
			assert.Equal(t, []string{"one", "two", "three"}, frames)
		}
	}
}

func TestANewerFormatSaysToUpgrade(t *testing.T) {
	_, err := read(&memory{data: []byte("lanset journal 4\nwhatever")})
	require.ErrorContains(t, err, "upgrade")
}

func TestAFailedSyncIsWrittenAgain(t *testing.T) {
	disk := &memory{syncErr: errors.New("input/output error")}
	j := Create(disk)
	j.Append([]byte("one"))
	require.Error(t, j.Sync())
	clear(disk.data)
	records, err := j.Read(int64(len(magic)), j.End())
	require.NoError(t, err)
	assert.Equal(t, "one", string(records))

	disk.syncErr = nil
	require.NoError(t, j.Sync())
	frames, err := read(disk)
	require.NoError(t, err)
	assert.Equal(t, []string{"one"}, frames)
}

func FuzzOpen(f *testing.F) {
	disk, _ := sample(f)
	f.Add(disk.data)
	f.Fuzz(func(t *testing.T, data []byte) {
		disk := &memory{data: slices.Clone(data)}
		frames, err := read(disk)
		if err != nil {
			assert.Equal(t, data, disk.data)
			return
		}
		again, err := read(disk)
		require.NoError(t, err)
		assert.Equal(t, frames, again)
	})
}

// A spectator promises nothing, so it never asks for a sync.
func TestAJournalThatIsOnlyWrittenDoesNotStayInMemory(t *testing.T) {
	j := Create(&memory{})
	for range 8 {
		j.Append(make([]byte, maxTail/2))
		require.NoError(t, j.Write())
		assert.LessOrEqual(t, len(j.tail), maxTail)
	}
}
