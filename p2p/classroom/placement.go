package classroom

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"strconv"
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
	key        consensus.Key
	name       string      // the one that the teacher gave when the pupil sat down, or since
	waiting    []int       // seats
	game       *scoresheet // the latest
	offered    int         // the last game whose transcript was offered to the room
	broken     bool
	cancelJoin func() // stops an attempt to join
	// stayUntil keeps the pupil here a moment, for a finished game to be saved.
	stayUntil time.Time
}

func (c *placement) report() report {
	rep := report{Serial: c.serial, Failed: c.serial != 0 && (c.broken || time.Since(c.playable) > seatTime)}
	if !c.seated {
		return rep
	}
	rep.Ready, rep.ID, rep.Addr, rep.Seat, rep.Key = true, c.id, c.addr, c.seat, c.key
	rep.Waiting, rep.Game = c.waiting, c.game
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
	c.id, c.addr, c.seat, c.key = s.Link.ID, s.Addr, view.You, s.Link.Peers[view.Seats[view.You].Peer].Key
	c.waiting = nil
	for i, seat := range view.Seats {
		if slices.Contains(s.Link.Waiting, seat.Peer) {
			c.waiting = append(c.waiting, i)
		}
	}
	// A lobby with no majority shows as paused, and has no game to protect.
	begun := view.Round > 0
	if begun || view.Phase == engine.Lobby {
		c.playable = time.Now()
	}
	told := c.game != nil && c.game.Over && c.game.Number == view.Game
	if begun && !told && view.Game <= maxGames {
		c.game = new(standingOf(view, s.Link.Step))
	}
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
		if o.Removed {
			p.fail(errors.New("the teacher has taken you out of the class"))
			// A browser has no program that would end, and so give up the seat.
			if here.session != nil {
				_ = here.session.Close() // the pupil's own Close gives the same error
			}
			return
		}
		if o.Dismissed && p.cfg.Bot != "" && here.game == nil {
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
	old, serial, offered := p.placement.session, p.placement.serial, p.placement.offered
	p.refresh()
	p.placement = placement{serial: o.Serial, playable: time.Now()}
	p.display.newsTaken, p.display.refusalsTaken, p.display.newsLeft, p.display.last.Clock = 0, 0, p.display.newsCount, 0
	p.announce(fmt.Sprintf("Your place is at table %d. The teacher starts the games.", o.Number))
	p.mu.Unlock()
	if old == nil {
		return
	}
	p.lab = old.Snapshot().Lab
	err := old.Close()
	p.mu.Lock()
	defer p.mu.Unlock()
	if err != nil {
		p.announce("Leaving the last table: " + err.Error())
	} else if s := old.Snapshot(); s.Saved != "" && s.View.Game > offered {
		p.owe(serial, s)
	}
}

// enterTable returns an error only if no other table would help.
func (p *Pupil) enterTable(ctx context.Context, o order) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	p.mu.Lock()
	p.placement.cancelJoin = cancel
	cfg := p.cfg
	cfg.Name, cfg.NoMDNS, cfg.Lab, cfg.Password = o.Name, true, p.lab, p.password()
	last, class, lacksPassword := p.pass.Seat, p.pass.Class, p.pass.Gate.Locked && cfg.Password == ""
	p.mu.Unlock()

	var s *p2p.Session
	if o.HasSeat && last.Serial == o.Serial {
		// Join takes the seat back too, and at addresses that are fresh.
		if cfg.Name = last.Name; len(o.Addrs) == 0 || lacksPassword {
			s, _ = p2p.Rejoin(ctx, cfg, last.ID) // with no journal, the pupil is in the end moved
		}
	}
	switch {
	case s != nil:
	case lacksPassword:
		return errors.New("this class is locked: join it again, with its password")
	case o.Open && o.ID == (consensus.ID{}):
		rules, err := engine.DecodeRules(o.Rules)
		if err != nil {
			return fmt.Errorf("the teacher's rules cannot be played: %w", err)
		}
		if s, err = p2p.Host(cfg, tableName(class, strconv.Itoa(o.Number)), rules, nil); err != nil {
			return err
		}
	default:
		s = join(ctx, cfg, o)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.placement.session, p.placement.name = s, cfg.Name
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
	here := &p.placement
	before := here.report()
	if here.observe(snapshot); !reflect.DeepEqual(before, here.report()) {
		latest.Signal(p.reportDue)
	}
	if !here.seated || o.Serial != here.serial {
		return
	}
	if seat := (seatTaken{o.Serial, o.Number, here.id, here.name}); seat != p.pass.Seat {
		p.pass.Seat = seat
		p.pass.save()
	}
	if snapshot.Saved != "" && snapshot.View.Game > here.offered {
		here.offered = snapshot.View.Game
		p.owe(here.serial, snapshot)
	}
	if here.name != o.Name && slices.Contains(snapshot.View.Can, engine.DoRename) {
		here.name = o.Name
		s.Do(table.Intent{Action: &engine.Action{Verb: engine.DoRename, Text: o.Name}})
	}
	if intent, ok := teacherIntent(snapshot, o); ok && time.Since(here.acted) >= retryGap {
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
	case o.CarryOn && len(s.Link.Waiting) > 0:
		return table.Intent{CarryOn: true}, true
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
	p.display.err = err
	p.notify()
}
