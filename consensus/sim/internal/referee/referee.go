// Package referee judges an evening of Set. It is written from docs/rules.md, and takes
// only types from the engine, so a mistake there is not repeated here.
//
// It has two accounts of the evening. The table's is its steps, each with its news and
// its public view. The true one is [Facts]: what each person saw and did, and when they
// could not act. The referee keeps its own score, and objects where the two differ.
package referee

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"time"

	"lanset/engine"
)

// The checks, by the names that an objection gives.
const (
	verdicts = "verdict" // each claim and call is judged by the rules
	races    = "race"    // the shorter reaction wins, and is the one recorded
	penalty  = "penalty" // nobody pays for what they did not do, or could not help
	scores   = "score"
	winners  = "winners"
	totals   = "totals"  // of the evening
	seats    = "seats"   // one person has one seat, and keeps it while they are there
	waiting  = "waiting" // nobody waits for someone who cannot act
)

// Facts is what really happened. Its times are on the wall clock.
type Facts struct {
	Deeds []Deed
	// Outages are, by person, when they were cut off from the table or had left it.
	Outages map[string]Spans
	// Trouble is when a fault may have delayed anyone.
	Trouble Spans
	// Skews is when a machine's clock stood still or jumped.
	Skews Spans
	// Cheat is the person whose program makes moves of its own, if there is one.
	Cheat string
}

// Deed is one thing that a person did.
type Deed struct {
	engine.Action
	By       string
	At       time.Duration
	Race     int           // the one on their screen
	Reaction time.Duration // how long it had been there
}

// Span is a stretch of time.
type Span struct{ From, To time.Duration }

// Spans may overlap, and are in no order.
type Spans []*Span

// Touch reports whether any of the spans meets a stretch of time.
func (s Spans) Touch(from, to time.Duration) bool {
	return slices.ContainsFunc(s, func(span *Span) bool { return span.From <= to && span.To >= from })
}

// Step is one final change at the table.
type Step struct {
	At    time.Duration // on the wall clock
	Clock time.Duration // on the game's, or 0
	Race  int           // that it is stamped in
	Epoch bool          // it begins one
	// Seat made the step's move through an honest peer, or is engine.NoSeat.
	Seat   int
	Action engine.Action
	News   []engine.News
	View   engine.View   // a spectator's, after the step
	Queue  []engine.Seat // who waits for a seat then, in order
}

// Objection is a step that breaks the rules.
type Objection struct {
	Check string
	At    time.Duration
	Why   string
}

// referee follows one table.
type referee struct {
	Facts
	step          Step
	before, after engine.View   // the table, on either side of the step
	queue         []engine.Seat // before the step
	// play is the game clock less the pauses, and clock its latest reading.
	play, clock time.Duration
	epochRace   int // in which the latest began
	// When the table last took a step, and last came out of a change of epoch or a long wait.
	steppedAt, wokeAt time.Duration

	game       *tally
	evening    map[string]total
	backAt     map[string]time.Duration // when each person last came to be present
	turnWaited time.Duration
	objection  *Objection
}

// Judge returns the first objection to a table's steps, or nil.
func Judge(facts Facts, steps []Step) *Objection {
	r := &referee{Facts: facts, game: newTally(), evening: map[string]total{}, backAt: map[string]time.Duration{}}
	r.play = 1 // since zero stands for a time that has not come
	for _, r.step = range steps {
		if r.follow(); r.objection != nil {
			break
		}
	}
	return r.objection
}

func (r *referee) follow() {
	v := r.step.View
	r.after = v
	passed := max(r.step.Clock-r.clock, 0)
	r.clock += passed
	if r.before.Phase != engine.Paused {
		r.play += passed
	}
	if r.step.Epoch {
		r.epochRace = v.Race
	}
	if r.step.Epoch || r.step.At > r.steppedAt+noticed {
		r.wokeAt = r.step.At
	}
	if running(v) && !running(r.before) {
		r.game = newTally()
	}
	if r.before.Startup {
		r.game.startupRace = r.before.Race
	}
	r.checkSeats()
	r.checkQueue()
	r.checkMoves()
	r.checkScores()
	if running(r.before) && !running(v) {
		r.checkResult()
	}
	r.checkTotals()
	r.checkWaiting(passed)
	if v.Phase == engine.Paused { // which hides the cards from a claim that is serving its delay
		v.Board, v.Chain, v.Found = r.before.Board, r.before.Chain, r.before.Found
	}
	r.before, r.queue, r.steppedAt = v, r.step.Queue, r.step.At
}

// require objects unless a condition holds.
func (r *referee) require(holds bool, check, format string, args ...any) {
	if !holds {
		r.objection = cmp.Or(r.objection, &Objection{check, r.step.At, fmt.Sprintf(format, args...)})
	}
}

// calmSince reports whether no fault has struck from a time until this step.
func (r *referee) calmSince(at time.Duration) bool { return !r.Trouble.Touch(at, r.step.At) }

func running(v engine.View) bool { return v.Round > 0 && v.Phase != engine.Over }

var ownName = regexp.MustCompile(`^[pg]\d+`)

// person is who has a name. Whatever people call themselves begins with p1, g2 or the like.
func person(name string) string { return cmp.Or(ownName.FindString(name), name) }

// watches reports whether the facts hold all that a seat's player did.
func (r *referee) watches(s engine.Seat) bool {
	return ownName.MatchString(s.Name) && person(s.Name) != r.Cheat && s.Bot == ""
}
