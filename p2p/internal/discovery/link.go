package discovery

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/net/dns/dnsmessage"
	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"

	"lanset/p2p/internal/lan"
)

const (
	mdnsPort = 5353
	// errorPause keeps a failing socket from spinning.
	errorPause = 20 * time.Millisecond
	// Winsock has its own numbers for a port that is taken, or held exclusively.
	windowsInUse, windowsForbidden = syscall.Errno(10048), syscall.Errno(10013)
)

// link is our own mDNS sockets. They do what zeroconf cannot: send a query that
// lists the answers already known, and pick the interface on Windows.
type link struct {
	shared   []socket // on port 5353; none if problem is set
	private  []socket // on a port of our own, for unicast replies
	problem  error
	heard    chan packet
	closing  chan struct{}
	routines sync.WaitGroup
}

type socket struct {
	*net.UDPConn
	multicaster
	group  *net.UDPAddr
	ifaces []net.Interface
}

// multicaster is what the sockets of both families can do.
type multicaster interface {
	JoinGroup(*net.Interface, net.Addr) error
	SetMulticastInterface(*net.Interface) error
	SetMulticastLoopback(bool) error
}

type packet struct {
	dnsmessage.Message
	from netip.AddrPort
}

// openLink uses IPv4 on each interface that has it, and IPv6 on the rest.
func openLink(local netip.Addr, own []lan.Interface) *link {
	l := &link{heard: make(chan packet, 64), closing: make(chan struct{})}
	ifaces := map[bool][]net.Interface{}
	for _, i := range multicast(own) {
		has4 := slices.ContainsFunc(i.Addrs, func(p netip.Prefix) bool { return p.Addr().Is4() })
		ifaces[has4] = append(ifaces[has4], i.Interface)
	}
	l.open("udp4", net.IPv4(224, 0, 0, 251), local, ifaces[true])
	l.open("udp6", net.ParseIP("ff02::fb"), local, ifaces[false])
	return l
}

func (l *link) open(network string, groupIP net.IP, local netip.Addr, ifaces []net.Interface) {
	if len(ifaces) == 0 {
		return
	}
	group := &net.UDPAddr{IP: groupIP, Port: mdnsPort}
	wrap := func(udp *net.UDPConn) socket {
		s := socket{udp, ipv4.NewPacketConn(udp), group, ifaces}
		if network == "udp6" {
			s.multicaster = ipv6.NewPacketConn(udp)
		}
		_ = s.SetMulticastLoopback(true) // the default, but for a socket that Go has joined to a group
		l.routines.Go(func() { l.read(udp) })
		return s
	}
	private := new(net.UDPAddr)
	if lan.Specific(local) {
		private = net.UDPAddrFromAddrPort(netip.AddrPortFrom(local, 0))
	}
	if udp, err := net.ListenUDP(network, private); err == nil {
		l.private = append(l.private, wrap(udp))
	}

	// Given a group's address, Go shares the port.
	udp, err := net.ListenUDP(network, group)
	switch {
	case lan.IsAny(err, syscall.EADDRINUSE, windowsInUse, windowsForbidden):
		l.problem = errors.New("another program holds port 5353")
	case err != nil:
		l.problem = fmt.Errorf("port 5353 cannot be opened (%w)", err)
	default:
		s := wrap(udp)
		for _, i := range ifaces {
			_ = s.JoinGroup(&i, group) // the others may still work
		}
		l.shared = append(l.shared, s)
	}
}

func (l *link) read(udp *net.UDPConn) {
	for buf := make([]byte, lan.MaxUDP); ; {
		n, from, err := udp.ReadFromUDPAddrPort(buf)
		p := packet{from: lan.Plain(from)}
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(errorPause)
		case p.Unpack(buf[:n]) == nil:
			select {
			case l.heard <- p:
			case <-l.closing:
			}
		}
	}
}

// send multicasts a message on every interface, as best it can.
func send(sockets []socket, message dnsmessage.Message) {
	data, err := message.Pack()
	for _, s := range sockets {
		for _, i := range s.ifaces {
			if err == nil && s.SetMulticastInterface(&i) == nil {
				_, _ = s.WriteToUDP(data, s.group)
			}
		}
	}
}

func (l *link) close() {
	close(l.closing)
	for _, s := range slices.Concat(l.shared, l.private) {
		s.Close()
	}
	l.routines.Wait()
}

// multicast picks the interfaces that can carry mDNS. Linux's loopback can,
// though it lacks the flag.
func multicast(all []lan.Interface) []lan.Interface {
	return slices.DeleteFunc(slices.Clone(all), func(i lan.Interface) bool {
		return i.Flags&(net.FlagMulticast|net.FlagLoopback) == 0
	})
}
