package driver

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"lanset/consensus"
	"lanset/engine/game"
	"lanset/engine/seats"
)

// Never is a time at which nothing is due.
const Never time.Duration = math.MaxInt64

// maxTableName is in characters.
const maxTableName = 40

var (
	// ErrNamesake stops a joiner who is Unsure, and has the name of an absent player.
	ErrNamesake = errors.New("a player of that name is away from this table: if that is you, join with --reclaim")
	// ErrMoved tells a peer that somebody was vouched for in its player's place.
	ErrMoved = errors.New("your seat is now played from another device: to ask for it back, join with --reclaim")

	errNotNow = errors.New("the table is busy")
)

// Peer is the part of a Driver that is the same for all games. Its fields are for a Match to read.
type Peer struct {
	*consensus.Replica
	Link consensus.Info // as of the last Flush
	Lab  Faults

	cfg    Config
	rules  rules         // nil until a joiner has the table's setup
	roster *seats.Roster // that of the rules
	pages  pages
	order  sequencer

	linkVersion uint64
	changes     uint64 // of our own, beside the replica's
	refusals    recent[string]
	enders      []int

	ready, resumed, leaving bool
	err                     error
}

func newPeer(cfg Config) *Peer {
	p := &Peer{cfg: cfg, Link: consensus.Info{Self: -1}}
	p.pages = pages{peer: p, missing: map[*seats.Player]time.Duration{}}
	return p
}

// Version changes whenever the Snapshot does, clocks aside.
func (p *Peer) Version() uint64 { return p.shownVersion() + p.order.asks }

// shownVersion changes whenever something that is drawn does.
func (p *Peer) shownVersion() uint64 { return p.Replica.Version() + p.changes }

// Leave gives up the seat. Go on calling Flush until Link.Gone.
func (p *Peer) Leave(now time.Duration) {
	p.leaving = true
	p.Replica.Leave(now)
}

// Flush does all that is due. It returns the packets to send, and the time by which
// to call it again.
func (p *Peer) Flush(now time.Duration) (packets []consensus.Packet, wake time.Duration) {
	for _, move := range p.order.release(now, p.Stamp(now)) {
		if err := p.SubmitAt(now, move.body, move.open, move.At); err != nil {
			p.Refuse(move.Seat, err.Error())
		}
	}
	packets, wake = p.Replica.Flush(now)
	p.refresh(now)
	if p.rules == nil {
		return packets, wake
	}
	// The replica asks to be let in as soon as it has caught up. Nobody must hear that
	// if we have found, in the same moment, that we cannot stay.
	if p.err != nil && p.Status() == game.Left && !p.leaving {
		return nil, wake
	}
	version, held := p.Replica.Version(), len(p.order.held)
	wake = min(wake, p.pages.run(now), p.rules.Act(now), p.order.wake)
	if p.Replica.Version() != version || len(p.order.held) != held {
		wake = now // one step at a time, so that a table of instant bots can be watched
	}
	return packets, wake
}

// refresh follows a change in the replica.
func (p *Peer) refresh(now time.Duration) {
	if p.rules == nil {
		p.Link = p.Info()
		return
	}
	if p.hosting() {
		p.Shown(now, p.rules.Race()) // there is no screen to wait for
	}
	p.order.follow(now, p.rules.Race(), p.Stamp(now))
	if p.linkVersion == p.Replica.Version() {
		return
	}
	p.linkVersion, p.Link = p.Replica.Version(), p.Info()
	for _, body := range p.TakeVoid() {
		if seat, name := p.rules.Lost(body); name != "" {
			p.Refuse(seat, fmt.Sprintf("your %s did not reach the table, and does not count", name))
		}
	}
	if p.err == nil {
		p.err = p.dismissal()
	}
	if p.err == nil && !p.ready {
		p.ready, p.err = p.arrival()
	}
}

// dismissal says why a peer that was let in has no more business here.
func (p *Peer) dismissal() error {
	switch self := p.self(); {
	case self == nil || self.As == seats.Hosting:
	case self.Own == nil && (self.Serves == "" || !p.ready):
		return ErrMoved
	case self.Own != nil && self.Own.Wants != nil && !self.Own.Queued && p.Status() != game.Left:
		return errors.New("nobody vouched for you: ask again, or join under another name")
	}
	return nil
}

// arrival reports whether this peer has come to the table, or why it never will.
func (p *Peer) arrival() (ready bool, err error) {
	link, roster, own := p.Link, p.roster, p.own()
	paused := len(link.Waiting) > 0
	switch {
	case p.Watching():
		return link.CaughtUp, nil
	case p.Status() == game.Left:
	case own != nil && own.Queued && own.Wants == nil && !p.cfg.Stay && !p.resumed && link.CaughtUp:
		return false, cmp.Or(roster.Refusal(seats.NoSeat), errors.New("the table has no seat for you"))
	default:
		return paused || p.Status() == game.Present && link.CaughtUp && (!p.resumed || !link.Frozen), nil
	}

	asks := p.cfg.As == seats.Reclaiming && roster.HasAbsent(p.cfg.Name) || p.cfg.As == seats.Hosting
	refusal := roster.Refusal(seats.NoSeat)
	if asks && p.rules.Room() > 0 || roster.MayReturn(link.Self) {
		refusal = nil
	}
	switch {
	case paused && p.resumed && link.Self >= 0:
		return false, errors.New("you had left that table, and too few are still there to let you back in")
	case !link.CaughtUp:
	case link.Self < 0 && p.cfg.As == seats.Unsure && roster.HasAbsent(p.cfg.Name):
		return false, ErrNamesake
	case refusal != nil && p.cfg.Stay && p.Seat() == seats.NoSeat:
		return true, nil
	case refusal != nil:
		return false, refusal
	case !slices.ContainsFunc(link.Peers, func(peer consensus.PeerInfo) bool { return peer.Status == game.Present }):
		return false, errors.New("everyone has left that table")
	}
	return false, nil
}

// Progress is what whoever runs a Peer needs to know of it.
type Progress struct {
	Stage
	Link    consensus.Info
	Ready   bool  // this peer has caught up and, unless it watches, been seated
	Err     error // why it cannot go on
	Pending bool  // a move of ours is not yet final
	// The names of the table and of our player there, both printable.
	Table, Player string
	Seats         int // that are taken
}

// Progress says how far this peer has come.
func (p *Peer) Progress(now time.Duration) Progress {
	p.refresh(now)
	s := Progress{Link: p.Link, Ready: p.ready, Err: p.err, Table: seats.Clean(p.Link.Name, maxTableName)}
	if !p.ready {
		s.Err = cmp.Or(s.Err, p.Link.Halted)
	}
	if p.rules == nil {
		s.Phase = Lobby
		return s
	}
	s.Stage, s.Pending = p.rules.Stage(), len(p.Unfinal()) > 0
	if p.resumed && !p.cfg.MustSit && !p.ready && p.err != nil && s.Phase == Over {
		s.Ready, s.Err = true, nil // there is no seat to get back, but there is a result to show and to save
	}
	if own := p.own(); own != nil {
		s.Player = own.Name
	}
	for _, player := range p.roster.Seats {
		if player.Status() <= game.Away {
			s.Seats++
		}
	}
	return s
}

// Status is this peer's at the table. One that was never let in has Left.
func (p *Peer) Status() game.Status { return statusIn(p.Link) }

// Status is this peer's at the table. One that was never let in has Left.
func (p Progress) Status() game.Status { return statusIn(p.Link) }

func statusIn(link consensus.Info) game.Status {
	if link.Self < 0 {
		return game.Left
	}
	return link.Peers[link.Self].Status
}

// self is nil until this peer is let in.
func (p *Peer) self() *seats.Peer {
	if p.Link.Self < 0 || p.rules == nil {
		return nil
	}
	return p.roster.Peers[p.Link.Self]
}

func (p *Peer) hosting() bool { return p.self() != nil && p.self().As == seats.Hosting }

// own is the player at this peer's terminal, or nil.
func (p *Peer) own() *seats.Player {
	if p.self() == nil {
		return nil
	}
	return p.self().Own
}

// Seat is that of the player at this peer's terminal, or NoSeat.
func (p *Peer) Seat() int { return seatOf(p.own()) }

func seatOf(player *seats.Player) int {
	if player == nil || player.Queued {
		return seats.NoSeat
	}
	return player.Seat
}

// why says what a player with no seat waits for.
func (p *Peer) why(player *seats.Player) string {
	switch {
	case player == nil && p.Link.Self >= 0:
		return ErrMoved.Error()
	case player != nil && player.Wants != nil:
		return "another player must vouch that you are " + player.Wants.Name
	}
	return cmp.Or(p.roster.Refusal(seats.NoSeat), seats.ErrFull).Error()
}

// webPort is the last that this peer served guests on, or 0.
func (p *Peer) webPort() (port int) {
	if self := p.self(); self != nil {
		port, _ = strconv.Atoi(self.Served[strings.LastIndex(self.Served, ":")+1:])
	}
	return port
}

// Actor is a seat that acts now, by this peer's own screen.
func (p *Peer) Actor(now time.Duration, seat int) Actor {
	at := p.Stamp(now)
	return Actor{seat, at, at.Race}
}

// Attends reports whether a seat's player could act now, so far as this peer can tell.
func (p *Peer) Attends(seat int) bool {
	return p.roster.Seats[seat].Kind != seats.Guest || slices.ContainsFunc(p.pages.all, func(page *page) bool {
		return page.seat() == seat && !page.hidden && !page.clock.silent
	})
}

// TakeEnders returns, once, the seats whose players have chosen to end the game here.
func (p *Peer) TakeEnders() (enders []int) {
	enders, p.enders = p.enders, nil
	return enders
}

// MayMove reports whether a move made now would be written.
func (p *Peer) MayMove() bool {
	return p.Status() == game.Present && !p.Link.Frozen && p.Link.Stalled == nil && p.Link.Halted == nil
}

// Write makes a move, at once unless a guest may have been quicker. It shows the private
// cards at the positions in open.
func (p *Peer) Write(now time.Duration, by Actor, body []byte, open []int) error {
	if !p.order.needed() {
		return p.SubmitAt(now, body, open, by.At)
	}
	p.changes++
	return p.order.hold(heldMove{by, now, body, open})
}

// Unfinal returns the bodies of this peer's moves that are on their way.
func (p *Peer) Unfinal() [][]byte {
	bodies := p.Pending()
	for _, move := range p.order.held {
		bodies = append(bodies, move.body)
	}
	return bodies
}

// Refuse tells whoever plays a seat why a move came to nothing.
func (p *Peer) Refuse(seat int, reason string) {
	if p.changes++; seat == p.Seat() {
		p.refusals.add(reason)
		return
	}
	for _, page := range p.pages.all {
		if seat != seats.NoSeat && page.seat() == seat {
			page.refusals.add(reason)
		}
	}
}

// askSeats plays a person's move of the seats. The player of a peer that is Hosting is nil.
func (p *Peer) askSeats(now time.Duration, player *seats.Player, m seats.Move) error {
	if m.Verb != seats.Vouch && m.Verb != seats.Invite {
		return fmt.Errorf("unknown action %.20q", m.Verb)
	}
	m = seats.Move{Verb: m.Verb, By: -1, Name: seats.Clean(m.Name, 4*seats.MaxName), On: m.On}
	if player != nil {
		m.By = player.ID
	}
	if p.roster.Legacy {
		return errors.New("this table was opened by an older program, which had no guests: open a new table")
	}
	return p.ensure(now, seatOf(player), m)
}

// ensure makes a move of the seats, unless it is on its way already.
func (p *Peer) ensure(now time.Duration, seat int, m seats.Move) error {
	roster, body := p.roster, m.Encode()
	switch {
	case roster.Legacy || seat == seats.NoSeat && !p.MayMove():
		return errNotNow
	case slices.ContainsFunc(p.Unfinal(), func(other []byte) bool { return slices.Equal(other, body) }):
		return nil
	}
	if _, err := roster.Plan(p.Link.Self, m); err != nil {
		return err
	}
	return p.Write(now, p.Actor(now, seat), body, nil)
}
