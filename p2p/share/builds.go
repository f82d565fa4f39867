// Package share hands the program to guests who have no internet and no Go.
package share

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// maxBuilds bounds the files held open: a few releases of six builds each.
const maxBuilds = 48

// buildName matches a release archive, or a bare program named after its system.
// It admits no character that a shell or an address would treat specially.
var buildName = regexp.MustCompile(
	`^lanset[-_](?:[0-9A-Za-z.-]+[-_])?(linux|darwin|windows)[-_](amd64|arm64)(?:\.exe|\.zip|\.tar\.gz)?$`)

// build is one file on offer. It stays open, so that what is served is what was
// summed even if the name comes to mean another file.
type build struct {
	Name     string
	OS, Arch string
	Size     int64
	Sum      string
	file     *os.File
}

// Shelf is the set of builds on offer.
type Shelf struct{ builds []build }

// Open gathers the running program, and the builds in dir: by default its own folder.
func Open(dir string) (*Shelf, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot find this program's own file: %w", err)
	}
	dir = cmp.Or(dir, filepath.Dir(self))
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot look for other builds: %w", err)
	}
	own := "lanset-" + runtime.GOOS + "-" + runtime.GOARCH
	if runtime.GOOS == "windows" {
		own += ".exe"
	}
	s := new(Shelf)
	err = s.add(self, build{Name: own, OS: runtime.GOOS, Arch: runtime.GOARCH})
	for _, entry := range entries {
		name := entry.Name()
		match := buildName.FindStringSubmatch(name)
		// A link could lead to any file on the machine.
		if err == nil && match != nil && entry.Type().IsRegular() && name != own {
			err = s.add(filepath.Join(dir, name), build{Name: name, OS: match[1], Arch: match[2]})
		}
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Shelf) add(path string, b build) (err error) {
	if len(s.builds) == maxBuilds {
		return fmt.Errorf("more than %d builds lie in %s: move the old ones away", maxBuilds, filepath.Dir(path))
	}
	hash := sha256.New()
	if b.file, err = os.Open(path); err == nil {
		b.Size, err = io.Copy(hash, b.file)
		b.Sum = fmt.Sprintf("%x", hash.Sum(nil))
		s.builds = append(s.builds, b)
	}
	if err != nil {
		return fmt.Errorf("cannot share a build: %w", err)
	}
	return nil
}

// Checksums lists every build in the format of sha256sum.
func (s *Shelf) Checksums() (text string) {
	for _, b := range s.builds {
		text += b.Sum + "  " + b.Name + "\n"
	}
	return text
}

// Close releases the files, which were only read.
func (s *Shelf) Close() {
	for _, b := range s.builds {
		b.file.Close()
	}
}

// System names the machines that the build runs on, as their owners would.
func (b build) System() string {
	return cmp.Or(map[string]string{
		"darwin/arm64": "macOS, Apple silicon", "darwin/amd64": "macOS, Intel",
		"windows/amd64": "Windows, Intel or AMD", "windows/arm64": "Windows, ARM",
		"linux/amd64": "Linux, Intel or AMD", "linux/arm64": "Linux, ARM",
	}[b.OS+"/"+b.Arch], b.OS+", "+b.Arch)
}

// Megabytes is the size for the page.
func (b build) Megabytes() string { return fmt.Sprintf("%.1f MB", float64(b.Size)/1e6) }

// Commands fetches and starts the build in that system's terminal.
func (b build) Commands(host string) string {
	url := "http://" + host + "/" + b.Name
	folder := strings.TrimSuffix(strings.TrimSuffix(b.Name, ".zip"), ".tar.gz")
	switch archive := folder != b.Name; {
	case b.OS == "windows" && archive:
		return fmt.Sprintf("curl.exe -fO %s\ntar -xf %s\n.\\%s\\lanset.exe", url, b.Name, folder)
	case b.OS == "windows":
		return fmt.Sprintf("curl.exe -fo lanset.exe %s\n.\\lanset.exe", url)
	case archive:
		return fmt.Sprintf("curl -fO %s\ntar -xf %s\n./%s/lanset", url, b.Name, folder)
	default:
		return fmt.Sprintf("curl -fo lanset %s\nchmod +x lanset\n./lanset", url)
	}
}
