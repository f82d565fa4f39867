package consensus

import (
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

// reporter syncs the journal, and only then sends our new events and our status.
type reporter struct {
	*local
	// next is the status to come. The closer fills in its votes.
	next           wire.Status
	events, values [][]byte // to send before it, and behind it

	changed bool // our status is not the one last sent
	urgent  bool // and should not wait to be coalesced
	sentAt  time.Duration
}

func (p *reporter) begin() {
	*p = reporter{local: p.local, next: wire.Status{Version: p.next.Version}, sentAt: timing.LongAgo}
}

func (p *reporter) change(urgent bool) { p.changed, p.urgent = true, p.urgent || urgent }

// NextDeadline is when our status goes out. While everyone is writing their part
// of a deal, one status after the last part does the work of one after each.
func (p *reporter) NextDeadline() time.Duration {
	switch {
	case !p.changed:
		return timing.Never
	case p.urgent || len(p.ledger.present) == 1:
		return p.now
	case p.ledger.midDeal():
		return max(p.sentAt+coalesce, p.newsAt+p.live.AnswerTime())
	}
	return p.sentAt + coalesce
}

func (p *reporter) run() {
	l := p.ledger
	due := p.now >= p.NextDeadline()
	if !due && len(p.events) == 0 || !p.stored(p.journal.Sync()) {
		return
	}
	if due {
		p.sign()
	}
	items, to := p.events, l.present
	if own := l.log.Status(l.self); own != nil {
		items = append(items, own.Encoded)
	}
	if p.frozen() {
		to = l.active
	}
	p.send(to, append(items, p.values...)...)
	p.events, p.values = nil, nil
}

// sign makes a new status of our own.
func (p *reporter) sign() {
	l := p.ledger
	p.next.Version++
	s := &eventlog.Status{Status: p.next}
	s.Epoch, s.Author, s.Step, s.State = l.epoch, l.self, l.step, l.hash()
	s.More.Origin = l.origin()
	// A restarted peer has forgotten what it acknowledged, and claims nothing.
	if p.present() && !p.restarted {
		for _, c := range l.log.Chains {
			s.Counts = append(s.Counts, c.Acked)
		}
		s.Digest, _ = l.log.Digest(s.Counts)
	}
	s.Item = wire.Sign(&s.Status, l.id, p.private)
	s.Encoded = s.Item.Encode()
	l.log.SetStatus(s)
	p.changed, p.urgent, p.sentAt = false, false, p.now
}
