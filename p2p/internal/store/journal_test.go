package store

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAJournalSeldomGrowsAndKeepsAllThatWasWritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	file, err := os.Create(path)
	require.NoError(t, err)
	defer file.Close()
	journal := &JournalFile{File: file}
	record, sizes := bytes.Repeat([]byte("x"), 100), map[int64]bool{}
	for i := range int64(1000) {
		_, err := journal.WriteAt(record, 100*i)
		require.NoError(t, err)
		info, err := file.Stat()
		require.NoError(t, err)
		sizes[info.Size()] = true
	}
	require.NoError(t, journal.Sync())
	assert.Less(t, len(sizes), 40)
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, bytes.Repeat(record, 1000), bytes.TrimRight(data, "\x00"))
}

func TestAWriteInsideAJournalLeavesTheRestAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal")
	require.NoError(t, os.WriteFile(path, []byte("lanset journal 2\nrecords"), 0o600))
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	require.NoError(t, err)
	defer file.Close()
	_, err = (&JournalFile{File: file}).WriteAt([]byte("lanset journal 3\n"), 0)
	require.NoError(t, err)
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "lanset journal 3\nrecords", string(data))
}
