package main

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var legalName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([-_][a-z0-9-]+)?(\.txt|\.md)?$`)

const noticesHead = `lanset for %s contains the following work by others, each under its own terms.
None of it was changed. "go mod download MODULE@VERSION" fetches a module's source.
`

// notices gathers the terms of Go itself and of every module linked for a target.
// go.mod would list too much: test libraries, and other systems' modules.
func notices(target string) ([]byte, error) {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}"
	packages, listErr := goTool(target, "list", "-deps", "-f", format, program)
	env, err := goTool(target, "env", "GOVERSION", "GOROOT")
	if err := cmp.Or(listErr, err); err != nil {
		return nil, err
	}
	goVersion, goRoot, _ := strings.Cut(strings.TrimSpace(env), "\n")
	_, noLicence := os.Stat(filepath.Join(goRoot, "LICENSE"))

	folders := map[string][]string{} // in which each module's terms may lie
	for line := range strings.Lines(packages) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		module, root := fields[0], fields[1]
		// A package may bring terms of its own, or sit below a folder that does.
		for dir := fields[2]; len(dir) >= len(root); dir = filepath.Dir(dir) {
			folders[module] = append(folders[module], dir)
		}
		// Some packagers move Go's licence away. Its own modules carry the same one.
		if noLicence != nil && strings.HasPrefix(module, "golang.org/x/sys@") {
			goRoot = root
		}
	}
	folders["Go's runtime and standard library, "+goVersion] = []string{goRoot}

	text := fmt.Appendf(nil, noticesHead, target)
	for _, module := range slices.Sorted(maps.Keys(folders)) {
		own, err := terms(folders[module])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", module, err)
		}
		text = fmt.Appendf(text, "\n%s\n%s\n%[1]s\n%[3]s", strings.Repeat("=", 78), module, own)
	}
	return text, nil
}

// terms reads the legal files in some folders of one module, of which one is its root.
func terms(folders []string) (text []byte, err error) {
	slices.Sort(folders)
	root := folders[0]
	for _, dir := range slices.Compact(folders) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !legalName.MatchString(entry.Name()) {
				continue
			}
			path := filepath.Join(dir, entry.Name())
			data, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "\n[%s]\n\n%s\n", filepath.ToSlash(path[len(root)+1:]), bytes.TrimRight(data, "\r\n"))
		}
	}
	if text == nil {
		return nil, fmt.Errorf("no licence file in %s: find out its terms before shipping it", root)
	}
	return text, nil
}
