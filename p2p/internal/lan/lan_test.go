package lan

import (
	"fmt"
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

func TestListenFallsBackOnlyWhenItMayChoose(t *testing.T) {
	udp, tcp, err := Listen(at("127.0.0.1:0"), 0)
	require.NoError(t, err)
	defer tcp.Close()
	taken := Bound(udp)
	udp.Close() // TCP alone is enough to make a port unfit

	_, _, err = Listen(taken, 0)
	assert.ErrorContains(t, err, "--listen")

	udp2, tcp2, err := Listen(at("127.0.0.1:0"), taken.Port())
	require.NoError(t, err)
	defer udp2.Close()
	defer tcp2.Close()
	assert.NotEqual(t, taken, Bound(udp2))
	assert.Equal(t, Bound(udp2).String(), tcp2.Addr().String())
}

func fake(name string, flags net.Flags, prefixes ...string) Interface {
	i := Interface{Interface: net.Interface{Name: name, Flags: flags}}
	if mac, err := net.ParseMAC(name); err == nil {
		i.HardwareAddr = mac
	}
	for _, p := range prefixes {
		i.Addrs = append(i.Addrs, netip.MustParsePrefix(p))
	}
	i.Virtual = isVirtual(i.Interface, i.Addrs)
	return i
}

const up = net.FlagRunning

func TestLikeliestInterfaceComesFirst(t *testing.T) {
	want := []Interface{
		fake("wlan0", up, "192.168.1.5/24"),
		fake("eth0", up, "169.254.1.1/16"),
		fake("vEthernet (WSL)", up, "172.20.0.1/20"),
		fake("eth1", 0, "10.1.0.1/24"),
	}
	got := append(slices.Clone(want), fake("lo", up|net.FlagLoopback, "127.0.0.1/8"))
	slices.Reverse(got)
	assert.Equal(t, want, usable(got, netip.Addr{}))

	addrs := []netip.AddrPort{at("10.7.7.7:1"), at("172.20.0.1:1"), at("192.168.1.9:1")}
	NearestFirst(addrs, want)
	assert.Equal(t, []netip.AddrPort{at("192.168.1.9:1"), at("172.20.0.1:1"), at("10.7.7.7:1")}, addrs)
}

func TestTheAddressShown(t *testing.T) {
	routed := netip.MustParseAddr("10.9.9.9")
	for want, all := range map[string][]Interface{
		"192.168.1.5:7": {fake("Ethernet 2", up, "192.168.56.1/24"), fake("Wi-Fi", up, "fe80::5/64", "fd00::5/64", "192.168.1.5/24")},
		"10.0.0.1:7":    {fake("0a:00:27:00:00:0c", up, "192.168.99.7/24"), fake("Wi-Fi", up, "10.0.0.1/24")},
		"10.0.0.2:7":    {fake("Ethernet 3", up, "192.168.137.1/24"), fake("Wi-Fi", up, "169.254.0.9/16", "10.0.0.2/24")},
		"10.9.9.9:7":    {fake("Ethernet 2", up, "172.16.0.5/24"), fake("Wi-Fi", up, "10.9.9.9/24")},
		"10.0.0.3:7":    {fake("tun0", up, "10.9.9.9/24"), fake("wlan0", up, "10.0.0.3/24")},
		"[fd00::5]:7":   {fake("docker0", up, "172.17.0.1/16"), fake("eth0", up, "fe80::5/64", "fd00::5/64")},
		"[fe80::5]:7":   {fake("docker0", up, "172.17.0.1/16"), fake("eth0", up, "fe80::5/64")},
		"127.0.0.1:7":   {fake("lo", up|net.FlagLoopback, "::1/128", "127.0.0.1/8"), fake("utun0", up, "fe80::5/64")},
	} {
		assert.Equal(t, at(want), reachable(usable(all, routed), 7)[0])
	}
}

func TestManyAddressesCrowdOutNoNetwork(t *testing.T) {
	var many []string
	for n := range 2 * MaxAddrs {
		many = append(many, fmt.Sprintf("10.0.0.%d/24", n+2))
	}
	got := reachable(usable([]Interface{fake("eth0", up, append(many, "fd00::5/64")...), fake("wlan0", up, "192.168.1.5/24")}, netip.Addr{}), 7)
	assert.Len(t, got, MaxAddrs)
	assert.Subset(t, got, []netip.AddrPort{at("10.0.0.2:7"), at("[fd00::5]:7"), at("192.168.1.5:7")})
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
