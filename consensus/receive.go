package consensus

import (
	"slices"
	"time"

	"lanset/consensus/internal/wire"
)

// Receive takes one packet. Whatever in it is malformed, forged or meant for
// another table or epoch changes nothing.
func (r *Replica) Receive(now time.Duration, packet []byte) {
	r.setTime(now)
	header, data, ok := wire.Split(packet)
	if !ok || r.stalled != nil || r.gone || header.From == r.key {
		return
	}
	if header.Table != wire.Tag(r.table[:]) {
		r.receiveFormer(header, data)
		return
	}
	known := header.From == r.me.Via
	if r.ledger != nil {
		if peer := r.ledger.roster.find(header.From); peer >= 0 {
			known, r.peers[peer].heard = true, r.now
		}
	}
	for item := range wire.Items(data) {
		var piece wire.Fragment
		// A stranger has nothing big to say, and its pieces would crowd out others.
		if known && item.Open(&piece) == nil {
			if item, ok = r.net.assembler.Add(header.From, &piece); !ok {
				continue
			}
		}
		r.handle(header.From, item)
	}
}

// receiveFormer leads a peer that still uses an ID from before a split up to it.
func (r *Replica) receiveFormer(header wire.Header, data []byte) {
	for _, f := range r.formers {
		if header.Table != wire.Tag(f.table[:]) || slices.Contains(f.barred, header.From) {
			continue
		}
		for item := range wire.Items(data) {
			var ask wire.Ask
			if item.Open(&ask) == nil && ask.Epoch <= f.epoch {
				r.answer(header.From, f.table, &ask)
			}
		}
	}
}

func (r *Replica) handle(from Key, item wire.Item) {
	var (
		ask  wire.Ask
		echo wire.Echo
		ping wire.Ping
	)
	switch {
	case r.ledger == nil:
		if item.Kind == wire.KindGenesis && from == r.me.Via {
			r.handleGenesis(item)
		}
	case item.Kind == wire.KindAsk && item.Open(&ask) == nil:
		r.answer(from, r.table, &ask)
	case r.halted != nil:
	case item.Kind == wire.KindEcho && item.Open(&echo) == nil:
		r.handleEcho(from, &echo)
	case item.Kind == wire.KindPing && item.Open(&ping) == nil:
		r.handlePing(from, &ping)
	case item.Kind == wire.KindEvent:
		r.handleEvent(from, item)
	case item.Kind == wire.KindStatus:
		r.handleStatus(from, item)
	case item.Kind == wire.KindValue:
		r.handleValue(item)
	case item.Kind == wire.KindDecision:
		r.handleDecision(item)
	case item.Kind == wire.KindWish:
		r.handleWish(item)
	}
}

func (r *Replica) handleGenesis(item wire.Item) {
	var g wire.Genesis
	if item.Open(&g) != nil || !item.SignedBy(g.Opener, item.Hash(ID{})) {
		return
	}
	if err := r.found(item, 0); err != nil {
		r.halt(err)
		return
	}
	r.journal.Append(item.Encode())
	r.archive.start = r.journal.End()
}

// ofOpenEpoch sorts an item by its epoch. One of the next is kept for then.
func (r *Replica) ofOpenEpoch(from Key, epoch uint64, item wire.Item) bool {
	ep, open := r.ep, r.ledger.epoch
	if epoch > open {
		r.noteAhead(from)
	}
	if size := len(item.Body) + len(item.Sig); epoch == open+1 && ep.earlySize+size <= maxEarly {
		ep.early, ep.earlySize = append(ep.early, item), ep.earlySize+size
	}
	return epoch == open
}

// learnt notes that something new has come, so more may be on its way unasked.
func (r *Replica) learnt() { r.ep.learntAt, r.follower.learnt = r.now, true }

func (r *Replica) handleEvent(from Key, item wire.Item) {
	l := r.ledger
	e, err := openEvent(item, l.id)
	if err != nil || !r.ofOpenEpoch(from, e.Epoch, item) {
		return
	}
	c := l.log.of(e.Author)
	if c == nil || !c.wants(e) || !item.SignedBy(c.key, e.hash) {
		return
	}
	e.arrived = r.now
	r.journal.Append(e.encoded)
	r.keepEvent(c, e)
	r.learnt()
}

func (r *Replica) keepEvent(c *chain, e *event) {
	if c.add(e); r.fork == nil {
		r.fork = c.fork
	}
}

func (r *Replica) handleStatus(from Key, item wire.Item) {
	l, ep := r.ledger, r.ep
	s, err := l.openStatus(item)
	if s == nil || !r.ofOpenEpoch(from, s.Epoch, item) || err != nil || s.Author == l.self {
		return
	}
	old := ep.statuses[s.Author]
	if old != nil && old.Version >= s.Version || !l.signed(s) {
		return
	}
	if old == nil || old.Promised != s.Promised || old.Accepted != s.Accepted {
		ep.paxos.movedAt = r.now
	}
	if s.Carry {
		r.version++
	}
	// The old status may be the only one that we can match for some time.
	r.prove()
	s.encoded, ep.statuses[s.Author] = item.Encode(), s
	r.learnt()
}

func (r *Replica) handleValue(item wire.Item) {
	if hash := item.Hash(r.ledger.id); r.valueBy(hash[:]) != nil || !r.named(hash) {
		return
	}
	if v, err := r.ledger.openValue(item); err == nil {
		r.keepValue(v)
		r.learnt()
	}
}

func (r *Replica) handleDecision(item wire.Item) {
	if r.ep.decision != nil {
		return
	}
	switch d, err := r.ledger.openDecision(item); {
	case err != nil:
	case r.bindsUs(d.value):
		r.learn(d)
		r.learnt()
	default:
		for _, peer := range d.value.Present {
			r.ep.split.gone[peer] = true
		}
	}
}
