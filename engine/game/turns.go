package game

import (
	"slices"
	"time"
)

// awayTurn is how long a turn waits for a player who is away.
const awayTurn = 3 * time.Second

// Turns is a lobby, an order of play and a turn clock. A Machine embeds it in place
// of Base, and still writes Apply and Hash.
type Turns struct {
	Base
	Least, Most int           // players
	Latecomers  bool          // may sit down after the start
	Limit       time.Duration // of a turn, or 0 for none

	Players []Peer
	Turn    int // the player whose turn it is
	Started bool
	Over    bool // the game sets this at its end

	since time.Duration // the turn began then, or its player went or came back
}

// Roster notes who is here.
func (t *Turns) Roster(players []Peer, at time.Duration) {
	if t.Started && players[t.Turn].Status != t.Players[t.Turn].Status {
		t.since = at
	}
	t.Players = slices.Clone(players)
}

// Seated lists the players who have not left.
func (t *Turns) Seated() (seated []int) {
	for i, player := range t.Players {
		if player.Status <= Away {
			seated = append(seated, i)
		}
	}
	return seated
}

// MayStart reports whether the move "start" would begin the game.
func (t *Turns) MayStart() bool { return !t.Started && len(t.Seated()) >= t.Least }

// Start reports whether a move begins the game. Its maker has the first turn.
func (t *Turns) Start(m Move) bool {
	starts := string(m.Body) == "start" && t.MayStart()
	if starts {
		t.Started, t.Turn, t.since = true, m.Peer, m.At
	}
	return starts
}

// OnTurn reports whether the game waits for a player.
func (t *Turns) OnTurn(player int) bool { return t.Started && !t.Over && t.Turn == player }

// Next gives the turn to the next player who is here.
func (t *Turns) Next(at time.Duration) {
	t.since = at
	for range t.Players {
		if t.Turn = (t.Turn + 1) % len(t.Players); t.Players[t.Turn].Status == Present {
			return
		}
	}
}

// Deadline is when the turn runs out.
func (t *Turns) Deadline() (time.Duration, bool) {
	if !t.OnTurn(t.Turn) || !slices.ContainsFunc(t.Players, func(p Peer) bool { return p.Status == Present }) {
		return 0, false
	}
	if t.Players[t.Turn].Status != Present {
		return t.since + awayTurn, true
	}
	return t.since + t.Limit, t.Limit > 0
}

// TimedOut reports whether the turn had run out by the time of a move, and if so starts
// the clock again. Apply must call it with every move.
func (t *Turns) TimedOut(m Move) bool {
	at, timed := t.Deadline()
	if timed = timed && m.At >= at; timed {
		t.since = m.At
	}
	return timed
}

// Order gives a program the Turns of a game that embeds them, so that flags can set them.
func (t *Turns) Order() *Turns { return t }

// Name is that of the player whose turn it is.
func (t *Turns) Name() string { return t.Players[t.Turn].Name }

// Room is how many more may sit down.
func (t *Turns) Room() int {
	if t.Over || t.Started && !t.Latecomers {
		return 0
	}
	return t.Most - len(t.Seated())
}

// MayReturn lets whoever has left come back to a game that is under way.
func (t *Turns) MayReturn(int) bool { return t.Started && len(t.Seated()) < t.Most }

// Finished is 1 once the game is Over.
func (t *Turns) Finished() int {
	if t.Over {
		return 1
	}
	return 0
}
