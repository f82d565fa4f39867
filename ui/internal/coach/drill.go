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
	Step   lesson.Step // the present board
	Record             // so far

	kinds       []pattern.Pattern
	random      *rand.Rand
	answer      []engine.Card
	ends, dealt time.Time
	times       map[uint8][]time.Duration
}

// Drill starts one. With no weak kind, it takes those where most features differ.
func (c *Coach) Drill(seed uint64) *Drill {
	d := &Drill{random: rand.New(rand.NewPCG(seed, 0)), ends: time.Now().Add(Length), times: map[uint8][]time.Duration{}}
	for _, kind := range c.Kinds {
		if kind.Weak || !c.Kinds[0].Weak && bits.OnesCount8(kind.Differs) >= 3 {
			d.kinds = append(d.kinds, kind)
		}
	}
	d.deal()
	return d
}

// Left is the time that remains.
func (d *Drill) Left() time.Duration { return max(0, time.Until(d.ends)) }

// Pick judges three cards of the board. It returns why they do not count, or else ""
// and deals the next board.
func (d *Drill) Pick(cards []engine.Card) string {
	if d.Left() == 0 {
		return "Time is up."
	}
	if mistake := d.Step.Judge(cards); mistake != "" {
		d.Wrong++
		return mistake
	}
	d.Found++
	kind := pattern.Differs(cards)
	d.times[kind] = append(d.times[kind], time.Since(d.dealt))
	d.deal()
	return ""
}

// Skip returns the set that lay there, and deals the next board.
func (d *Drill) Skip() []engine.Card {
	answer := d.answer
	d.Skipped++
	d.deal()
	return answer
}

func (d *Drill) deal() {
	kind := d.kinds[(d.Found+d.Skipped)%len(d.kinds)]
	d.answer, d.dealt = setOf(kind.Differs, d.random), time.Now()
	board := slices.Clone(d.answer)
	// Eight cards have 28 pairs, so the deck always has a ninth that completes none.
	for _, i := range d.random.Perm(81) {
		card := engine.Card(i)
		clashes := func(other engine.Card) bool {
			return card == other || slices.Contains(board, engine.Third(card, other))
		}
		if len(board) < boardSize && !slices.ContainsFunc(board, clashes) {
			board = append(board, card)
		}
	}
	d.random.Shuffle(len(board), func(i, j int) { board[i], board[j] = board[j], board[i] })
	d.Step = lesson.Step{
		Text: "Find the one set: " + kind.Name + ".", Board: board, Pick: 3, Praise: "Yes.",
		Rules: engine.Rules{Mode: engine.Classic, Board: boardSize},
	}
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

func (d *Drill) record() Record {
	r := d.Record
	r.Ended, r.ByKind = time.Now().UTC().Truncate(time.Second), map[uint8]time.Duration{}
	var all []time.Duration
	for differs, times := range d.times {
		r.ByKind[differs], all = pattern.Median(times), append(all, times...)
	}
	r.Median = pattern.Median(all)
	return r
}
