// Package lan knows this machine's place on the network: its interfaces, the
// addresses worth telling others, and how to claim a port.
package lan

import (
	"cmp"
	"net"
	"net/netip"
	"slices"
	"strings"
)

// MaxAddrs is the most addresses that one machine announces. A packet holds
// them all, and a joiner tries them all.
const MaxAddrs = 8

// Interface is a network interface that is up and has an address.
type Interface struct {
	net.Interface
	Addrs []netip.Prefix // the likeliest first
	// Virtual marks a container bridge, a VPN or the like, which other players
	// can seldom reach.
	Virtual bool
}

var (
	virtualNames = []string{
		"docker", "br-", "virbr", "lxc", "lxd", "cni", "podman", "flannel",
		"vmnet", "vboxnet", "bridge1", "vnic", "awdl", "llw",
		"tun", "tap", "utun", "wg", "tailscale", "zt", "zerotier",
		"hamachi", "radmin", "vethernet", "virtualbox", "vmware",
	}
	// Windows calls the host's end of a VirtualBox or VMware network "Ethernet 2",
	// so those are known by the start of their hardware address.
	virtualHardware = []string{"0a:00:27", "00:50:56:c0"}
	// virtualBoxHost is that end's address, unless somebody has changed it.
	virtualBoxHost = netip.MustParseAddr("192.168.56.1")
)

// usable sorts interfaces and their addresses, and drops those of no use. routed is
// this machine's address on its default route, if it has one.
func usable(all []Interface, routed netip.Addr) []Interface {
	for _, i := range all {
		// The least flaw tells interfaces apart, but not the addresses of one.
		slices.SortStableFunc(i.Addrs, func(a, b netip.Prefix) int {
			return i.rank(a.Addr(), routed)/2 - i.rank(b.Addr(), routed)/2
		})
	}
	slices.SortStableFunc(all, func(a, b Interface) int {
		return a.rank(a.Addrs[0].Addr(), routed) - b.rank(b.Addrs[0].Addr(), routed)
	})
	var list []Interface
	for _, i := range all {
		// Every interface gives itself an fe80 address, which is for when it has no other.
		lastResort := len(list) == 0 && !i.Virtual && i.Flags&net.FlagRunning != 0
		if !lastResort || !needsZone(i.Addrs[0].Addr()) {
			i.Addrs = slices.DeleteFunc(i.Addrs, func(p netip.Prefix) bool { return needsZone(p.Addr()) })
		}
		if len(i.Addrs) > 0 && (len(list) == 0 || !i.loopback()) {
			list = append(list, i)
		}
	}
	return list
}

// rank is lower for an address that more players can reach.
func (i Interface) rank(addr, routed netip.Addr) (rank int) {
	for _, flaw := range []bool{ // the worst first
		i.loopback(),
		i.Flags&net.FlagRunning == 0,
		i.Virtual,
		addr.IsLinkLocalUnicast(),
		addr.Is6(),
		addr != routed,
		addr.Is4() && addr.As4()[3] == 1, // we are that network's router, as for virtual machines
	} {
		if rank *= 2; flaw {
			rank++
		}
	}
	return rank
}

// defaultSource asks the routing table. Connecting a UDP socket sends nothing, and
// the address is one reserved for examples.
func defaultSource() netip.Addr {
	conn, err := net.DialUDP("udp4", nil, &net.UDPAddr{IP: net.IPv4(203, 0, 113, 1), Port: DefaultPort})
	if err != nil {
		return netip.Addr{}
	}
	defer conn.Close()
	return Bound(conn).Addr()
}

// InterfacesOf lists the interfaces that a socket bound to addr uses, likeliest to reach other
// players first. For a socket on all of them, loopback is listed only when there is nothing else.
func InterfacesOf(addr netip.Addr) []Interface {
	if !Specific(addr) {
		return usable(allInterfaces(), defaultSource())
	}
	addr = addr.WithZone("")
	for _, i := range allInterfaces() {
		for _, p := range i.Addrs {
			if p.Addr() == addr || addr.IsLoopback() && i.loopback() {
				i.Addrs = []netip.Prefix{netip.PrefixFrom(addr, p.Bits())}
				return []Interface{i}
			}
		}
	}
	return nil
}

// Specific reports whether addr names one address, rather than all of them.
func Specific(addr netip.Addr) bool { return addr.IsValid() && !addr.IsUnspecified() }

// Isolated reports whether loopback is the only interface that is up.
func Isolated() bool {
	all, err := net.Interfaces()
	return err == nil && !slices.ContainsFunc(all, func(i net.Interface) bool {
		return i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0
	})
}

func allInterfaces() []Interface {
	all, _ := net.Interfaces() // with none to be had, callers fall back to loopback
	var list []Interface
	for _, raw := range all {
		if raw.Flags&net.FlagUp == 0 {
			continue
		}
		var prefixes []netip.Prefix
		addrs, _ := raw.Addrs()
		for _, a := range addrs {
			if p, err := netip.ParsePrefix(a.String()); err == nil {
				prefixes = append(prefixes, p)
			}
		}
		if len(prefixes) > 0 {
			list = append(list, Interface{raw, prefixes, isVirtual(raw, prefixes)})
		}
	}
	return list
}

func isVirtual(i net.Interface, addrs []netip.Prefix) bool {
	startsWith := func(text string, prefixes []string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool {
			return strings.HasPrefix(strings.ToLower(text), prefix)
		})
	}
	return i.Flags&net.FlagPointToPoint != 0 || startsWith(i.Name, virtualNames) ||
		startsWith(i.HardwareAddr.String(), virtualHardware) ||
		slices.ContainsFunc(addrs, func(p netip.Prefix) bool { return p.Addr() == virtualBoxHost })
}

func (i Interface) loopback() bool { return i.Flags&net.FlagLoopback != 0 }

// Reachable lists where others may find a socket bound to bound, best first.
// It is never empty.
func Reachable(bound netip.AddrPort) []netip.AddrPort {
	if Specific(bound.Addr()) {
		return []netip.AddrPort{netip.AddrPortFrom(bound.Addr().WithZone(""), bound.Port())}
	}
	return reachable(InterfacesOf(bound.Addr()), bound.Port())
}

func reachable(own []Interface, port uint16) []netip.AddrPort {
	// Each real interface gets one address of each family in, before any gets a second.
	var first, rest []netip.AddrPort
	for _, i := range own {
		families := map[bool]bool{}
		for _, p := range i.Addrs {
			switch addr := netip.AddrPortFrom(p.Addr(), port); {
			case i.loopback() && len(families) > 0:
			case families[p.Addr().Is4()] || i.Virtual && len(families) > 0:
				rest = append(rest, addr)
			default:
				first, families[p.Addr().Is4()] = append(first, addr), true
			}
		}
	}
	if len(first) == 0 {
		return []netip.AddrPort{netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), port)}
	}
	addrs := append(first, rest...)
	return addrs[:min(len(addrs), MaxAddrs)]
}

// NearestFirst sorts other machines' addresses: those on one of our own
// subnets lead, in the order of our interfaces, and IPv4 before IPv6.
func NearestFirst(addrs []netip.AddrPort, own []Interface) {
	slices.SortStableFunc(addrs, func(a, b netip.AddrPort) int {
		return cmp.Or(Distance(a.Addr(), own)-Distance(b.Addr(), own), a.Addr().BitLen()-b.Addr().BitLen())
	})
}

// Distance is the index of the first interface whose subnet holds addr, or len(own).
func Distance(addr netip.Addr, own []Interface) int {
	for n, i := range own {
		if slices.ContainsFunc(i.Addrs, func(p netip.Prefix) bool { return p.Contains(addr.WithZone("")) }) {
			return n
		}
	}
	return len(own)
}

func needsZone(addr netip.Addr) bool { return addr.Is6() && addr.IsLinkLocalUnicast() }

// Zoned lists the ways to dial an address. An fe80 one means nothing without the
// name of one of our own interfaces, so unless it has that, it is tried on each.
func Zoned(to netip.AddrPort) []netip.AddrPort {
	if !needsZone(to.Addr()) {
		return []netip.AddrPort{to}
	}
	var ways []netip.AddrPort
	for _, i := range allInterfaces() {
		if i.Name == to.Addr().Zone() {
			return []netip.AddrPort{to}
		}
		if !i.loopback() && len(ways) < MaxAddrs {
			ways = append(ways, netip.AddrPortFrom(to.Addr().WithZone(i.Name), to.Port()))
		}
	}
	return ways
}

// MaySend reports whether a socket bound to local may send to remote. One on
// loopback stays there, whatever addresses other peers announce.
func MaySend(local netip.Addr, remote netip.AddrPort) bool {
	to := remote.Addr()
	return Specific(to) && !to.IsMulticast() && remote.Port() != 0 && (to.IsLoopback() || !local.IsLoopback())
}

// Plain strips the IPv6 wrapping that a dual-stack socket puts on IPv4 peers.
func Plain(a netip.AddrPort) netip.AddrPort { return netip.AddrPortFrom(a.Addr().Unmap(), a.Port()) }
