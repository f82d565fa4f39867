package coach

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"time"

	"lanset/engine"
	"lanset/internal/pattern"
	"lanset/ui/internal/lesson"
)

const (
	// Length is how long a drill lasts.
	Length = 2 * time.Minute
	// boardSize cards hide a set well, and still let a player find several in a drill.
	boardSize = 9
)

// Drill deals boards that each hold exactly one set, of a weak kind.
type Drill struct {
	Board  []engine.Card
	Kind   pattern.Pattern // of the set on Board
	Record                 // so far

	kinds       []pattern.Pattern
	random      *rand.Rand
	answer      []engine.Card
	ends, dealt time.Time
	times       map[uint8][]time.Duration
}

// Drill starts one. With no weak kind, it takes those where most features differ.
func (c *Coach) Drill(seed uint64, now time.Time) *Drill {
	d := &Drill{random: rand.New(rand.NewPCG(seed, 0)), ends: now.Add(Length), times: map[uint8][]time.Duration{}}
	for _, kind := range c.Kinds {
		if kind.Weak || !c.Kinds[0].Weak && bits.OnesCount8(kind.Differs) >= 3 {
			d.kinds = append(d.kinds, kind)
		}
	}
	d.deal(now)
	return d
}

// Step is the board as an exercise.
func (d *Drill) Step() lesson.Step {
	rules := engine.Rules{Mode: engine.Classic, Board: boardSize}
	text := "Find the one set: " + d.Kind.Name + "."
	return lesson.Step{Text: text, Board: d.Board, Pick: 3, Praise: "Yes.", Rules: rules}
}

// Left is the time that remains.
func (d *Drill) Left(now time.Time) time.Duration { return max(0, d.ends.Sub(now)) }

// Pick judges three cards of Board. It returns why they do not count, or else ""
// and deals the next board.
func (d *Drill) Pick(cards []engine.Card, now time.Time) string {
	if d.Left(now) == 0 {
		return "Time is up."
	}
	if mistake := d.Step().Judge(cards); mistake != "" {
		d.Wrong++
		return mistake
	}
	d.Found++
	d.times[d.Kind.Differs] = append(d.times[d.Kind.Differs], now.Sub(d.dealt))
	d.deal(now)
	return ""
}

// Skip returns the set that lay there, and deals the next board.
func (d *Drill) Skip(now time.Time) []engine.Card {
	answer := d.answer
	d.Skipped++
	d.deal(now)
	return answer
}

func (d *Drill) deal(now time.Time) {
	d.Kind, d.dealt = d.kinds[(d.Found+d.Skipped)%len(d.kinds)], now
	d.answer = setOf(d.Kind.Differs, d.random)
	d.Board = slices.Clone(d.answer)
	// Eight cards have 28 pairs, so the deck always has a ninth that completes none.
	for _, i := range d.random.Perm(81) {
		card := engine.Card(i)
		clashes := func(other engine.Card) bool {
			return card == other || slices.Contains(d.Board, engine.Third(card, other))
		}
		if len(d.Board) < boardSize && !slices.ContainsFunc(d.Board, clashes) {
			d.Board = append(d.Board, card)
		}
	}
	d.random.Shuffle(len(d.Board), func(i, j int) { d.Board[i], d.Board[j] = d.Board[j], d.Board[i] })
}

// setOf returns a random set in which just these features differ.
func setOf(differs uint8, random *rand.Rand) []engine.Card {
	first := engine.Card(random.IntN(81))
	for _, i := range random.Perm(81) {
		second := engine.Card(i)
		set := []engine.Card{first, second, engine.Third(first, second)}
		if first != second && pattern.Differs(set) == differs {
			return set
		}
	}
	return nil
}

func (d *Drill) record(now time.Time) Record {
	r := d.Record
	r.Ended, r.ByKind = now.UTC().Truncate(time.Second), map[uint8]time.Duration{}
	var all []time.Duration
	for differs, times := range d.times {
		r.ByKind[differs], all = pattern.Median(times), append(all, times...)
	}
	r.Median = pattern.Median(all)
	return r
}
