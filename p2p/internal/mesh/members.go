package mesh

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"io"
	"net"
	"net/netip"
	"slices"
	"time"

	"github.com/hashicorp/memberlist"

	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/lan"
)

const (
	// virtualPort goes with shortKey.ip. Neither is ever used on the network.
	virtualPort = 1
	// rejoinEvery is how often a member that we hear, but that memberlist lacks,
	// is joined: memberlist never mends a long split by itself.
	rejoinEvery = time.Second
)

var errNoAddress = errors.New("no address is known for that peer")

// ip is the peer's address as memberlist knows it. Since neither it nor the name
// changes across runs, memberlist never sees a node move, which it would ignore.
func (k shortKey) ip() net.IP { return slices.Concat([]byte{0xfd, 0, 0, 0, 0, 0, 0, 0}, k[:]) }

func (k shortKey) name() string { return hex.EncodeToString(k[:]) }

func keyOf(ip net.IP) shortKey {
	if len(ip) != net.IPv6len {
		return shortKey{}
	}
	return shortKey(ip[8:])
}

func (m *Mesh) listConfig(secret advert.Secret) *memberlist.Config {
	cfg := memberlist.DefaultLANConfig()
	cfg.Name = m.self.name()
	cfg.Transport = transport{m}
	cfg.Delegate, cfg.Events, cfg.Alive = delegate{m}, delegate{m}, delegate{m}
	cfg.SecretKey = secret
	cfg.LogOutput = io.Discard
	cfg.EnableCompression = false // signatures do not compress
	cfg.DisableTcpPings = true    // a peer with no UDP is no use to the table
	// Its defaults take a slow channel for dead members, and then fill that channel with the
	// news of them. Its verdict is only a hint to us, so it can take its time.
	cfg.ProbeTimeout, cfg.ProbeInterval, cfg.SuspicionMult, cfg.IndirectChecks = 2*time.Second, 3*time.Second, 2, 1
	cfg.GossipInterval, cfg.GossipNodes, cfg.RetransmitMult = gossipEvery, 1, 2
	cfg.TCPTimeout = streamTime
	cfg.HandoffQueueDepth = 4 * messageBurst
	return cfg
}

func (m *Mesh) keepMembership() {
	ticker := time.NewTicker(rejoinEvery)
	defer ticker.Stop()
	for {
		select {
		case <-m.ctx.Done():
			return
		case <-ticker.C:
			if key, ok := m.unlisted(); ok {
				// One join brings that peer's whole list. If it fails, as towards a
				// firewall, the next tick picks another.
				_, _ = m.list.Join([]string{(&net.TCPAddr{IP: key.ip(), Port: virtualPort}).String()})
			}
		}
	}
}

// unlisted picks a member that is heard but that memberlist does not count alive.
// A spectator joins nobody, so that nobody probes it or waits for it.
func (m *Mesh) unlisted() (shortKey, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for key, p := range m.router.peers {
		if _, listed := m.listed[key]; m.router.member && p.member && !listed && p.routed() {
			return key, true
		}
	}
	return shortKey{}, false
}

// delegate takes memberlist's calls. Each holds up memberlist, so each only
// copies and returns.
type delegate struct{ *Mesh }

func (d delegate) NotifyMsg(data []byte) {
	if len(data) <= len(shortKey{}) {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	p := d.router.peers[shortKey(data)]
	if p == nil || p.queued >= maxQueued || !p.member && d.strangersQueued >= maxStrangersQueued {
		return
	}
	p.queued++
	if !p.member {
		d.strangersQueued++
	}
	d.inbox = append(d.inbox, Message{p.key, bytes.Clone(data[len(shortKey{}):])})
	d.signal()
}

// NotifyAlive keeps memberlist's own list as bounded as the roster.
func (d delegate) NotifyAlive(node *memberlist.Node) error {
	key := keyOf(node.Addr)
	d.mu.Lock()
	defer d.mu.Unlock()
	p := d.router.peers[key]
	if node.Name != key.name() || len(node.Meta) > 0 || key != d.self && (p == nil || !p.member) {
		return errors.New("not a member")
	}
	return nil
}

func (d delegate) NotifyJoin(node *memberlist.Node) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.listed[keyOf(node.Addr)] = struct{}{}
}

// NotifyLeave passes memberlist's verdict on, and has the router look for the peer.
func (d delegate) NotifyLeave(node *memberlist.Node) {
	d.mu.Lock()
	defer d.mu.Unlock()
	key := keyOf(node.Addr)
	delete(d.listed, key)
	if p := d.router.peers[key]; p != nil && p.member && !slices.Contains(d.dead, p.key) {
		p.heard, d.dead = time.Time{}, append(d.dead, p.key)
		d.signal()
	}
}

func (delegate) NotifyUpdate(*memberlist.Node) {}
func (delegate) NodeMeta(int) []byte           { return nil }
func (delegate) LocalState(bool) []byte        { return nil }
func (delegate) MergeRemoteState([]byte, bool) {}

// transport is memberlist's view of the sockets. It turns virtual addresses into
// real ones, and so cannot be talked into sending anywhere else.
type transport struct{ *Mesh }

func (t transport) resolve(virtual string) (netip.AddrPort, bool) {
	addr, _ := netip.ParseAddrPort(virtual) // a bad one matches no peer
	t.mu.Lock()
	defer t.mu.Unlock()
	if p := t.router.peers[keyOf(addr.Addr().AsSlice())]; p != nil {
		return p.route()
	}
	return netip.AddrPort{}, false
}

func (t transport) WriteTo(body []byte, virtual string) (time.Time, error) {
	if to, ok := t.resolve(virtual); ok {
		t.write(to, t.framing.wrap(frameList, body))
	}
	return time.Now(), nil
}

func (t transport) DialTimeout(virtual string, timeout time.Duration) (net.Conn, error) {
	to, ok := t.resolve(virtual)
	if !ok || t.faults.Load().Cut {
		return nil, errNoAddress
	}
	ctx, cancel := context.WithTimeout(t.ctx, timeout)
	defer cancel()
	conn, err := lan.Dial(ctx, t.bound.Addr(), to)
	if err != nil {
		return nil, err
	}
	return t.newStream(conn), nil
}

func (t transport) FinalAdvertiseAddr(string, int) (net.IP, int, error) {
	return t.self.ip(), virtualPort, nil
}

func (t transport) PacketCh() <-chan *memberlist.Packet { return t.packets }
func (t transport) StreamCh() <-chan net.Conn           { return t.streams }

func (t transport) Shutdown() error {
	t.closeSockets()
	return nil
}
