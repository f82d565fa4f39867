package engine

import (
	"time"

	"lanset/engine/game"
)

// Phase is the stage that a table is at.
type Phase string

// The phases.
const (
	Lobby   Phase = "lobby"
	Dealing Phase = "dealing" // cards are due but not yet shown
	Playing Phase = "playing"
	Paused  Phase = "paused"
	Over    Phase = "over"
)

// NoSeat stands for nobody, or for a spectator.
const NoSeat = -1

// View is all that one seat may see. It shares no memory that the Match will
// change. Its times are on the game clock.
type View struct {
	Rules  Rules
	Next   Rules // of the next game: Rules, unless they were changed since this one ended
	Phase  Phase
	Game   int // counts rematches, from 1
	Round  int
	Rounds int
	Race   int
	Began  time.Duration // when this game's first cards were shown
	Opened time.Duration // when this race opened
	// A pause by vote moves Began on, so the time played is now-Began, or
	// PausedAt-Began during the pause.
	PausedAt  time.Duration
	ResumeAt  time.Duration // when a pause ends unless the rest vote sooner; 0 with no vote
	RematchAt time.Duration // the same, for the next game
	DealAt    time.Duration // when the countdown to a round's first cards ends; 0 with none
	HeldUntil time.Duration // until when Tactical stands still for a last rival who has left; else 0

	You    int
	Seats  []Seat // a seat keeps its index for life
	Dealer int
	Can    []Verb // what You may do now
	Votes  []Vote // those that are open

	Deck   int    // cards not yet dealt
	Board  []Card // by slot; NoCard in an empty slot, and in every slot while paused by vote
	Pick   int    // how many cards make a claim
	Hint   []Card // the cards hinted so far
	Hinted bool   // this game has had a hint, and sets no record

	Caller    int // the seat whose call holds the board
	CallUntil time.Duration

	Chain  []Card   // chain: the previous set
	Found  [][]Card // puzzle: the sets found on this board
	ToFind int      // puzzle: how many it holds in all

	Startup   bool          // tactical: the free-for-all
	Turn      int           // tactical: the seat on turn
	TurnUntil time.Duration // tactical: when the turn is skipped; 0 with no limit
	Beat      bool          // tactical: Turn is next, but has not drawn yet
	Took      bool          // tactical: Turn can take no further set, and is to discard
	Discarded Card          // tactical: the latest discard while it lies there, or NoCard

	FaceDown []bool        // memory: by slot, the cards that are to be hidden
	FlipAt   time.Duration // memory: when more turn face down; 0 if none will

	Guests bool     // guests may join from a browser
	Games  []Played // the latest that were finished here, oldest first
	Result *Result  // once the game is over
}

// Seat is one player as the viewer sees them.
type Seat struct {
	Name     string // printable, and unique at the table
	Peer     int
	Bot      Level // empty for a person
	Hosted   bool  // a bot added to the table, as opposed to one in its peer's own seat
	Removed  bool  // a bot that was sent away: not to be listed, and the next bot takes its index
	Status   game.Status
	Note     string
	Handicap time.Duration

	Score     int
	Penalties int           // solo
	Wins      int           // games won at this table
	WaitUntil time.Duration // no claims before this, after a wrong one
	Idle      bool          // does not block a vote
	Votes     []Verb        // of DoNoSet, DoHint, DoPause, DoEnd and DoRematch
	KickVotes int           // votes to put this seat out

	Dead     bool     // tactical: out of this round
	Hand     []Card   // tactical: NoCard for each card that the viewer may not see
	Exposed  bool     // tactical: the hand is visible to all
	Forfeits int      // tactical: cards owed to the board now
	Pile     [][]Card // tactical: the sets won, if the viewer may look
	Fines    int
	Warned   bool // tactical: idle, and to be skipped at View.TurnUntil
	Skipped  bool // tactical: idle, and skipped at once until they act

	Ready     bool // has voted for the next game
	LastRound int  // points won in the round that ended last
	Games     int  // finished games that this seat played in
	Points    int  // its scores in those games, added up

	Guest  bool     // played from a browser
	Commit [32]byte // a guest's: the SHA-256 of the secret that claims the seat
	Serves string   // where this seat's peer serves the page for guests
}

// Played is one line of the scoreboard.
type Played struct {
	Number  int
	Way     string // its name
	Winners []string
	Score   int // the winners'
}

// Vote is an open vote, as the rules count it now.
type Vote struct {
	Verb   Verb // DoNoSet, DoHint, DoPause, DoEnd, DoRematch or DoKick
	Target int  // DoKick: the seat to put out; otherwise NoSeat
	For    int  // votes cast
	Voters int  // those who have voted, and those whom the vote waits for
	Need   int  // how many votes pass it
}

// Result sums up a finished game.
type Result struct {
	Winners []int // empty for a lost solo game
	Early   bool  // ended by vote, before its last card
	Took    time.Duration
	Fastest []time.Duration // by seat; 0 with no set
	Median  []time.Duration
	Missed  [][]Card // sets that lay there when everyone agreed on none

	Lost       bool    // a game alone that was not won
	Record     bool    // it may set a record: not lost, ended early, hinted or for practice
	Race       []Point // each change of a score; thinned in a very long game
	FastestSet *Feat   // or nil
	Closest    *Feat   // the narrowest win of a set, or nil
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
