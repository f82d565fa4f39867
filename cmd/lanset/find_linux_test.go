package main

import (
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/dns/dnsmessage"
)

// asNeighbour, in the environment, makes the test binary another program on port 5353.
// With "hog" it shares the port with nobody. With an IP address, it gives that for any name.
const asNeighbour = "LANSET_TEST_AS_NEIGHBOUR"

func init() {
	role := os.Getenv(asNeighbour)
	if role == "" {
		return
	}
	udp, err := net.ListenUDP("udp4", &net.UDPAddr{Port: 5353})
	if role != "hog" {
		udp.Close()
		eth0, _ := net.InterfaceByName("eth0")
		udp, err = net.ListenMulticastUDP("udp4", eth0, &net.UDPAddr{IP: net.IPv4(224, 0, 0, 251), Port: 5353})
	}
	if err != nil {
		panic(err)
	}
	fmt.Println(`{"type":"listening"}`)
	_ = udp.SetDeadline(time.Now().Add(giveUp))
	for buf := make([]byte, 2048); ; {
		n, asker, err := udp.ReadFrom(buf)
		if err != nil {
			os.Exit(0)
		}
		var m dnsmessage.Message
		if role != "hog" && m.Unpack(buf[:n]) == nil && len(m.Questions) > 0 && m.Questions[0].Type == dnsmessage.TypeA {
			m.Response, m.Answers = true, []dnsmessage.Resource{{
				Header: dnsmessage.ResourceHeader{Name: m.Questions[0].Name, Class: dnsmessage.ClassINET},
				Body:   &dnsmessage.AResource{A: [4]byte(net.ParseIP(role).To4())},
			}}
			reply, _ := m.Pack()
			_, _ = udp.WriteTo(reply, asker)
		}
	}
}

func (m *machine) neighbour(role string) *peer {
	cmd := m.command()
	cmd.Env = append(cmd.Env, asNeighbour+"="+role)
	p := startPeer(m.t, cmd)
	p.addr()
	return p
}

// hostAs opens a table on a machine of that name.
func (m *machine) hostAs(name string, args ...string) *peer {
	cmd := m.command(append([]string{"host", "--json", "--data-dir", m.dir}, args...)...)
	cmd.Args = slices.Insert(cmd.Args, len(m.enter()), "unshare", "--uts", "sh", "-c", `hostname "$0" && exec "$@"`, name)
	p := startPeer(m.t, cmd)
	p.inPhase("lobby")
	return p
}

// joins checks that a target leads to a host's table, for join and for doctor.
func (m *machine) joins(host *peer, target string) {
	m.t.Helper()
	assert.Equal(m.t, "ok", m.examine(target)["path"].Grade, target)
	guest := m.start("join", target)
	assert.Equal(m.t, host.latest().ID, guest.inPhase("lobby").ID, target)
	guest.send(`{"do":"leave"}`)
	require.Equal(m.t, exitDone, guest.exit())
}

func TestAMachineIsJoinedByItsName(t *testing.T) {
	long(t)
	lan := newLAN(t)
	den := lan.machine().hostAs("Den-PC", "--table", "kitchen table", "--listen", "0.0.0.0:7000")
	guest := lan.machine()
	for _, target := range []string{"Kitchen Table", "den-pc", "DEN-PC.local:7000"} {
		guest.joins(den, target)
	}
	guest.joins(lan.machine().hostAs("attic-pc", "--table", "den-pc"), "den-pc")

	// A table that is not advertised is found through the system's own responder.
	quiet := lan.machine()
	quiet.neighbour(quiet.ip)
	guest.joins(quiet.hostAs("shed", "--no-mdns"), "shed")
}

func TestAHeldPortIsNamedAndUsedOnceFree(t *testing.T) {
	long(t)
	lan := newLAN(t)
	m, visitor := lan.machine(), lan.machine()
	hog := m.neighbour("hog")
	host := m.start("host", "--table", "den")
	host.await("a warning", func() bool {
		return slices.ContainsFunc(host.lines, func(l line) bool { return strings.Contains(l.raw, "holds port 5353") }) ||
			strings.Contains(strings.Join(host.stderr, " "), "holds port 5353")
	})
	assert.Contains(t, m.examine()["multicast"].Text, "another program holds port 5353")
	visitor.start("host", "--table", "attic").inPhase("lobby")
	assert.Contains(t, m.lists([]string{"attic"}).stderr, "5353", "replies come to a port of our own")

	hog.kill()
	visitor.lists([]string{"den"})
}

func TestEveryAddressOfAMachineWorks(t *testing.T) {
	long(t)
	lan := newLAN(t)
	m, guest := lan.machine(), lan.machine()
	m.sh("ip link add Ethernet2 index 1000 type veth peer name vm && ip addr add 192.168.56.1/24 dev Ethernet2 && " +
		"ip link set vm up && ip link set Ethernet2 up && " +
		"for n in $(seq 50 61); do ip addr add 10.0.0.$n/24 dev eth0; done && " +
		"for a in fd00::1 fd00::51 fe80::1; do ip addr add $a/64 dev eth0 nodad; done")
	guest.sh("ip addr add fd00::2/64 dev eth0 nodad && ip addr add fe80::2/64 dev eth0 nodad")
	// As most laptops do, the guest takes replies only from the address that it dialled.
	guest.firewall("ct state established accept", "meta l4proto { udp, tcp } drop")
	host := m.start("host")
	host.inPhase("lobby")
	assert.Equal(t, "10.0.0.1:7381", host.addr())
	for _, target := range []string{"10.0.0.61", "fd00::1", "[fd00::51]:7381", "fe80::1"} {
		guest.joins(host, target)
	}
}

func TestMachinesWithOnlyIPv6(t *testing.T) {
	long(t)
	for _, prefix := range []string{"fd00", "fe80"} {
		lan := newLAN(t)
		at := []*machine{lan.machine(), lan.machine(), lan.machine()}
		for i, m := range at {
			m.sh("ip addr flush dev eth0 && ip addr add %s::%d/64 dev eth0 nodad", prefix, i+1)
		}
		assert.Equal(t, "["+prefix+"::1]:7381", botsMeet(t, mini, at[0], at[1], at[2])[0].addr())
	}
}

func TestATableGoesFromTheListWithItsLastMember(t *testing.T) {
	long(t)
	lan := newLAN(t)
	host := lan.machine().start("host", "--table", "den")
	host.inPhase("lobby")
	lan.machine().start("host", "--table", "attic").inPhase("lobby")
	visitor := lan.machine()
	visitor.firewall("ip saddr 10.0.0.1 udp sport 5353 udp dport != 5353 counter")
	var found strings.Builder
	list := visitor.command("list", "--wait", "12s")
	list.Stdout = &found
	require.NoError(t, list.Start())
	repeat(t, "the table to answer", func() bool { return !strings.Contains(visitor.sh("nft list ruleset"), "packets 0 ") })
	host.kill()
	require.NoError(t, list.Wait())
	assert.NotContains(t, found.String(), "den")
	assert.Contains(t, found.String(), "attic")
}

func TestACloneOfAMachineInPlayGetsItsOwnSeat(t *testing.T) {
	long(t)
	g := newParty(t, 2)
	g.p[1].score()
	// The clone has the same files at the same path, on a disk of its own.
	clone, dir := g.machine(), g.at[1].dir
	cmd := clone.command("join", "den", "--name", "p1", "--json", "--data-dir", dir)
	clone.sh("cp -a '%s/.' '%s'", dir, clone.dir)
	cmd.Args = slices.Insert(cmd.Args, len(clone.enter()), "unshare", "--mount", "sh", "-c", `mount --bind "$0" "$1" && shift && exec "$@"`, clone.dir, dir)
	s := startPeer(t, cmd).inPhase("playing")
	assert.Equal(t, "p1 (2)", s.You)
	assert.Equal(t, 1, s.seat("p1").Score)
}

func TestJoiningAgainAfterACrashOrAQuitInTactical(t *testing.T) {
	long(t)
	lan := newLAN(t)
	host := lan.machine().start("host", "--mode", "tactical", "--auto-deal", "off", "--players", "3", "--name", "p1")
	lan.machine().start("join", host.addr(), "--name", "p2")
	m := lan.machine()
	join := func() (*peer, line) {
		p := m.start("join", host.addr(), "--name", "p3")
		return p, p.until("a hand", func(s line) bool { return s.Phase == "playing" && len(s.Hand) > 0 })
	}
	first, before := join()
	first.kill()

	m.moveTo("10.0.0.77/24")
	back, after := join()
	assert.Equal(t, before.Hand, after.Hand)
	back.send(`{"do":"leave"}`)
	require.Equal(t, exitDone, back.exit())
	host.sees("p3", "left")
	assert.Equal(t, "p3", m.start("join", host.addr(), "--name", "p3").sees("p3", "present").You)
	assert.Len(t, host.sees("p3", "present").Players, 3)
}
