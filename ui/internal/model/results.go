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
}

// Results presents the game that is over.
func (t Table) Results() Results {
	v := t.View
	result := cmp.Or(v.Result, &engine.Result{Early: true})
	r := Results{
		Tone: Strong, Winners: []string{}, Missed: result.Missed,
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
	case v.Rules.Solo && (v.Rules.Sprint || v.Rules.Daily != ""):
		r.Headline, r.Tone = "Finished in "+phrase.Minutes(result.Took), Good
	case len(r.Winners) == 0 && v.Rules.Solo:
		r.Headline = "Deck cleared, but with " + phrase.Count(t.Seat(0).Penalties, "penalty") + " left"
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
	case r.Solo && r.Mode == engine.Classic:
		return "solo"
	}
	return string(r.Mode)
}
