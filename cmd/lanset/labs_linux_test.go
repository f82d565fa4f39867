package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// runLab runs one exercise of the manual as it is printed there, in a network
// namespace, since the exercises name fixed ports.
func runLab(t *testing.T, number int) string {
	if testing.Short() {
		t.Skip("it plays whole games")
	}
	t.Parallel()
	for _, need := range [][]string{{"python3", "--version"}, {"unshare", "-Urn", "ip", "link", "set", "lo", "up"}} {
		if err := exec.Command(need[0], need[1:]...).Run(); err != nil {
			require.Empty(t, os.Getenv("CI"), "%s: %v", need[0], err)
			t.Skipf("%s: %v", need[0], err)
		}
	}
	docs, err := filepath.Abs("../../docs")
	require.NoError(t, err)
	page, err := os.ReadFile(filepath.Join(docs, "labs.md"))
	require.NoError(t, err)
	scripts := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(page, -1)
	require.Len(t, scripts, 4)

	cmd, dir := lansetCommand(t), t.TempDir()
	require.NoError(t, os.Symlink(cmd.Path, filepath.Join(dir, "lanset")))
	require.NoError(t, os.Symlink(docs, filepath.Join(dir, "docs")))
	// The shell is the first process of its namespace, so none outlives it.
	shell := exec.CommandContext(t.Context(), "unshare", "-Urnp", "--kill-child", "sh", "-ec", "ip link set lo up\n"+string(scripts[number-1][1]))
	shell.Dir, shell.Env = dir, append(cmd.Env, "PATH="+dir+":"+os.Getenv("PATH"))
	got := runToEnd(t, shell, "")
	require.Zero(t, got.code, got.stderr)
	return got.stdout + got.stderr
}

// Who wins each race here is up to this machine's scheduler. The simulator's
// tests show that it is the faster one.
func TestLabRace(t *testing.T) {
	assert.Regexp(t, `(?s)won\n.*saved .*race\.html`, runLab(t, 1))
}

func TestLabTamperedTranscript(t *testing.T) {
	assert.Regexp(t, `(?s)sound.*exit 1\nexit 1\n.*has a bad signature.*cut short`, runLab(t, 3))
}

func TestLabPythonBot(t *testing.T) {
	assert.Regexp(t, `(?s)mine won\n.*saved .*\.lanset\n`, runLab(t, 4))
}
