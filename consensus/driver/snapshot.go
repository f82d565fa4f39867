package driver

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lanset/consensus"
	"lanset/engine/game"
	"lanset/engine/seats"
)

// Session is one player's place at one table, as a front end sees it.
type Session[V, A, N any] interface {
	// Snapshot returns the latest state, with its clocks brought up to now.
	Snapshot() Snapshot[V, A, N]
	// Changed signals a new Snapshot, and is closed when the session has ended.
	Changed() <-chan struct{}
	// Do never blocks.
	Do(Intent[A])
	// Shown says that a race is on the screen, which starts the reaction clock.
	Shown(race int)
	// Close leaves the table.
	Close() error
}

// Snapshot is everything that a front end shows. It is never changed once made.
type Snapshot[V, A, N any] struct {
	// View is the final state as this peer's own seat sees it.
	View V
	// Clock is the game clock now, for countdowns.
	Clock time.Duration
	// Race is for Shown. RaceAge is how long ago a page could first have been shown it.
	Race    int
	RaceAge time.Duration
	// Table and Name are the table's name and the player's there, both printable.
	Table, Name string
	// Ready is false until this peer has caught up and, unless it watches, been seated.
	Ready    bool
	Watching bool
	// Queued is Watching only until there is a seat, or a vouch. Why says which.
	Queued bool
	Why    string

	Players  []seats.Listing // by seat
	Queue    []string        // who waits for a seat, in order
	Reclaims []string        // whose seats are being asked for

	// News holds the latest things that happened, oldest first. NewsCount counts
	// all there have been, so that a reader can tell which are new to it.
	News      []N
	NewsCount int
	// Backlog is how much of NewsCount is history: what happened before this peer
	// was seated, or before it was resumed.
	Backlog int
	// Pending holds this seat's actions that are not yet final.
	Pending []A
	// Refusals holds the latest reasons why an intent came to nothing, for this
	// player alone. RefusalCount counts all there have been.
	Refusals     []string
	RefusalCount int

	// Link is the protocol's state: step, hash, peers, and whom it waits for.
	Link consensus.Info
	Lab  Faults
	// Proved is the hash at the step that proved the game that is over, which is the
	// same on every peer. It is zero until then.
	Proved [32]byte
	// Outcome is the table at that step, once its transcript is saved, whereas View moves on
	// with chat and goodbyes. There is none for a game that ended before this peer was there.
	Outcome *Snapshot[V, A, N]
	// Err is set when this peer cannot go on, such as at a full table.
	Err error

	Invites bool // the table lets guests in
	// Servers has the IP:PORT of each peer's page. InTouch has those whose peers can be heard.
	Servers, InTouch []string
	// WebURL is where this peer lets guests in, while it does. WebProblem is why it
	// does not, though the table lets them in.
	WebURL, WebProblem string
	WebPort            int // the last that it served on, also before it was resumed; or 0
	// Guests holds the pages that this peer serves: see ForPage. Ask is the time that
	// they are to say when they have passed.
	Guests []Guest
	Ask    consensus.Time
	views  map[int]pageView[V, A]

	// The rest is filled in by whoever runs the table.
	Addr    string // where others can join; empty with no network
	Locked  bool   // the table has a password
	Saved   string // the transcript of the game that is over, once written
	Warning string // such as a data folder that cannot be written
	Ended   bool   // the session has
	// Stays says that another game may follow, as in a class, so that a front end which
	// would exit at the end of a game should not.
	Stays bool
	Class *Class // nil outside a class
}

// Class is how a pupil stands in their class.
type Class struct {
	Game             int // counts the pupil's own games
	Total, Place, Of int
	TeacherAway      bool
}

func (s *Snapshot[V, A, N]) showSeats(roster *seats.Roster) {
	s.Invites = roster.Invites
	for _, p := range roster.Seats {
		s.Players = append(s.Players, seats.Listing{Name: p.Name, Status: p.Status(), Guest: p.Kind == seats.Guest})
	}
	for _, p := range roster.Queue {
		if p.Wants != nil {
			s.Reclaims = append(s.Reclaims, p.Wants.Name)
		} else {
			s.Queue = append(s.Queue, p.Name)
		}
	}
	for _, peer := range roster.Peers {
		if peer.Serves == "" {
			continue
		}
		s.Servers = append(s.Servers, peer.Serves)
		if peer.Status == game.Present && !slices.Contains(s.Link.Waiting, peer.Number) {
			s.InTouch = append(s.InTouch, peer.Serves)
		}
	}
}

// MayPlay reports whether the table would take a move now, with none of ours on its way.
func (s Snapshot[V, A, N]) MayPlay() bool {
	seated := s.Ready && !s.Watching && !s.Ended && s.Err == nil && statusIn(s.Link) == game.Present
	return seated && len(s.Pending) == 0 && len(s.Link.Waiting) == 0 && s.Link.Stalled == nil
}

// Intent is one thing that a player asks for. One field is set, and perhaps Guest beside it.
type Intent[A any] struct {
	Action *A
	// Seats is a Vouch or an Invite.
	Seats *seats.Move
	// CarryOn, with no majority, agrees to play on without the missing peers.
	CarryOn bool
	// EndHere, with no majority, ends the game on this machine as it stands.
	EndHere bool
	Lab     *Faults
	// Guest says that a page asks.
	Guest   *GuestIntent
	Serving *Serving
}

// Faults are troubles put on a peer's own link on purpose, each way.
type Faults struct {
	Delay time.Duration // added to each packet
	Loss  int           // percent of packets dropped
	Cut   bool
}

// String lists them, as in "delay 200ms, cut off".
func (f Faults) String() string {
	var faults []string
	if f.Delay > 0 {
		faults = append(faults, "delay "+f.Delay.String())
	}
	if f.Loss > 0 {
		faults = append(faults, fmt.Sprintf("loss %d%%", f.Loss))
	}
	if f.Cut {
		faults = append(faults, "cut off")
	}
	return strings.Join(faults, ", ")
}
