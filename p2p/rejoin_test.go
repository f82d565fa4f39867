package p2p

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/game"
	"lanset/p2p/node"
)

// scored returns a table of two, at which the guest has one point.
func scored(t *testing.T, password string) (host, guest *Session, cfg Config) {
	hostCfg, cfg := local(t, "p1"), local(t, "p2")
	hostCfg.Password, cfg.Password = password, password
	host = must(t)(Host(hostCfg, "den", rulesFor(0), nil))
	guest = must(t)(join(t, cfg, host))
	act(guest, engine.DoStart)
	score(t, guest)
	cfg.Password = ""
	return host, guest, cfg
}

func hasSeat(t *testing.T, s *Session, seat, points int) {
	t.Helper()
	view := until(t, s, "play", playing).View
	assert.Equal(t, []int{seat, points}, []int{view.You, view.Seats[view.You].Score})
}

func TestJoiningAgainGivesTheSameSeat(t *testing.T) {
	t.Parallel()
	host, guest, cfg := scored(t, "sesame")
	for points, stop := range []func(*Session) error{(*Session).Close, (*Session).Suspend, (*Session).Close} {
		require.NoError(t, stop(guest))
		_, unfinished := Unfinished(cfg.DataDir)
		assert.Equal(t, points == 1, unfinished)
		guest = must(t)(join(t, cfg, host))
		hasSeat(t, guest, 1, points+1)
		score(t, guest)
	}
	assert.True(t, guest.Admits("sesame"))
	assert.False(t, guest.Admits("barley"))

	require.NoError(t, guest.Close())
	hasSeat(t, must(t)(Rejoin(t.Context(), cfg, host.Snapshot().Link.ID)), 1, 4)
	_, err := Rejoin(t.Context(), local(t, "p2"), host.Snapshot().Link.ID)
	assert.ErrorIs(t, err, node.ErrNoSeat)
	transcripts, err := filepath.Glob(filepath.Join(cfg.DataDir, "games", "*"))
	require.NoError(t, err)
	assert.Len(t, transcripts, 1)
}

func TestNamesakesAndClonesGetTheirOwnSeats(t *testing.T) {
	t.Parallel()
	host, guest, cfg := scored(t, "")
	clone := local(t, "p2")
	require.NoError(t, os.CopyFS(clone.DataDir, os.DirFS(cfg.DataDir)))
	hasSeat(t, must(t)(join(t, clone, host)), 2, 0)
	hasSeat(t, must(t)(join(t, cfg, host)), 3, 0) // beside the guest, from the same folder

	require.NoError(t, guest.Close())
	sibling := cfg
	sibling.Name = "p3"
	hasSeat(t, must(t)(join(t, sibling, host)), 4, 0)
	hasSeat(t, must(t)(join(t, cfg, host)), 1, 1)
}

func TestASeatOutlastsEveryoneWhoSawItLeft(t *testing.T) {
	t.Parallel()
	host, guest, cfg := scored(t, "")
	require.NoError(t, guest.Close())
	late := must(t)(join(t, local(t, "p3"), host))
	require.NoError(t, host.Close())
	until(t, late, "the goodbye", func(s table.Snapshot) bool { return s.View.Seats[0].Status == game.Left })
	hasSeat(t, must(t)(join(t, cfg, late)), 1, 1)
}

func TestASeatOutlastsCarryingOn(t *testing.T) {
	t.Parallel()
	host, guest, cfg := scored(t, "")
	require.NoError(t, guest.Suspend())
	before := until(t, host, "a pause", paused)
	host.Do(table.Intent{CarryOn: true})
	until(t, host, "a new table", func(s table.Snapshot) bool { return s.Link.ID != before.Link.ID && playing(s) })
	hasSeat(t, must(t)(join(t, cfg, host)), 1, 1)
}

func TestTheAdvertFollowsTheRules(t *testing.T) {
	t.Parallel()
	cfg := local(t, "p1")
	cfg.Bot = engine.Instant
	rules := rulesFor(1)
	rules.Mini = true
	host := must(t)(Host(cfg, "den", rules, nil))
	until(t, host, "the end", saved)
	host.Do(table.Intent{Action: &engine.Action{Verb: engine.DoRules, Rules: map[string]string{"mode": "chain"}}})
	until(t, host, "new rules", func(s table.Snapshot) bool { return s.View.Next.Mode == engine.Chain })
	found, err := Find(t.Context(), cfg, host.Snapshot().Addr)
	require.NoError(t, err)
	assert.Equal(t, "chain", found.Mode)
}

func TestASeatIsFoundUnderItsNewName(t *testing.T) {
	t.Parallel()
	host, guest, cfg := scored(t, "")
	cfg.Name = "p9"
	guest.Do(table.Intent{Action: &engine.Action{Verb: engine.DoRename, Text: cfg.Name}})
	until(t, guest, "the new name", func(s table.Snapshot) bool { return s.View.Seats[1].Name == cfg.Name })
	require.NoError(t, guest.Close())
	hasSeat(t, must(t)(join(t, cfg, host)), 1, 1)
}

func TestATacticalLatecomerIsRefusedOrWaits(t *testing.T) {
	t.Parallel()
	rules := rulesFor(2)
	rules.Mode, rules.Mini = engine.Tactical, true
	host := must(t)(Host(local(t, "p1"), "den", rules, []engine.Level{engine.Easy}))
	until(t, host, "play", playing)
	refused := local(t, "p2")
	_, err := join(t, refused, host)
	require.ErrorIs(t, err, engine.ErrUnderWay)
	files, err := filepath.Glob(filepath.Join(refused.DataDir, "*", "*"))
	require.NoError(t, err)
	assert.Empty(t, files)

	cfg := local(t, "p3")
	cfg.Stay = true
	late := must(t)(join(t, cfg, host))
	assert.True(t, late.Snapshot().Queued)
	act(host, engine.DoEnd)
	s := until(t, late, "a seat", func(s table.Snapshot) bool { return s.View.You >= 0 })
	assert.Len(t, s.View.Seats, 3)
	assert.Len(t, s.Link.Peers, 2)
}
