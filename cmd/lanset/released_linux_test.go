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

// These tests run today's program on data folders that version 1 wrote. Each
// program that wrote one was killed, on a machine that had only loopback.

// storedByV1 returns a copy of one of those folders.
func storedByV1(t *testing.T, name string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "v1", name))))
	return dir
}

// resumeV1 brings back both players of a stored table, each from a journal and a ticket.
func resumeV1(t *testing.T, mode string) (p1, p2 *peer) {
	t.Helper()
	m := newLAN(t).offline()
	p1 = startPeer(t, m.command("resume", "--json", "--data-dir", storedByV1(t, mode+"-p1")))
	p2 = startPeer(t, m.command("resume", "--json", "--data-dir", storedByV1(t, mode+"-p2")))
	return p1, p2
}

func TestVersion1ClassicPlaysOn(t *testing.T) {
	t.Parallel()
	p1, p2 := resumeV1(t, "classic")
	assert.Equal(t, 1, p1.inPhase("playing").seat("p2").Score)
	p2.playOut()
	finish(t, p1, p2)
}

func TestVersion1TacticalKeepsItsHands(t *testing.T) {
	t.Parallel()
	p1, p2 := resumeV1(t, "tactical")
	assert.Subset(t, p1.inPhase("playing").Hand, []string{"2PSD", "3PFS", "2RFS", "1GSO"})
	assert.Subset(t, p2.inPhase("playing").Hand, []string{"1ROS", "2POO", "3GOS", "2RSD"})
	p1.send(`{"do":"end"}`)
	p2.send(`{"do":"end"}`)
	finish(t, p1, p2)
}

func TestVersion1TranscriptAndSettingsOpen(t *testing.T) {
	t.Parallel()
	dir := storedByV1(t, "classic-p2")
	verified := runLanset(t, "", "verify", filepath.Join(dir, "games", "sample.lanset"))
	assert.Equal(t, exitDone, verified.code, verified.stderr)
	assert.Contains(t, verified.stdout, "7  p1 (winner)")

	solo := startPeer(t, lansetCommand(t, "solo", "--json", "--data-dir", dir))
	assert.Equal(t, "p2", solo.inPhase("playing").You, "the name in the settings")
}

func TestVersion1ClassIsTakenUp(t *testing.T) {
	t.Parallel()
	dir := storedByV1(t, "teacher")
	path := filepath.Join(dir, "classes", "maths-acc0.json")
	class, err := os.ReadFile(path)
	require.NoError(t, err)
	// A class is taken up only on the day of its lesson.
	class = regexp.MustCompile(`"saved":"[^"]*"`).ReplaceAll(class, []byte(`"saved":"`+time.Now().Format(time.RFC3339)+`"`))
	require.NoError(t, os.WriteFile(path, class, 0o600))

	got := runLanset(t, "", "class", "--table", "maths", "--json", "--listen", "127.0.0.1:0", "--no-mdns", "--data-dir", dir)
	assert.Equal(t, exitDone, got.code, got.stderr)
	assert.Contains(t, got.stdout, `"name":"p1","table":1,"status":"away","score":4,"games":1,"wins":1`)
	assert.Contains(t, got.stdout, `"name":"p2","table":1,"status":"away","score":3,"games":1,"wins":0`)
}
