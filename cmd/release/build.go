package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// file is one member of an archive.
type file struct {
	name string // with slashes
	mode fs.FileMode
	data []byte
}

// builder makes the contents of one release's archives.
type builder struct{ version, scratch string }

// goTool runs the go command for a target.
func goTool(t target, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+t.os, "GOARCH="+t.arch, "CGO_ENABLED=0")
	out, err := output(cmd)
	return strings.TrimSpace(string(out)), err
}

// compile returns the path of the program for t. Asked twice, Go finds it up to date.
func (b builder) compile(t target) (string, error) {
	path := filepath.Join(b.scratch, t.os+"-"+t.arch, "lanset")
	if t.os == "windows" {
		path += ".exe"
	}
	_, err := goTool(t, "build", "-trimpath", "-ldflags", "-s -w -X main.version="+b.version, "-o", path, program)
	return path, err
}

// targetFiles are the program and its notices, which differ by system.
func (b builder) targetFiles(t target) ([]file, error) {
	path, err := b.compile(t)
	if err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, err := notices(t)
	if err != nil {
		return nil, err
	}
	return []file{{filepath.Base(path), 0o755, binary}, {"THIRD-PARTY-NOTICES.txt", 0o644, text}}, nil
}

// commonFiles are the shell completions, which the program itself prints, and the manual.
func (b builder) commonFiles() ([]file, error) {
	here := target{runtime.GOOS, runtime.GOARCH}
	root, err := goTool(here, "list", "-f", "{{.Module.Dir}}", program)
	if err != nil {
		return nil, fmt.Errorf("run this inside lanset's source folder: %w", err)
	}
	path, err := b.compile(here)
	if err != nil {
		return nil, err
	}
	var files []file
	for _, shell := range []struct{ name, file string }{
		{"bash", "lanset.bash"}, {"zsh", "_lanset"}, {"fish", "lanset.fish"}, {"powershell", "lanset.ps1"},
	} {
		script, err := output(exec.Command(path, "completion", shell.name))
		if err != nil {
			return nil, err
		}
		files = append(files, file{"completions/" + shell.file, 0o644, script})
	}

	source := os.DirFS(root)
	for _, pattern := range []string{"README.md", "LICENSE*", "docs/*.md", "docs/*/*.*", "docs/examples/pig/*.go"} {
		names, err := fs.Glob(source, pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			data, err := fs.ReadFile(source, name)
			if err != nil {
				return nil, err
			}
			files = append(files, file{name, 0o644, data})
		}
	}
	return files, nil
}
