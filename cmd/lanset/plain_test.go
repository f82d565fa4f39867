package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPlainFromAPipe(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	run := func(input string, args ...string) string {
		got := runLanset(t, input, append(args, "--plain", "--data-dir", dir, "--listen", "127.0.0.1:0", "--no-mdns")...)
		require.Zero(t, got.code, got.stderr)
		return got.stdout
	}
	assert.Regexp(t, `(?s)^Solo\.\n.*Cards in 3 seconds.*Board, 12 cards:\n1: \w+ \w+ \w+ \w+\.\n.*69 cards in the deck`, run("Score\r\n", "solo"))
	assert.Regexp(t, `(?s)You are north\..*Your hand:\n1: .*Player 1: north, you, 4 cards\.\nPlayer 2: easy bot, 4 cards\.\nHome\.`,
		run("name north\nbots easy tactical mini countdown 0s\nplayers\nleave\nquit\n"))

	path := filepath.Join(dir, "settings.toml")
	const mistaken = "\ufeffName = 'south'\r\nlayout = 'querty'\r\n"
	require.NoError(t, os.WriteFile(path, []byte(mistaken), 0o600))
	assert.Regexp(t, `line 2: layout cannot be "querty": choose qwerty, .*\nlanset\. You are south\.`, run("bell off\n"))
	kept, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, mistaken, string(kept))
}
