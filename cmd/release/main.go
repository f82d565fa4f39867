// Command release builds lanset's release archives and their checksums:
//
//	go run ./cmd/release -version 1.0.0
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"
)

// program is the package that is released.
const program = "lanset/cmd/lanset"

// target is a GOOS and a GOARCH.
type target struct{ os, arch string }

func (t target) String() string { return t.os + "/" + t.arch }

var allTargets = []target{
	{"linux", "amd64"}, {"linux", "arm64"},
	{"darwin", "amd64"}, {"darwin", "arm64"},
	{"windows", "amd64"}, {"windows", "arm64"},
}

// A version ends up in file names and linker flags.
var goodVersion = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z.-]*$`)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, out, errOut io.Writer) int {
	flags := flag.NewFlagSet("release", flag.ContinueOnError)
	flags.SetOutput(errOut)
	version := flags.String("version", "devel", "the release's `number`, such as 1.0.0")
	dir := flags.String("out", "dist", "the `folder` for the archives")
	only := flags.String("targets", "", "build only this `list`, such as linux/amd64,windows (default: all six)")
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}
	targets, err := chooseTargets(*only)
	switch {
	case flags.NArg() > 0:
		err = fmt.Errorf("unexpected argument %q: see -help", flags.Arg(0))
	case !goodVersion.MatchString(*version):
		err = fmt.Errorf("bad version %q: use letters, digits, dots and dashes, such as 1.0.0", *version)
	}
	if err != nil {
		fmt.Fprintln(errOut, "release:", err)
		return 2
	}
	if err := release(*version, *dir, targets, out); err != nil {
		fmt.Fprintln(errOut, "release:", err)
		return 1
	}
	return 0
}

func chooseTargets(list string) ([]target, error) {
	if list == "" {
		return allTargets, nil
	}
	var chosen []target
	for word := range strings.SplitSeq(strings.ToLower(list), ",") {
		word = strings.TrimSpace(word)
		known := false
		for _, t := range allTargets {
			if word != t.os && word != t.String() {
				continue
			}
			known = true
			if !slices.Contains(chosen, t) {
				chosen = append(chosen, t)
			}
		}
		if !known {
			return nil, fmt.Errorf("unknown target %q: choose from %v", word, allTargets)
		}
	}
	return chosen, nil
}

func release(version, dir string, targets []target, out io.Writer) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "lanset-release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	b := builder{version: version, scratch: scratch}
	for _, t := range targets {
		a := archive{fmt.Sprintf("lanset-%s-%s-%s", version, t.os, t.arch), fstest.MapFS{}}
		write, extension := a.writeTar, ".tar.gz"
		if t.os == "windows" {
			write, extension = a.writeZip, ".zip"
		}
		var packed bytes.Buffer
		if err := errors.Join(b.addManual(a), b.addProgram(a, t), write(&packed)); err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
		path := filepath.Join(dir, a.folder+extension)
		if err := os.WriteFile(path, packed.Bytes(), 0o644); err != nil {
			return err
		}
		fmt.Fprintln(out, path)
	}
	return writeChecksums(dir, out)
}

// writeChecksums sums every archive in dir, so that a release can be built a few
// targets at a time.
func writeChecksums(dir string, out io.Writer) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, "lanset-") || !strings.HasSuffix(name, ".tar.gz") && !strings.HasSuffix(name, ".zip") {
			continue
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), name)
	}
	path := filepath.Join(dir, "SHA256SUMS")
	if err := os.WriteFile(path, sums.Bytes(), 0o644); err != nil {
		return err
	}
	fmt.Fprintln(out, path)
	return nil
}

// output runs a command, and puts what it complained of into the error.
func output(cmd *exec.Cmd) ([]byte, error) {
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, bytes.TrimSpace(complaint.Bytes()))
	}
	return out, nil
}
