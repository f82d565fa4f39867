package mesh

import (
	"cmp"
	"net/netip"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"lanset/consensus"
	"lanset/p2p/internal/lan"
)

const (
	// maxPeers bounds the book: every seat and spectator, with room for strangers.
	maxPeers = 256
	// maxSources is how many source addresses one peer may be using at once.
	maxSources = 2 * lan.MaxAddrs

	// One peer's allowance of messages, a second and at once. Catching up on a
	// long game stays within it.
	messageRate, messageBurst = 4000, 1024
	// The same for all else that it sends, and for a stranger's machine.
	controlRate, controlBurst = 100, 200
)

// shortKey is the start of a key. The book holds no two peers that share one.
type shortKey [8]byte

func short(key consensus.Key) shortKey { return shortKey(key[:]) }

// peer is what we know of where one key is.
type peer struct {
	number int // in the order of adding
	key    consensus.Key
	record record           // Counter is 0 until one is known
	seq    uint64           // of the latest beacon under that record
	hints  []netip.AddrPort // unproven: from a handshake, mDNS or the last run
	// sources have sent us its beacons, so what else they send is taken as its.
	sources []netip.AddrPort
	path    netip.AddrPort // where its packets go
	member  bool           // a member: never evicted, always looked for

	heard      time.Time // anything that shows it hears us too
	wanted     time.Time // when we last had a use for it
	sent       time.Time
	unanswered time.Time // the first send since it was heard
	confirmed  time.Time // when an answer last chose path
	checked    time.Time // when we last tried its other addresses unasked
	probed     time.Time
	probes     int // since it was last heard

	allowance
}

// allowance is how much more one sender may send.
type allowance struct{ messages, control *rate.Limiter }

func newAllowance() allowance {
	return allowance{rate.NewLimiter(messageRate, messageBurst), rate.NewLimiter(controlRate, controlBurst)}
}

// candidates lists every address at which the peer might be.
func (p *peer) candidates() []netip.AddrPort {
	var list []netip.AddrPort
	for _, addr := range slices.Concat([]netip.AddrPort{p.path}, p.record.Addrs, p.hints) {
		if addr.IsValid() && !slices.Contains(list, addr) {
			list = append(list, addr)
		}
	}
	return list
}

// route is the proven path, or else the best guess, if there is any.
func (p *peer) route() netip.AddrPort {
	if p.path.IsValid() {
		return p.path
	}
	return cmp.Or(p.candidates()...)
}

func (p *peer) hear(now time.Time) { p.heard, p.unanswered, p.probes = now, time.Time{}, 0 }

func (p *peer) send(now time.Time) {
	p.wanted, p.sent = now, now
	if p.unanswered.IsZero() {
		p.unanswered = now
	}
}

// routed reports whether path is known to work. An idle one is taken to.
func (p *peer) routed() bool {
	return !p.heard.IsZero() && (p.unanswered.IsZero() || p.sent.Sub(p.unanswered) < routeTimeout)
}

func (p *peer) hint(addrs []netip.AddrPort) {
	for _, addr := range slices.Backward(addrs) {
		if !slices.Contains(p.hints, addr) {
			p.hints = slices.Insert(p.hints, 0, addr)
		}
	}
	p.hints = p.hints[:min(len(p.hints), lan.MaxAddrs)]
}

// book maps keys to addresses, and source addresses back to keys.
type book struct {
	self     consensus.Key // has no entry
	added    int           // peers so far
	peers    map[shortKey]*peer
	bySource map[netip.AddrPort]*peer
}

func (b *book) find(key consensus.Key) *peer {
	if p := b.peers[short(key)]; p != nil && p.key == key {
		return p
	}
	return nil
}

// add finds a peer or makes room for it. It returns nil if there is none.
func (b *book) add(key consensus.Key) *peer {
	if b.peers[short(key)] != nil {
		return b.find(key)
	}
	if key == b.self || len(b.peers) >= maxPeers && !b.evict() {
		return nil
	}
	b.added++
	p := &peer{number: b.added, key: key, allowance: newAllowance()}
	b.peers[short(key)] = p
	return p
}

// evict drops the stranger that has been silent longest. Its next beacon
// brings it back. Of equals it drops the earliest, or a sender could shed its used
// allowance by having its own last key dropped.
func (b *book) evict() bool {
	var oldest *peer
	for _, p := range b.peers {
		if !p.member && (oldest == nil || cmp.Or(p.heard.Compare(oldest.heard), p.number-oldest.number) < 0) {
			oldest = p
		}
	}
	if oldest == nil {
		return false
	}
	for _, source := range oldest.sources {
		delete(b.bySource, source)
	}
	delete(b.peers, short(oldest.key))
	return true
}

// claim gives a source address to p, taking it from any earlier owner.
func (b *book) claim(p *peer, source netip.AddrPort) {
	if old := b.bySource[source]; old != nil {
		old.sources = slices.DeleteFunc(old.sources, func(a netip.AddrPort) bool { return a == source })
		if old != p {
			// A fresh key must not buy a fresh allowance.
			p.allowance, old.allowance = old.allowance, newAllowance()
			if old.path == source {
				old.path = netip.AddrPort{}
			}
		}
	}
	if len(p.sources) == maxSources {
		delete(b.bySource, p.sources[0])
		p.sources = p.sources[1:]
	}
	p.sources = append(p.sources, source)
	b.bySource[source] = p
}
