package lan

import (
	"net"
	"net/netip"
	"runtime"

	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"
)

// MaxUDP holds any datagram. Windows fails a read into a buffer that is too small.
const MaxUDP = 1 << 16

// Socket is a UDP socket that can reply from the address that was dialled. On a
// machine with several, Linux would pick its own, and the asker's firewall would
// take the reply for a stranger's. Other systems are left to pick.
type Socket struct {
	*net.UDPConn
	control []byte // nil if the dialled address is not to be had
}

// NewSocket wraps a socket. Only one goroutine may receive from it.
func NewSocket(udp *net.UDPConn) Socket {
	if runtime.GOOS != "linux" || Specific(Bound(udp).Addr()) ||
		ipv6.NewPacketConn(udp).SetControlMessage(ipv6.FlagDst, true) != nil {
		return Socket{UDPConn: udp}
	}
	return Socket{udp, ipv6.NewControlMessage(ipv6.FlagDst)}
}

// Receive reads a datagram. dialled is the zero value where it is not known.
func (s Socket) Receive(buf []byte) (n int, from netip.AddrPort, dialled netip.Addr, err error) {
	if s.control == nil {
		n, from, err = s.ReadFromUDPAddrPort(buf)
		return n, Plain(from), dialled, err
	}
	n, size, _, from, err := s.ReadMsgUDPAddrPort(buf, s.control)
	if control := new(ipv6.ControlMessage); err == nil && control.Parse(s.control[:size]) == nil {
		dialled, _ = netip.AddrFromSlice(control.Dst)
	}
	return n, Plain(from), dialled.Unmap(), err
}

// Send makes one attempt, from source if that is set and still ours.
func (s Socket) Send(data []byte, to netip.AddrPort, source netip.Addr) {
	if source.IsValid() {
		control := (&ipv6.ControlMessage{Src: source.AsSlice()}).Marshal()
		if source.Is4() {
			control = (&ipv4.ControlMessage{Src: source.AsSlice()}).Marshal()
		}
		if _, _, err := s.WriteMsgUDPAddrPort(data, control, to); err == nil {
			return
		}
	}
	ways := []netip.AddrPort{to}
	if to.Addr().Zone() == "" {
		ways = Zoned(to)
	}
	for _, to := range ways {
		_, _ = s.WriteToUDPAddrPort(data, to) // the protocol repairs any loss
	}
}
