package consensus

import (
	"time"

	"lanset/consensus/internal/eventlog"
	"lanset/consensus/internal/timing"
	"lanset/consensus/internal/wire"
)

// reporter sends our new events and our status. A status waits for the journal's sync.
type reporter struct {
	*local
	// next is the status to come. The closer fills in its votes.
	next           wire.Status
	events, values [][]byte // to send before it, and behind it

	changed bool // our status is not the one last sent
	urgent  bool // and should not wait to be coalesced
	prompt  bool // it acknowledges a move or a timer, and should not wait for a deal
	moves   bool // events has a move or a timer in it
	synced  bool // the journal holds the start of this epoch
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
	case !p.prompt && p.ledger.midDeal():
		return max(p.sentAt+coalesce, p.newsAt+p.live.AnswerTime())
	}
	return p.sentAt + coalesce
}

// rush sends a move ahead of its sync, so that the others' disks work alongside ours.
// It cannot be final before our status counts it. If a crash loses it, we come back
// frozen, so we never sign another event in its place.
func (p *reporter) rush() bool {
	if !p.moves || !p.synced || !p.playing() || len(p.ledger.present) == 1 {
		return false
	}
	p.send(p.ledger.present, p.events...)
	p.events, p.moves = nil, false
	return true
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
	switch hub := l.hub(); {
	case p.frozen():
		to = l.active
	case hub >= 0 && !p.moves:
		to = []int{hub}
	}
	p.send(to, append(items, p.values...)...)
	p.events, p.values, p.moves, p.synced = nil, nil, false, true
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
	p.changed, p.urgent, p.prompt, p.sentAt = false, false, false, p.now
}
