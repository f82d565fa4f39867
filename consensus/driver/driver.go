// Package driver is one peer at a table of any game. It binds the game to a consensus
// replica, seats the players whom the peer serves, turns their intents into moves and
// the final state into snapshots.
//
// Like package consensus it does no I/O, and it is run in the same way, by the node and
// by the simulator: Receive and Do, then Flush.
//
// A game shows each player a view V, takes actions A, and tells news N.
package driver

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"lanset/consensus"
	"lanset/engine/game"
	"lanset/engine/seats"
)

// Game is a kind of game, ready to be played.
type Game[V, A, N any] struct {
	Setup func() []byte // of a table that this peer opens
	Blank V             // what is shown until a joiner has the table's setup
	// New builds a table's state.
	New func(peer *Peer, setup []byte) (Match[V, A, N], error)
	// Clone copies an action, so that its maker may go on using it.
	Clone func(A) A
}

// Match is a table's state, with the game's own code around it.
type Match[V, A, N any] interface {
	rules
	// View shares no memory that the state will change. A spectator's seat is NoSeat.
	View(seat int, peek game.Peek) V
	// Do plays what a person asks for, through Peer.Write.
	Do(now time.Duration, by Actor, action A) error
	// Pending picks a seat's actions from the bodies of this peer's unfinal moves.
	Pending(seat int, bodies [][]byte) []A
	// News tells what a step has brought.
	News(step consensus.Step) []N
}

// rules is the part of a Match that is the same for all games.
type rules interface {
	game.Machine
	// Seats is the same for the life of the table.
	Seats() *seats.Roster
	// Own is the game's own machine.
	Own() game.Machine
	Stage() Stage
	// Act makes the moves that need no key press, and returns when more are due, or Never.
	Act(now time.Duration) (wake time.Duration)
	// Resend reports whether a move that a lost link kept from the table is still worth making.
	Resend(body []byte) bool
	// Lost names a move that never reached the table, if it was a person's.
	Lost(body []byte) (seat int, name string)
}

// Actor is who acts, and when.
type Actor struct {
	Seat int
	At   consensus.Time
	Race int // on their screen, which for a move that was long on its way is before At's
}

// Phase is how far a game has come.
type Phase string

// The phases. A paused game is Playing.
const (
	Lobby   Phase = "lobby"
	Playing Phase = "playing"
	Over    Phase = "over"
)

// Stage is where a table has got to.
type Stage struct {
	Game  int // differs for each game at the table
	Phase Phase
	// For the list of tables nearby: the mode in one lower-case word, and the way to play it.
	Mode, Way string
}

// Config says who a peer is.
type Config struct {
	// Name is the player's, and Secret is fresh from crypto/rand for each table.
	// Resume takes both from the journal.
	Name   string
	Secret [32]byte
	Disk   consensus.Disk
	As     seats.Arrival
	// Stay has a joiner watch a table with no room, and take a seat when there is some.
	Stay bool
	// MustSit has Resume fail at a table that has only a result to show.
	MustSit bool
	// OnStep, if set, is called after each final change, with the game's own machine.
	OnStep func(consensus.Step, game.Machine)
}

// Driver is a Peer that knows its game's types. It is not safe for concurrent use.
type Driver[V, A, N any] struct {
	*Peer
	match Match[V, A, N]
	blank V
	news  recent[N]

	backlog int
	proved  int // games
	proof   proof[V]

	viewed uint64 // the version of views
	views  map[int]pageView[V, A]
}

// proof is the table at the step that proved a game.
type proof[V any] struct {
	view            *V // nil if this peer was not there
	step, newsCount int
	hash            [32]byte
}

// Open starts a new table.
func (g Game[V, A, N]) Open(cfg Config, name string) (*Driver[V, A, N], error) {
	return g.start(cfg, func(c consensus.Config) (*consensus.Replica, error) { return consensus.Open(c, name, g.Setup()) })
}

// Join takes a seat at a table, or watches it, through any one of its members.
func (g Game[V, A, N]) Join(cfg Config, id consensus.ID, via consensus.Key, watch bool) (*Driver[V, A, N], error) {
	return g.start(cfg, func(c consensus.Config) (*consensus.Replica, error) { return consensus.Join(c, id, via, watch) })
}

// Resume returns to the table in a journal.
func (g Game[V, A, N]) Resume(cfg Config) (*Driver[V, A, N], error) {
	d, err := g.start(cfg, consensus.Resume)
	d.resumed, d.backlog = true, d.news.count
	return d, err
}

// Verify checks a transcript by playing it.
func (g Game[V, A, N]) Verify(data []byte, onStep func(consensus.Step, game.Machine)) (consensus.Summary, error) {
	_, c := g.build(Config{OnStep: onStep})
	return consensus.Verify(data, c.Game, c.OnStep)
}

func (g Game[V, A, N]) start(cfg Config, begin func(consensus.Config) (*consensus.Replica, error)) (
	_ *Driver[V, A, N], err error,
) {
	d, c := g.build(cfg)
	if d.Replica, err = begin(c); err == nil {
		d.Link = d.Info()
	}
	return d, err
}

func (g Game[V, A, N]) build(cfg Config) (*Driver[V, A, N], consensus.Config) {
	d := &Driver[V, A, N]{Peer: newPeer(cfg), blank: g.Blank}
	return d, consensus.Config{
		Name: cfg.As.Mark(cfg.Name), Secret: cfg.Secret, Disk: cfg.Disk, Stay: cfg.Stay,
		OnStep: d.step, MayPass: d.order.mayPass,
		Resend: func(body []byte) bool { return d.rules.Resend(body) },
		Game: func(setup []byte) (game.Machine, error) {
			match, err := g.New(d.Peer, setup)
			if err == nil {
				d.match, d.rules, d.roster = match, match, match.Seats()
			}
			return match, err
		},
	}
}

// step sees every step, where snapshots skip those that come in one batch.
func (d *Driver[V, A, N]) step(step consensus.Step) {
	d.news.add(d.match.News(step)...)
	// The first epoch to begin after a game proves it.
	if games := d.match.Finished(); step.Peer < 0 && games != d.proved {
		d.proved, d.proof = games, proof[V]{nil, step.Number, d.news.count, step.Hash}
		if d.ready {
			d.proof.view = new(d.match.View(d.Seat(), func(int) (int, bool) { return game.Hidden, false }))
		}
	}
	if !d.ready && (!d.resumed || d.cfg.MustSit) {
		d.backlog = d.news.count
	}
	if d.cfg.OnStep != nil {
		d.cfg.OnStep(step, d.match.Own())
	}
}

// Do acts on an intent. If that cannot be done, the reason shows in Snapshot.Refusals.
func (d *Driver[V, A, N]) Do(now time.Duration, intent Intent[A]) {
	d.refresh(now)
	by, player, refusals := d.Actor(now, d.Seat()), d.own(), &d.refusals
	var err error
	if guest := intent.Guest; guest != nil && guest.Step != 0 {
		d.pages.step(now, *guest)
		return
	} else if guest != nil {
		p := d.pages.find(guest.Page)
		if p == nil {
			return
		}
		if player, refusals = p.player, &p.refusals; p.Standing == Seated {
			by = d.order.believe(now, &p.clock, guest.At)
			by.Seat = player.Seat
		} else {
			err = errors.New("you are watching, and have no seat")
		}
	}
	switch {
	case err != nil:
	case intent.Serving != nil:
		d.pages.serving = *intent.Serving
	case intent.Lab != nil:
		d.Lab = *intent.Lab
	case intent.CarryOn || intent.EndHere:
		if err = d.CarryOn(now, intent.EndHere); err == nil && intent.EndHere {
			d.enders = append(d.enders, by.Seat)
		}
	case d.Watching():
		err = errors.New("you are watching; join without --watch to play")
	case by.Seat == seats.NoSeat && !d.hosting():
		err = errors.New("you are watching until the table has a seat for you")
	case intent.Action != nil:
		err = d.match.Do(now, by, *intent.Action)
	case intent.Seats != nil:
		err = d.askSeats(now, player, *intent.Seats)
	}
	if err != nil {
		refusals.add(err.Error())
	}
	d.changes++
}

// Snapshot returns what to show now.
func (d *Driver[V, A, N]) Snapshot(now time.Duration) Snapshot[V, A, N] {
	p := d.Progress(now)
	s := Snapshot[V, A, N]{
		View: d.blank, Table: p.Table, Name: p.Player, Ready: p.Ready, Err: p.Err, Link: d.Info(), Lab: d.Lab,
		Watching: d.Watching(), Backlog: d.backlog,
		Race: d.order.race, RaceAge: now - d.order.opened, Ask: d.order.pageTime(d.order.ask),
	}
	if s.Link.Halted != nil {
		s.Link.Halted = cmp.Or(s.Err, s.Link.Halted) // a peer whose seat has moved was not voted out
	}
	s.Clock, _ = d.Clock(now)
	s.News, s.NewsCount = d.news.latest()
	s.Refusals, s.RefusalCount = d.refusals.latest()
	if d.match == nil {
		return s
	}
	bodies, roster := d.Unfinal(), d.roster
	s.View, s.Pending = d.match.View(d.Seat(), d.Peek), d.match.Pending(d.Seat(), bodies)
	if d.ready && !s.Watching && !d.hosting() && d.Seat() == seats.NoSeat {
		s.Watching, s.Queued, s.Why = true, d.Link.Self < 0 || d.own() != nil, d.why(d.own())
	}
	s.showSeats(roster)
	if serving := d.pages.serving; roster.Invites && serving.Addr != "" {
		s.WebURL = "http://" + serving.Addr + "/"
	} else if roster.Invites {
		s.WebProblem = serving.Problem
	}
	s.WebPort = d.webPort()

	if d.viewed != d.shownVersion() {
		d.viewed, d.views = d.shownVersion(), map[int]pageView[V, A]{}
		for _, p := range d.pages.all {
			d.views[p.Page] = pageView[V, A]{d.match.View(p.seat(), d.Peek), d.match.Pending(p.seat(), bodies), p.refusals}
		}
	}
	s.views = d.views
	for _, p := range d.pages.all {
		p.Version, p.Asked = d.viewed, p.clock.behind(d.order.ask)
		s.Guests = append(s.Guests, p.Guest)
	}

	if proof := d.proof; p.Phase == Over && d.proved == d.match.Finished() {
		if s.Proved = proof.hash; proof.view != nil {
			then := s
			then.View, then.Link.Step, then.Link.Hash, then.Link.Waiting = *proof.view, proof.step, proof.hash, nil
			since := s.NewsCount - proof.newsCount
			then.News, then.NewsCount = slices.Clip(s.News[:max(len(s.News)-since, 0)]), proof.newsCount
			s.Outcome = &then
		}
	}
	return s
}
