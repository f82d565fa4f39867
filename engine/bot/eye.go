package bot

import (
	"math"
	"slices"
	"time"

	"lanset/engine"
	"lanset/engine/internal/pack"
)

// skill is what tells the levels apart. Its zero times make the instant bot.
type skill struct {
	reach  time.Duration // to take in a change and pick the cards
	spot   time.Duration // the median time to notice one given set among twelve cards
	search time.Duration // how long it looks before it believes that there is none
	retain time.Duration // the median time for which it remembers a face-down card
	care   care
}

var skills = map[engine.Level]skill{
	engine.Easy: {reach: 3 * time.Second, spot: 28 * time.Second, search: 9 * time.Second, retain: time.Minute,
		care: hasty},
	engine.Normal: {reach: 2 * time.Second, spot: 13 * time.Second, search: 8 * time.Second, retain: 80 * time.Second,
		care: wary},
	engine.Hard: {reach: 1200 * time.Millisecond, spot: 5 * time.Second, search: 6 * time.Second,
		retain: 2 * time.Minute, care: shrewd},
	engine.Instant: {care: shrewd},
}

// hardness scales the time to notice a set by the number of features in which
// its cards differ: cards that look alike catch the eye.
var hardness = [...]float64{1: 0.55, 2: 0.8, 3: 1.1, 4: 1.5, 5: 1.9}

const (
	// spread is the standard deviation of the logarithm of the time to notice.
	spread = 0.6
	// memoryReach slows the hand where each card has to be recalled, and then turned up.
	memoryReach = 3
	// tacticalScale quickens it where most cards have lain there for several turns.
	tacticalScale = 0.4
)

// pickScale slows the eye by the number of cards in a claim.
var pickScale = [...]float64{3: 1, 4: 4, 6: 5}

// key names a claim, whatever the order of its cards.
type key [6]engine.Card

func keyOf(claim []engine.Card) (k key) {
	slices.Sort(k[:copy(k[:], claim)])
	return k
}

// look returns the claim that the bot will notice first, and when it can have
// picked it. A claim keeps its time while it stays in view, so a rival's set
// elsewhere on the board does not start the search over.
func (b *Bot) look(v engine.View, now time.Duration, claims [][]engine.Card) (first []engine.Card, at time.Duration) {
	if len(claims) > 0 && b.skill.spot == 0 {
		return claims[b.rand.IntN(len(claims))], 0
	}
	spotted := make(map[key]time.Duration, len(claims))
	scale := boardScale(v)
	for _, claim := range claims {
		k := keyOf(claim)
		when, known := b.spotted[k]
		if !known {
			when = now + b.vary(b.skill.spot, scale*hardness[len(engine.Differing(claim[:2]))])
		}
		spotted[k] = when
		if first == nil || when < at {
			first, at = claim, when
		}
	}
	b.spotted = spotted
	reach := b.skill.reach
	if v.FaceDown != nil {
		reach *= memoryReach
	}
	return first, max(at, b.acted) + reach
}

// boardScale is how much longer a claim takes to notice here than among twelve
// cards of Classic.
func boardScale(v engine.View) float64 {
	cards := pack.Lying(v.Board, v.Seats[v.You].Hand)
	scale := pickScale[v.Rules.Pick()] * max(float64(len(cards)), 6) / 12
	if v.Rules.Mode == engine.Tactical {
		scale *= tacticalScale
	}
	return scale
}

// vary draws a time whose median is the given one, scaled.
func (b *Bot) vary(median time.Duration, scale float64) time.Duration {
	return time.Duration(float64(median) * scale * math.Exp(spread*b.rand.NormFloat64()))
}
