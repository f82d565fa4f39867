package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These tests run today's program on data folders that versions 1 and 2 wrote. Each
// program that wrote one was killed, on a machine that had only loopback.

// stored returns a copy of one of those folders.
func stored(t *testing.T, path string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), filepath.Base(path))
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", path))))
	return dir
}

// resumeBoth brings back both players of a stored table, each from a journal and a ticket.
// One is then killed, and comes back from the journal that has been migrated.
func resumeBoth(t *testing.T, path string) (p1, p2 *peer) {
	t.Helper()
	m := newLAN(t).offline()
	resume := func(dir string) *peer { return startPeer(t, m.command("resume", "--json", "--data-dir", dir)) }
	first, second := stored(t, path+"-p1"), stored(t, path+"-p2")
	p1, p2 = resume(first), resume(second)
	p2.inPhase("playing")
	p2.kill()
	return p1, resume(second)
}

func TestVersion1ClassicPlaysOn(t *testing.T) {
	t.Parallel()
	p1, p2 := resumeBoth(t, "v1/classic")
	assert.Equal(t, 1, p1.inPhase("playing").seat("p2").Score)
	p2.playOut()
	finish(t, p1, p2)
}

func TestVersion1TacticalKeepsItsHands(t *testing.T) {
	t.Parallel()
	p1, p2 := resumeBoth(t, "v1/tactical")
	assert.Subset(t, p1.inPhase("playing").Hand, []string{"2PSD", "3PFS", "2RFS", "1GSO"})
	assert.Subset(t, p2.inPhase("playing").Hand, []string{"1ROS", "2POO", "3GOS", "2RSD"})
	p1.send(`{"do":"end"}`)
	p2.send(`{"do":"end"}`)
	finish(t, p1, p2)
}

func TestVersion1TranscriptAndSettingsOpen(t *testing.T) {
	t.Parallel()
	dir := stored(t, "v1/classic-p2")
	verified := runLanset(t, "", "verify", filepath.Join(dir, "games", "sample.lanset"))
	assert.Equal(t, exitDone, verified.code, verified.stderr)
	assert.Contains(t, verified.stdout, "7  p1 (winner)")

	solo := startPeer(t, lansetCommand(t, "solo", "--json", "--data-dir", dir))
	assert.Equal(t, "p2", solo.inPhase("playing").You, "the name in the settings")
}

func TestVersion1ClassIsTakenUp(t *testing.T) {
	t.Parallel()
	dir := stored(t, "v1/teacher")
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

func TestVersion2LockedTacticalKeepsItsHands(t *testing.T) {
	t.Parallel()
	p1, p2 := resumeBoth(t, "v2/tactical")
	assert.Subset(t, p1.inPhase("playing").Hand, []string{"3RFO", "2GFD", "2PFO", "2GFS"})
	assert.Subset(t, p2.inPhase("playing").Hand, []string{"3GFS", "3GFO", "1RFS", "2RFS"})
	p1.send(`{"do":"end"}`)
	p2.send(`{"do":"end"}`)
	finish(t, p1, p2)
}

func TestVersion2PigPlaysOnWhenBuiltAgain(t *testing.T) {
	long(t)
	pig := filepath.Join(t.TempDir(), "pig")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", pig, "../../.ci/released/testdata/pig")
	out, err := build.CombinedOutput()
	require.NoError(t, err, string(out))
	const pigs = "../../../p2p/node/testdata/v2/pig-"
	m := newLAN(t).offline()
	m.sh("timeout 60 %[1]q resume --auto --data-dir %[2]q & timeout 60 %[1]q resume --auto --data-dir %[3]q && wait $!",
		pig, stored(t, pigs+"p1"), stored(t, pigs+"p2"))
}
