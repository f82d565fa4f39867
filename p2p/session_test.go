package p2p

import (
	"bytes"
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/game"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/hello"
	"lanset/p2p/internal/mesh"
	"lanset/p2p/internal/store"
	"lanset/p2p/node"
)

func TestMain(m *testing.M) {
	// memberlist leaves a probe to time out after it has shut down.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/hashicorp/memberlist.(*Memberlist).probeNode"),
		goleak.IgnoreAnyFunction("github.com/hashicorp/memberlist.(*Memberlist).handleIndirectPing.func2"))
}

func local(t *testing.T, name string) Config {
	return Config{Name: name, DataDir: t.TempDir(), Listen: "127.0.0.1:0", NoMDNS: true}
}

func rulesFor(players int) engine.Rules {
	rules := engine.DefaultRules()
	rules.Players, rules.AutoDeal = players, 0
	return rules
}

// must takes the results of a call that starts a session.
func must(t *testing.T) func(*Session, error) *Session {
	return func(s *Session, err error) *Session {
		t.Helper()
		require.NoError(t, err)
		t.Cleanup(func() { _ = s.Suspend() }) // each test checks the ending that it is about
		return s
	}
}

func join(t *testing.T, cfg Config, member *Session) (*Session, error) {
	found, err := Find(t.Context(), cfg, member.Snapshot().Addr)
	require.NoError(t, err)
	return Join(t.Context(), cfg, found, false)
}

func until(t *testing.T, s *Session, what string, met func(table.Snapshot) bool) table.Snapshot {
	t.Helper()
	giveUp := time.After(time.Minute)
	for open := true; ; {
		snapshot := s.Snapshot()
		if s.Shown(snapshot.View.Race); met(snapshot) {
			return snapshot
		}
		require.True(t, open, "the session ended before %s", what)
		select {
		case _, open = <-s.Changed():
		case <-giveUp:
			require.FailNow(t, "never saw "+what, "%+v", snapshot)
		}
	}
}

func act(s *Session, verb engine.Verb, cards ...engine.Card) {
	s.Do(table.Intent{Action: &engine.Action{Verb: verb, Cards: cards}})
}

func playing(s table.Snapshot) bool { return s.Ready && s.View.Phase == engine.Playing }
func paused(s table.Snapshot) bool  { return len(s.Link.Waiting) > 0 }
func saved(s table.Snapshot) bool   { return s.Saved != "" }

// score takes one set, claiming again if a change at the table voids the claim.
func score(t *testing.T, s *Session) {
	t.Helper()
	own := func(s table.Snapshot) int { return s.View.Seats[s.View.You].Score }
	before := own(until(t, s, "play", playing))
	until(t, s, "a point", func(now table.Snapshot) bool {
		if sets := now.View.Claims(); own(now) == before && playing(now) && len(sets) > 0 && len(now.Pending) == 0 {
			act(s, engine.DoClaim, sets[0]...)
		}
		return own(now) > before
	})
}

func TestRematchesShareOneTranscriptAndLeaveNoJournal(t *testing.T) {
	t.Parallel()
	cfg, rules := local(t, "p1"), rulesFor(1)
	cfg.Bot, rules.Mini = engine.Instant, true
	s := must(t)(Solo(cfg, rules, nil))
	first := until(t, s, "a transcript", saved)
	assert.Empty(t, first.Addr)
	outcome := s.Snapshot().Outcome
	require.NotNil(t, outcome)
	assert.Equal(t, engine.Over, outcome.View.Phase)

	act(s, engine.DoRematch)
	second := until(t, s, "another", func(s table.Snapshot) bool { return s.View.Game == 2 && saved(s) })
	assert.Equal(t, first.Saved, second.Saved)
	require.NoError(t, s.Close())
	require.NoError(t, s.Close())

	transcript, err := os.ReadFile(second.Saved)
	require.NoError(t, err)
	summary, err := table.Replay(transcript, nil)
	require.NoError(t, err)
	assert.Equal(t, 2, summary.Finished)
	assert.Empty(t, store.List(cfg.DataDir))
}

func TestCloseWaitsForTheLastMove(t *testing.T) {
	t.Parallel()
	host := must(t)(Host(local(t, "p1"), "", rulesFor(2), nil))
	guest := must(t)(join(t, local(t, "p2"), host))
	s := until(t, guest, "a set", func(s table.Snapshot) bool { return playing(s) && len(s.View.Claims()) > 0 })
	assert.Equal(t, "p1's table", s.Table)
	act(guest, engine.DoClaim, s.View.Claims()[0]...)
	require.NoError(t, guest.Close())
	s = until(t, host, "the goodbye", func(s table.Snapshot) bool { return len(s.View.Seats) == 2 && s.View.Seats[1].Status == game.Left })
	assert.Equal(t, 1, s.View.Seats[1].Score)
}

func TestResumePicksAFreeSession(t *testing.T) {
	t.Parallel()
	cfg := local(t, "p1")
	_, err := Resume(cfg)
	assert.ErrorContains(t, err, "no unfinished game")

	first := must(t)(Solo(cfg, rulesFor(1), nil))
	score(t, first)
	_, ok := Unfinished(cfg.DataDir)
	assert.False(t, ok)
	_, err = Resume(cfg)
	assert.ErrorContains(t, err, "being played by another")
	require.NoError(t, first.Suspend())

	cfg.Name = "p2"
	second := must(t)(Solo(cfg, rulesFor(1), []engine.Level{engine.Easy}))
	until(t, second, "play", playing)
	require.NoError(t, second.Suspend())
	name, ok := Unfinished(cfg.DataDir)
	assert.True(t, ok)
	assert.Equal(t, "Against bots", name)

	cfg.Name = "P1"
	s := until(t, must(t)(Resume(cfg)), "play", playing)
	assert.Equal(t, engine.Seat{Name: "p1", Score: 1}, engine.Seat{Name: s.View.Seats[0].Name, Score: s.View.Seats[0].Score})
	assert.Equal(t, "p2", until(t, must(t)(Resume(cfg)), "play", playing).View.Seats[0].Name)
}

func TestNothingToResumeInAnEmptyLobby(t *testing.T) {
	t.Parallel()
	cfg := local(t, "p1")
	require.NoError(t, must(t)(Host(cfg, "den", rulesFor(0), nil)).Suspend())
	files, err := filepath.Glob(filepath.Join(cfg.DataDir, "*", "*"))
	require.NoError(t, err)
	assert.Empty(t, files)
}

func TestTornJournalResumesAndDamagedOneIsKept(t *testing.T) {
	t.Parallel()
	cfg := local(t, "p1")
	s := must(t)(Solo(cfg, rulesFor(1), nil))
	score(t, s)
	score(t, s)
	require.NoError(t, s.Suspend())
	path := store.List(cfg.DataDir)[0].JournalPath()
	whole, err := os.ReadFile(path)
	require.NoError(t, err)

	damaged := slices.Clone(whole)
	damaged[len(damaged)/4] ^= 1
	require.NoError(t, os.WriteFile(path, damaged, 0o600))
	_, err = Resume(cfg)
	assert.ErrorIs(t, err, consensus.ErrDamaged)
	assert.ErrorContains(t, err, path)
	kept, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, damaged, kept)

	require.NoError(t, os.WriteFile(path, whole[:len(bytes.TrimRight(whole, "\x00"))-3], 0o600))
	assert.Positive(t, until(t, must(t)(Resume(cfg)), "play", playing).View.Seats[0].Score)
}

func TestJournalOutlivesATranscriptThatWillNotSave(t *testing.T) {
	t.Parallel()
	cfg := local(t, "p1")
	s := must(t)(Solo(cfg, rulesFor(1), nil))
	score(t, s)
	games := filepath.Join(cfg.DataDir, "games")
	require.NoError(t, os.Remove(games))
	require.NoError(t, os.WriteFile(games, nil, 0o600))
	act(s, engine.DoEnd)
	assert.Contains(t, until(t, s, "a warning", func(s table.Snapshot) bool { return s.Warning != "" }).Warning, "cannot save the transcript")
	assert.ErrorContains(t, s.Close(), "lanset resume")

	require.NoError(t, os.Remove(games))
	assert.FileExists(t, until(t, must(t)(Resume(cfg)), "a transcript", saved).Saved)
}

func TestPassword(t *testing.T) {
	t.Parallel()
	cfg := local(t, "p1")
	cfg.Password = "sesame"
	host := must(t)(Host(cfg, "vault", rulesFor(2), nil))
	assert.True(t, host.Snapshot().Locked)
	cfg = local(t, "p2")
	_, err := join(t, cfg, host)
	assert.ErrorIs(t, err, node.ErrPasswordNeeded)
	cfg.Password = "Sesame"
	_, err = join(t, cfg, host)
	assert.ErrorIs(t, err, node.ErrWrongPassword)
	cfg.Password = "sesame"
	score(t, must(t)(join(t, cfg, host)))

	open := must(t)(Host(local(t, "p1"), "den", rulesFor(0), nil))
	assert.Contains(t, must(t)(join(t, cfg, open)).Snapshot().Warning, "not encrypted")
}

func TestJoinerIsToldWhoMustUpgrade(t *testing.T) {
	t.Parallel()
	for version, who := range map[int]string{
		advert.Protocol + 1: "you must upgrade", advert.Protocol - 1: "its players must upgrade",
	} {
		udp, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
		require.NoError(t, err)
		defer udp.Close()
		go func() {
			for buf := make([]byte, 1<<16); ; {
				n, from, err := udp.ReadFromUDPAddrPort(buf)
				if errors.Is(err, net.ErrClosed) {
					return
				}
				if answer := hello.Reply(buf[:n], advert.Advert{Version: version, Name: "den"}); answer != nil {
					_, _ = udp.WriteToUDPAddrPort(answer, from)
				}
			}
		}()

		found, err := Find(t.Context(), local(t, "p1"), udp.LocalAddr().String())
		require.NoError(t, err)
		assert.Equal(t, "den", found.Name)
		_, err = Join(context.Background(), local(t, "p1"), found, false)
		assert.ErrorContains(t, err, who)
	}
}

func TestCutIsShownAndCanBeMended(t *testing.T) {
	t.Parallel()
	host := must(t)(Host(local(t, "p1"), "den", rulesFor(2), nil))
	guest := must(t)(join(t, local(t, "p2"), host))
	guest.Do(table.Intent{Lab: &driver.Faults{Delay: time.Millisecond, Cut: true}})
	until(t, host, "a pause", paused)
	assert.True(t, until(t, guest, "a pause", paused).Lab.Cut)

	guest.Do(table.Intent{Lab: &driver.Faults{Loss: 5}})
	until(t, host, "the note", func(s table.Snapshot) bool { return s.View.Seats[1].Note == "loss 5%" })
	score(t, guest)
}

func TestBotGoesAlongWithCarryingOn(t *testing.T) {
	t.Parallel()
	host := must(t)(Host(local(t, "p1"), "den", rulesFor(0), nil))
	cfg := local(t, "bot")
	cfg.Bot = engine.Easy
	bot := must(t)(join(t, cfg, host))
	others := []*Session{must(t)(join(t, local(t, "p3"), host)), must(t)(join(t, local(t, "p4"), host))}
	for _, s := range others {
		go func() { assert.NoError(t, s.Suspend()) }()
	}
	before := until(t, host, "a pause", func(s table.Snapshot) bool { return len(s.Link.Waiting) == 2 })
	host.Do(table.Intent{CarryOn: true})
	after := until(t, host, "a new table", func(s table.Snapshot) bool { return s.Link.ID != before.Link.ID })
	until(t, bot, "the same", func(s table.Snapshot) bool { return s.Link.ID == after.Link.ID && !paused(s) })
}

func TestGamePlaysOnUnderAFlood(t *testing.T) {
	t.Parallel()
	cfg := local(t, "p1")
	host := must(t)(Host(cfg, "den", rulesFor(2), nil))
	guest := must(t)(join(t, local(t, "p2"), host))
	addrs := []netip.AddrPort{netip.MustParseAddrPort(host.Snapshot().Addr)}
	a := hello.Ask(t.Context(), addrs[0].Addr(), addrs, nil)
	require.NoError(t, a.Err)

	// The flooder has a real key, and packets that get as far as consensus.
	journal, err := os.Create(filepath.Join(t.TempDir(), "journal"))
	require.NoError(t, err)
	defer journal.Close()
	spectator, err := table.Game(table.Options{}).Join(driver.Config{Secret: [32]byte{1}, Disk: journal}, a.ID, a.Member, true)
	require.NoError(t, err)
	packets, _ := spectator.Flush(0)
	require.NotEmpty(t, packets)
	flooder, err := mesh.Listen(mesh.Config{Listen: netip.MustParseAddrPort(cfg.Listen), Identity: spectator.Identity(), Gate: a.Gate})
	require.NoError(t, err)
	defer flooder.Close()
	flooder.Introduce(a.Member, a.Addr)

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go func() {
		for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			for range 100 {
				flooder.Send(a.Member, packets[0].Data)
			}
		}
	}()
	require.Eventually(t, func() bool { return len(flooder.Take().Messages) > 0 }, time.Minute, 10*time.Millisecond)
	for range 5 {
		score(t, guest)
	}
}

func TestASpectatorsAddressLeadsToTheTable(t *testing.T) {
	t.Parallel()
	host := must(t)(Host(local(t, "p1"), "den", rulesFor(2), nil))
	until(t, host, "a seat", func(s table.Snapshot) bool { return s.Ready })
	cfg := local(t, "watcher")
	found, err := Find(t.Context(), cfg, host.Snapshot().Addr)
	require.NoError(t, err)
	spectator := must(t)(Join(t.Context(), cfg, found, true))

	guest := must(t)(join(t, local(t, "p2"), spectator))
	assert.Equal(t, host.Snapshot().Link.ID, until(t, guest, "play", playing).Link.ID)
}

func TestADailyPuzzleThatWasCutShortGoesOn(t *testing.T) {
	t.Parallel()
	cfg, rules := local(t, "p1"), rulesFor(1)
	rules.Mode, rules.Solo, rules.Daily = engine.Puzzle, true, "2026-01-01"
	first := must(t)(Solo(cfg, rules, nil))
	score(t, first)
	require.NoError(t, first.Suspend())

	found := func(day string) int {
		rules.Daily = day
		s := until(t, must(t)(Solo(cfg, rules, nil)), "cards", func(s table.Snapshot) bool { return len(s.View.Board) > 0 })
		return len(s.View.Found)
	}
	assert.Zero(t, found("2026-01-02"))
	assert.Equal(t, 1, found("2026-01-01"))
}
