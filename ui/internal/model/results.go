package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"lanset/engine"
	"lanset/ui/internal/phrase"
)

// Results sums up a finished game.
type Results struct {
	Headline string // such as "p1 wins"
	Tone     Tone
	Details  []string // such as "Game 2", "chain" and "4:05"
	Winners  []Player
	Scores   Grid
	Feats    []Feat
	Missed   [][]engine.Card
	Race     []engine.Point // each change of a score
	// Next names the next game, if it is not the same again.
	Next string
	// Hash is the start of the final state's hash, which lanset verify prints. It is
	// empty until the game is proved. It and Snapshot.Saved belong one key away.
	Hash string
}

// Feat is a set worth remembering.
type Feat struct {
	Label, Text string // such as "Fastest set" and "p1, in 1.2 s"
	Cards       []engine.Card
	Seat        int // whose it is, or NoSeat
}

// Results presents the game that is over.
func (t Table) Results() Results {
	v := t.View
	result := cmp.Or(v.Result, &engine.Result{Early: true})
	if t.Class != nil { // whose pupils move from table to table
		v.Game = max(1, t.Class.Game)
	}
	r := Results{Tone: Strong, Missed: result.Missed, Scores: t.Scores(), Race: result.Race}
	took := t.time(result.Took, phrase.Minutes)
	var names []string
	for _, seat := range result.Winners {
		r.Winners, names = append(r.Winners, t.Player(seat)), append(names, t.Seat(seat).Name)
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
		r.Headline, r.Tone = "Finished in "+took, Good
	case len(v.Teams) == 1:
		r.Headline, r.Tone = "Together: "+phrase.Count(v.Teams[0].Score, "point"), Good
	case len(r.Winners) == 0:
		r.Headline = "Nobody wins"
	case len(v.Teams) > 1 && v.Teams[1].Place > 1:
		r.Headline = fmt.Sprintf("Team %d wins: %s", v.Teams[0].Number, t.some(result.Winners, 3))
	case len(r.Winners) > 1:
		r.Headline = "A tie: " + phrase.Some(names, 4)
	case r.Tone == Good:
		r.Headline = "You win!"
	default:
		r.Headline = names[0] + " wins"
	}
	r.Details = slices.Concat([]string{fmt.Sprint("Game ", v.Game), gameName(v.Rules), took}, t.teams(true), phrase.List(
		phrase.If(result.TimeUp, "time is up"), phrase.If(result.Early, "ended early"),
		phrase.Either(v.Hinted, "hinted, so no record", phrase.If(result.Lost, "lost, so no record"))))
	if f := result.FastestSet; f != nil {
		r.Feats = append(r.Feats,
			Feat{"Fastest set", t.Name(f.Seat) + ", in " + t.time(f.Time, phrase.Seconds), f.Cards, f.Seat})
	}
	if f := result.Closest; f != nil {
		text := t.Name(f.Seat) + " beat " + t.Name(f.Rival) + " by " + t.time(f.Time, phrase.Millis)
		r.Feats = append(r.Feats, Feat{"Closest finish", text, f.Cards, f.Seat})
	}
	if !maps.Equal(v.Next.Flags(), v.Rules.Flags()) {
		r.Next = "Next: " + v.Next.Summary()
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

// Scores lists every player. During a game they are in seat order, so that a new
// score cannot move a cursor onto somebody else.
func (t Table) Scores() Grid {
	r, players := t.View.Result, t.Players()
	if t.Over() {
		players = t.Ranking()
	}
	raced := r != nil && !t.Tactical()
	g := Grid{Title: "Player"}
	g.Head = phrase.List("Score", phrase.If(raced, "Fastest"), phrase.If(raced, "Median"), phrase.If(!t.InClass(), "Wins"))
	for _, p := range players {
		cells := []string{fmt.Sprint(p.Score)}
		if raced && p.Index < len(r.Fastest) {
			cells = append(cells, t.time(r.Fastest[p.Index], phrase.Seconds), t.time(r.Median[p.Index], phrase.Seconds))
		} else if raced { // they came after the game
			cells = append(cells, "-", "-")
		}
		g.add(p, append(cells, fmt.Sprint(p.Wins))[:len(g.Head)]...)
	}
	return g
}

func (f Feat) String() string { return f.Label + ": " + f.Text }
