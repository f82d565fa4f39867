package engine

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"lanset/engine/game"
	"lanset/engine/internal/evening"
)

// Phase is the stage that a table is at.
type Phase string

// The phases.
const (
	Lobby   Phase = "lobby"
	Dealing Phase = "dealing" // cards are due but not yet shown
	Playing Phase = "playing"
	Reveal  Phase = "reveal" // party: the bell has rung, and the board's sets are shown
	Paused  Phase = "paused"
	Over    Phase = "over"
)

// NoSeat stands for nobody, or for a spectator.
const NoSeat = -1

// View is all that one seat may see. It is to read, and shares no memory that the Match
// will change. Its times are on the game clock, and 0 stands for no such time.
type View struct {
	Rules  Rules
	Next   Rules // of the next game: Rules, unless they were changed since this one ended
	Phase  Phase
	Game   int // counts rematches, from 1
	Round  int // in a party, the board
	Rounds int
	Race   int
	Began  time.Duration // when this game's first cards were shown
	Opened time.Duration // when this race opened
	// A pause by vote moves Began on, so the time played is now-Began, or
	// PausedAt-Began during the pause.
	PausedAt  time.Duration
	ResumeAt  time.Duration // when a pause ends unless the rest vote sooner
	RematchAt time.Duration // the same, for the next game
	DealAt    time.Duration // when the countdown to a round's first cards ends
	HeldUntil time.Duration // until when Tactical stands still for a last rival who has left
	EndAt     time.Duration // when the time limit ends the game

	ByTeacher bool // the pause is the teacher's, and no vote ends it

	You     int
	Seats   []Seat // a seat keeps its index, until a newcomer takes that of one who has gone
	Teams   []Team // of this game or, once it is over, the last; best first
	Dealer  int
	Can     []Verb  // what You may do now; see Refusal for the rest
	Votes   []Vote  // those that are open
	Delayed *Action // your claim or call that is serving its delay

	Deck   int    // cards not yet dealt
	Board  []Card // by slot; NoCard in an empty slot, and in every slot while paused by vote
	Pick   int    // how many cards make a claim
	Hint   []Card // the cards hinted to You so far
	Hinted bool   // this game has had a hint for all, and sets no record

	Caller    int // the seat whose call holds the board
	CallUntil time.Duration

	Chain  []Card   // chain: the previous set
	Found  [][]Card // puzzle: the sets found on this board; party: those that You found
	ToFind int      // puzzle and party: how many it holds in all

	BellAt      time.Duration // party: when this board ends
	RevealUntil time.Duration // party: when the reveal does
	Revealed    []Find        // party, in the reveal: the board's sets, in the order found

	Startup   bool          // tactical: the free-for-all
	Turn      int           // tactical: the seat on turn
	TurnUntil time.Duration // tactical: when the turn is skipped
	Beat      bool          // tactical: Turn is next, but has not drawn yet
	Took      bool          // tactical: Turn can take no further set, and is to discard
	Discarded Card          // tactical: the latest discard while it lies there, or NoCard

	FaceDown []bool        // memory: by slot, the cards that are to be hidden
	FlipAt   time.Duration // memory: when more turn face down

	Guests bool // guests may join from a browser

	Games     []Played   // the latest that were finished here, oldest first
	Standings []Standing // of the evening, best first: the podium is their head
	Awards    []Award    // of the evening
	Result    *Result    // once the game is over

	refusals map[Verb]error
}

// Refusal says why You may not use a verb now, in words for a person. It is nil
// for a verb in Can.
func (v View) Refusal(verb Verb) error {
	switch {
	case slices.Contains(v.Can, verb):
		return nil
	case v.You == NoSeat:
		return errWatching
	}
	return cmp.Or(v.refusals[verb], errors.New("this table does not allow that now"))
}

// Seat is one player as the viewer sees them.
type Seat struct {
	ID      int    // its player's, for life
	Name    string // printable, and unique at the table
	Peer    int
	Bot     Level // empty for a person
	Hosted  bool  // a bot added to the table, as opposed to one in its peer's own seat
	Removed bool  // a bot that was sent away: not to be listed
	Status  game.Status
	Note    string

	Team       int  // from 1; 0 with no teams
	Gentle     bool // its wrong claims are free, and its hints its own
	SittingOut bool
	Busy       bool // in a lesson or the rules, so the next game waits
	Ready      bool // has voted for the next game

	Handicap     time.Duration
	Delay        time.Duration // what its next claim would wait: Handicap, and its lead under Rules.Even
	DelayedUntil time.Duration // when its waiting claim or call counts
	WaitUntil    time.Duration // no claims before this, after a wrong one
	Lapsed       bool          // its call ran out, and its program has yet to send DoLapse

	Played    bool // it has a part in this game
	Place     int  // in this game, from 1, and shared in a tie; its team's; 0 with no part
	Score     int
	Sets      int    // won in this game
	Wrong     int    // claims and calls of this game that failed
	Penalties int    // solo
	Idle      bool   // does not block a vote
	Votes     []Verb // of DoNoSet, DoHint, DoPause, DoEnd and DoRematch
	KickVotes int    // votes to put this seat out

	LastRound int // points won in the round, or on the party's board, that ended last
	LastPlace int // party: its Place before this board
	Found     int // party: how many sets it has found on this board

	Dead     bool     // tactical: out of this round
	Hand     []Card   // tactical: NoCard for each card that the viewer may not see
	Exposed  bool     // tactical: the hand is visible to all
	Forfeits int      // tactical: cards owed to the board now
	Pile     [][]Card // tactical: the sets won, if the viewer may look
	Fines    int
	Warned   bool // tactical: idle, and to be skipped at View.TurnUntil
	Skipped  bool // tactical: idle, and skipped at once until they act

	Games  int // finished games that this seat played in
	Wins   int // those that it won
	Points int // its scores in them, added up

	Guest bool // played from a browser
}

// Team is one side of a game.
type Team struct {
	Number, Score, Place int
	Seats                []int
}

// Find is one set of a party's board.
type Find struct {
	Cards []Card
	Seats []int         // who found it, fastest first; empty if nobody did
	Time  time.Duration // how long the fastest one had looked at the board
}

type (
	// Standing is one player's totals over an evening's games.
	Standing = evening.Standing
	// Award is praise for a player who did not win the evening.
	Award = evening.Award
)

// Played is one line of the scoreboard.
type Played struct {
	Number  int
	Way     string // its name
	Winners []string
	Score   int // the winners'
}

// Vote is an open vote, as the rules count it now.
type Vote struct {
	Verb     Verb  // DoNoSet, DoHint, DoPause, DoEnd, DoRematch or DoKick; a start that waits is a DoRematch
	Target   int   // DoKick: the seat to put out; otherwise NoSeat
	For      int   // votes cast
	Voters   int   // those who have voted, and those whom the vote waits for
	Need     int   // how many votes pass it at once
	WaitsFor []int // the seats of those who have not voted
}

// Result sums up a finished game.
type Result struct {
	Winners []int // empty for a lost solo game, and for one that does not count
	Early   bool  // ended by vote, before its last card
	TimeUp  bool  // ended by its time limit, as a whole game
	Counts  bool  // for a win, a rating and the standings: it had a claim, and at least half was played
	Lost    bool  // a game alone that was not won
	Record  bool  // it may set the viewer a record: whole, not lost, hinted or for practice, and the seat not gentle
	Runaway bool  // a race of which one player took most by far, so that Rules.Even is worth offering

	Took       time.Duration
	Fastest    []time.Duration // by seat, less any delay; 0 with no set, and in Tactical
	Median     []time.Duration
	Missed     [][]Card // sets that lay there when everyone agreed on none
	Race       []Point  // each change of a score, up to the game's end; thinned in a very long game
	FastestSet *Feat    // or nil
	Closest    *Feat    // the narrowest win of a set, or nil
}

// Point is a seat's score from a moment on.
type Point struct {
	At          time.Duration // since the game's first cards
	Seat, Score int
}

// Feat is a set worth remembering.
type Feat struct {
	Seat  int
	Rival int // who claimed it next, or NoSeat
	Cards []Card
	Time  time.Duration // the reaction, or the margin over Rival
}
