package classroom

import (
	"context"
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"time"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/game"
	"lanset/p2p"
	"lanset/p2p/internal/latest"
)

const (
	// seatTime is how long a pupil tries one table before asking for another.
	seatTime = 20 * time.Second
	// saveTime is how long a move waits for the last game's transcript.
	saveTime = 3 * time.Second
	// retryGap spaces out attempts to join, and repeats of what the teacher asked for.
	retryGap = time.Second
)

// placement is a pupil's place at one table.
type placement struct {
	serial     int
	session    *p2p.Session // nil until the table is opened or joined
	playable   time.Time    // when the pupil could last play here, or was sent here
	acted      time.Time    // when the pupil last acted for the teacher
	seated     bool
	id         consensus.ID
	addr       string
	seat       int
	games      []scoresheet // by number; the last is the latest
	broken     bool
	cancelJoin func() // stops an attempt to join
	// stayUntil keeps the pupil here a moment, for a finished game to be saved.
	stayUntil time.Time
}

func (c *placement) report(lacks int) report {
	rep := report{Serial: c.serial, Failed: c.serial != 0 && (c.broken || time.Since(c.playable) > seatTime)}
	if !c.seated {
		return rep
	}
	rep.Ready, rep.ID, rep.Addr, rep.Seat = true, c.id, c.addr, c.seat
	if last := len(c.games) - 1; last >= 0 {
		if i := slices.IndexFunc(c.games[:last], func(g scoresheet) bool { return g.Number >= lacks }); i >= 0 {
			rep.Games = append(rep.Games, c.games[i])
		}
		rep.Games = append(rep.Games, c.games[last])
	}
	return rep
}

// observe notes what the room is to be told.
func (c *placement) observe(s table.Snapshot) {
	view := s.View
	c.broken = s.Err != nil || s.Link.Halted != nil
	if c.seated = s.Ready && view.You >= 0; !c.seated {
		return
	}
	if view.Phase != engine.Over || s.Saved != "" {
		c.stayUntil = time.Time{}
	} else if c.stayUntil.IsZero() {
		c.stayUntil = time.Now().Add(saveTime)
	}
	c.id, c.addr, c.seat = s.Link.ID, s.Addr, view.You
	// A lobby with no majority shows as paused, and has no game to protect.
	begun := view.Round > 0
	if begun || view.Phase == engine.Lobby {
		c.playable = time.Now()
	}
	if !begun || view.Game > maxGames {
		return
	}
	standing := standingOf(s)
	if last := len(c.games) - 1; last < 0 || c.games[last].Number != standing.Number {
		c.games = append(c.games, standing)
	} else if !c.games[last].Over {
		c.games[last] = standing
	}
}

func standingOf(s table.Snapshot) scoresheet {
	view := s.View
	g := scoresheet{Number: view.Game, Step: s.Link.Step, Over: view.Phase == engine.Over, Deck: view.Deck}
	for i, seat := range view.Seats[:min(len(view.Seats), engine.MaxSeats)] {
		own := result{Score: seat.Score}
		if end := view.Result; end != nil {
			// A game ended before anybody scored is a tie that nobody has earned.
			own.Won = slices.Contains(end.Winners, i) && seat.Score > 0
			if i < len(end.Fastest) && end.Fastest[i] > 0 {
				own.FastestMS = uint32(max(1, end.Fastest[i].Milliseconds()))
			}
		}
		g.Seats = append(g.Seats, own)
	}
	return g
}

func (p *Pupil) session() *p2p.Session {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.placement.session
}

// followOrders keeps the pupil at the table that the latest order names.
func (p *Pupil) followOrders(ctx context.Context) {
	ticker := time.NewTicker(retryGap)
	defer ticker.Stop()
	var ended *p2p.Session
	for {
		p.mu.Lock()
		o, here := p.order, p.placement
		p.mu.Unlock()
		if o.Dismissed && p.cfg.Bot != "" && len(here.games) == 0 {
			// A bot would wait in this lobby for ever. Close waits for this goroutine.
			go func() { _ = p.Close() }()
			return
		}
		if o.Serial != here.serial && o.Serial != 0 && time.Now().After(here.stayUntil) {
			p.leaveTable(o)
		}
		if p.session() == nil && o.Serial != 0 {
			if err := p.enterTable(ctx, o); err != nil {
				p.fail(err)
				return
			}
		}
		var changed <-chan struct{}
		s := p.session()
		if s != nil {
			p.serveTable(s, o)
			if s != ended {
				changed = s.Changed()
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-p.ordered:
		case <-ticker.C:
		case _, open := <-changed:
			if !open {
				ended = s
			}
			latest.Signal(p.changed)
		}
	}
}

// leaveTable leaves the present table first, since the next one may need its port.
func (p *Pupil) leaveTable(o order) {
	p.mu.Lock()
	old := p.placement.session
	p.refresh()
	p.placement = placement{serial: o.Serial, playable: time.Now()}
	p.display.newsTaken, p.display.refusalsTaken, p.display.newsLeft, p.display.last.Clock = 0, 0, p.display.newsCount, 0
	p.announce(fmt.Sprintf("Your place is at table %d. The teacher starts the games.", o.Number))
	p.mu.Unlock()
	if old == nil {
		return
	}
	p.lab = old.Snapshot().Lab
	if err := old.Close(); err != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.announce("Leaving the last table: " + err.Error())
	}
}

// enterTable returns an error only if no other table would help.
func (p *Pupil) enterTable(ctx context.Context, o order) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	p.mu.Lock()
	p.placement.cancelJoin = cancel
	cfg := p.cfg
	cfg.Name, cfg.NoMDNS, cfg.Lab = o.Name, true, p.lab
	p.mu.Unlock()

	var s *p2p.Session
	if o.Open && o.ID == (consensus.ID{}) {
		rules, err := engine.DecodeRules(o.Rules)
		if err != nil {
			return fmt.Errorf("the teacher's rules cannot be played: %w", err)
		}
		if s, err = p2p.Host(cfg, fmt.Sprintf("%s, table %d", engine.Clean(p.room.Name, engine.MaxName/2), o.Number), rules, nil); err != nil {
			return err
		}
	} else if s = join(ctx, cfg, o); s == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.placement.session = s
	return nil
}

// join returns nil on any failure: the pupil tries again, and in the end is moved.
func join(ctx context.Context, cfg p2p.Config, o order) *p2p.Session {
	target := p2p.Nearby{ID: o.ID}
	for _, text := range o.Addrs {
		if addr, err := netip.ParseAddrPort(text); err == nil {
			target.Addrs = append(target.Addrs, addr)
		}
	}
	if len(target.Addrs) == 0 {
		return nil
	}
	s, _ := p2p.Join(ctx, cfg, target, false)
	return s
}

// serveTable reports what has changed at the table, and acts there for the teacher.
func (p *Pupil) serveTable(s *p2p.Session, o order) {
	snapshot := s.Snapshot()
	p.mu.Lock()
	defer p.mu.Unlock()
	before := p.placement.report(o.Lacks)
	p.placement.observe(snapshot)
	if !reflect.DeepEqual(before, p.placement.report(o.Lacks)) {
		latest.Signal(p.reportDue)
	}
	if !p.placement.seated || o.Serial != p.placement.serial || time.Since(p.placement.acted) < retryGap {
		return
	}
	if intent, ok := teacherIntent(snapshot, o); ok {
		p.placement.acted = time.Now()
		s.Do(intent)
	}
}

// teacherIntent is the next thing to do at the table on the teacher's behalf.
func teacherIntent(s table.Snapshot, o order) (table.Intent, bool) {
	view := s.View
	act := func(a engine.Action) (table.Intent, bool) {
		asked := slices.ContainsFunc(s.Pending, func(pending engine.Action) bool { return pending.Verb == a.Verb })
		return table.Intent{Action: &a}, !asked && slices.Contains(view.Can, a.Verb)
	}
	switch {
	case o.End && len(s.Link.Waiting) > 0 && view.Phase != engine.Over:
		return table.Intent{EndHere: true}, true
	case o.End:
		return act(engine.Action{Verb: engine.DoEnd})
	case !o.Start || view.Phase != engine.Lobby:
		return table.Intent{}, false
	case countPresent(view) < 2:
		return act(engine.Action{Verb: engine.DoAddBot, Level: engine.Easy})
	}
	return act(engine.Action{Verb: engine.DoStart})
}

func countPresent(view engine.View) (present int) {
	for _, seat := range view.Seats {
		if seat.Status == game.Present {
			present++
		}
	}
	return present
}

func (p *Pupil) fail(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.display.last.Err = err
	p.notify()
}
