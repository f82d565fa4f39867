package node

import (
	"crypto/sha256"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/engine/game"
	"lanset/p2p/internal/mesh"
)

func TestMain(m *testing.M) {
	// memberlist leaves a probe to time out after it has shut down.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/hashicorp/memberlist.(*Memberlist).probeNode"),
		goleak.IgnoreAnyFunction("github.com/hashicorp/memberlist.(*Memberlist).handleIndirectPing.func2"))
}

// story is a game for three, who add words until one says "end".
type story struct {
	game.Base
	peers int
	text  string
}

func (s *story) Roster(peers []game.Peer, _ time.Duration) { s.peers = len(peers) }
func (s *story) Apply(move game.Move)                      { s.text += string(move.Body) }
func (s *story) Room() int                                 { return 3 - s.peers }
func (s *story) Finished() int                             { return strings.Count(s.text, "end") }
func (s *story) Hash() [32]byte                            { return sha256.Sum256(fmt.Append(nil, *s)) }

var stories = Game[*story, string]{
	Kind: "story",
	New:  func(setup []byte) (*story, error) { return &story{text: string(setup)}, nil },
	View: func(s *story, _ int, _ game.Peek) string { return s.text },
}

type storyTable = Table[string]

func local(t *testing.T, name string) Config {
	return Config{Name: name, DataDir: t.TempDir(), Listen: "127.0.0.1:0", NoMDNS: true}
}

// must takes the results of a call that starts a table.
func must(t *testing.T) func(*storyTable, error) *storyTable {
	return func(table *storyTable, err error) *storyTable {
		t.Helper()
		require.NoError(t, err)
		t.Cleanup(func() { _ = table.Suspend() }) // each test checks the ending that it is about
		return table
	}
}

func until(t *testing.T, table *storyTable, met func(Snapshot[string]) bool) Snapshot[string] {
	t.Helper()
	require.Eventually(t, func() bool { return met(table.Snapshot()) }, time.Minute, 5*time.Millisecond)
	return table.Snapshot()
}

// say adds a word, again if a change at the table voids the move.
func say(t *testing.T, table *storyTable, word string) {
	t.Helper()
	until(t, table, func(s Snapshot[string]) bool {
		said := strings.Contains(s.View, word)
		if !said && s.MayPlay() {
			table.Play([]byte(word))
		}
		return said
	})
}

func TestAnotherGameIsHostedJoinedResumedAndSaved(t *testing.T) {
	t.Parallel()
	hostCfg, cfg := local(t, "p1"), local(t, "p2")
	hostCfg.Password = "sesame"
	host := must(t)(stories.Host(hostCfg, "den", []byte("once ")))
	_, err := stories.Join(t.Context(), cfg, host.Snapshot().Addr, false)
	require.ErrorIs(t, err, ErrPasswordNeeded)
	cfg.Password = "sesame"
	guest := must(t)(stories.Join(t.Context(), cfg, host.Snapshot().Addr, false))
	say(t, guest, "more ")
	require.NoError(t, guest.Suspend())

	_, ok := Kind("").Unfinished(cfg.DataDir)
	assert.False(t, ok, "Set must not offer to resume a story")
	guest = must(t)(stories.Resume(Config{DataDir: cfg.DataDir}))
	say(t, guest, "end")
	s := until(t, host, func(s Snapshot[string]) bool { return s.Saved != "" })
	assert.Equal(t, "once more end", s.View)
	assert.Len(t, s.Link.Peers, 2)
	_, end, err := stories.Verify(s.Saved)
	require.NoError(t, err)
	assert.Equal(t, s.View, end)
}

func TestAFriendWithOtherRulesIsTold(t *testing.T) {
	t.Parallel()
	host, other := must(t)(stories.Host(local(t, "p1"), "den", nil)), stories
	other.Version = "2"
	_, err := other.Join(t.Context(), local(t, "p2"), host.Snapshot().Addr, false)
	assert.ErrorIs(t, err, driver.ErrOtherRules)
	assert.Len(t, host.Snapshot().Link.Peers, 1)
}

func TestAnotherGameCarriesOnWithNoMajority(t *testing.T) {
	t.Parallel()
	host := must(t)(stories.Host(local(t, "p1"), "den", nil))
	guest := must(t)(stories.Join(t.Context(), local(t, "p2"), host.Snapshot().Addr, false))
	say(t, guest, "once ")
	require.NoError(t, guest.Suspend())
	until(t, host, func(s Snapshot[string]) bool { return len(s.Link.Waiting) > 0 })
	host.Do(driver.Intent[driver.Move]{CarryOn: true})
	say(t, host, "end")
	until(t, host, func(s Snapshot[string]) bool { return s.Saved != "" })
}

func TestAMemberWhoResumesWithAnOlderProgramIsNoticed(t *testing.T) {
	t.Parallel()
	host, cfg := must(t)(stories.Host(local(t, "p1"), "den", nil)), local(t, "p2")
	guest := must(t)(stories.Join(t.Context(), cfg, host.Snapshot().Addr, false))
	say(t, guest, "once ")
	require.NoError(t, guest.Suspend())

	old, err := mesh.Listen(mesh.Config{Listen: cfg.address(), Identity: guest.driver.Identity(), Gate: host.gate})
	require.NoError(t, err)
	defer old.Close()
	old.Introduce(host.loop.network.mesh.Key(), host.loop.network.mesh.Addr())
	until(t, host, func(s Snapshot[string]) bool {
		old.Send(host.loop.network.mesh.Key(), []byte{consensus.Protocol - 1})
		return strings.Contains(s.Warning, "must upgrade")
	})

	old.Close()
	must(t)(stories.Resume(cfg))
	until(t, host, func(s Snapshot[string]) bool { return s.Warning == "" })
}

// cups is a game for two, who each get a private die, and show both on any move.
type cups struct {
	game.Base
	dice  game.Dice
	peers int
}

func (c *cups) Roster(peers []game.Peer, _ time.Duration) {
	if c.peers < 2 && len(peers) == 2 {
		c.dice.Roll(6, 0, 1)
	}
	c.peers = len(peers)
}
func (c *cups) Apply(game.Move)                   { c.dice.Reveal(0, 1) }
func (c *cups) Want() (game.Request, bool)        { return c.dice.Want() }
func (c *cups) Deal(faces []int, _ time.Duration) { c.dice.Deal(faces) }
func (c *cups) Room() int                         { return 2 - c.peers }
func (c *cups) Finished() int                     { return 0 }
func (c *cups) Hash() [32]byte                    { return sha256.Sum256(fmt.Append(nil, *c)) }

func TestPrivateDice(t *testing.T) {
	t.Parallel()
	g := Game[*cups, string]{Kind: "cups", New: func([]byte) (*cups, error) { return new(cups), nil }}
	g.View = func(c *cups, _ int, peek game.Peek) string {
		first, _ := c.dice.Value(0, peek)
		second, _ := c.dice.Value(1, peek)
		return fmt.Sprintf("%d%d", first, second)
	}
	host := must(t)(g.Host(local(t, "p1"), "", nil))
	guest := must(t)(g.Join(t.Context(), local(t, "p2"), host.Snapshot().Addr, false))
	thrown := func(s Snapshot[string]) bool { return s.View != "00" }
	first, second := until(t, host, thrown).View, until(t, guest, thrown).View
	assert.Regexp(t, "^[1-6]00[1-6]$", first+second)
	until(t, host, func(s Snapshot[string]) bool {
		if s.MayPlay() {
			host.Play([]byte("show"))
		}
		return s.View == first[:1]+second[1:]
	})
}

func TestKindsDoNotMix(t *testing.T) {
	t.Parallel()
	host := must(t)(stories.Host(local(t, "p1"), "den", nil))
	found, err := Kind("").Find(t.Context(), local(t, "p2"), host.Snapshot().Addr)
	require.NoError(t, err)
	assert.EqualError(t, found.Problem, "that table plays story, not Set")
}

func TestAMoveArrivesByGossipAlone(t *testing.T) {
	t.Parallel()
	// memberlist picks its targets at random, and a table that hears no
	// acknowledgement soon stops gossiping. So one try may miss.
	for range 20 {
		if gossipReachesFarPeer(t) {
			return
		}
	}
	assert.Fail(t, "no move ever arrived")
}

func gossipReachesFarPeer(t *testing.T) bool {
	var mute atomic.Bool
	author := must(t)(stories.Host(local(t, "p1"), "den", nil))
	join := func() *storyTable {
		return must(t)(stories.Join(t.Context(), local(t, "p2"), author.Snapshot().Addr, false))
	}
	relay, far := join(), join()
	run := func(table *storyTable, f func()) {
		table.do(func(time.Duration) { f() })
	}
	for _, table := range []*storyTable{author, relay, far} {
		run(table, func() { // once muted it sends nothing directly, asks included
			table.loop.flush = func(now time.Duration) ([]consensus.Packet, time.Duration) {
				packets, wake := table.driver.Flush(now)
				if mute.Load() {
					packets = nil
				}
				return packets, wake
			}
		})
	}
	link := func(table *storyTable) *mesh.Mesh { return table.loop.network.mesh }
	for _, table := range []*storyTable{author, relay, far} {
		until(t, table, func(Snapshot[string]) bool { return link(table).Listed() == 3 })
	}
	say(t, author, "once ")
	for _, table := range []*storyTable{relay, far} {
		until(t, table, func(s Snapshot[string]) bool { return s.View == "once " })
	}
	gets := func(table *storyTable) bool {
		for infos := make(chan consensus.Info); ; time.Sleep(5 * time.Millisecond) {
			run(table, func() { infos <- table.driver.Info() })
			if info := <-infos; len(info.Unfinal) > 0 || info.Frozen {
				return slices.ContainsFunc(info.Unfinal, func(u consensus.Unfinal) bool { return u.Label == "move" })
			}
		}
	}

	// The author and the far peer are never on the network at the same time.
	mute.Store(true)
	link(far).SetFaults(mesh.Faults{Cut: true})
	author.Play([]byte("more"))
	relayed := gets(relay)
	link(author).SetFaults(mesh.Faults{Cut: true})
	link(far).SetFaults(mesh.Faults{})
	return relayed && gets(far)
}

func TestNodeKnowsNothingOfSet(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("this needs the go command")
	}
	deps, err := exec.Command("go", "list", "-deps", ".").Output()
	require.NoError(t, err)
	assert.Contains(t, strings.Fields(string(deps)), "lanset/engine/game")
	assert.NotContains(t, strings.Fields(string(deps)), "lanset/engine")
}
