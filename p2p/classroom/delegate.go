package classroom

import (
	"context"
	"fmt"
	"maps"
	"net/netip"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/game"
	"lanset/engine/seats"
	"lanset/p2p"
	"lanset/p2p/internal/advert"
	"lanset/p2p/internal/hello"
	"lanset/p2p/internal/lan"
	"lanset/p2p/internal/latest"
)

const (
	// seatTime is how long a peer tries one table before asking for another.
	seatTime = 20 * time.Second
	// saveTime is how long a peer that leaves waits for the last game's transcript.
	saveTime = 3 * time.Second
	// retryGap spaces out attempts to join, and repeats of what the teacher asked for.
	retryGap = time.Second / 2
	// ownSeat stands, among the numbers of pages, for the pupil at a peer's own terminal.
	ownSeat = 0
)

// A delegate runs one peer at one table, and acts there for the teacher.
type delegate struct {
	cfg     p2p.Config
	serial  int                 // the table's
	class   string              // its name
	handIn  func(offer, string) // is given the path of each transcript
	changed chan struct{}       // signalled when report has something new
	ordered chan struct{}
	ctx     context.Context
	cancel  context.CancelFunc
	leaves  atomic.Bool    // for good, once it is stopped
	running errgroup.Group // its error is that of leaving

	// Only run's goroutine touches these.
	last    table.Intent     // what it last did for the teacher
	retry   <-chan time.Time // until which it does not do that again
	offered int              // the last game whose transcript was handed in
	renamed map[int]string   // what each page was last renamed to

	mu      sync.Mutex
	order   tableOrder
	sitters map[int]sitter // by page
	giveUp  time.Time      // when to ask for another table; zero while the peer can play here
	// obeyed says that the table has been as the order's Pause has it. From then on that is
	// left alone, or a peer that has yet to hear the next order would undo it.
	obeyed bool
	status
}

// status is how a delegate's table stands.
type status struct {
	seen    tableReport
	ids     map[int]int  // of the players whom it serves, by page; NoSeat if the table refuses one
	session *p2p.Session // nil until the table is opened or joined
	warning string       // why it cannot be opened
}

// sitter is a pupil whom a delegate's peer serves.
type sitter struct {
	name    string        // as the teacher has it
	changed chan struct{} // signalled at each change of the table
}

// start has the delegate go to its table, once the one before it, if any, has left and freed its port.
func (d *delegate) start(o tableOrder, before *delegate) *delegate {
	d.ctx, d.cancel = context.WithCancel(context.Background())
	d.ordered, d.renamed = make(chan struct{}, 1), map[int]string{}
	d.order, d.serial, d.giveUp = o, o.Serial, time.Now().Add(seatTime)
	d.running.Go(func() error {
		if before != nil {
			_ = before.stop(true).Wait() // the pupil has moved on, however that ends
		}
		return d.enter()
	})
	return d
}

// stop has the delegate leave its table for good, or else keep its seats there. It does not wait.
func (d *delegate) stop(forGood bool) *errgroup.Group {
	d.leaves.Store(forGood)
	d.cancel()
	return &d.running
}

func (d *delegate) obey(o tableOrder, sitters map[int]sitter) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !reflect.DeepEqual(o, d.order) || !maps.Equal(sitters, d.sitters) {
		if d.order.Away && !d.giveUp.IsZero() {
			d.giveUp = time.Now().Add(seatTime)
		}
		d.obeyed = d.obeyed && o.Pause == d.order.Pause && !d.order.Away
		d.order, d.sitters = o, sitters
		latest.Signal(d.ordered)
	}
}

// report has nothing to tell of a delegate that is nil.
func (d *delegate) report() status {
	if d == nil {
		return status{}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	now := d.status
	late := !d.giveUp.IsZero() && time.Now().After(d.giveUp) && !d.order.Away
	now.seen.Serial, now.seen.Failed = d.serial, now.seen.Failed || late
	return now
}

// enter tries until it can run the table, or is stopped. Meanwhile the room may give up, and find another.
func (d *delegate) enter() error {
	for d.ctx.Err() == nil {
		d.mu.Lock()
		o := d.order
		d.mu.Unlock()
		s, err := d.tryToEnter(o)
		d.mu.Lock()
		d.status = status{session: s}
		if err != nil {
			d.warning = fmt.Sprintf("Table %d cannot be opened: %v", o.Number, err)
		}
		d.mu.Unlock()
		if s != nil {
			return d.run(s)
		}
		select {
		case <-d.ctx.Done():
		case <-d.ordered:
		case <-time.After(retryGap):
		}
	}
	return nil
}

// tryToEnter returns an error only if the trouble is this machine's.
func (d *delegate) tryToEnter(o tableOrder) (s *p2p.Session, _ error) {
	cfg := d.cfg
	if o.HasSeat && cfg.As != seats.Hosting {
		cfg.As = seats.Reclaiming // for when this data folder has lost the seat, or never had it
	}
	switch {
	case o.Open && o.ID == (consensus.ID{}):
		rules, err := engine.DecodeRules(o.Rules)
		if err != nil {
			return nil, err
		}
		return p2p.Host(d.cfg, tableName(d.class, strconv.Itoa(o.Number)), rules, nil)
	case len(o.Addrs) > 0: // this takes a seat back too, and at addresses that are fresh
		s, _ = p2p.Join(d.ctx, cfg, p2p.Nearby{ID: o.ID, Addrs: o.Addrs}, false)
	case o.HasSeat:
		s, _ = p2p.Rejoin(d.ctx, d.cfg, o.ID)
	case o.Opener.IsValid():
		ctx, cancel := context.WithTimeout(d.ctx, retryGap)
		defer cancel()
		listen, _ := lan.ParseListen(cfg.Listen) // it has been checked
		ours := func(a advert.Advert) bool { return a.Name == strconv.Itoa(o.Serial) }
		if a := hello.Ask(ctx, listen.Addr(), []netip.AddrPort{o.Opener}, ours); a.Err == nil {
			s, _ = p2p.Join(d.ctx, cfg, p2p.Nearby{ID: a.ID, Addrs: []netip.AddrPort{a.Via}}, false)
		}
	}
	return s, nil
}

func tableName(class, number string) string {
	return seats.Clean(class, seats.MaxName/2) + ", table " + number
}

// run serves the table until the delegate is stopped, and then leaves it.
func (d *delegate) run(s *p2p.Session) error {
	stopped, changed := d.ctx.Done(), s.Changed()
	for overdue := (<-chan time.Time)(nil); ; {
		if unsaved := d.serve(s); stopped == nil && !unsaved {
			return d.leave(s)
		}
		select {
		case <-stopped:
			if !d.leaves.Load() {
				return s.Suspend()
			}
			stopped, overdue = nil, time.After(saveTime)
		case <-overdue:
			return d.leave(s)
		case <-d.ordered:
		case <-d.retry:
			d.last = table.Intent{}
		case _, open := <-changed:
			if !open {
				changed = nil
			}
		}
	}
}

func (d *delegate) leave(s *p2p.Session) error {
	err := s.Close()
	d.offer(s.Snapshot())
	return err
}

// serve notes what has changed, and acts for the teacher. It reports whether a game's end is yet to be saved.
func (d *delegate) serve(session *p2p.Session) (unsaved bool) {
	s := session.Snapshot()
	served := servedSeats(s)
	o, sitters := d.observe(s, served)
	if !s.Ready {
		return false
	}
	d.offer(s)
	for page, seat := range served {
		if name := sitters[page].name; name != "" && name != seat.Name && name != d.renamed[page] {
			d.renamed[page] = name
			session.Do(through(page, teachers(engine.Action{Verb: engine.DoRename, Text: name})))
		}
	}
	if intent, due := nextOrder(s, o, served); due && !reflect.DeepEqual(intent, d.last) {
		d.retry, d.last = time.After(retryGap), intent
		session.Do(intent)
	}
	over := s.View.Phase == engine.Over
	return over && s.Saved == "" || o.End && !over && s.View.Round > 0
}

func (d *delegate) offer(s table.Snapshot) {
	if s.Saved != "" && s.View.Game > d.offered {
		d.offered = s.View.Game
		d.handIn(offer{d.serial, d.offered}, s.Saved)
	}
}

// servedSeats has the seat of each pupil whom a peer serves, by page.
func servedSeats(s table.Snapshot) map[int]engine.Seat {
	served := map[int]engine.Seat{}
	for _, guest := range append(slices.Clip(s.Guests), driver.Guest{Page: ownSeat}) {
		view := s.View
		if page, _, ok := s.ForPage(guest.Page); ok {
			view = page.View
		}
		if view.You != engine.NoSeat {
			served[guest.Page] = view.Seats[view.You]
		}
	}
	return served
}

// observe brings the report up to date, and tells the sitters.
func (d *delegate) observe(s table.Snapshot, served map[int]engine.Seat) (tableOrder, map[int]sitter) {
	d.mu.Lock()
	defer d.mu.Unlock()
	view, ids := s.View, map[int]int{}
	seen := tableReport{Failed: s.Err != nil || s.Link.Halted != nil}
	if seen.Ready = s.Ready && s.Link.Self >= 0 && !s.Queued; seen.Ready {
		seen.ID, seen.Key, seen.Paused = s.Link.ID, s.Link.Peers[s.Link.Self].Key, len(s.Link.Waiting) > 0
		seen.Addr, _ = netip.ParseAddrPort(s.Addr) // a table on a network has one
		for _, seat := range view.Seats {
			if slices.Contains(s.Link.Waiting, seat.Peer) {
				seen.Waiting = append(seen.Waiting, seat.ID)
			}
		}
		for page, seat := range served {
			ids[page] = seat.ID
		}
		for _, guest := range s.Guests {
			if guest.Standing > driver.Seated {
				ids[guest.Page] = seats.NoSeat
			}
		}
		told := d.seen.Game != nil && d.seen.Game.Over && d.seen.Game.Number == view.Game
		if seen.Game = d.seen.Game; view.Round > 0 && !told && view.Game <= maxGames {
			seen.Game = new(sheetOf(view, s.Link.Step))
		}
		d.obeyed = d.obeyed || d.order.Away || view.Round > 0 && view.ByTeacher == d.order.Pause
	}
	// A lobby with no majority shows as paused, and has no game to protect.
	if seen.Ready && (view.Round > 0 || view.Phase == engine.Lobby) {
		d.giveUp = time.Time{}
	} else if d.giveUp.IsZero() {
		d.giveUp = time.Now().Add(seatTime)
	}
	if !reflect.DeepEqual(seen, d.seen) || !maps.Equal(ids, d.ids) {
		d.seen, d.ids = seen, ids
		latest.Signal(d.changed)
	}
	for _, pupil := range d.sitters {
		latest.Signal(pupil.changed)
	}
	o := d.order
	if d.obeyed {
		o.Pause = view.ByTeacher
	}
	return o, d.sitters
}

func teachers(a engine.Action) table.Intent {
	a.Teacher = true
	return table.Intent{Action: &a}
}

// through makes an intent a page's.
func through(page int, intent table.Intent) table.Intent {
	if page != ownSeat {
		intent.Guest = &driver.GuestIntent{Page: page}
	}
	return intent
}

// nextOrder is the next thing to do at the table on the teacher's behalf. Every peer there does it.
func nextOrder(s table.Snapshot, o tableOrder, served map[int]engine.Seat) (_ table.Intent, due bool) {
	view, stuck := s.View, len(s.Link.Waiting) > 0
	underWay := view.Round > 0 && view.Result == nil
	isPresent := func(seat engine.Seat) bool { return seat.Status == game.Present }
	present := len(those(view.Seats, isPresent))
	witnesses := those(slices.Sorted(maps.Keys(served)), func(page int) bool { return isPresent(served[page]) })
	var next engine.Action
	switch {
	case stuck && o.End && underWay:
		return table.Intent{EndHere: true}, true
	case stuck:
		return table.Intent{CarryOn: true}, o.CarryOn
	case slices.Contains(s.Reclaims, o.Returning) && len(witnesses) > 0:
		vouch := table.Intent{Seats: &seats.Move{Verb: seats.Vouch, Name: o.Returning, On: true}}
		return through(witnesses[0], vouch), true
	case slices.ContainsFunc(s.Pending, func(a engine.Action) bool { return a.Teacher }): // one at a time
	case view.Rules.Class && o.Dismissed:
		next.Verb = engine.DoUpgrade // which gives the table to its players
	case underWay && o.End:
		next.Verb = engine.DoEnd
	case underWay && view.ByTeacher != o.Pause:
		next.Verb, next.On = engine.DoPause, o.Pause
	case underWay || !o.Start || view.Phase != engine.Lobby || present < max(1, o.Expect):
	case present == 1:
		next.Verb, next.Level = engine.DoAddBot, engine.Easy
	default:
		next.Verb = engine.DoStart
	}
	return teachers(next), next.Verb != ""
}
