package mesh

import (
	"bytes"
	"errors"
	"hash/maphash"
	"net"
	"net/netip"
	"time"

	"github.com/hashicorp/memberlist"
	"golang.org/x/time/rate"

	"lanset/p2p/internal/hello"
	"lanset/p2p/internal/lan"
)

const (
	// readBuffer holds a burst from a full table while this process is not running.
	readBuffer = 2 << 20
	// errorPause keeps a failing socket from spinning.
	errorPause = 20 * time.Millisecond
)

func (m *Mesh) closeSockets() {
	m.cancel()
	m.udp.Close()
	m.tcp.Close()
}

func (m *Mesh) write(to netip.AddrPort, frame []byte) {
	if lan.MaySend(m.bound.Addr(), to) {
		m.mu.Lock()
		source := m.dialled[to.Addr()]
		m.mu.Unlock()
		m.pass(m.out, func() { m.udp.Send(frame, to, source) })
	}
}

func (m *Mesh) readPackets() {
	for buf := make([]byte, lan.MaxUDP); ; {
		n, from, dialled, err := m.udp.Receive(buf)
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(errorPause)
		case n > 0 && n <= maxDatagram:
			frame := bytes.Clone(buf[:n])
			m.pass(m.in, func() {
				m.noteDialled(from.Addr(), dialled)
				m.receive(from, frame)
			})
		}
	}
}

func (m *Mesh) noteDialled(by, dialled netip.Addr) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.dialled) >= maxPeers*maxSources {
		clear(m.dialled) // each machine's next packet puts it back
	}
	m.dialled[by] = dialled
}

func (m *Mesh) receive(source netip.AddrPort, frame []byte) {
	if frame[0] == hello.FirstByte {
		if a := m.advert.Load(); a != nil && m.allowControl(source) {
			if reply := hello.Reply(frame, *a); reply != nil {
				m.write(source, reply)
			}
		}
		return
	}
	switch kind, body := m.framing.unwrap(frame); {
	case kind == frameNote && m.allowControl(source):
		if n, err := decodeNote(m.framing.open(body, noteLabel)); err == nil {
			m.route(func(r *router, now time.Time) { r.receive(now, source, n) })
		}
	case kind == frameList:
		plain := m.framing.open(body, nil)
		switch sender, admitted := m.admit(source, plain); admitted {
		case message:
			// memberlist would hand it to its delegate too, but two goroutines later.
			delegate{m}.NotifyMsg(unchecked(plain)[1:])
		case membership:
			from := &net.UDPAddr{IP: sender.ip(), Port: virtualPort}
			select {
			case m.packets <- &memberlist.Packet{Buf: body, From: from, Timestamp: time.Now()}:
			case <-m.ctx.Done():
			}
		}
	}
}

// admit lets a packet through if its source has proved whose it is
// and has allowance left. Anyone else hears nothing back, and so sends a beacon.
func (m *Mesh) admit(source netip.AddrPort, plain []byte) (shortKey, content) {
	m.mu.Lock()
	defer m.mu.Unlock()
	p, now := m.router.bySource[source], time.Now()
	if p == nil {
		return shortKey{}, junk
	}
	kind, budget := inspect(plain, short(p.key)), p.control
	if kind == message {
		budget = p.messages
	}
	if kind == junk || !budget.AllowN(now, 1) {
		return shortKey{}, junk
	}
	p.hear(now)
	return short(p.key), kind
}

func (m *Mesh) allowControl(source netip.AddrPort) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if p := m.router.bySource[source]; p != nil {
		return p.control.Allow()
	}
	return m.strangerAllowance(source.Addr()).Allow()
}

// strangerAllowance goes by machine, since a sender can change its port at will.
func (m *Mesh) strangerAllowance(addr netip.Addr) *rate.Limiter {
	return m.strangers[maphash.Comparable(m.seed, addr)%strangerBuckets]
}
