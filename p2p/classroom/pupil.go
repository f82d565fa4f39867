package classroom

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"net/netip"
	"sync"
	"time"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/consensus/table"
	"lanset/internal/smallfile"
	"lanset/p2p"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/discovery"
	"lanset/p2p/internal/hello"
	"lanset/p2p/internal/latest"
)

const (
	// reportGap spaces out reports, since a game changes far more often than a leaderboard needs.
	reportGap = 50 * time.Millisecond
	// searchTime is one look over mDNS for a room that has gone quiet.
	searchTime = time.Second
	// teacherTimeout is how long a pupil with nothing to play waits for a teacher who is away.
	teacherTimeout = 10 * time.Minute
	// goodbyes is how often a leaving pupil says so, since no answer is awaited.
	goodbyes = 3
)

// Pupil is a place in a class. To a front end it is one session, under which the
// table changes whenever the teacher says so.
type Pupil struct {
	cfg     p2p.Config
	local   netip.Addr
	room    consensus.Key
	link    link
	cancel  context.CancelFunc
	running sync.WaitGroup
	once    sync.Once
	endErr  error
	lab     driver.Faults // follows the pupil from table to table

	changed   chan struct{} // for the front end
	ordered   chan struct{} // for the goroutine that sits at tables
	reportDue chan struct{} // for the one that reports

	mu        sync.Mutex
	pass      *pass
	sending   []byte // the first transcript that is owed, once the room has asked for it
	order     order
	heard     time.Time
	away      bool // the teacher is
	seq       uint64
	placement placement
	display   display
}

// exchange reports to the room and takes its orders.
func (p *Pupil) exchange(ctx context.Context) {
	next := time.NewTimer(0)
	defer next.Stop()
	for reportSoon := true; ; {
		select {
		case <-ctx.Done():
			return
		case <-p.reportDue:
			if !reportSoon {
				reportSoon = true
				next.Reset(reportGap)
			}
		case <-next.C:
			reportSoon = false
			next.Reset(heartbeat)
			p.report(false)
		case <-p.link.Ready():
			for _, message := range p.link.take() {
				if o, err := decodeOrder(message.Data); err == nil && message.From == p.room {
					p.applyOrder(o)
				}
			}
		}
	}
}

func (p *Pupil) report(bye bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.order.Dismissed && len(p.pass.Owed) == 0 {
		return
	}
	p.seq++
	rep, identity := p.placement.report(), p.pass.identity()
	rep.Seq, rep.Name, rep.Bye = p.seq, p.pass.Asked, bye
	rep.Pass, rep.Voucher = publicKey(identity), ed25519.Sign(identity, vouch(p.link.key()))
	rep.NoPassword = p.pass.Gate.Locked && p.password() == ""
	if len(p.pass.Owed) > 0 {
		rep.Offer = &p.pass.Owed[0].offer
	}
	p.link.send(p.room, encode(rep))
}

// password locks the tables of a locked class. The caller holds p.mu.
func (p *Pupil) password() string { return cmp.Or(p.cfg.Password, p.order.Password) }

// upload sends the part of a transcript that the room asks for. The caller holds p.mu.
func (p *Pupil) upload(want fetch) {
	if len(p.pass.Owed) == 0 || p.pass.Owed[0].offer != want.Of {
		return
	}
	if !want.Settled && len(p.sending) != want.Of.Size {
		p.sending, _ = smallfile.Read(p.pass.Owed[0].Path, maxTranscript) // a table-mate has it too
	}
	if want.Settled || len(p.sending) != want.Of.Size {
		p.pass.Owed, p.sending = p.pass.Owed[1:], nil
		p.pass.save()
		latest.Signal(p.reportDue)
	}
	for _, piece := range pieces(p.sending, want) {
		p.link.send(p.room, encode(report{Piece: &piece}))
	}
}

// owe has a saved transcript offered to the room. The caller holds p.mu.
func (p *Pupil) owe(serial int, s table.Snapshot) {
	p.pass.owe(serial, s.View.Game, s.Saved)
	p.sending = nil
	latest.Signal(p.reportDue)
}

func (p *Pupil) applyOrder(o order) {
	p.mu.Lock()
	defer p.mu.Unlock()
	old := p.order
	if o.Seq <= old.Seq {
		return
	}
	o.Password = cmp.Or(o.Password, old.Password)
	p.order, p.heard = o, time.Now()
	if o.Fetch != nil {
		p.upload(*o.Fetch)
	}
	switch {
	case o.Dismissed && !old.Dismissed:
		p.announce("The class is dismissed. This table is now yours.")
	case p.away:
		p.announce("The teacher is back.")
	case o.Name != old.Name && old.Name != "":
		p.announce("The teacher now calls you " + o.Name + ".")
	case o.NoChat != old.NoChat && o.NoChat:
		p.announce("The teacher has turned chat off.")
	case o.NoChat != old.NoChat:
		p.announce("The teacher has turned chat on.")
	}
	if o.Serial != p.placement.serial && p.placement.cancelJoin != nil {
		p.placement.cancelJoin()
	}
	p.away = false
	latest.Signal(p.ordered)
}

// watchTeacher notices a quiet room, and looks for it at other addresses.
func (p *Pupil) watchTeacher(ctx context.Context, last netip.AddrPort) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(heartbeat):
		}
		p.mu.Lock()
		quiet, dismissed := time.Since(p.heard), p.order.Dismissed || p.order.Removed
		if quiet > awayAfter && !dismissed && !p.away {
			p.away = true
			p.announce("The teacher is away. Play on: your scores will catch up.")
		}
		p.mu.Unlock()
		switch {
		case dismissed:
			return
		case quiet > teacherTimeout:
			latest.Signal(p.changed) // Stays has changed its answer
			fallthrough
		case quiet > awayAfter:
			addrs := append(p.search(ctx), last)
			if _, addr, err := hello.Ask(ctx, p.local, addrs, func(a advert.Advert) bool { return a.Member == p.room }); err == nil {
				last = addr
				p.link.Introduce(p.room, []netip.AddrPort{addr})
				latest.Signal(p.reportDue)
			}
		}
	}
}

func (p *Pupil) search(ctx context.Context) (addrs []netip.AddrPort) {
	if p.cfg.NoMDNS {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, searchTime)
	defer cancel()
	for list := range discovery.Browse(ctx, p.local) {
		for _, found := range list {
			if found.Member == p.room {
				addrs = found.Addrs
				cancel()
			}
		}
	}
	return addrs
}

// Close leaves the table and the class.
func (p *Pupil) Close() error { return p.end(true) }

// Suspend stops at once, and keeps the place in the class and the seat for Resume.
func (p *Pupil) Suspend() error { return p.end(false) }

func (p *Pupil) end(leave bool) error {
	p.once.Do(func() {
		if leave {
			await(handInWait, p.handedIn)
		}
		p.cancel()
		p.running.Wait()
		stop := (*p2p.Session).Suspend
		if leave {
			stop = (*p2p.Session).Close
			for range goodbyes {
				p.report(true)
			}
		}
		if s := p.session(); s != nil {
			p.endErr = stop(s)
		}
		p.link.Close()
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.pass.Left = leave; p.order.Dismissed {
			p.pass.discard()
		}
		p.pass.save()
		p.pass.release()
		p.display.closed = true
		close(p.changed)
	})
	return p.endErr
}

// handedIn reports whether the room has, or cannot be given, the last game's transcript.
func (p *Pupil) handedIn() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	game := p.placement.game
	unsaved := game != nil && game.Over && game.Number > p.placement.offered
	return !unsaved && len(p.pass.Owed) == 0 || p.order.Removed || p.away || p.order.Seq == 0
}

func (p *Pupil) ended() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.display.closed || p.order.Removed
}
