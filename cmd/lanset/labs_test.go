package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSimRaces(t *testing.T) {
	got := runLanset(t, "", "sim", "--races", "10", "--delay", "100ms", "--json")
	assert.Equal(t, exitDone, got.code, got.stderr)
	assert.Regexp(t, `^\{"races":10,"reaction":10,"counter":\d+,"arrival":5\}\n$`, got.stdout)
}

func TestSimRefusesLabFlagsThatMakeNoSense(t *testing.T) {
	for want, args := range map[string][]string{
		"go with --races":      {"--json"},
		"--races must be 1 to": {"--races", "0"},
		"0s to 400ms":          {"--races", "1", "--delay", "1h"},
		"[peers races]":        {"--races", "1", "--peers", "4"},
		"go with --draw":       {"--last", "10"},
		"--last must be 1 to":  {"--draw", "x.svg", "--last", "0"},
		"would be overwritten": {"--draw", "x", "--shiviz", "x"},
	} {
		runLanset(t, "", append([]string{"sim"}, args...)...).failsWith(t, exitUsage, want)
	}
}

func TestSimDrawsAScenarioAsFarAsItGot(t *testing.T) {
	dir := t.TempDir()
	script, svg, log := filepath.Join(dir, "mine.txt"), filepath.Join(dir, "mine.svg"), filepath.Join(dir, "mine.log")
	require.NoError(t, os.WriteFile(script, []byte("peers 2\nclaim p1\nrun 1s\ncrush p2\n"), 0o600))
	runLanset(t, "", "sim", "--script", script, "--draw", script).failsWith(t, exitUsage, "would be overwritten")
	runLanset(t, "", "sim", "--script", script, "--draw", svg, "--shiviz", log).failsWith(t, exitFailed, `mine.txt: line 4: there is no command "crush"`)
	for _, path := range []string{svg, log} {
		saved, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Contains(t, string(saved), "claims card 1")
	}
}
