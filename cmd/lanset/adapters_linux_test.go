package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Wine's server makes every socket, so the adapters go into the network that it and this
// test are in. .ci/foreign has made that one private.
func TestForeignWindowsWithTwoAdapters(t *testing.T) {
	words := strings.Fields(os.Getenv("LANSET_FOREIGN"))
	if len(words) == 0 || !strings.Contains(words[0], "wine") {
		t.Skip(".ci/foreign runs this under Wine")
	}
	ifaces, err := net.Interfaces()
	require.NoError(t, err)
	require.False(t, slices.ContainsFunc(ifaces, func(i net.Interface) bool { return i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 }),
		"this test must not run on a real network")
	sh := func(format string, args ...any) {
		out, err := exec.Command("sh", "-c", `PATH="$PATH:/usr/sbin:/sbin"; `+fmt.Sprintf(format, args...)).CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	windows := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), words[0], slices.Concat(words[1:], args, []string{"--data-dir", "data"})...)
		cmd.Dir = t.TempDir()
		return cmd
	}

	// The first adapter is VirtualBox's. Unicast replies would hide a fault, so the others drop them.
	lan := newLAN(t)
	others := []*machine{lan.offline(), lan.offline()}
	for n, subnet := range []string{"192.168.56", "10.0.0"} {
		m := others[n]
		sh("ip link add eth%[1]d type veth peer name eth0 netns %[2]s && ip addr add %[3]s.1/24 dev eth%[1]d && ip link set eth%[1]d up", n+1, m.pid, subnet)
		t.Cleanup(func() { sh("ip link del eth%d", n+1) })
		m.sh("ip addr add %s.2/24 dev eth0 && ip link set eth0 up", subnet)
		m.firewall("udp sport 5353 udp dport != 5353 drop")
		m.start("host", "--table", "on "+subnet).inPhase("lobby")
	}
	sh("ip route add default via 10.0.0.2") // without one, Wine lists no adapter

	repeat(t, "a list with both tables", func() bool {
		list := runToEnd(t, windows("list", "--wait", "3s"), "").stdout
		return strings.Contains(list, "on 192.168.56") && strings.Contains(list, "on 10.0.0")
	})

	host := startPeer(t, windows("host", "--table", "den", "--json"))
	host.inPhase("lobby")
	assert.Equal(t, "10.0.0.1:7381", host.addr())
	for _, m := range others {
		// The second list starts after the table's announcements are over.
		m.run("list", "--wait", "2s")
		m.lists([]string{"den"}, "--wait", "3s")
	}

	// Windows fails a read of a datagram that is longer than its buffer.
	noise, err := net.DialUDP("udp4", nil, &net.UDPAddr{IP: net.IPv4(224, 0, 0, 251), Port: 5353})
	require.NoError(t, err)
	defer noise.Close()
	go func() {
		for range time.Tick(2 * time.Millisecond) {
			if _, err := noise.Write(make([]byte, 1400)); err != nil {
				return
			}
		}
	}()
	assert.Contains(t, runToEnd(t, windows("doctor", "--json"), "").stdout, `{"check":"multicast","grade":"ok"`)
}
