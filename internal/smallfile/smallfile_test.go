package smallfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	_, err := Read(path, 1<<10)
	require.ErrorIs(t, err, fs.ErrNotExist)

	require.NoError(t, os.WriteFile(path, make([]byte, 1<<10), 0o600))
	data, err := Read(path, 1<<10)
	require.NoError(t, err)
	assert.Len(t, data, 1<<10)

	require.NoError(t, os.Truncate(path, 1<<20+1))
	_, err = Read(path, 1<<10)
	require.ErrorIs(t, err, ErrTooLarge)
	assert.ErrorContains(t, err, "the limit is 1 KiB")
	_, err = Read(path, 1<<20)
	assert.ErrorContains(t, err, "the limit is 1 MiB")
}
