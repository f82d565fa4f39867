// Package atomicfile replaces a file so that a reader, or a crash, finds either
// all of the old content or all of the new.
package atomicfile

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// Write replaces the file at path. It follows a symbolic link and keeps the
// file's permissions, as an editor would.
func Write(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	if old, err := os.Stat(path); err == nil {
		// Some file systems have no permissions, and the content matters more.
		_ = temp.Chmod(old.Mode().Perm())
	}
	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	// Windows refuses a rename while a reader holds the file, so robustio retries.
	return robustio.Rename(temp.Name(), path)
}
