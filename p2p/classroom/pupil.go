package classroom

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"net/netip"
	"sync"
	"time"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/p2p"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/discovery"
	"lanset/p2p/internal/hello"
	"lanset/p2p/internal/lan"
	"lanset/p2p/internal/latest"
	"lanset/p2p/internal/mesh"
)

const (
	// reportGap spaces out reports, since a game changes far more often than a leaderboard needs.
	reportGap = 50 * time.Millisecond
	// answerTime is how long a pupil waits for the room's first order.
	answerTime = 20 * time.Second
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
	room    advert.Advert
	link    link
	cancel  context.CancelFunc
	running sync.WaitGroup
	once    sync.Once
	endErr  error
	lab     table.Lab // follows the pupil from table to table

	changed   chan struct{} // for the front end
	ordered   chan struct{} // for the goroutine that sits at tables
	reportDue chan struct{} // for the one that reports

	mu        sync.Mutex
	order     order
	heard     time.Time
	away      bool // the teacher is
	seq       uint64
	placement placement
	display   display
}

// Join enters the class that room describes, and returns once the room has answered.
func Join(ctx context.Context, cfg p2p.Config, room p2p.Nearby) (*Pupil, error) {
	listen, err := lan.ParseListen(cfg.Listen)
	if err != nil {
		return nil, err
	}
	found, addr, err := hello.Ask(ctx, listen.Addr(), room.Addrs, func(a advert.Advert) bool { return a.ID == room.ID })
	if err != nil {
		return nil, fmt.Errorf("cannot reach the class at %w; lanset doctor %s says more", err, room.Addr)
	}
	secret, err := found.Gate.Unlock(cfg.Password)
	if err != nil {
		return nil, err
	}
	// The tables share the room's password, and stay off everybody's list.
	if !found.Gate.Locked {
		cfg.Password = ""
	}
	_, identity, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	// The port that the pupil chose, or the default one, is left for the table.
	local := listen.Addr()
	if !local.IsValid() {
		local = netip.IPv4Unspecified()
	}
	line, err := openLink(mesh.Config{Listen: netip.AddrPortFrom(local, 0), Identity: identity, Gate: found.Gate, Secret: secret})
	if err != nil {
		return nil, err
	}
	line.Introduce(found.Member, []netip.AddrPort{addr})

	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	p := &Pupil{
		cfg: cfg, lab: cfg.Lab, local: local, room: found, link: line, cancel: cancel, heard: time.Now(),
		changed: make(chan struct{}, 1), ordered: make(chan struct{}, 1), reportDue: make(chan struct{}, 1),
	}
	p.display.last = table.Snapshot{Table: found.Name, View: engine.View{
		Phase: engine.Lobby, You: engine.NoSeat, Dealer: engine.NoSeat, Caller: engine.NoSeat, Turn: engine.NoSeat,
	}}
	p.running.Go(func() { p.exchange(life) })
	if err := p.awaitOrder(ctx); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	p.running.Go(func() { p.watchTeacher(life, addr) })
	p.running.Go(func() { p.followOrders(life) })
	return p, nil
}

func (p *Pupil) awaitOrder(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(answerTime):
		return fmt.Errorf("the class %q does not answer", p.room.Name)
	case <-p.ordered:
	}
	switch o := p.currentOrder(); {
	case o.Full:
		return fmt.Errorf("the class %q is full: it holds %d pupils", p.room.Name, maxPupils)
	case o.Dismissed:
		return fmt.Errorf("the class %q has been dismissed", p.room.Name)
	}
	return nil
}

func (p *Pupil) currentOrder() order {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.order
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
				if o, err := decodeOrder(message.Data); err == nil && message.From == p.room.Member {
					p.applyOrder(o)
				}
			}
		}
	}
}

func (p *Pupil) report(bye bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.order.Dismissed {
		return
	}
	p.seq++
	rep := p.placement.report(p.order.Lacks)
	rep.Seq, rep.Name, rep.Bye = p.seq, cleanName(p.cfg.Name), bye
	p.link.send(p.room.Member, encode(rep))
}

func (p *Pupil) applyOrder(o order) {
	p.mu.Lock()
	defer p.mu.Unlock()
	old := p.order
	if o.Seq <= old.Seq {
		return
	}
	p.order, p.heard = o, time.Now()
	switch {
	case o.Dismissed && !old.Dismissed:
		p.announce("The class is dismissed. This table is now yours.")
	case p.away:
		p.announce("The teacher is back.")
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
		quiet, dismissed := time.Since(p.heard), p.order.Dismissed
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
			if _, addr, err := hello.Ask(ctx, p.local, addrs, func(a advert.Advert) bool { return a.Member == p.room.Member }); err == nil {
				last = addr
				p.link.Introduce(p.room.Member, []netip.AddrPort{addr})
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
			if found.Member == p.room.Member {
				addrs = found.Addrs
				cancel()
			}
		}
	}
	return addrs
}

// Stays reports whether another game may follow, so that a front end which would
// exit at the end of a game should not.
func (p *Pupil) Stays() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return !p.order.Dismissed && time.Since(p.heard) < teacherTimeout
}

// Close leaves the table and the class.
func (p *Pupil) Close() error { return p.end((*p2p.Session).Close) }

// Suspend leaves the class, but keeps the seat at the table for a resume.
func (p *Pupil) Suspend() error { return p.end((*p2p.Session).Suspend) }

func (p *Pupil) end(leave func(*p2p.Session) error) error {
	p.once.Do(func() {
		p.cancel()
		p.running.Wait()
		for range goodbyes {
			p.report(true)
		}
		if s := p.session(); s != nil {
			p.endErr = leave(s)
		}
		p.link.Close()
		p.mu.Lock()
		defer p.mu.Unlock()
		p.display.closed = true
		close(p.changed)
	})
	return p.endErr
}
