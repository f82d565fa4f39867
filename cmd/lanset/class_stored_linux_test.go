package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The sample is a lesson of two programs and a browser, all killed in its second game.
func TestVersion2ClassPlaysOnWithItsPupils(t *testing.T) {
	t.Parallel()
	dir, m := t.TempDir(), newLAN(t).offline()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/v2/class")))
	path, marks := filepath.Join(dir, "teacher", "classes", "maths-acc0.json"), filepath.Join(dir, "marks.csv")
	class, err := os.ReadFile(path)
	require.NoError(t, err)
	// A class is taken up only on the day of its lesson.
	now := `"saved":"` + time.Now().Format(time.RFC3339) + `"`
	require.NoError(t, os.WriteFile(path, regexp.MustCompile(`"saved":"[^"]*"`).ReplaceAll(class, []byte(now)), 0o600))

	start := func(folder string, args ...string) *peer {
		return startPeer(t, m.command(append(args, "--json", "--data-dir", filepath.Join(dir, folder))...))
	}
	room := teacherPeer{start("teacher", "class", "--table", "maths", "--listen", "127.0.0.1:7390", "--csv", marks)}
	room.addr()
	p1, p2 := start("pupil-p1", "resume"), start("pupil-p2", "resume")
	room.seats(2)
	assert.Equal(t, 1, p1.inPhase("playing").seat("p2").Score)
	p2.score()
	p1.send(`{"do":"end"}`)
	p1.told("for the teacher")
	room.send(`{"do":"end"}`)
	room.counts(3, 2)
	room.send(`{"do":"dismiss"}`)
	require.Equal(t, exitDone, room.exit(), room.diagnostics())

	var games [][]string
	for _, row := range readCSV(t, filepath.Join(dir, "marks-games.csv"))[1:] {
		games = append(games, []string{row[0], row[1], row[4], row[8], row[9]})
	}
	assert.ElementsMatch(t, [][]string{
		{"p1", "1", "4", "verified", ""}, {"p2", "1", "1", "verified", ""}, {"p3", "1", "2", "verified", ""},
		{"p1", "2", "0", "verified", "0"}, {"p2", "2", "2", "verified", "0"}, {"p3", "2", "1", "verified", "0"},
	}, games)
}
