package bot

import (
	"math"
	"slices"
	"time"

	"lanset/engine"
)

// skill is what tells the levels apart. Its zero times make the instant bot.
type skill struct {
	reach  time.Duration // to take in a change and pick the cards
	spot   time.Duration // the median time to notice one given set among twelve cards
	search time.Duration // how long it looks before it believes that there is none
	care   care
}

var skills = map[engine.Level]skill{
	engine.Easy:    {reach: 3 * time.Second, spot: 28 * time.Second, search: 9 * time.Second, care: hasty},
	engine.Normal:  {reach: 2 * time.Second, spot: 13 * time.Second, search: 8 * time.Second, care: wary},
	engine.Hard:    {reach: 1200 * time.Millisecond, spot: 5 * time.Second, search: 6 * time.Second, care: shrewd},
	engine.Instant: {care: shrewd},
}

// hardness scales the time to notice a set by the number of features in which
// its cards differ: cards that look alike catch the eye.
var hardness = [...]float64{1: 0.55, 2: 0.8, 3: 1.1, 4: 1.5}

const (
	// spread is the standard deviation of the logarithm of the time to notice.
	spread = 0.6
	// ultraScale slows the eye where a claim hangs on a card that is not there.
	ultraScale = 4
	// tacticalScale quickens it where most cards have lain there for several turns.
	tacticalScale = 0.4
)

// key names a claim, whatever the order of its cards.
type key [4]engine.Card

func keyOf(claim []engine.Card) key {
	k := key{engine.NoCard, engine.NoCard, engine.NoCard, engine.NoCard}
	copy(k[:], claim)
	slices.Sort(k[:])
	return k
}

// look returns the claim that the bot will notice first, and when it can have
// picked it. A claim keeps its time while it stays in view, so a rival's set
// elsewhere on the board does not start the search over.
func (b *Bot) look(v engine.View, now time.Duration) (first []engine.Card, at time.Duration) {
	claims := v.Claims()
	if len(claims) > 0 && b.skill.spot == 0 {
		return claims[b.rand.IntN(len(claims))], 0
	}
	spotted := make(map[key]time.Duration, len(claims))
	for _, claim := range claims {
		k := keyOf(claim)
		when, known := b.spotted[k]
		if !known {
			when = now + b.timeToSpot(v, claim)
		}
		spotted[k] = when
		if first == nil || when < at {
			first, at = claim, when
		}
	}
	b.spotted = spotted
	return first, max(at, b.acted) + b.skill.reach
}

func (b *Bot) timeToSpot(v engine.View, claim []engine.Card) time.Duration {
	cards := 0
	for _, card := range slices.Concat(v.Board, v.Seats[v.You].Hand) {
		if card != engine.NoCard {
			cards++
		}
	}
	scale := hardness[engine.Differences(claim[0], claim[1])] * max(float64(cards), 6) / 12
	switch v.Rules.Mode {
	case engine.Ultra:
		scale *= ultraScale
	case engine.Tactical:
		scale *= tacticalScale
	}
	return time.Duration(float64(b.skill.spot) * scale * math.Exp(spread*b.rand.NormFloat64()))
}
