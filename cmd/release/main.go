// Command release builds lanset's release archives and their checksums:
//
//	go run ./cmd/release -version 1.0.0
package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"
)

// program is the package that is released.
const program = "lanset/cmd/lanset"

// A target is a GOOS/GOARCH.
var allTargets = []string{
	"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64",
}

var (
	// A version ends up in file names and linker flags.
	goodVersion = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z.-]*$`)
	archiveName = regexp.MustCompile(`^lanset-.*\.(tar\.gz|zip)$`)
)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, out, errOut io.Writer) int {
	flags := flag.NewFlagSet("release", flag.ExitOnError)
	version := flags.String("version", "devel", "the release's `number`, such as 1.0.0")
	dir := flags.String("out", "dist", "the `folder` for the archives")
	only := flags.String("targets", "", "build only this `list`, such as linux/amd64,windows (default: all six)")
	_ = flags.Parse(args) // which exits at a mistake
	targets, err := chooseTargets(*only)
	code := 2
	switch {
	case flags.NArg() > 0:
		err = fmt.Errorf("unexpected argument %q: see -help", flags.Arg(0))
	case !goodVersion.MatchString(*version):
		err = fmt.Errorf("bad version %q: use letters, digits, dots and dashes, such as 1.0.0", *version)
	case err == nil:
		code, err = 1, release{*version, *dir, out}.build(targets)
	}
	if err == nil {
		return 0
	}
	fmt.Fprintln(errOut, "release:", err)
	return code
}

func chooseTargets(list string) (chosen []string, err error) {
	if list == "" {
		return allTargets, nil
	}
	for word := range strings.SplitSeq(strings.ToLower(list), ",") {
		word = strings.TrimSpace(word)
		named := slices.DeleteFunc(slices.Clone(allTargets), func(t string) bool { return word != t && word != path.Dir(t) })
		if len(named) == 0 {
			return nil, fmt.Errorf("unknown target %q: choose from %v", word, allTargets)
		}
		chosen = append(chosen, named...)
	}
	slices.Sort(chosen)
	return slices.Compact(chosen), nil
}

type release struct {
	version, dir string
	out          io.Writer // is told of each file
}

func (r release) build(targets []string) error {
	if err := os.MkdirAll(r.dir, 0o755); err != nil {
		return err
	}
	for _, target := range targets {
		a := archive{"lanset-" + r.version + "-" + strings.ReplaceAll(target, "/", "-"), fstest.MapFS{}}
		binary, write, extension := "lanset", a.writeTar, ".tar.gz"
		if path.Dir(target) == "windows" {
			binary, write, extension = "lanset.exe", a.writeZip, ".zip"
		}
		var packed bytes.Buffer
		if err := cmp.Or(a.addManual(), a.addProgram(binary, r.version, target), write(&packed)); err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		if err := r.save(a.folder+extension, packed.Bytes()); err != nil {
			return err
		}
	}
	return r.saveChecksums()
}

// saveChecksums sums every archive in the folder, so that a release can be built a few
// targets at a time.
func (r release) saveChecksums() error {
	entries, err := os.ReadDir(r.dir)
	if err != nil {
		return err
	}
	var sums []byte
	for _, entry := range entries {
		if name := entry.Name(); archiveName.MatchString(name) {
			data, err := os.ReadFile(filepath.Join(r.dir, name))
			if err != nil {
				return err
			}
			sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), name)
		}
	}
	return r.save("SHA256SUMS", sums)
}

func (r release) save(name string, data []byte) error {
	name = filepath.Join(r.dir, name)
	err := os.WriteFile(name, data, 0o644)
	if err == nil {
		fmt.Fprintln(r.out, name)
	}
	return err
}
