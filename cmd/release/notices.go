package main

import (
	"bytes"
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

// module is one linked module, and the folders in which its terms may lie.
type module struct {
	root    string
	folders map[string]bool
}

// notices gathers the terms of Go itself and of every module linked for t.
// go.mod would list too much: test libraries, and other systems' modules.
func notices(t target) ([]byte, error) {
	modules, err := linkedModules(t)
	if err != nil {
		return nil, err
	}
	env, err := goTool(t, "env", "GOVERSION", "GOROOT")
	if err != nil {
		return nil, err
	}
	goVersion, goRoot, _ := strings.Cut(env, "\n")
	if _, err := os.Stat(filepath.Join(goRoot, "LICENSE")); err != nil {
		// Some packagers move Go's licence away. Its own modules carry the same one.
		for name, m := range modules {
			if strings.HasPrefix(name, "golang.org/x/sys@") {
				goRoot = m.root
			}
		}
	}
	modules["Go's runtime and standard library, "+goVersion] = module{goRoot, map[string]bool{goRoot: true}}

	text := fmt.Appendf(nil, noticesHead, t)
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		terms, err := modules[name].terms()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		rule := strings.Repeat("=", 78)
		text = fmt.Appendf(text, "\n%s\n%s\n%s\n%s", rule, name, rule, terms)
	}
	return text, nil
}

func linkedModules(t target) (map[string]module, error) {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}"
	list, err := goTool(t, "list", "-deps", "-f", format, program)
	if err != nil {
		return nil, err
	}
	modules := map[string]module{}
	for line := range strings.SplitSeq(list, "\n") {
		fields := strings.Split(line, "\t")
		if len(fields) != 3 {
			continue
		}
		name, root := fields[0], fields[1]
		if modules[name].folders == nil {
			modules[name] = module{root, map[string]bool{}}
		}
		// A package may bring terms of its own, or sit below a folder that does.
		for dir := fields[2]; len(dir) >= len(root); dir = filepath.Dir(dir) {
			modules[name].folders[dir] = true
		}
	}
	return modules, nil
}

func (m module) terms() ([]byte, error) {
	var text []byte
	for _, dir := range slices.Sorted(maps.Keys(m.folders)) {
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
			text = fmt.Appendf(text, "\n[%s]\n\n%s\n", filepath.ToSlash(path[len(m.root)+1:]), bytes.TrimRight(data, "\r\n"))
		}
	}
	if text == nil {
		return nil, fmt.Errorf("no licence file in %s: find out its terms before shipping it", m.root)
	}
	return text, nil
}
