package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// botsMeet has an instant bot on each machine find the first one's table by name.
func botsMeet(t *testing.T, hostFlags []string, a, b, c *machine) []*peer {
	t.Helper()
	host := a.start(append([]string{"host", "--table", "Küche 7", "--players", "3", "--bot", "instant", "--name", "p1"}, hostFlags...)...)
	host.inPhase("lobby")
	peers := []*peer{
		host,
		b.start("join", "KÜCHE 7", "--bot", "instant", "--name", "p2"),
		c.start("join", "--bot", "instant", "--name", "p3"),
	}
	finish(t, peers...)
	return peers
}

var mini = []string{"--deck", "mini"}

func TestThreeMachinesMeetAndFinishARound(t *testing.T) {
	t.Parallel()
	lan := newLAN(t)
	first := lan.machine()
	peers := botsMeet(t, nil, first, lan.machine(), lan.machine())

	assert.Equal(t, "10.0.0.1:7381", peers[0].addr())
	end := peers[0].latest()
	won := 0
	for _, verdict := range peers[0].all("verdict") {
		if verdict.Result == "won" {
			won++
		}
	}
	assert.Equal(t, 81, 3*won+len(end.Board))
	assert.Zero(t, end.Deck)
	assert.Nil(t, end.aSet())
	for _, p := range peers[1:] {
		assert.Equal(t, peers[0].all("verdict"), p.all("verdict"))
	}
	left, err := filepath.Glob(filepath.Join(first.dir, "tables", "*"))
	require.NoError(t, err)
	assert.Empty(t, left, "a finished game leaves only its transcript")
}

func TestOnlyLinkLocalAddresses(t *testing.T) {
	long(t)
	lan := newLAN(t)
	botsMeet(t, mini, lan.machineAt("169.254.3.1/16"), lan.machineAt("169.254.200.2/16"), lan.machineAt("169.254.9.3/16"))
}

func TestContainerBridgeOnEveryMachine(t *testing.T) {
	long(t)
	lan := newLAN(t)
	at := []*machine{lan.machine(), lan.machine(), lan.machine()}
	for _, m := range at {
		m.sh("ip link add docker0 index 2000 type veth peer name inner && ip addr add 172.17.0.1/16 dev docker0 && " +
			"ip link set inner up && ip link set docker0 up && ip route add default via 172.17.0.2")
	}
	// On this machine the bridge's address leads to another table.
	at[1].start("host", "--table", "decoy", "--no-mdns").inPhase("lobby")
	assert.Equal(t, "10.0.0.1:7381", botsMeet(t, mini, at[0], at[1], at[2])[0].addr())
}

func TestTwoNetworksJoinedByOnePlayer(t *testing.T) {
	long(t)
	lan := newLAN(t)
	middle, wired, wireless := lan.machine(), lan.machine(), lan.offline()
	middle.sh("ip link add wlan0 type veth peer name wlan0 netns %s && ip addr add 192.168.5.1/24 dev wlan0 && ip link set wlan0 up", wireless.pid)
	wireless.sh("ip addr add 192.168.5.2/24 dev wlan0 && ip link set wlan0 up")
	botsMeet(t, mini, middle, wired, wireless)
}

func TestThreePlayersShareAMachineAndItsFolder(t *testing.T) {
	long(t)
	lan := newLAN(t)
	for name, m := range map[string]*machine{"on a LAN": lan.machine(), "with only loopback": lan.offline()} {
		peers := botsMeet(t, mini, m, m, m)
		assert.Equal(t, m.ip+":7381", peers[0].addr(), name)
		assert.ElementsMatch(t, []string{m.ip + ":7382", m.ip + ":7383"}, []string{peers[1].addr(), peers[2].addr()}, name)
		games, err := filepath.Glob(filepath.Join(m.dir, "games", "*"))
		require.NoError(t, err)
		assert.Len(t, games, 3, name)
	}
}

func TestClonesAreToldApart(t *testing.T) {
	t.Parallel()
	lan := newLAN(t)
	host := lan.machine().start("host", "--name", "pupil")
	host.inPhase("lobby")
	guest := lan.machine().start("join", "PUPIL'S TABLE", "--name", "pupil")
	s := guest.until("two seats", func(s line) bool { return len(s.Players) == 2 })
	assert.NotEqual(t, s.Players[0].Name, s.Players[1].Name)
	assert.Equal(t, s.Players[1].Name, s.You)

	// A third clone opens a table of the same name.
	lan.machine().start("host", "--name", "pupil").inPhase("lobby")
	var got outcome
	fourth := lan.machine()
	repeat(t, "both tables to answer in time", func() bool {
		got = fourth.run("join", "pupil's table", "--json", "--watch")
		return strings.Contains(got.stderr, "2 tables fit")
	})
	got.failsWith(t, exitFailed, "2 tables fit")
}

func TestListAndTheTableOutlivesItsOpener(t *testing.T) {
	long(t)
	g := newParty(t, 2)
	visitor := g.machine()
	g.machine().start("host", "--table", "vault", "--password", "sesame").inPhase("lobby")
	g.p[0].send(`{"do":"leave"}`)
	require.Equal(t, exitDone, g.p[0].exit())
	g.p[1].sees("p0", "left")

	var tables []listLine
	for text := range strings.Lines(visitor.lists([]string{"den", "vault"}, "--json").stdout) {
		var l listLine
		require.NoError(t, json.Unmarshal([]byte(text), &l))
		l.ID = ""
		tables = append(tables, l)
	}
	assert.Equal(t, []listLine{
		{Table: "den", Addr: "10.0.0.2:7381", Mode: "classic", Way: "Classic", Phase: "playing", Players: 1},
		{Table: "vault", Addr: "10.0.0.4:7381", Locked: true},
	}, tables)
	assert.Regexp(t, `10\.0\.0\.4:7381 .* locked +vault`, visitor.lists([]string{"vault"}).stdout)
	visitor.start("join", "den", "--name", "late").score()
}

func TestJoinFailuresSayWhy(t *testing.T) {
	long(t)
	lan := newLAN(t)
	guest, empty, walled := lan.machine(), lan.machine(), lan.machine()
	walled.firewall("meta l4proto udp drop")
	host := walled.start("host")
	for want, target := range map[string]string{
		`no table called "attic"`: "attic",
		"no route":                "192.0.2.1:7381",
		"no table is open there":  empty.ip,
		"TCP but not UDP":         host.addr(),
	} {
		cmd := guest.command("join", target, "--json")
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			runToEnd(t, cmd, "").failsWith(t, exitFailed, want)
		})
	}
}

func TestLoopbackListenSendsNothingElsewhere(t *testing.T) {
	long(t)
	lan := newLAN(t)
	m, neighbour := lan.machine(), lan.machine()
	// Another program on the machine has joined the mDNS group on the real interface.
	m.sh("ip addr add 224.0.0.251/32 dev eth0 autojoin")
	m.sh("nft 'table inet watch { chain out { type filter hook output priority 0; oif != lo meta l4proto { tcp, udp } counter; }; }'")
	sent := func() string { return m.sh("nft list table inet watch") }

	host := m.start("host", "--listen", "127.0.0.1:0", "--players", "2", "--deck", "mini", "--bot", "instant")
	host.inPhase("lobby")
	assert.Empty(t, neighbour.run("list", "--json").stdout)
	m.run("join", neighbour.ip, "--listen", "127.0.0.1:0", "--json").failsWith(t, exitFailed, "keeps to this machine")
	finish(t, host, m.start("join", host.addr(), "--listen", "127.0.0.1:0", "--bot", "instant"))
	assert.Contains(t, sent(), "packets 0 ")

	repeat(t, "the counter to see a list's question", func() bool {
		m.run("list", "--wait", "300ms")
		return !strings.Contains(sent(), "packets 0 ")
	})
}

func TestSoloOpensNoSocket(t *testing.T) {
	t.Parallel()
	m := newLAN(t).machine()
	sockets := func() string {
		return m.sh("cd /proc/net && cat tcp udp tcp6 udp6 2>/dev/null | grep -v local_address; true")
	}
	m.start("solo", "--bots", "2").inPhase("playing")
	assert.Empty(t, sockets())
	m.start("host").inPhase("lobby")
	assert.NotEmpty(t, sockets())
}

func TestBotsFinishEveryMode(t *testing.T) {
	long(t)
	for _, flags := range []string{
		"--mode chain", "--mode ultra", "--mode puzzle",
		"--mode tactical --pace 0s", "--mode tactical --pace 0s --deck mini --hands open --snatch --fines all",
	} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			lan := newLAN(t)
			end := botsMeet(t, strings.Fields(flags), lan.machine(), lan.machine(), lan.machine())[0].latest()
			assert.Positive(t, end.seat(end.Winners[0]).Score)
		})
	}
}

func TestTheListNamesTheWayOfPlaying(t *testing.T) {
	t.Parallel()
	lan := newLAN(t)
	lan.machine().start("host", "--table", "nursery", "--deck", "mini", "--board", "9").inPhase("lobby")
	lan.machine().start("host", "--table", "study", "--deck", "four").inPhase("lobby")
	list := lan.machine().lists([]string{"nursery", "study"}).stdout
	assert.Regexp(t, `Junior .* nursery`, list)
	assert.Regexp(t, `4Set .* study`, list)
}
