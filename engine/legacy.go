package engine

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"lanset/engine/seats"
)

// Stored games of versions 1 and 2 must replay to their hashes. Wherever they were played
// otherwise than today, the code asks legacy or first. A resumed table moves up with DoUpgrade.

// legacy reports whether the rules are of version 1 or 2.
func (r Rules) legacy() bool { return r.Version != 0 }

// first reports whether the rules are of version 1.
func (r Rules) first() bool { return r.Version == 1 }

func (r Rules) checkVersion() error {
	fitsSecond := !r.party() && !r.Even && r.Teams == 0 && r.TimeLimit == 0 && !r.Class
	fitsFirst := fitsSecond && slices.Contains([]Mode{Classic, Tactical, Chain, Ultra, Puzzle}, r.Mode) &&
		r.Deck == "" && r.Board == 0 && r.Countdown == 0 && r.IdleTime == DefaultRules().IdleTime
	fits := r.Version == 0 || r.Version == 1 && fitsFirst || r.Version == 2 && fitsSecond
	return when(!fits, fmt.Sprintf("version %d of the rules has no such game", r.Version))
}

// In version 2, a peer's own seat spoke for its guests. Today those are the roster's moves.
const (
	doServe       = Verb(seats.Serve)  // Text
	doAddGuest    = Verb(seats.Sit)    // Text, Commit
	doMoveGuest   = Verb(seats.Take)   // Target, Secret; Commit is the next one, or else Secret is
	doGuestStatus = Verb(seats.Report) // Target, Status; of its own seat, that a browser plays it
)

var serving = []Verb{doServe, doAddGuest, doMoveGuest, doGuestStatus}

// lacks reports whether a verb is not of the rules' version.
func (r Rules) lacks(verb Verb) bool {
	second := verb.in([]Verb{DoRename, DoRules, DoUnready, DoHere, DoGuests})
	third := verb.in([]Verb{DoTeam, DoGentle, DoSitOut, DoBusy, DoLapse})
	return second && r.first() || third && r.legacy() || verb.in(serving) && r.Version != 2
}

// planUpgrade moves an old table to today's rules, with its seats, scores and hands as they are.
// Those rules knew no class, so a teacher's order may make it one's. That order also gives any
// class's table back to its players.
func planUpgrade(m *Match, mv move) (effect, error) {
	byTeacher := mv.Teacher && (m.openedOld || m.rules.Class || !mv.On)
	return func() {
		m.roster.Legacy = false
		m.rules.Version, m.rules.Class = 0, mv.On
		m.next.Version, m.next.Class = 0, mv.On
		if m.clock.byTeacher && !mv.On {
			m.setPaused(false, false)
		}
	}, when(!m.rules.legacy() && !byTeacher, "the table has today's rules already")
}

// seatsEverLeft is how many more seats an old table could make, since it kept every one.
func (m *Match) seatsEverLeft() int { return choose(m.rules.legacy(), 256-len(m.seats), math.MaxInt) }

// unrecordedDelay is the handicap that a seat's own program served, and that its stamps include.
func (r Rules) unrecordedDelay(s *seat) time.Duration { return choose(r.legacy(), s.handicap, 0) }

// planServing turns what a peer's own seat said for its guests into the roster's moves.
func planServing(m *Match, mv move) (effect, error) {
	if mv.by.guest() {
		return nil, errors.New("only a peer's own seat speaks for its guests")
	}
	said := seats.Move{Verb: seats.Verb(mv.Verb), By: NoSeat, Name: mv.Text, Secret: mv.Secret, Lock: mv.Commit,
		Status: mv.Status}
	if target := m.seats.at(mv.Target); target == mv.by && mv.Verb == doGuestStatus {
		return func() { mv.by.inBrowser = true }, nil
	} else if target != nil {
		said.By = target.ID
	}
	if len(said.Lock) == 0 {
		said.Lock = mv.Secret // a hash chain
	}
	do, err := m.planSeats(mv.by.Peer.Number, said)
	return func() {
		if do(); mv.Verb == doAddGuest || mv.Verb == doGuestStatus {
			m.seatNewcomers()
		}
	}, err
}

func (m *Match) hashPeers(h *hasher) {
	h.ints(len(m.roster.Peers), len(m.seats))
	for _, p := range m.roster.Peers {
		h.text(p.Name)
		h.ints(int(p.Status))
		h.flags(p.Own.Seat != NoSeat, p.Expelled)
	}
}

// raceStart is when a race that opens now is timed from. Old rules took the stamp of the move that opened it.
func (t *table) raceStart() time.Duration {
	return choose(t.rules.legacy(), t.clock.stamp, t.clock.now)
}
