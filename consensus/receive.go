package consensus

import (
	"time"

	"lanset/consensus/internal/eventlog"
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
		r.server.answerOldID(header, data)
		return
	}
	known := header.From == r.me.Via
	if r.ledger != nil {
		if peer := r.ledger.roster.find(header.From); peer >= 0 {
			known = true
			r.live.Heard(r.now, peer)
		}
	}
	for item := range wire.Items(data) {
		var piece wire.Fragment
		whole := true
		// A stranger has nothing big to say, and its pieces would crowd out others.
		if known && item.Open(&piece) == nil {
			item, whole = r.assembler.Add(header.From, &piece)
		}
		if whole {
			r.handle(header.From, item)
		}
	}
}

// handle passes an item to the part that it is for.
func (r *Replica) handle(from Key, item wire.Item) {
	var (
		ask  wire.Ask
		echo wire.Echo
		ping wire.Ping
		news bool
	)
	switch {
	case r.ledger == nil:
		r.handleGenesis(from, item)
	case item.Kind == wire.KindAsk && item.Open(&ask) == nil:
		r.follower.sawEpoch(from, ask.Epoch)
		r.server.answer(from, r.table, &ask)
	case r.halted != nil:
	case item.Kind == wire.KindEcho && item.Open(&echo) == nil:
		r.follower.handleEcho(from, &echo)
	case item.Kind == wire.KindPing && item.Open(&ping) == nil:
		r.handlePing(from, &ping)
	case item.Kind == wire.KindEvent:
		news = r.handleEvent(from, item)
	case item.Kind == wire.KindStatus:
		news = r.handleStatus(from, item)
	case item.Kind == wire.KindValue:
		news = r.closer.handleValue(item)
	case item.Kind == wire.KindDecision:
		news = r.closer.handleDecision(item)
	case item.Kind == wire.KindMemberRequest:
		r.doorkeeper.handleRequest(item)
	}
	if news {
		r.newsAt, r.asker.learnt = r.now, true // more may be on its way unasked
	}
}

func (r *Replica) handleGenesis(from Key, item wire.Item) {
	var g wire.Genesis
	if from != r.me.Via || item.Open(&g) != nil || !item.SignedBy(g.Opener, item.Hash(ID{})) {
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
	r.follower.sawEpoch(from, epoch)
	if size := len(item.Body) + len(item.Sig); epoch == r.ledger.epoch+1 && r.earlySize+size <= maxEarly {
		r.early, r.earlySize = append(r.early, item), r.earlySize+size
	}
	return epoch == r.ledger.epoch
}

func (r *Replica) handleEvent(from Key, item wire.Item) bool {
	e, err := eventlog.OpenEvent(item, r.ledger.id)
	if err != nil || !r.ofOpenEpoch(from, e.Epoch, item) {
		return false
	}
	c := r.ledger.log.Of(e.Author)
	foreign := e.Seq == 1 && !r.ledger.sameOrigin(e.More.Origin)
	if c == nil || foreign || !c.Wants(e) || !item.SignedBy(c.Key, e.Hash) {
		return false
	}
	e.Arrived = r.now
	r.journal.Append(e.Encoded)
	c.Add(e)
	r.witness.noteFork(c.Fork)
	return true
}

func (r *Replica) handleStatus(from Key, item wire.Item) bool {
	l := r.ledger
	s, err := l.openStatus(item)
	if s == nil {
		return false
	}
	r.witness.examine(from, s)
	if !r.ofOpenEpoch(from, s.Epoch, item) || err != nil || s.Author == l.self {
		return false
	}
	old := l.log.Status(s.Author)
	if old != nil && old.Version >= s.Version || !l.signed(s) {
		return false
	}
	s.Encoded = item.Encode()
	l.log.SetStatus(s)
	r.closer.noteStatus(old, s)
	r.asker.bundled = r.asker.bundled || from != l.roster[s.Author].key
	return true
}

// handlePing answers a ping, passes it on, or takes its answer.
func (r *Replica) handlePing(from Key, ping *wire.Ping) {
	l := r.ledger
	sender := l.roster.find(from)
	if !l.roster.is(sender, member.active) || !l.roster.is(ping.From, member.active) || !l.roster.is(ping.To, member.active) {
		return
	}
	r.follower.sawEpoch(l.roster[ping.From].key, ping.Epoch)
	switch {
	case ping.To != l.self:
		if sender == ping.From {
			r.send([]int{ping.To}, wire.Wrap(ping).Encode())
			if !ping.Reply {
				r.live.Suspect(r.now, ping.To)
			}
		}
	case !ping.Reply:
		r.send([]int{sender}, wire.Wrap(&wire.Ping{From: ping.To, To: ping.From, Epoch: l.epoch, Sent: ping.Sent, Reply: true}).Encode())
	default:
		r.live.Heard(r.now, ping.From)
		r.live.Measure(r.now, ping.From, time.Duration(ping.Sent))
	}
}
