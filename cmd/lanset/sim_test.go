package main

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSim(t *testing.T) {
	got := runLanset(t, "", "sim", "--seed", "5", "--games", "2", "--peers", "3")
	assert.Equal(t, exitDone, got.code, got.stderr)
	assert.Contains(t, got.stdout, "2 games agreed at every step and ended; 0 failed")
	assert.Contains(t, got.stdout, "faults: ")
}

func TestSimSavesAGameForTrace(t *testing.T) {
	path := filepath.Join(t.TempDir(), "game.lanset")
	played := runLanset(t, "", "sim", "--peers", "2", "--log", "--save", path).stdout
	assert.Contains(t, played, "epoch 1 of table")
	verified := runLanset(t, "", "verify", path)
	assert.Equal(t, exitDone, verified.code)
	count := regexp.MustCompile(`\d+ steps in \d+ epochs`)
	require.Regexp(t, count, played)
	assert.Equal(t, count.FindString(verified.stdout), count.FindString(played))
}

func TestSimRefusesWhatCannotBePlayed(t *testing.T) {
	runLanset(t, "", "sim", "--games", "0").failsWith(t, exitUsage, "at least 1")
	runLanset(t, "", "sim", "--peers", "33").failsWith(t, exitUsage, "1 to 32")
	runLanset(t, "", "sim", "--mode", "poker").failsWith(t, exitUsage, "classic")
	runLanset(t, "", "sim", "--mode", "tactical", "--peers", "9").failsWith(t, exitUsage, "8")
}
