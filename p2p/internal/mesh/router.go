package mesh

import (
	"net/netip"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"lanset/consensus"
)

const (
	// A route that has brought no reply for routeTimeout is looked up again. That
	// picks an address and no more: only the consensus decides who is away.
	routeTimeout = time.Second
	// interest is how long a stranger is looked for after we last had use for it.
	interest = 3 * time.Second
	// The first quickProbes go out every tick; later ones every slowProbe.
	tickEvery   = 200 * time.Millisecond
	quickProbes = 12
	slowProbe   = 1500 * time.Millisecond
	// roundTime is how long the answers to one round of beacons take to come in.
	roundTime = 150 * time.Millisecond
	// Each of n members repeats at most searchRate/n² probes a second, in all. So a table
	// whose channel is full, and where every route seems to have failed, adds little to it.
	searchRate, searchBurst = 1000, 8
	// askPeers are asked for the record of a peer that is not to be found.
	askPeers = 2
	// A newcomer costs a note to everyone, so only so many a second are announced.
	introRate, introBurst = 20, 64
)

// outgoing is a note on its way out.
type outgoing struct {
	to   netip.AddrPort
	note note
}

// router keeps the address book up to date. It has no socket and no clock: it is told what
// came in and when, and leaves what is to be sent in its outbox.
type router struct {
	book
	signer
	own     record
	member  bool // keep has listed this peer itself
	seq     uint64
	intros  *rate.Limiter
	search  *rate.Limiter
	outbox  []outgoing
	changed bool // in a way that is worth saving
}

func newRouter(s signer) *router {
	return &router{
		book:   book{self: s.key(), peers: make(map[shortKey]*peer), bySource: make(map[netip.AddrPort]*peer)},
		signer: s,
		intros: rate.NewLimiter(introRate, introBurst), search: rate.NewLimiter(searchRate, searchBurst),
	}
}

// move signs a new record, and has everyone told of it. The clock only raises
// the counter, for a peer whose saved one is out of date.
func (r *router) move(now time.Time, above uint64, addrs []netip.AddrPort) {
	r.own = r.newRecord(max(above+1, uint64(max(now.UnixMilli(), 0))), addrs)
	r.changed = true
	for _, p := range r.peers {
		if p.member || p.routed() {
			p.heard, p.probes, p.wanted = time.Time{}, 0, now
			r.probe(now, p)
		}
	}
}

// want notes that there is something to send to a key.
func (r *router) want(now time.Time, key consensus.Key) {
	if p := r.add(key); p != nil {
		p.send(now)
		if p.probed.IsZero() && p.heard.IsZero() {
			r.probe(now, p)
		}
	}
}

// introduce takes unproven addresses for a key, and tries them at once.
func (r *router) introduce(now time.Time, key consensus.Key, addrs []netip.AddrPort) {
	if p := r.add(key); p != nil && !p.routed() {
		p.hint(addrs)
		p.wanted, p.probes = now, 0
		r.probe(now, p)
	}
}

func (r *router) keep(now time.Time, keys []consensus.Key) {
	r.search.SetLimitAt(now, searchRate/rate.Limit(max(len(keys)*len(keys), 1)))
	r.member = slices.Contains(keys, r.self)
	for _, p := range r.peers {
		p.member = p.member && slices.Contains(keys, p.key)
	}
	var unknown []want
	for _, key := range keys {
		if p := r.add(key); p != nil && !p.member {
			p.member = true
			r.changed = true
			// Two that joined at once were strangers when each was announced. They must
			// meet now: whoever let them in may be gone by the next tick.
			if p.record.Counter == 0 {
				unknown = append(unknown, want{Key: key})
			}
		}
	}
	r.inquire(unknown)
}

// tick looks for the peers with no working route: at every address we have for
// them, and by asking the others for a newer record.
func (r *router) tick(now time.Time) {
	var wants []want
	for _, p := range r.peers {
		sought := !p.routed() && (p.member && r.member || now.Sub(p.wanted) < interest)
		if sought && (p.probes < quickProbes || now.Sub(p.probed) >= slowProbe) && r.search.AllowN(now, 1) {
			r.probe(now, p)
			wants = append(wants, want{Key: p.key, Counter: p.record.Counter})
		}
	}
	r.inquire(wants)
}

func (r *router) inquire(wants []want) {
	asked := 0
	// Go's map order makes the choice random.
	for _, p := range r.peers {
		if len(wants) > 0 && asked < askPeers && p.routed() {
			r.post(p.path, note{Wants: wants[:min(len(wants), wantsPerNote)]})
			asked++
		}
	}
}

// probe also opens our own firewall to the peer, as any outgoing packet does.
func (r *router) probe(now time.Time, p *peer) {
	p.probed = now
	p.probes++
	for _, addr := range p.candidates() {
		r.beacon(lost, p, addr, addr)
	}
}

func (r *router) beacon(kind beaconKind, p *peer, to, via netip.AddrPort) {
	r.seq++
	r.post(to, note{Beacon: r.signBeacon(beacon{Kind: kind, Record: r.own, Seq: r.seq, To: short(p.key), Via: via})})
}

func (r *router) post(to netip.AddrPort, n note) {
	if to.IsValid() {
		r.outbox = append(r.outbox, outgoing{to, n})
	}
}

func (r *router) postRecords(to netip.AddrPort, records []record) {
	for chunk := range slices.Chunk(records, recordsPerNote) {
		r.post(to, note{Records: chunk})
	}
}

func (r *router) receive(now time.Time, source netip.AddrPort, n note) {
	if n.Beacon != nil {
		r.receiveBeacon(now, source, *n.Beacon)
	}
	for _, rec := range n.Records {
		if p := r.learn(now, rec); p != nil {
			p.wanted = now
			r.probe(now, p)
		}
	}
	if r.bySource[source] == nil {
		return
	}
	var newer []record
	for _, w := range n.Wants {
		if p := r.find(w.Key); p != nil && p.record.Counter > w.Counter {
			newer = append(newer, p.record)
		}
	}
	r.postRecords(source, newer)
}

// learn files a record, and returns its peer if it was news.
func (r *router) learn(now time.Time, rec record) *peer {
	if rec.Key == r.self {
		// One from an earlier run, whose counter we have lost, would outrank ours.
		if rec.Counter > r.own.Counter && r.validRecord(rec) {
			r.move(now, rec.Counter, r.own.Addrs)
		}
		return nil
	}
	if p := r.find(rec.Key); p != nil && rec.Counter <= p.record.Counter || !r.validRecord(rec) {
		return nil
	}
	p := r.add(rec.Key)
	if p == nil {
		return nil
	}
	// It has restarted or moved, so having heard it before proves nothing.
	p.record, p.seq, p.heard, p.confirmed, p.probes = rec, 0, time.Time{}, time.Time{}, 0
	if p.member {
		r.changed = true
	}
	return p
}

func (r *router) receiveBeacon(now time.Time, source netip.AddrPort, b beacon) {
	if b.To != short(r.self) || b.Record.Key == r.self || !r.validBeacon(b) {
		return
	}
	news := r.learn(now, b.Record) != nil
	p := r.find(b.Record.Key)
	if p == nil || p.record.Counter == 0 {
		return
	}
	if b.Record.Counter < p.record.Counter {
		r.postRecords(source, []record{p.record})
	}
	if b.Record.Counter != p.record.Counter || b.Seq <= p.seq {
		return
	}
	p.seq = b.Seq
	r.claim(p, source)

	before := p.path
	r.choosePath(now, p, source, b)
	if p.member && p.path != before {
		r.changed = true
	}
	if news && r.intros.AllowN(now, 1) {
		r.announce(p)
	}
}

func (r *router) choosePath(now time.Time, p *peer, source netip.AddrPort, b beacon) {
	if b.Kind == answer {
		p.hear(now)
		// The first answer of a round came by the fastest path that works both ways.
		if now.Sub(p.confirmed) > roundTime && slices.Contains(p.candidates(), b.Via) {
			p.path, p.confirmed = b.Via, now
			if source.Addr().WithZone("") == b.Via.Addr() {
				p.path = netip.AddrPortFrom(source.Addr(), b.Via.Port()) // an fe80 address, with its interface
			}
		}
	} else {
		r.beacon(answer, p, source, b.Via)
	}
	if b.Kind == lost || !p.path.IsValid() {
		p.path, p.confirmed = source, time.Time{}
	}
	// Its source address may be one to which we have no route.
	if b.Kind == lost && now.Sub(p.checked) > roundTime {
		p.checked = now
		for _, addr := range p.candidates()[1:] {
			r.beacon(check, p, addr, addr)
		}
	}
}

// announce tells a newcomer where the members are, and them where it is, so
// that both sides send first and neither's firewall stands in the way.
func (r *router) announce(newcomer *peer) {
	var members []record
	for _, p := range r.peers {
		if p == newcomer || !p.member || p.record.Counter == 0 {
			continue
		}
		members = append(members, p.record)
		if p.routed() {
			r.postRecords(p.path, []record{newcomer.record})
		}
	}
	r.postRecords(newcomer.path, members)
}
