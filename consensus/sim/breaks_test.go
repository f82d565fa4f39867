package sim

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"lanset/engine"
)

// A break is a patch that puts one mistake into the protocol. Its first lines name
// the check that must then fail, and a seed that is known to fail it.

var (
	runBreaks = flag.Bool("breaks", false, "build each deliberate break, and hunt for a seed that catches it")
	hunted    = flag.String("hunt", "", "the break that this build has in it")
)

const huntGames = 3000

type patch struct{ path, text string }

func readPatch(t *testing.T, path string) patch {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return patch{path, strings.ReplaceAll(string(text), "\r\n", "\n")}
}

func (p patch) field(name string) string {
	_, rest, _ := strings.Cut(p.text, "\n"+name+": ")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

// overlay patches copies of the source, and lists them for the go tool's -overlay.
func (p patch) overlay(t *testing.T) string {
	dir, replace := t.TempDir(), map[string]string{}
	for _, match := range regexp.MustCompile(`(?m)^--- a/(.+)$`).FindAllStringSubmatch(p.text, -1) {
		original, err := filepath.Abs(filepath.Join("..", "..", match[1]))
		require.NoError(t, err)
		replace[original] = filepath.Join(dir, match[1])
		require.NoError(t, os.MkdirAll(filepath.Dir(replace[original]), 0o700))
		require.NoError(t, os.WriteFile(replace[original], []byte(readPatch(t, original).text), 0o600))
	}
	apply := exec.CommandContext(t.Context(), "git", "apply")
	apply.Dir, apply.Stdin = dir, strings.NewReader(p.text)
	apply.Env = append(os.Environ(), "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	out, err := apply.CombinedOutput()
	require.NoError(t, err, "%s no longer fits the source: %s", p.path, out)

	list, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	require.NoError(t, err)
	path := filepath.Join(dir, "overlay.json")
	require.NoError(t, os.WriteFile(path, list, 0o600))
	return path
}

// Without -breaks this only shows that each patch still applies.
func TestDeliberateBreaks(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("it takes git to apply a patch")
	}
	paths, err := filepath.Glob("breaks/*.patch")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			overlay := readPatch(t, path).overlay(t)
			if !*runBreaks {
				return
			}
			out, err := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-overlay", overlay, "-run", "^TestHunt$", "-v", ".",
				"-hunt", path, "-rewrite="+strconv.FormatBool(*rewrite)).CombinedOutput()
			require.NoError(t, err, "%s", out)
			caught := regexp.MustCompile(`caught by .*`).Find(out)
			require.NotNil(t, caught, "%s", out)
			t.Logf("%s", caught)
		})
	}
}

// TestHunt runs in a broken build, and passes once a game fails the break's own
// check. The games are those of lanset sim.
func TestHunt(t *testing.T) {
	if *hunted == "" {
		t.Skip("only for a deliberately broken build")
	}
	p := readPatch(t, *hunted)
	from, err := strconv.ParseUint(p.field("Seed"), 10, 64)
	require.NoError(t, err)
	for seed := from; seed < from+huntGames; seed++ {
		_, err := Run(Config{Seed: seed, Peers: 2 + int(seed%4), Mode: engine.Mode(p.field("Mode"))})
		var failed failure
		if !errors.As(err, &failed) || failed.check != p.field("Check") {
			continue
		}
		t.Logf("caught by seed %d: %v", seed, err)
		if *rewrite {
			text := strings.Replace(p.text, "Seed: "+p.field("Seed"), "Seed: "+strconv.FormatUint(seed, 10), 1)
			require.NoError(t, os.WriteFile(p.path, []byte(text), 0o644))
		}
		return
	}
	t.Fatalf("%d games did not fail the check %q", huntGames, p.field("Check"))
}
