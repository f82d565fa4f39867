package consensus

import (
	"slices"
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/wire"
)

// maxEarly bytes of the next epoch are kept while this one closes.
const maxEarly = 128 << 10

// inbox holds what has come and cannot be handled yet, or in the usual way.
type inbox struct {
	assembler wire.Assembler
	early     []wire.Item // of the next epoch
	earlySize int
	oldIDs    []oldID
	replies   []Packet // to be sent under one of those
}

// oldID is an ID that this table had before a split.
type oldID struct {
	header wire.Header
	epoch  uint64 // its last
	barred []Key  // may still be playing under it
}

// Sender returns the key that a packet claims to come from. Only the signatures
// inside it are proof of anything. The caller should drop a packet that its
// transport knows to be another's, or that peer is charged for it.
func Sender(packet []byte) (Key, bool) {
	header, _, ok := wire.Split(packet)
	return header.From, ok
}

// Receive takes one packet. Whatever in it is malformed, forged or meant for
// another table or epoch changes nothing.
func (r *Replica) Receive(now time.Duration, packet []byte) {
	r.setTime(now)
	header, data, ok := wire.Split(packet)
	if !ok || r.stalled != nil || r.gone || header.From == r.key {
		return
	}
	if header.Table != r.outbox.Table {
		r.answerOldID(header, data)
		return
	}
	peer, items := r.ledger.Find(header.From), wire.Items(data)
	if peer >= 0 {
		r.live.Heard(r.now, peer)
	}
	// A stranger has nothing big to say, and its pieces would crowd out others.
	if peer >= 0 || header.From == r.me.Via {
		items = r.inbox.assembler.Items(header.From, data)
	}
	for _, item := range slices.Collect(items) {
		r.handle(header.From, item)
	}
}

// answerOldID leads a peer that still uses an ID from before a split up to it.
func (r *Replica) answerOldID(header wire.Header, data []byte) {
	for _, old := range r.inbox.oldIDs {
		if header.Table != old.header.Table || slices.Contains(old.barred, header.From) {
			continue
		}
		out := wire.Outbox{Header: old.header}
		for item := range wire.Items(data) {
			var ask wire.Ask
			if item.Open(&ask) == nil && ask.Epoch <= old.epoch {
				out.Send([]Key{header.From}, r.server.Answer(r.now, header.From, &ask, r.closer, false)...)
			}
		}
		r.inbox.replies = append(r.inbox.replies, out.Take()...)
	}
}

// handle passes an item to the part that it is for.
func (r *Replica) handle(from Key, item wire.Item) {
	var (
		ask    wire.Ask
		echo   wire.Echo
		ping   wire.Ping
		news   bool
		sender = r.ledger.Find(from)
	)
	switch {
	case !r.founded():
		r.handleGenesis(from, item)
	case item.Open(&ask) == nil:
		r.follower.SawEpoch(from, ask.Epoch)
		r.outbox.Send([]Key{from}, r.server.Answer(r.now, from, &ask, r.closer, r.clock.Playing() && r.running())...)
	case r.halted != nil:
	case item.Open(&echo) == nil:
		if sender >= 0 {
			r.live.Measure(r.now, sender, time.Duration(echo.Sent))
		}
		if sender >= 0 && !r.live.Departed(sender) || sender < 0 && from == r.me.Via {
			r.follower.HandleEcho(r.now, from, &echo)
		}
	case item.Open(&ping) == nil:
		r.handlePing(sender, &ping)
	case item.Kind == wire.KindGoodbye && sender >= 0:
		r.live.Goodbye(sender)
	case item.Kind == wire.KindEvent:
		r.handleEvent(from, sender, item)
	case item.Kind == wire.KindStatus:
		r.handleStatus(from, sender, item)
	case item.Kind == wire.KindValue:
		news = r.closer.HandleValue(r.now, item)
	case item.Kind == wire.KindDecision:
		news = r.closer.HandleDecision(r.now, item, r.paused())
	case item.Kind == wire.KindMemberRequest:
		r.closer.Door.Handle(r.now, item)
	}
	if news {
		r.asker.Learn(r.now, sender, false)
	}
}

func (r *Replica) handleGenesis(from Key, item wire.Item) {
	var g wire.Genesis
	if from == r.me.Via && item.Open(&g) == nil && item.SignedBy(g.Opener, item.Hash(ID{})) && r.halted == nil {
		r.journal.Append(item.Encode())
		r.halt(r.found(item, r.journal.End()))
	}
}

// sortByEpoch reports whether an item is of the open epoch, and keeps one of the next for then.
func (r *Replica) sortByEpoch(from Key, epoch uint64, item wire.Item) bool {
	r.follower.SawEpoch(from, epoch)
	in := &r.inbox
	if size := in.earlySize + len(item.Body) + len(item.Sig); epoch == r.ledger.Epoch+1 && size <= maxEarly {
		in.early, in.earlySize = append(in.early, item), size
	}
	return epoch == r.ledger.Epoch
}

func (r *Replica) handleEvent(from Key, sender int, item wire.Item) {
	l := r.ledger
	e, err := eventlog.OpenEvent(item, l.ID)
	if err != nil || !r.sortByEpoch(from, e.Epoch, item) {
		return
	}
	c, foreign := l.Log.Of(e.Author), e.Seq == 1 && !l.HasOrigin(e.More.Origin)
	if c == nil || foreign || !c.Wants(e) || !item.SignedBy(c.Key, e.Hash) {
		return
	}
	e.Arrived, e.Direct = r.now, sender == e.Author
	r.journal.Append(e.Encoded)
	c.Add(e)
	r.witness.ExamineChain(c)
	r.asker.Learn(r.now, sender, e.Deal)
}

func (r *Replica) handleStatus(from Key, sender int, item wire.Item) {
	l := r.ledger
	s, err := l.OpenStatus(item)
	if s == nil {
		return
	}
	r.witness.Examine(from, s)
	if !r.sortByEpoch(from, s.Epoch, item) || err != nil || s.Author == l.Self {
		return
	}
	old := l.Log.Status(s.Author)
	if old != nil && old.Version >= s.Version || !l.Signed(s) {
		return
	}
	s.Encoded = item.Encode()
	l.Log.SetStatus(s)
	r.closer.NoteStatus(r.now, old, s)
	r.asker.Learn(r.now, sender, sender != s.Author)
	if s.Carry {
		r.version++
	}
}

// handlePing answers a ping, passes it on, or takes its answer.
func (r *Replica) handlePing(sender int, ping *wire.Ping) {
	l := r.ledger
	if !l.IsActive(sender) || !l.IsActive(ping.From) || !l.IsActive(ping.To) {
		return
	}
	r.follower.SawEpoch(l.Roster[ping.From].Key, ping.Epoch)
	switch {
	case ping.To != l.Self:
		if sender == ping.From {
			r.send(ping.To, ping)
		}
	case !ping.Reply:
		r.send(sender, &wire.Ping{From: ping.To, To: ping.From, Epoch: l.Epoch, Sent: ping.Sent, Reply: true})
	default:
		r.live.Heard(r.now, ping.From)
		r.live.Measure(r.now, ping.From, time.Duration(ping.Sent))
	}
}
