package lan

import (
	"cmp"
	"net"
	"net/netip"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var at = netip.MustParseAddrPort

func TestParseListen(t *testing.T) {
	for text, want := range map[string]string{
		"127.0.0.1:0": "127.0.0.1:0", ":9000": "0.0.0.0:9000", "LocalHost:1": "127.0.0.1:1", "[::1]:7": "[::1]:7",
	} {
		got, err := ParseListen(text)
		require.NoError(t, err)
		assert.Equal(t, at(want), got)
	}
	for _, text := range []string{"7001", "127.0.0.1", "127.0.0.1:70000", "127.0.0.1:-1", "kitchen:7001"} {
		_, err := ParseListen(text)
		assert.ErrorContains(t, err, "such as", text)
	}
}

func TestResolve(t *testing.T) {
	for text, want := range map[string]string{
		"10.0.0.2": "10.0.0.2:7381", " 10.0.0.2:80 ": "10.0.0.2:80", "localhost": "127.0.0.1:7381",
		":9": "127.0.0.1:9", "::1": "[::1]:7381", "[fe80::1%eth0]:5": "[fe80::1%eth0]:5",
	} {
		got, err := Resolve(t.Context(), text)
		require.NoError(t, err)
		assert.Equal(t, []netip.AddrPort{at(want)}, got)
	}
	_, err := Resolve(t.Context(), "10.0.0.2:0")
	assert.ErrorContains(t, err, "from 1 to 65535")
}

func TestListenFallsBackOnlyWhenItMayChoose(t *testing.T) {
	udp, tcp, err := Listen(at("127.0.0.1:0"))
	require.NoError(t, err)
	defer tcp.Close()
	taken := Bound(udp)
	udp.Close() // TCP alone is enough to make a port unfit

	_, _, err = Listen(taken)
	assert.ErrorContains(t, err, "--listen")

	udp2, tcp2, err := Listen(at("127.0.0.1:0"), taken.Port())
	require.NoError(t, err)
	defer udp2.Close()
	defer tcp2.Close()
	assert.NotEqual(t, taken, Bound(udp2))
	assert.Equal(t, Bound(udp2).String(), tcp2.Addr().String())
}

func fake(name, prefix string, flags net.Flags) Interface {
	raw := net.Interface{Name: name, Flags: flags}
	return Interface{raw, []netip.Prefix{netip.MustParsePrefix(prefix)}, isVirtual(raw)}
}

func TestLikeliestInterfaceComesFirst(t *testing.T) {
	want := []Interface{
		fake("wlan0", "192.168.1.5/24", net.FlagRunning),
		fake("eth0", "169.254.1.1/16", net.FlagRunning),
		fake("vEthernet (WSL)", "172.20.0.1/20", net.FlagRunning),
		fake("eth1", "10.1.0.1/24", 0),
		fake("lo", "127.0.0.1/8", net.FlagRunning|net.FlagLoopback),
	}
	got := slices.Clone(want)
	slices.Reverse(got)
	slices.SortFunc(got, func(a, b Interface) int { return cmp.Compare(a.rank(), b.rank()) })
	assert.Equal(t, want, got)

	addrs := []netip.AddrPort{at("10.7.7.7:1"), at("172.20.0.1:1"), at("192.168.1.9:1")}
	NearestFirst(addrs, want)
	assert.Equal(t, []netip.AddrPort{at("192.168.1.9:1"), at("172.20.0.1:1"), at("10.7.7.7:1")}, addrs)
}

func TestMaySend(t *testing.T) {
	loopback := netip.MustParseAddr("127.0.0.1")
	assert.True(t, MaySend(loopback, at("127.0.0.2:1")))
	assert.False(t, MaySend(loopback, at("10.0.0.2:1")))
	assert.True(t, MaySend(netip.Addr{}, at("10.0.0.2:1")))
	for _, nowhere := range []string{"0.0.0.0:1", "224.0.0.251:5353", "10.0.0.2:0"} {
		assert.False(t, MaySend(netip.Addr{}, at(nowhere)), nowhere)
	}
}
