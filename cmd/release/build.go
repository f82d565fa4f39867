package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"testing/fstest"
	"time"
)

// stamp is every member's date, so that one source gives one checksum.
var stamp = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

// manual names the files of the source that an archive holds.
var manual = []string{"[A-Z]*.md", "LICENSE*", "docs/*.md", "docs/*/*.*", "docs/examples/*/*.*"}

// completions names the file for each shell's script.
var completions = map[string]string{
	"bash": "lanset.bash", "zsh": "_lanset", "fish": "lanset.fish", "powershell": "lanset.ps1",
}

// An archive is one target's files, all in one folder.
type archive struct {
	folder string
	files  fstest.MapFS
}

func (a archive) add(name string, mode fs.FileMode, data []byte) {
	name = path.Join(a.folder, name)
	a.files[name] = &fstest.MapFile{Data: data, Mode: mode, ModTime: stamp}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		a.files[dir] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: stamp}
	}
}

func (a archive) writeTar(w io.Writer) error {
	squeezed := gzip.NewWriter(w)
	packed := tar.NewWriter(squeezed)
	return errors.Join(packed.AddFS(a.files), packed.Close(), squeezed.Close())
}

func (a archive) writeZip(w io.Writer) error {
	packed := zip.NewWriter(w)
	return errors.Join(packed.AddFS(a.files), packed.Close())
}

// goTool runs the go command for a target, and puts what it complained of into the error.
func goTool(target string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+path.Dir(target), "GOARCH="+path.Base(target), "CGO_ENABLED=0")
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %w\n%s", cmd, err, bytes.TrimSpace(exit.Stderr))
	}
	return string(out), err
}

// addProgram adds the program and its notices, which differ by system.
func (a archive) addProgram(name, version, target string) error {
	scratch, err := os.MkdirTemp("", "lanset-release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	built := filepath.Join(scratch, name)
	_, buildErr := goTool(target, "build", "-trimpath", "-ldflags", "-s -w -X main.version="+version, "-o", built, program)
	binary, readErr := os.ReadFile(built)
	text, err := notices(target)
	a.add(name, 0o755, binary)
	a.add("THIRD-PARTY-NOTICES.txt", 0o644, text)
	return cmp.Or(buildErr, readErr, err)
}

// addManual adds the manual, and the shell completions, which the program itself prints.
func (a archive) addManual() error {
	const here = runtime.GOOS + "/" + runtime.GOARCH
	root, err := goTool(here, "list", "-f", "{{.Module.Dir}}", program)
	if err != nil {
		return fmt.Errorf("run this inside lanset's source folder: %w", err)
	}
	for shell, name := range completions {
		script, err := goTool(here, "run", "-trimpath", program, "completion", shell)
		if err != nil {
			return err
		}
		a.add("completions/"+name, 0o644, []byte(script))
	}
	source := os.DirFS(strings.TrimSpace(root))
	for _, pattern := range manual {
		names, _ := fs.Glob(source, pattern) // only a malformed pattern fails
		for _, name := range names {
			data, err := fs.ReadFile(source, name)
			if err != nil {
				return err
			}
			a.add(name, 0o644, data)
		}
	}
	return nil
}
