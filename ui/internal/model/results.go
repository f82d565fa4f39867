package model

import (
	"cmp"
	"fmt"
	"slices"

	"lanset/engine"
	"lanset/ui/internal/phrase"
)

// Results sums up a finished game. Ranking has the scores.
type Results struct {
	Headline string // such as "p1 wins"
	Tone     Tone
	Details  []string // such as "Game 2", "chain" and "4:05"
	Winners  []string // never nil
	Missed   [][]engine.Card
	Lost     bool // a game played alone
	// Fastest is the set that was seen soonest, and Closest the narrowest race for one.
	Fastest, Closest Highlight
	Race             []engine.Point // each change of a score
	// Hash is the start of the final state's hash, which lanset verify prints. It is
	// empty until the game is proved.
	Hash string
}

// Highlight is a moment of a game. Its Text is empty if there was none.
type Highlight struct {
	Text  string
	Cards []engine.Card
}

// Results presents the game that is over.
func (t Table) Results() Results {
	v := t.View
	result := cmp.Or(v.Result, &engine.Result{Early: true})
	r := Results{
		Tone: Strong, Winners: []string{}, Missed: result.Missed, Lost: result.Lost, Race: result.Race,
		Details: []string{fmt.Sprintf("Game %d", v.Game), gameName(v.Rules), phrase.Minutes(result.Took)},
	}
	for _, seat := range result.Winners {
		r.Winners = append(r.Winners, t.Seat(seat).Name)
	}
	if slices.ContainsFunc(result.Winners, t.Mine) {
		r.Tone = Good
	}
	switch {
	case v.Rules.Solo && result.Early:
		r.Headline, r.Tone = "Game ended", Strong
	case result.Lost && t.Seat(0).Penalties > 0:
		r.Headline, r.Tone = "You lost, with "+phrase.Count(t.Seat(0).Penalties, "penalty")+" left", Bad
	case result.Lost:
		r.Headline, r.Tone = "You lost", Bad
	case v.Rules.Solo && (v.Rules.Sprint || v.Rules.Daily != ""):
		r.Headline, r.Tone = "Finished in "+phrase.Minutes(result.Took), Good
	case len(r.Winners) == 0:
		r.Headline = "Nobody wins"
	case len(r.Winners) > 1:
		r.Headline = "A tie: " + phrase.And(r.Winners)
	case r.Tone == Good:
		r.Headline = "You win!"
	default:
		r.Headline = r.Winners[0] + " wins"
	}
	if result.Early {
		r.Details = append(r.Details, "ended early")
	}
	if v.Hinted {
		r.Details = append(r.Details, "hinted, so no record")
	} else if result.Lost {
		r.Details = append(r.Details, "lost, so no record")
	}
	if f := result.FastestSet; f != nil {
		r.Fastest = Highlight{"Fastest set: " + t.Name(f.Seat) + ", in " + phrase.Seconds(f.Time), f.Cards}
	}
	if f := result.Closest; f != nil {
		r.Closest = Highlight{"Closest finish: " + t.Name(f.Seat) + " beat " + t.Name(f.Rival) + " by " + phrase.Millis(f.Time), f.Cards}
	}
	if t.Proved != [32]byte{} {
		r.Hash = fmt.Sprintf("%x", t.Proved[:4])
	}
	return r
}

// gameName is what the home screen calls a game.
func gameName(r engine.Rules) string {
	switch {
	case r.Daily != "":
		return "daily puzzle"
	case r.Sprint:
		return "sprint"
	case r.Solo && r.Way().ID == engine.DefaultRules().Way().ID:
		return "solo"
	}
	return phrase.Midsentence(r.Way().Name)
}
