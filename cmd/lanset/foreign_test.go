package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// foreignProgram, in the environment, is the command that runs another system's
// build of lanset, such as "qemu-aarch64 ./lanset". .ci/foreign sets it.
const foreignProgram = "LANSET_FOREIGN"

// startForeign starts that build with a data folder under dir. The path is relative,
// which every system reads alike.
func startForeign(t *testing.T, dir string, args ...string) *peer {
	t.Helper()
	words := append(strings.Fields(os.Getenv(foreignProgram)), args...)
	cmd := exec.CommandContext(t.Context(), words[0], append(words[1:], "--json", "--no-mdns", "--listen", "127.0.0.1:0", "--data-dir", "data")...)
	cmd.Dir = dir
	return startPeer(t, cmd)
}

func TestForeignBuildPlaysIsKilledAndResumes(t *testing.T) {
	if os.Getenv(foreignProgram) == "" {
		t.Skip(".ci/foreign runs this, under Wine and qemu")
	}
	for mode, rules := range map[string][]string{"classic": {"--auto-deal", "0s"}, "tactical": {"--pace", "0s"}} {
		t.Run(mode, func(t *testing.T) {
			dir, home := t.TempDir(), t.TempDir()
			// Nobody moves until the foreign peer has been killed, so the game cannot end first.
			host := []string{"host", "--name", "p1", "--mode", mode, "--players", "2", "--data-dir", home}
			native := startPeer(t, onThisMachine(t, append(host, rules...)...))
			foreign := startForeign(t, dir, "join", native.addr(), "--name", "p2")
			before := foreign.inPhase("playing")
			foreign.kill()
			native.inPhase("paused")

			// The Linux peer takes a bot too, at the address that the other remembers.
			native.kill()
			native = startPeer(t, lansetCommand(t, "resume", "--json", "--bot", "instant", "--listen", native.addr(), "--data-dir", home))
			native.addr()
			foreign = startForeign(t, dir, "resume", "--bot", "instant")
			after := foreign.until("its seat", func(s line) bool { return s.You == "p2" })
			assert.Equal(t, before.ID, after.ID)
			if mode == "tactical" {
				require.NotEmpty(t, before.Hand)
				assert.Subset(t, foreign.nth("state", 0).Hand, before.Hand)
			}

			require.Equal(t, exitDone, foreign.exit(), foreign.diagnostics())
			require.Equal(t, exitDone, native.exit(), native.diagnostics())
			assert.Equal(t, "over", foreign.latest().Phase)
			assert.Equal(t, native.latest().Hash, foreign.latest().Hash)
			agree(t, native, foreign)

			saved, err := filepath.Glob(filepath.Join(dir, "data", "games", "*.lanset"))
			require.NoError(t, err)
			require.Len(t, saved, 1)
			got := runLanset(t, "", "verify", saved[0], native.nth("saved", 0).Path)
			assert.Equal(t, exitDone, got.code, got.stderr)
		})
	}
}
