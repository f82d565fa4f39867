package sim

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
)

// A break is a patch that puts one mistake into the program. Its first lines name the
// check that must then fail, a seed that fails it, and perhaps an ordinary test that does.
//
// Building the program once for each would take many minutes. So the breaks that only
// change the bodies of functions share one build, in which each such function begins
// with "if this break is on, run the broken body instead".

var (
	runBreaks = flag.Bool("breaks", false, "build the deliberate breaks, and require each to be caught")
	huntFor   = flag.Uint64("hunt", 4000, "with -rewrite, how many seeds to try in place of a stale one")
)

// breakVariable names the break that is on.
const breakVariable = "LANSET_BREAK"

type patch struct{ path, text string }

func readText(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func (p patch) field(name string) string {
	header, _, _ := strings.Cut(p.text, "\n--- ")
	_, rest, _ := strings.Cut(header, "\n"+name+": ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

// evening is that of lanset sim with the patch's Seed, and its Mode and Peers if it has any.
func (p patch) evening(t *testing.T) Config {
	seed, err := strconv.ParseUint(p.field("Seed"), 10, 64)
	require.NoError(t, err)
	peers, _ := strconv.Atoi(p.field("Peers"))
	return Config{Seed: seed, Peers: peers, Mode: engine.Mode(p.field("Mode"))}
}

// apply returns the text of each file that the patch changes, by its absolute path.
func (p patch) apply(t *testing.T) map[string]string {
	dir, copies := t.TempDir(), map[string]string{}
	for _, match := range regexp.MustCompile(`(?m)^--- a/(.+)$`).FindAllStringSubmatch(p.text, -1) {
		original, err := filepath.Abs(filepath.Join("..", "..", match[1]))
		require.NoError(t, err)
		copies[original] = filepath.Join(dir, match[1])
		require.NoError(t, os.MkdirAll(filepath.Dir(copies[original]), 0o700))
		require.NoError(t, os.WriteFile(copies[original], []byte(readText(t, original)), 0o600))
	}
	apply := exec.CommandContext(t.Context(), "git", "apply")
	apply.Dir, apply.Stdin = dir, strings.NewReader(p.text)
	apply.Env = append(os.Environ(), "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	out, err := apply.CombinedOutput()
	require.NoError(t, err, "%s no longer fits the source: %s", p.path, out)
	for original, path := range copies {
		copies[original] = readText(t, path)
	}
	return copies
}

// source is a parsed file.
type source struct {
	*ast.File
	text string
}

func parse(t *testing.T, text string) source {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	require.NoError(t, err)
	return source{file, text}
}

func (s source) of(from, to token.Pos) string { return s.text[from-1 : to-1] }

// switches returns what to insert into a file, by offset, so that a break can be turned
// on. It fails for a break that changes more than the bodies of functions.
func switches(name string, sound, broken source) (inserts map[int]string, ok bool) {
	if len(sound.Decls) != len(broken.Decls) {
		return nil, false
	}
	inserts = map[int]string{}
	for i, decl := range sound.Decls {
		if sound.of(decl.Pos(), decl.End()) == broken.of(broken.Decls[i].Pos(), broken.Decls[i].End()) {
			continue
		}
		was, _ := decl.(*ast.FuncDecl)
		now, _ := broken.Decls[i].(*ast.FuncDecl)
		if was == nil || now == nil || sound.of(was.Pos(), was.Body.Pos()) != broken.of(now.Pos(), now.Body.Pos()) {
			return nil, false
		}
		call := "func()" + broken.of(now.Type.Params.End(), now.End()) + "()"
		if now.Type.Results == nil {
			call += "; return"
		} else {
			call = "return " + call
		}
		inserts[int(was.Body.Lbrace)] = fmt.Sprintf("\nif deliberateBreak == %q { %s }\n", name, call)
	}
	return inserts, true
}

// build is the source with some files replaced, and the test programs made from it.
type build struct {
	dir      string
	files    map[string]string
	mu       sync.Mutex
	programs map[string]string
}

// run runs tests of a package, which is named from the top of the module.
func (b *build) run(t *testing.T, p patch, pkg string, args ...string) (string, error) {
	path, err := filepath.Abs(p.path)
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), b.program(t, pkg), args...)
	cmd.Dir, cmd.Env = filepath.Join("..", "..", pkg), append(os.Environ(), breakVariable+"="+path, "GOGC=800")
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (b *build) program(t *testing.T, pkg string) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.programs[pkg] != "" {
		return b.programs[pkg]
	}
	replace := map[string]string{}
	for i, original := range slices.Sorted(maps.Keys(b.files)) {
		replace[original] = filepath.Join(b.dir, fmt.Sprint(i, ".go"))
		require.NoError(t, os.WriteFile(replace[original], []byte(b.files[original]), 0o600))
	}
	list, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	require.NoError(t, err)
	overlay, program := filepath.Join(b.dir, "overlay.json"), filepath.Join(b.dir, fmt.Sprint(len(b.programs), ".exe"))
	require.NoError(t, os.WriteFile(overlay, list, 0o600))
	compile := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-ldflags=-s", "-overlay", overlay, "-o", program, pkg)
	compile.Dir = filepath.Join("..", "..")
	out, err := compile.CombinedOutput()
	require.NoError(t, err, "%s", out)
	b.programs[pkg] = program
	return program
}

// patches lists the breaks of the protocol, and then those of the rules.
func patches(t *testing.T) (paths []string) {
	for _, pattern := range []string{"breaks/*.patch", "breaks/rules/*.patch"} {
		found, err := filepath.Glob(pattern)
		require.NoError(t, err)
		require.NotEmpty(t, found)
		paths = append(paths, found...)
	}
	return paths
}

// The checks are the string constants of the files that name them.
func TestEveryCheckHasABreak(t *testing.T) {
	var broken, checks []string
	for _, path := range patches(t) {
		broken = append(broken, patch{path, readText(t, path)}.field("Check"))
	}
	names := readText(t, "check.go") + readText(t, "internal/referee/referee.go")
	for _, match := range regexp.MustCompile(`(?m)^\t\w+ += "(\w+)"`).FindAllStringSubmatch(names, -1) {
		checks = append(checks, match[1])
	}
	require.Subset(t, checks, []string{agreement, ending, "verdict", "waiting"})
	assert.Subset(t, broken, checks)
}

// Without -breaks this only shows that each patch still applies.
func TestDeliberateBreaks(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("it takes git to apply a patch")
	}
	shared := &build{dir: t.TempDir(), files: map[string]string{}, programs: map[string]string{}}
	inserts := map[string]map[int]string{}
	for _, path := range patches(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			p := patch{path, readText(t, path)}
			own := &build{dir: t.TempDir(), files: p.apply(t), programs: map[string]string{}}
			if !*runBreaks {
				return
			}
			name, err := filepath.Abs(path)
			require.NoError(t, err)
			b := shared
			for file, text := range own.files {
				more, ok := switches(name, parse(t, readText(t, file)), parse(t, text))
				if !ok {
					b = own
				}
				if inserts[file] == nil {
					inserts[file] = map[int]string{}
				}
				for offset, insert := range more {
					inserts[file][offset] += insert
				}
			}
			t.Parallel() // once the shared build is complete
			p.check(t, b)
		})
	}
	for file, at := range inserts {
		text := readText(t, file)
		shared.files[filepath.Join(filepath.Dir(file), "deliberate_break.go")] = fmt.Sprintf(
			"package %s\nimport \"os\"\nvar deliberateBreak = os.Getenv(%q)\n", parse(t, text).Name, breakVariable)
		for _, offset := range slices.Backward(slices.Sorted(maps.Keys(at))) {
			text = text[:offset] + at[offset] + text[offset:]
		}
		shared.files[file] = text
	}
}

func (p patch) check(t *testing.T, b *build) {
	if pkg, test, ok := strings.Cut(p.field("Test"), " "); ok {
		out, _ := b.run(t, p, pkg, "-test.run", "^"+test+"$", "-test.timeout", "1m")
		assert.Regexp(t, "--- FAIL: "+test+"|panic: ", out, "%s passes with the break in", test)
	}
	if p.field("Check") == "" {
		require.NotEmpty(t, p.field("Test"), "a break names a check or a test")
		return
	}
	out, err := b.run(t, p, "./consensus/sim", "-test.run", "^TestHunt$", "-test.v",
		fmt.Sprint("-rewrite=", *rewrite), fmt.Sprint("-hunt=", *huntFor))
	require.NoError(t, err, out)
	caught := regexp.MustCompile(`caught by .*`).FindString(out)
	require.NotEmpty(t, caught, out)
	t.Log(caught)
	_, err = Run(patch{p.path, readText(t, p.path)}.evening(t))
	assert.NoError(t, err, "that evening fails without the break too")
}

// hunt returns the stored seed if it is still good. Else, with -rewrite, it finds another.
func hunt(t *testing.T, stored uint64, good func(seed uint64) bool) uint64 {
	if good(stored) {
		return stored
	}
	require.True(t, *rewrite, "seed %d no longer reaches what it was stored for: find another with -rewrite", stored)
	for seed := range *huntFor {
		if good(seed + 1) {
			return seed + 1
		}
	}
	t.Fatalf("none of %d seeds reaches it", *huntFor)
	return 0
}

// TestHunt runs in a broken build, and passes if an evening fails the break's own check.
func TestHunt(t *testing.T) {
	path := os.Getenv(breakVariable)
	if path == "" {
		t.Skip("only for a deliberately broken build")
	}
	p := patch{path, readText(t, path)}
	cfg := p.evening(t)
	stored := cfg.Seed
	var failed failure
	seed := hunt(t, stored, func(seed uint64) bool {
		cfg.Seed = seed
		_, err := Run(cfg)
		return errors.As(err, &failed) && failed.check == p.field("Check") && strings.Contains(err.Error(), p.field("Says"))
	})
	t.Logf("caught by seed %d: %v", seed, failed)
	if seed != stored {
		text := strings.Replace(p.text, "Seed: "+p.field("Seed"), fmt.Sprint("Seed: ", seed), 1)
		require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	}
}
