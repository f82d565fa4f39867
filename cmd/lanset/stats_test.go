package main

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestStats(t *testing.T) {
	dir := t.TempDir()
	games := filepath.Join(dir, "games")
	require.NoError(t, os.CopyFS(games, os.DirFS(filepath.Join("..", "..", "ui", "internal", "history", "testdata", "games"))))
	require.NoError(t, os.WriteFile(filepath.Join(games, "torn.lanset"), []byte("lanset"), 0o600))
	stats := func(flags ...string) string {
		got := runLanset(t, "", append([]string{"stats", "--data-dir", dir}, flags...)...)
		require.Zero(t, got.code, got.stderr)
		assert.Regexp(t, `^lanset: skipped .*torn\.lanset: .+\n$`, got.stderr)
		return got.stdout
	}

	const totals = "1 game, 1 win, rating 1205, fastest set 2.0 s"
	assert.Regexp(t, `(?s)^`+totals+`\n.*easy bot +900 +1-0-0\n.*Classic +won .*#\n`, stats())
	assert.Contains(t, stats("--plain"), totals+".\n")

	var report struct {
		Version, Games, Wins, Rating int
		Skipped                      []string
		History                      []struct{ Table string }
	}
	require.NoError(t, json.Unmarshal([]byte(stats("--json")), &report))
	assert.Equal(t, []int{1, 1, 1, 1205, 1}, []int{report.Version, report.Games, report.Wins, report.Rating, len(report.Skipped)})
	require.Len(t, report.History, 1)
	assert.Equal(t, "kitchen", report.History[0].Table)

	rows, err := csv.NewReader(strings.NewReader(stats("--csv"))).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 2)
	assert.Equal(t, []string{"kitchen", "classic", "Classic, mini deck, more cards after 0s"}, rows[1][1:4])
}

func TestStatsWithNoGames(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "unused")
	assert.Contains(t, runLanset(t, "", "stats", "--data-dir", dir).stdout, "No finished games yet")
	assert.NotContains(t, runLanset(t, "", "stats", "--data-dir", dir, "--json").stdout, "null")
	assert.NoDirExists(t, dir)
	runLanset(t, "", "stats", "--json", "--csv").failsWith(t, 2, "choose one of")
}
