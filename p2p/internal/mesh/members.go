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
	"lanset/p2p/internal/latest"
)

const (
	// virtualPort goes with shortKey.ip. Neither is ever used on the network.
	virtualPort = 1
	// rejoinEvery is how often a member that we hear, but that memberlist lacks,
	// is joined: memberlist never mends a long split by itself.
	rejoinEvery = time.Second
)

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

// joinUnlisted joins a member that is heard but that memberlist does not count alive.
// A spectator joins nobody, so that nobody probes it or waits for it.
func (m *Mesh) joinUnlisted() {
	unlisted := make(map[string]shortKey)
	m.mu.Lock()
	for key, p := range m.router.peers {
		if m.router.member && p.member && p.routed() {
			unlisted[key.name()] = key
		}
	}
	m.mu.Unlock()
	for _, node := range m.list.Members() {
		delete(unlisted, node.Name) // its other fields may be changing
	}
	for _, key := range unlisted {
		// One join brings that peer's whole list. If it fails, as towards a
		// firewall, the next turn picks another.
		_, _ = m.list.Join([]string{(&net.TCPAddr{IP: key.ip(), Port: virtualPort}).String()})
		return
	}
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
	from := shortKey(data)
	p := d.router.peers[from]
	if p == nil || d.queued[from] >= maxQueued || !p.member && d.strangersQueued >= maxStrangersQueued {
		return
	}
	d.queued[from]++
	if !p.member {
		d.strangersQueued++
	}
	d.inbox.Messages = append(d.inbox.Messages, Message{p.key, bytes.Clone(data[len(from):])})
	latest.Signal(d.ready)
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

// NotifyLeave passes memberlist's verdict on, and has the router look for the peer.
func (d delegate) NotifyLeave(node *memberlist.Node) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if p := d.router.peers[keyOf(node.Addr)]; p != nil && p.member && !slices.Contains(d.inbox.Dead, p.key) {
		p.heard, d.inbox.Dead = time.Time{}, append(d.inbox.Dead, p.key)
		latest.Signal(d.ready)
	}
}

func (delegate) NotifyJoin(*memberlist.Node)   {}
func (delegate) NotifyUpdate(*memberlist.Node) {}
func (delegate) NodeMeta(int) []byte           { return nil }
func (delegate) LocalState(bool) []byte        { return nil }
func (delegate) MergeRemoteState([]byte, bool) {}

// transport is memberlist's view of the sockets. It turns virtual addresses into
// real ones, and so cannot be talked into sending anywhere else.
type transport struct{ *Mesh }

// resolve gives the zero value, to which nothing is sent, if no address is known.
func (t transport) resolve(virtual string) netip.AddrPort {
	addr, _ := netip.ParseAddrPort(virtual) // a bad one matches no peer
	t.mu.Lock()
	defer t.mu.Unlock()
	if p := t.router.peers[keyOf(addr.Addr().AsSlice())]; p != nil {
		return p.route()
	}
	return netip.AddrPort{}
}

func (t transport) WriteTo(body []byte, virtual string) (time.Time, error) {
	t.write(t.resolve(virtual), t.framing.wrap(frameList, body))
	return time.Now(), nil
}

func (t transport) DialTimeout(virtual string, timeout time.Duration) (net.Conn, error) {
	if t.faults.Load().Cut {
		return nil, net.ErrClosed
	}
	ctx, cancel := context.WithTimeout(t.ctx, timeout)
	defer cancel()
	conn, err := lan.Dial(ctx, t.bound.Addr(), t.resolve(virtual))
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
