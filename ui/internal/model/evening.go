package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"lanset/engine/game"
	"lanset/ui/internal/phrase"
)

// WatchAndWait is offered to a latecomer whom a game cannot seat.
const WatchAndWait = "Watch, and seat me next game"

// Readiness says who is ready for the next game and who is not, once somebody is.
func (t Table) Readiness() string {
	var ready, others []string
	for i, seat := range t.View.Seats {
		if seat.Ready {
			ready = append(ready, t.Name(i))
		} else if Seated(seat) && seat.Status == game.Present && seat.Bot == "" {
			others = append(others, t.Name(i))
		}
	}
	switch {
	case len(ready) == 0 || !t.Over():
		return ""
	case len(others) == 0:
		return "Ready: " + phrase.Some(ready, 4) + "."
	}
	return "Ready: " + phrase.Some(ready, 4) + ". Waiting for " + phrase.Some(others, 4) + "."
}

// NextGame names the rules of the next game, if they have been changed since the last.
func (t Table) NextGame() string {
	if !t.Over() || t.View.Next.Mode == "" || maps.Equal(t.View.Next.Flags(), t.View.Rules.Flags()) {
		return ""
	}
	return "Next game: " + t.View.Next.Summary()
}

// Countdown names the round that is about to be dealt, and says when. until is
// 0 with no countdown.
func (t Table) Countdown() (title string, until time.Duration) {
	switch v := t.View; {
	case v.DealAt == 0:
		return "", 0
	case v.Round > 1:
		return fmt.Sprintf("Round %d of %d", v.Round, v.Rounds), v.DealAt
	default:
		return fmt.Sprintf("Game %d: %s", v.Game, v.Rules.Way().Name), v.DealAt
	}
}

// BetweenRounds reports whether it is the time to show the standings.
func (t Table) BetweenRounds() bool { return t.View.DealAt > 0 && t.View.Round > 1 }

// Evening ranks the players over all the games at this table: by wins, and then by points.
func (t Table) Evening() []Player {
	order := func(a, b Player) int { return cmp.Or(b.Wins-a.Wins, b.Points-a.Points) }
	players := t.Players()
	slices.SortStableFunc(players, order)
	for i := range players {
		if players[i].Place = i + 1; i > 0 && order(players[i-1], players[i]) == 0 {
			players[i].Place = players[i-1].Place
		}
	}
	return players
}

// Games has a line for each of the latest games at this table, oldest first.
func (t Table) Games() (lines []string) {
	for _, g := range t.View.Games {
		outcome := "nobody won"
		if len(g.Winners) > 0 {
			outcome = fmt.Sprintf("%s won with %d", phrase.Some(g.Winners, 4), g.Score)
		}
		lines = append(lines, fmt.Sprintf("Game %d, %s: %s", g.Number, g.Way, outcome))
	}
	return lines
}

// IdleWarning tells a player who does nothing what that leads to, and when. It
// is empty for the rest. engine.DoHere ends it.
func (t Table) IdleWarning() (text string, until time.Duration) {
	switch me := t.Me(); {
	case !t.UnderWay() || me.Dead:
	case me.Skipped:
		return "Your turns are being skipped until you do something.", 0
	case me.Warned:
		return "Are you there? Your turn is about to be skipped.", t.View.TurnUntil
	}
	return "", 0
}
