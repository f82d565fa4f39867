package sim

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"lanset/engine"
)

type edit struct{ file, old, new string }

// breaks are mistakes that the protocol must not make. Each is put into a copy of
// the source, with the go tool's -overlay, to show that the simulator notices.
// The hunt starts at seed, which is only a short cut to a game that is known to.
var breaks = []struct {
	name  string
	seed  int
	edits []edit
}{
	{"finalising on a majority's statuses", 3, []edit{
		{"finality.go", "e != nil && len(r.waitsFor(e)) == 0;", "e != nil && 2*len(r.waitsFor(e)) < len(l.present);"},
	}},
	{"no freeze on promise", 26, []edit{
		{"replica.go", "if r.playing() {\n\t\t// Our moves", "if r.present() && !r.ep.paxos.restarted {\n\t\t// Our moves"},
	}},
	{"a status without its own seq", 0, []edit{
		{"status.go", "s.Counts = append(s.Counts, c.acked)", "if s.Counts = append(s.Counts, c.acked); c.peer == l.self {\ns.Counts[len(s.Counts)-1] = 0\n}"},
		{"finality.go", "if s == nil || s.Counts[author] < e.Seq {", "if slot != author && (s == nil || s.Counts[author] < e.Seq) {"},
	}},
	{"no clock merge", 0, []edit{
		{"finality.go", "r.clock.merge(e.Time, r.now)", ""},
	}},
	{"restarting unfrozen", 156, []edit{
		{"resume.go", "r.freeze()\n\t\tr.ep.paxos.restarted = true", ""},
	}},
	{"not adopting an accepted value", 32, []edit{
		{"paxos.go", "if latest == 0 && (late || r.heardAll(promisers)) {", "if v = nil; late || r.heardAll(promisers) {"},
	}},
	{"unjournaled votes", 227, []edit{
		{"paxos.go", "r.record(&vote)", ""},
	}},
}

const (
	huntFrom  = "LANSET_HUNT_FROM"
	huntGames = 3000
)

func TestTheSimulatorCatchesEachDeliberateBreak(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the consensus seven times")
	}
	for _, b := range breaks {
		t.Run(b.name, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-count=1", "-overlay", overlay(t, b.edits), "-run", "^TestHunt$", "-v", ".")
			cmd.Env = append(os.Environ(), fmt.Sprintf("%s=%d", huntFrom, b.seed))
			out, err := cmd.CombinedOutput()
			require.NoError(t, err, "%s", out)
			_, caught, found := strings.Cut(string(out), "caught by ")
			require.True(t, found, "%s", out)
			t.Log(strings.SplitN(caught, "\n", 2)[0])
		})
	}
}

func overlay(t *testing.T, edits []edit) string {
	dir, replace := t.TempDir(), map[string]string{}
	for _, e := range edits {
		original, err := filepath.Abs(filepath.Join("..", e.file))
		require.NoError(t, err)
		from := original
		if replace[original] != "" {
			from = replace[original]
		}
		data, err := os.ReadFile(from)
		require.NoError(t, err)
		source := strings.ReplaceAll(string(data), "\r\n", "\n")
		require.Equal(t, 1, strings.Count(source, e.old), "%s must hold %q once", e.file, e.old)
		replace[original] = filepath.Join(dir, e.file)
		require.NoError(t, os.WriteFile(replace[original], []byte(strings.Replace(source, e.old, e.new, 1)), 0o600))
	}
	data, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	require.NoError(t, err)
	path := filepath.Join(dir, "overlay.json")
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

// TestHunt runs in the broken build, and passes once two peers disagree. A table
// that is merely stuck does not count.
func TestHunt(t *testing.T) {
	from, err := strconv.Atoi(os.Getenv(huntFrom))
	if err != nil {
		t.Skip("only for a deliberately broken build")
	}
	for seed := from; seed < from+huntGames; seed++ {
		_, err := Run(Config{Seed: uint64(seed), Peers: 3 + seed%3, Mode: engine.Classic})
		if err != nil && !strings.Contains(err.Error(), liveness) {
			t.Logf("caught by seed %d: %v", seed, err)
			return
		}
	}
	t.Fatalf("%d games found nothing", huntGames)
}
