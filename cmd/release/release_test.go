package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type file struct {
	name string
	mode fs.FileMode
	data []byte
}

func unpack(t *testing.T, archive []byte, isZip bool) map[string]file {
	t.Helper()
	files := map[string]file{}
	keep := func(name string, mode fs.FileMode, r io.Reader) {
		data, err := io.ReadAll(r)
		require.NoError(t, err)
		if !mode.IsDir() {
			files[name] = file{name, mode, data}
		}
	}
	if isZip {
		members, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
		require.NoError(t, err)
		for _, member := range members.File {
			r, err := member.Open()
			require.NoError(t, err)
			keep(member.Name, member.Mode(), r)
		}
		return files
	}
	plain, err := gzip.NewReader(bytes.NewReader(archive))
	require.NoError(t, err)
	for members := tar.NewReader(plain); ; {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		require.NoError(t, err)
		keep(header.Name, header.FileInfo().Mode(), members)
	}
}

func TestReleaseForThisSystem(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the whole program")
	}
	dir := t.TempDir()
	var complaint bytes.Buffer
	args := []string{"-version", "1.2.3", "-out", dir, "-targets", runtime.GOOS + "/" + runtime.GOARCH}
	require.Equal(t, 0, run(args, io.Discard, &complaint), complaint.String())

	folder := "lanset-1.2.3-" + runtime.GOOS + "-" + runtime.GOARCH
	name, binary := folder+".tar.gz", "lanset"
	if runtime.GOOS == "windows" {
		name, binary = folder+".zip", "lanset.exe"
	}
	archive, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	sums, err := os.ReadFile(filepath.Join(dir, "SHA256SUMS"))
	require.NoError(t, err)
	assert.Equal(t, fmt.Sprintf("%x  %s\n", sha256.Sum256(archive), name), string(sums))

	files := unpack(t, archive, runtime.GOOS == "windows")
	for _, script := range []string{"lanset.bash", "_lanset", "lanset.fish", "lanset.ps1"} {
		assert.Contains(t, string(files[folder+"/completions/"+script].data), "__complete", "%s asks the program", script)
	}
	for _, page := range []string{"install.md", "images/game.png", "labs/key.md", "examples/bot.py", "examples/pig/main.go"} {
		assert.Contains(t, files, folder+"/docs/"+page)
	}

	assert.Contains(t, files, folder+"/CHANGELOG.md")
	built, path := files[folder+"/"+binary], filepath.Join(t.TempDir(), binary)
	require.NoError(t, os.WriteFile(path, built.data, built.mode))
	said, err := exec.Command(path, "version").Output()
	require.NoError(t, err)
	assert.Contains(t, string(said), "lanset 1.2.3 ")

	// The linker's own record says which modules the notices must name.
	info, err := buildinfo.ReadFile(path)
	require.NoError(t, err)
	text := string(files[folder+"/THIRD-PARTY-NOTICES.txt"].data)
	for _, dep := range info.Deps {
		assert.Contains(t, text, "=\n"+dep.Path+"@"+dep.Version+"\n=")
	}
	assert.Contains(t, text, "standard library, "+info.GoVersion)
	assert.Equal(t, 2*(len(info.Deps)+1), strings.Count(text, "\n"+strings.Repeat("=", 78)+"\n"), "a module that is not linked")
}

func TestBothFormatsKeepNamesModesAndContents(t *testing.T) {
	a := archive{"top", fstest.MapFS{}}
	a.add("lanset", 0o755, []byte("program"))
	a.add("docs/a.md", 0o644, []byte("text"))
	for isZip, write := range map[bool]func(io.Writer) error{false: a.writeTar, true: a.writeZip} {
		var archive bytes.Buffer
		require.NoError(t, write(&archive))
		assert.Equal(t, map[string]file{
			"top/lanset":    {"top/lanset", 0o755, []byte("program")},
			"top/docs/a.md": {"top/docs/a.md", 0o644, []byte("text")},
		}, unpack(t, archive.Bytes(), isZip))
	}
}

func TestChooseTargets(t *testing.T) {
	got, err := chooseTargets("Linux/arm64, windows,windows/amd64")
	require.NoError(t, err)
	assert.Equal(t, []string{"linux/arm64", "windows/amd64", "windows/arm64"}, got)
}

func TestWrongUsage(t *testing.T) {
	for want, args := range map[string][]string{
		`unknown target "plan9"`: {"-targets", "plan9"},
		`bad version "../1"`:     {"-version", "../1"},
		`unexpected argument`:    {"1.0.0"},
	} {
		var complaint bytes.Buffer
		assert.Equal(t, 2, run(args, io.Discard, &complaint))
		assert.Contains(t, complaint.String(), want)
	}
}

func TestModuleWithoutTermsStopsTheRelease(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "license.go"), []byte("package license"), 0o644))
	_, err := terms([]string{dir})
	assert.ErrorContains(t, err, "no licence file")
}
