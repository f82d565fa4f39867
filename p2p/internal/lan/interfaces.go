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

// Interface is a network interface that is up and has an IPv4 address.
type Interface struct {
	net.Interface
	Addrs []netip.Prefix
	// Virtual marks a container bridge, a VPN or the like, which other players
	// can seldom reach.
	Virtual bool
}

var virtualNames = []string{
	"docker", "br-", "virbr", "lxc", "lxd", "cni", "podman", "flannel", "vmnet", "vboxnet", "bridge1",
	"tun", "tap", "utun", "wg", "tailscale", "zt", "vethernet", "virtualbox", "vmware",
}

// Interfaces lists the usable interfaces, likeliest to reach other players
// first. Loopback is listed only when there is nothing else.
func Interfaces() []Interface {
	list := allInterfaces()
	if outer := slices.DeleteFunc(slices.Clone(list), Interface.loopback); len(outer) > 0 {
		return outer
	}
	return list
}

// InterfacesOf lists the interfaces that a socket bound to addr uses.
func InterfacesOf(addr netip.Addr) []Interface {
	if !Specific(addr) {
		return Interfaces()
	}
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
		i := Interface{Interface: raw, Virtual: isVirtual(raw)}
		addrs, _ := raw.Addrs()
		for _, a := range addrs {
			if p, err := netip.ParsePrefix(a.String()); err == nil && p.Addr().Is4() {
				i.Addrs = append(i.Addrs, p)
			}
		}
		if len(i.Addrs) > 0 {
			list = append(list, i)
		}
	}
	slices.SortStableFunc(list, func(a, b Interface) int { return cmp.Compare(a.rank(), b.rank()) })
	return list
}

func isVirtual(i net.Interface) bool {
	name := strings.ToLower(i.Name)
	return i.Flags&net.FlagPointToPoint != 0 ||
		slices.ContainsFunc(virtualNames, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func (i Interface) loopback() bool { return i.Flags&net.FlagLoopback != 0 }

// rank puts a cable with only a 169.254 address ahead of a container bridge.
func (i Interface) rank() int {
	switch {
	case i.loopback():
		return 4
	case i.Flags&net.FlagRunning == 0:
		return 3
	case i.Virtual:
		return 2
	case i.Addrs[0].Addr().IsLinkLocalUnicast():
		return 1
	}
	return 0
}

// Reachable lists where others may find a socket bound to bound, best first.
// It is never empty.
func Reachable(bound netip.AddrPort) []netip.AddrPort {
	if Specific(bound.Addr()) {
		return []netip.AddrPort{bound}
	}
	var addrs []netip.AddrPort
	for _, i := range Interfaces() {
		for _, p := range i.Addrs {
			addrs = append(addrs, netip.AddrPortFrom(p.Addr(), bound.Port()))
		}
	}
	if len(addrs) == 0 {
		return []netip.AddrPort{netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), bound.Port())}
	}
	return addrs[:min(len(addrs), MaxAddrs)]
}

// NearestFirst sorts other machines' addresses: those on one of our own
// subnets lead, in the order of our interfaces.
func NearestFirst(addrs []netip.AddrPort, own []Interface) {
	distance := func(a netip.AddrPort) int {
		for n, i := range own {
			if slices.ContainsFunc(i.Addrs, func(p netip.Prefix) bool { return p.Contains(a.Addr()) }) {
				return n
			}
		}
		return len(own)
	}
	slices.SortStableFunc(addrs, func(a, b netip.AddrPort) int { return cmp.Compare(distance(a), distance(b)) })
}

// MaySend reports whether a socket bound to local may send to remote. One on
// loopback stays there, whatever addresses other peers announce.
func MaySend(local netip.Addr, remote netip.AddrPort) bool {
	to := remote.Addr()
	return Specific(to) && !to.IsMulticast() && remote.Port() != 0 && (to.IsLoopback() || !local.IsLoopback())
}

// Plain strips the IPv6 wrapping that a dual-stack socket puts on IPv4 peers.
func Plain(a netip.AddrPort) netip.AddrPort { return netip.AddrPortFrom(a.Addr().Unmap(), a.Port()) }
