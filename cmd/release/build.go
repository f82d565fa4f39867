package main

import (
	"archive/tar"
	"archive/zip"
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

// goTool runs the go command for a target.
func goTool(t target, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+t.os, "GOARCH="+t.arch, "CGO_ENABLED=0")
	out, err := output(cmd)
	return strings.TrimSpace(string(out)), err
}

// builder makes the contents of one release's archives.
type builder struct{ version, scratch string }

// compile returns the path of the program for t. Asked twice, Go finds it up to date.
func (b builder) compile(t target) (string, error) {
	built := filepath.Join(b.scratch, t.os+"-"+t.arch, "lanset")
	if t.os == "windows" {
		built += ".exe"
	}
	_, err := goTool(t, "build", "-trimpath", "-ldflags", "-s -w -X main.version="+b.version, "-o", built, program)
	return built, err
}

// addProgram adds the program and its notices, which differ by system.
func (b builder) addProgram(a archive, t target) error {
	built, err := b.compile(t)
	if err != nil {
		return err
	}
	binary, readErr := os.ReadFile(built)
	text, err := notices(t)
	a.add(filepath.Base(built), 0o755, binary)
	a.add("THIRD-PARTY-NOTICES.txt", 0o644, text)
	return errors.Join(readErr, err)
}

// addManual adds the manual, and the shell completions, which the program itself prints.
func (b builder) addManual(a archive) error {
	here := target{runtime.GOOS, runtime.GOARCH}
	root, err := goTool(here, "list", "-f", "{{.Module.Dir}}", program)
	if err != nil {
		return fmt.Errorf("run this inside lanset's source folder: %w", err)
	}
	built, err := b.compile(here)
	if err != nil {
		return err
	}
	for shell, name := range completions {
		script, err := output(exec.Command(built, "completion", shell))
		if err != nil {
			return err
		}
		a.add("completions/"+name, 0o644, script)
	}
	for _, pattern := range manual {
		names, _ := fs.Glob(os.DirFS(root), pattern) // only a malformed pattern fails
		for _, name := range names {
			data, err := os.ReadFile(filepath.Join(root, name))
			if err != nil {
				return err
			}
			a.add(name, 0o644, data)
		}
	}
	return nil
}
