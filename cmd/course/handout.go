package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"
)

// marker ends the doc comment of each function that a student writes.
const marker = "//course:write"

var (
	// handedOut leaves out the history, CI, and whatever else lies in a lecturer's checkout.
	handedOut = regexp.MustCompile(`^(go\.mod|go\.sum|[A-Z]+\.md|cmd|consensus|docs|engine|internal|p2p|ui)(/|$)`)
	// withheld are the answers, and the tests that need them.
	withheld = regexp.MustCompile(`(/\.|/node_modules$|/key\.md$|/breaks$|\.patch$|/(breaks|labs_linux|course)_test\.go$)`)
)

// handout copies the source to dir, with skeletons in place of the assignments' files.
func handout(source, dir string, chosen []assignment) error {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty: name a new folder, so that nobody's work is overwritten", dir)
	}
	files := fstest.MapFS{} // read first, since dir may lie inside the source
	err := fs.WalkDir(os.DirFS(source), ".", func(name string, entry fs.DirEntry, err error) error {
		switch wanted := name == "." || handedOut.MatchString(name) && !withheld.MatchString(name); {
		case err != nil:
		case !wanted && entry.IsDir():
			return fs.SkipDir
		case wanted && entry.Type().IsRegular():
			var data []byte
			data, err = os.ReadFile(filepath.Join(source, name))
			if err == nil && slices.ContainsFunc(chosen, func(a assignment) bool { return a.file == name }) {
				data, err = skeleton(name, data)
			}
			files[name] = &fstest.MapFile{Data: data}
		}
		return err
	})
	if err != nil {
		return err
	}
	return os.CopyFS(dir, files)
}

// skeleton empties the marked functions of a file, and drops the imports that only they used.
func skeleton(name string, source []byte) ([]byte, error) {
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	replace := func(node ast.Node, text string) {
		source = slices.Concat(source[:node.Pos()-file.FileStart], []byte(text), source[node.End()-file.FileStart:])
	}
	used := map[string]bool{}
	for _, decl := range slices.Backward(file.Decls) {
		if f, ok := decl.(*ast.FuncDecl); ok && f.Doc != nil && f.Doc.List[len(f.Doc.List)-1].Text == marker {
			replace(f.Body, fmt.Sprintf("{\npanic(\"%s is not written yet\")\n}", f.Name))
			f.Body = nil
		}
		for node := range ast.Preorder(decl) {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				used[fmt.Sprint(selector.X)] = true
			}
		}
	}
	for _, spec := range slices.Backward(file.Imports) {
		if name := path.Base(strings.TrimSuffix(strings.Trim(spec.Path.Value, `"`), "/v2")); !used[name] {
			replace(spec, "// "+spec.Path.Value)
		}
	}
	return format.Source(bytes.TrimSpace(source))
}
