package lan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
)

const (
	// DefaultPort lies below every system's range of ephemeral ports, so that a
	// firewall rule or a typed address can rely on it.
	DefaultPort = 7381
	// sparePorts after DefaultPort serve further players on one machine, before
	// the system is left to choose.
	sparePorts = 9
	// pickTries bounds the search for a port that is free for both UDP and TCP.
	pickTries = 16
)

// ParseListen reads the HOST:PORT of --listen. An empty text gives the zero
// value, which Listen takes as every interface and the default port.
func ParseListen(text string) (netip.AddrPort, error) {
	if text == "" {
		return netip.AddrPort{}, nil
	}
	host, portText, err := net.SplitHostPort(strings.TrimSpace(text))
	port, portErr := strconv.ParseUint(portText, 10, 16)
	switch strings.ToLower(host) {
	case "":
		host = "0.0.0.0"
	case "localhost":
		host = "127.0.0.1"
	}
	addr, addrErr := netip.ParseAddr(host)
	if errors.Join(err, portErr, addrErr) != nil {
		return netip.AddrPort{}, fmt.Errorf("cannot listen on %q: give an IP address and a port, such as 0.0.0.0:%d",
			text, DefaultPort)
	}
	return netip.AddrPortFrom(addr.Unmap(), uint16(port)), nil
}

// KeepToLoopback turns the --listen of an earlier run into this run's. One on loopback
// stays there. Any other address may be gone, so every interface is the better guess.
func KeepToLoopback(listen string) string {
	if addr, err := ParseListen(listen); err == nil && addr.Addr().IsLoopback() {
		return netip.AddrPortFrom(addr.Addr(), 0).String()
	}
	return ""
}

// Listen claims one port for both UDP and TCP. A port given in addr is the only
// one tried. Otherwise the preferred port comes first, unless it is 0; then, if addr
// is the zero value, the default port and its spares; then any that is free.
func Listen(addr netip.AddrPort, preferred uint16) (udp *net.UDPConn, tcp *net.TCPListener, err error) {
	var ports []uint16
	if first := cmp.Or(addr.Port(), preferred); first != 0 {
		ports = append(ports, first)
	}
	for n := uint16(0); !addr.IsValid() && n <= sparePorts; n++ {
		ports = append(ports, DefaultPort+n)
	}
	if addr.Port() == 0 {
		ports = append(ports, make([]uint16, pickTries)...)
	}
	host := cmp.Or(addr.Addr(), netip.IPv4Unspecified())
	for _, port := range ports {
		if udp, tcp, err = listenBoth(netip.AddrPortFrom(host, port)); err == nil {
			return udp, tcp, nil
		}
	}
	if cause, ok := errors.AsType[*os.SyscallError](err); ok {
		err = cause.Err
	}
	return nil, nil, fmt.Errorf("cannot listen on %s: %w; choose another address with --listen",
		netip.AddrPortFrom(host, addr.Port()), err)
}

func listenBoth(addr netip.AddrPort) (*net.UDPConn, *net.TCPListener, error) {
	udp, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(addr))
	if err != nil {
		return nil, nil, err
	}
	tcp, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(netip.AddrPortFrom(addr.Addr(), Bound(udp).Port())))
	if err != nil {
		udp.Close()
		return nil, nil, err
	}
	return udp, tcp, nil
}

// Bound is the address that a socket is bound to.
func Bound(udp *net.UDPConn) netip.AddrPort { return Plain(udp.LocalAddr().(*net.UDPAddr).AddrPort()) }

// Dial opens a TCP connection from local, which may be the zero value.
func Dial(ctx context.Context, local netip.Addr, remote netip.AddrPort) (net.Conn, error) {
	if !MaySend(local, remote) {
		return nil, fmt.Errorf("%s cannot be reached from %s", remote, local)
	}
	var dialer net.Dialer
	if Specific(local) {
		dialer.LocalAddr = net.TCPAddrFromAddrPort(netip.AddrPortFrom(local, 0))
	}
	return dialer.DialContext(ctx, "tcp", remote.String())
}

// IsAny reports whether err is any of the targets. Each system has its own numbers for a fault.
func IsAny(err error, targets ...error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}
