// Package mesh delivers small messages to peers that are named by key.
//
// memberlist carries the messages and watches the members, but it allows a node
// only one address, fixed for life, and a laptop has several that change. So
// memberlist is given a virtual address for each key, and a router underneath it
// finds the real one from records that the key has signed.
package mesh

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"hash/maphash"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/memberlist"
	"golang.org/x/time/rate"

	"lanset/consensus"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/clock"
	"lanset/p2p/internal/discovery"
	"lanset/p2p/internal/lan"
	"lanset/p2p/internal/latest"
)

const (
	// MaxMessage is the most bytes that Send takes.
	MaxMessage = consensus.MaxPacket
	// maxQueued messages from one peer may wait for Take, so that a flood from one
	// costs the others nothing. Non-members share maxStrangersQueued on top of that.
	maxQueued          = 256
	maxStrangersQueued = 1024
	// strangerBuckets allowances are shared out among unknown machines by a hash.
	strangerBuckets = 64
	// addrsEvery is how soon a change of this machine's addresses is noticed.
	addrsEvery = time.Second
)

// Config says who this peer is, at which table, and where it listens.
type Config struct {
	Listen   netip.AddrPort // the zero value: every interface, the default port
	Identity ed25519.PrivateKey
	Gate     advert.Gate
	Secret   advert.Secret
	Faults   Faults
	Memory   Memory // from the last run, if there was one
	MaxBulk  int64  // the most bytes taken from a SendBulk; 0 takes none
}

// Message is one datagram. From is proven only as far as a source address can
// be, which is enough to share out the queues but not to act on.
type Message struct {
	From consensus.Key
	Data []byte
}

// Inbox is what waits to be taken.
type Inbox struct {
	Messages []Message
	// Dead holds the members that memberlist has given up on. That is only a hint: its
	// gossip is unsigned, and stale after a split.
	Dead []consensus.Key
}

// Mesh is one peer's link to a table. It is safe for concurrent use.
type Mesh struct {
	udp     lan.Socket
	tcp     *net.TCPListener
	bound   netip.AddrPort
	self    shortKey
	framing framing
	list    *memberlist.Memberlist
	gossip  *memberlist.TransmitLimitedQueue
	packets chan *memberlist.Packet
	streams chan net.Conn
	maxBulk int64

	advert       atomic.Pointer[advert.Advert]
	faults       atomic.Pointer[Faults]
	in, out      chan delayed // the packets that a delay holds
	ready, moved chan struct{}
	ctx          context.Context
	cancel       context.CancelFunc
	routines     sync.WaitGroup

	// mu is never held while calling memberlist, which calls back with its own held.
	mu              sync.Mutex
	router          *router
	dialled         map[netip.Addr]netip.Addr // which of our addresses each machine last sent to
	inbox           Inbox
	queued          map[shortKey]int // of its messages, by sender
	strangersQueued int
	strangers       [strangerBuckets]*rate.Limiter
	seed            maphash.Seed
}

// Listen opens the sockets, and looks for the peers in cfg.Memory.
func Listen(cfg Config) (*Mesh, error) {
	framing, err := newFraming(cfg.Gate, cfg.Secret)
	if err != nil || !cfg.Gate.Fits(cfg.Secret) {
		return nil, errors.Join(advert.ErrWrongPassword, err)
	}
	udp, tcp, err := lan.Listen(cfg.Listen, cfg.Memory.Port)
	if err != nil {
		return nil, err
	}
	_ = udp.SetReadBuffer(readBuffer) // a smaller one only drops more in a burst

	m := &Mesh{
		udp: lan.NewSocket(udp), tcp: tcp, bound: lan.Bound(udp), framing: framing, maxBulk: cfg.MaxBulk,
		packets: make(chan *memberlist.Packet), streams: make(chan net.Conn),
		in: make(chan delayed, maxDelayed), out: make(chan delayed, maxDelayed),
		ready: make(chan struct{}, 1), moved: make(chan struct{}, 1),
		router:  newRouter(signer{cfg.Gate.Salt, cfg.Identity}),
		dialled: make(map[netip.Addr]netip.Addr), queued: make(map[shortKey]int), seed: maphash.MakeSeed(),
	}
	m.gossip = &memberlist.TransmitLimitedQueue{NumNodes: m.Listed, RetransmitMult: 1}
	m.self = short(m.router.self)
	m.ctx, m.cancel = context.WithCancel(context.Background())
	m.SetFaults(cfg.Faults)
	for i := range m.strangers {
		m.strangers[i] = rate.NewLimiter(controlRate, controlBurst)
	}
	if m.list, err = memberlist.Create(m.listConfig(cfg.Secret)); err != nil {
		m.closeSockets()
		return nil, fmt.Errorf("cannot start the network: %w", err)
	}
	m.route(func(r *router, now time.Time) {
		r.recall(cfg.Memory.Peers)
		r.move(now, cfg.Memory.Counter, lan.Reachable(m.bound))
	})
	m.routines.Go(m.readPackets)
	m.routines.Go(m.acceptStreams)
	m.every(tickEvery, func() { m.route((*router).tick) })
	m.every(addrsEvery, m.checkAddrs)
	m.every(rejoinEvery, m.joinUnlisted)
	m.routines.Go(func() { m.release(m.in) })
	m.routines.Go(func() { m.release(m.out) })
	return m, nil
}

// Close stops at once. Saying goodbye is the caller's business.
func (m *Mesh) Close() {
	_ = m.list.Shutdown() // closes the sockets, and always returns nil
	m.routines.Wait()
}

// Key names this peer.
func (m *Mesh) Key() consensus.Key { return m.router.self }

// Bound is the address of the sockets, which may stand for every interface.
func (m *Mesh) Bound() netip.AddrPort { return m.bound }

// Addr is the address that others most likely reach this peer by.
func (m *Mesh) Addr() netip.AddrPort {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.router.own.Addrs[0]
}

// SetAdvert sets the answer to handshakes, which until then get none.
func (m *Mesh) SetAdvert(a advert.Advert) { m.advert.Store(&a) }

// Introduce suggests where a peer might be. Nothing is believed until the peer
// itself answers.
func (m *Mesh) Introduce(key consensus.Key, addrs ...netip.AddrPort) {
	m.route(func(r *router, now time.Time) { r.introduce(now, key, addrs) })
}

// Search browses until ctx ends, and introduces all who advertise this table of a game. It is
// for when they have moved, and no remembered address works.
func (m *Mesh) Search(ctx context.Context, game string) {
	for list := range discovery.Browse(ctx, m.bound.Addr(), game) {
		for _, found := range list {
			if found.Gate.Salt != m.router.salt {
				continue
			}
			for _, member := range found.Members {
				m.Introduce(member.Key, member.Addrs...)
			}
		}
	}
}

// Locate returns the address of whichever of these peers was heard last. It is not
// valid if none of them has answered.
func (m *Mesh) Locate(keys []consensus.Key) (addr netip.AddrPort) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var heard time.Time
	for _, key := range keys {
		if p := m.router.find(key); p != nil && p.path.IsValid() && p.heard.After(heard) {
			addr, heard = p.path, p.heard
		}
	}
	return addr
}

// Keep names the members, this peer among them if it is one. They are looked for
// whenever their route fails, and no flood of strangers displaces them.
func (m *Mesh) Keep(keys []consensus.Key) {
	m.route(func(r *router, now time.Time) { r.keep(now, keys) })
}

// Send makes one attempt, whatever memberlist thinks of the peer's health: that
// is what heals a split the moment that the network does.
func (m *Mesh) Send(to consensus.Key, data []byte) {
	if len(data) > MaxMessage {
		return
	}
	m.route(func(r *router, now time.Time) { r.want(now, to) })
	node := memberlist.Node{Addr: short(to).ip(), Port: virtualPort}
	_ = m.list.SendBestEffort(&node, slices.Concat(m.self[:], data)) // best effort
}

// Ready signals that Take has something new.
func (m *Mesh) Ready() <-chan struct{} { return m.ready }

// Moved signals that Memory has changed, and perhaps Addr.
func (m *Mesh) Moved() <-chan struct{} { return m.moved }

// Take returns all that has come since the last call.
func (m *Mesh) Take() Inbox {
	m.mu.Lock()
	defer m.mu.Unlock()
	inbox := m.inbox
	m.inbox, m.strangersQueued = Inbox{}, 0
	clear(m.queued)
	return inbox
}

// route runs one step of the router, then sends what it has posted.
func (m *Mesh) route(step func(*router, time.Time)) {
	m.mu.Lock()
	step(m.router, time.Now())
	outbox, changed := m.router.outbox, m.router.changed
	m.router.outbox, m.router.changed = nil, false
	m.mu.Unlock()

	for _, out := range outbox {
		m.write(out.to, m.framing.wrap(frameNote, m.framing.seal(encode(out.note), noteLabel)))
	}
	if changed {
		latest.Signal(m.moved)
	}
}

// every does a chore until the mesh closes.
func (m *Mesh) every(period time.Duration, chore func()) {
	m.routines.Go(func() {
		for clock.Sleep(m.ctx, period) {
			chore()
		}
	})
}

func (m *Mesh) checkAddrs() {
	addrs := lan.Reachable(m.bound)
	m.route(func(r *router, now time.Time) {
		if !slices.Equal(addrs, r.own.Addrs) {
			r.move(now, r.own.Counter, addrs)
		}
	})
}
