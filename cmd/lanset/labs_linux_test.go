package main

import (
	"cmp"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	allLabs = flag.Bool("labs", false, "run every lab twice, with the one that builds a patched copy of the source")
	redraw  = flag.Bool("redraw", false, "store the pictures that the labs draw in the manual")
)

const labsDir = "../../docs/labs"

// fenced returns the text of a page's code blocks in one language.
func fenced(page, language string) (text string) {
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		text += block[1]
	}
	return text
}

func readLabPage(t *testing.T, path string) string {
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(page), "\r\n", "\n")
}

// fitsKey reports whether a line holds what the key expects. There … is any text,
// and 1–5 any number in that range.
func fitsKey(line, expected string) bool {
	ranges, squeeze := regexp.MustCompile(`(\d+)–(\d+)`), func(s string) string { return strings.Join(strings.Fields(s), " ") }
	pattern := strings.ReplaceAll(ranges.ReplaceAllString(regexp.QuoteMeta(squeeze(expected)), `(\d+)`), "…", ".*")
	found := regexp.MustCompile(`(?:^|\D)` + pattern + `(?:\D|$)`).FindStringSubmatch(squeeze(line))
	number := func(s string) int { n, _ := strconv.Atoi(s); return n }
	for i, bounds := range ranges.FindAllStringSubmatch(expected, -1) {
		if found == nil || number(found[i+1]) < number(bounds[1]) || number(found[i+1]) > number(bounds[2]) {
			return false
		}
	}
	return found != nil
}

func TestTheKeysPatterns(t *testing.T) {
	assert.True(t, fitsKey("p4 got  it after 45ms, by repair", "p4 got … 20–100ms, by"))
	assert.False(t, fitsKey("p4 got it after 145ms", "p4 got … 20–100ms"))
	assert.False(t, fitsKey("without: 200", "without: 20"))
	assert.False(t, fitsKey("12 of 12 cards match", "0–3 of 12 cards match"))
}

// labRoot stands in for the root of the repository, with a folder lab of its own.
func labRoot(t *testing.T, program string) string {
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	dir := t.TempDir()
	for _, name := range []string{"go.mod", "go.sum", "cmd", "consensus", "docs", "engine", "internal", "p2p", "ui"} {
		require.NoError(t, os.Symlink(filepath.Join(root, name), filepath.Join(dir, name)))
	}
	require.NoError(t, os.Symlink(program, filepath.Join(dir, "lanset")))
	return dir
}

// TestLabs runs the commands of each lab as its page prints them, and then those of
// its answer key. They run in a network namespace, since one names a fixed port.
func TestLabs(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays whole games")
	}
	for _, need := range [][]string{{"python3", "--version"}, {"unshare", "-Urn", "ip", "link", "set", "lo", "up"}} {
		if err := exec.Command(need[0], need[1:]...).Run(); err != nil {
			require.Empty(t, os.Getenv("CI"), "%s: %v", need[0], err)
			t.Skipf("%s: %v", need[0], err)
		}
	}
	t.Parallel()
	pages, err := filepath.Glob(labsDir + "/[1-9]-*.md")
	require.NoError(t, err)
	keys := strings.Split(readLabPage(t, labsDir+"/key.md"), "\n## Lab ")[1:]
	require.Len(t, keys, len(pages))
	for i, path := range pages {
		t.Run(filepath.Base(path), func(t *testing.T) { runLab(t, readLabPage(t, path), keys[i]) })
	}
}

func runLab(t *testing.T, page, key string) {
	script, expected := fenced(page, "sh")+fenced(key, "sh"), fenced(key, "text")
	require.NotEmpty(t, expected)
	program, rounds := lansetCommand(t), 1
	if *allLabs {
		rounds = 2
	}
	dir := labRoot(t, program.Path)
	env := append(program.Env, "PATH="+dir+":"+os.Getenv("PATH"))
	if strings.Contains(script, "bug.sh") {
		if !*allLabs {
			t.Skip("it builds the program again; run it with -labs")
		}
		// The program's home is a new one, and Go's caches are in the real one.
		env = append(env, "HOME="+os.Getenv("HOME"), "XDG_CONFIG_HOME="+cmp.Or(os.Getenv("XDG_CONFIG_HOME"), os.Getenv("HOME")+"/.config"))
	}
	t.Parallel()
	for range rounds {
		// The shell is the first process of its namespace, so none outlives it.
		shell := exec.CommandContext(t.Context(), "unshare", "-Urnp", "--kill-child", "sh", "-ec", "exec 2>&1; ip link set lo up\n"+script)
		shell.Dir, shell.Env = dir, env
		got := runToEnd(t, shell, "")
		require.Zero(t, got.code, got.stdout+got.stderr)
		lines := strings.Split(got.stdout, "\n")
		for want := range strings.Lines(expected) {
			for len(lines) > 0 && !fitsKey(lines[0], want) {
				lines = lines[1:]
			}
			require.NotEmpty(t, lines, "the key expects %q in its place in\n%s", want, got.stdout)
			lines = lines[1:]
		}
	}
	checkLabPictures(t, page, dir)
}

// checkLabPictures requires that the lab has drawn each picture that its page shows.
func checkLabPictures(t *testing.T, page, dir string) {
	pictures := regexp.MustCompile(`!\[.*\]\((.*)\)`).FindAllStringSubmatch(page, -1)
	require.NotEmpty(t, pictures)
	for _, picture := range pictures {
		shown := filepath.Join(labsDir, picture[1])
		if filepath.Ext(shown) == ".svg" {
			here, _ := filepath.Glob(filepath.Join(dir, "lab", picture[1]))
			below, _ := filepath.Glob(filepath.Join(dir, "lab", "*", picture[1]))
			drawn := append(here, below...)
			require.Len(t, drawn, 1, picture[1])
			if *redraw {
				require.NoError(t, os.WriteFile(shown, []byte(readLabPage(t, drawn[0])), 0o644))
			}
		}
		assert.FileExists(t, shown)
	}
}
