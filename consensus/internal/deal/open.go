package deal

import (
	"crypto/sha256"
	"slices"

	"lanset/consensus/internal/sealed"
	"lanset/engine/game"
)

// openDeck is a face-up deck. It is shuffled lazily, one deal at a time, so
// the order of the undealt cards does not exist yet for anybody to learn.
type openDeck struct {
	beacon *beacon
	faces  []int // by position; game.Hidden until dealt
	rest   []int // the faces still undealt
	draws  []game.Draw
}

func newOpenDeck(b *beacon, size int, seed string) *openDeck {
	d := &openDeck{beacon: b, faces: slices.Repeat([]int{game.Hidden}, size)}
	for face := range size {
		d.rest = append(d.rest, face)
	}
	if seed != "" {
		dice := sealed.NewDice(sha256.Sum256([]byte("lanset seed 1" + seed)))
		for position := range size {
			d.pick(position, dice)
		}
	}
	return d
}

// pick is one step of Fisher-Yates.
func (d *openDeck) pick(position int, dice *sealed.Dice) {
	i, last := dice.Below(len(d.rest)), len(d.rest)-1
	d.faces[position] = d.rest[i]
	d.rest[i] = d.rest[last]
	d.rest = d.rest[:last]
}

func (d *openDeck) undealt(draw game.Draw) bool { return d.faces[draw.Position] == game.Hidden }

func (d *openDeck) request(r game.Request) {
	d.draws = slices.Clone(r.Draws)
	if slices.ContainsFunc(r.Draws, d.undealt) {
		d.beacon.roll()
	}
}

func (d *openDeck) outcome() (Outcome, bool) {
	if d.beacon.rolling {
		return Outcome{}, false
	}
	dice := sealed.NewDice(d.beacon.seed)
	faces := make([]int, len(d.draws))
	for i, draw := range d.draws {
		if d.undealt(draw) {
			d.pick(draw.Position, dice)
		}
		faces[i] = d.faces[draw.Position]
	}
	return Outcome{Faces: faces}, true
}

func (d *openDeck) owing() []int { return d.beacon.owing() }
