package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"lanset/consensus"
	"lanset/engine"
	"lanset/engine/game"
	"lanset/ui/internal/phrase"
)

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

// VoteName is the short name of a vote.
func (t Table) VoteName(verb engine.Verb) string {
	switch {
	case verb == engine.DoNoSet:
		return "no set"
	case verb == engine.DoPause && t.View.Phase == engine.Paused:
		return "go on"
	}
	return string(verb)
}

// Tally is the open votes, as the engine counts them.
type Tally struct {
	Votes    []string      // such as "end 1/3"
	StartsAt time.Duration // when a rematch or the end of a pause comes anyway; 0 if neither will
	// Out and OutVotes, such as "p2" and " out: 1 vote", tell of a vote to put a player out.
	Out, OutVotes string
}

// Tally words the open votes.
func (t Table) Tally() (tally Tally) {
	for _, vote := range t.View.Votes {
		if vote.Verb != engine.DoKick {
			tally.Votes = append(tally.Votes, fmt.Sprintf("%s %d/%d", t.VoteName(vote.Verb), vote.For, vote.Voters))
		} else if tally.Out == "" {
			tally.Out, tally.OutVotes = t.Seat(vote.Target).Name, " out: "+phrase.Count(vote.For, "vote")
		}
	}
	if at := max(t.View.RematchAt, t.View.ResumeAt); at > t.Clock && len(tally.Votes) > 0 {
		tally.StartsAt = at
	}
	return tally
}

// Task says what there is to do, for a status line with nothing else to say.
func (t Table) Task() string {
	switch rules := t.View.Rules; {
	case t.Queued:
		return "You are watching, and will be seated for the next game."
	case t.Tactical(): // Turn says it
		return ""
	case t.View.You == engine.NoSeat:
		return "You are watching."
	case rules.Pick() == 3 && rules.Flow() == engine.RaceFlow:
		return "Pick three cards: each feature all the same, or all different."
	default:
		return fmt.Sprintf("Pick %d cards. %s", rules.Pick(), rules.Way().Line)
	}
}

// CallStakes is Stakes for a call.
func (t Table) CallStakes() string {
	if t.deadly() {
		return fmt.Sprintf("If you then name no set in %g seconds, you are out.", t.View.Rules.CallTime.Seconds())
	}
	return ""
}

type Trouble = Stage

// Trouble says what keeps the table from going on. Its kind is empty if nothing does.
func (t Table) Trouble() (kind Trouble, title, text string) {
	switch {
	case t.Link.Halted != nil:
		return Halted, "THE GAME HAS STOPPED", phrase.Capital(t.Link.Halted.Error())
	case t.Err != nil:
		return Failed, "Cannot go on", phrase.Capital(t.Err.Error())
	case t.Link.Stalled != nil:
		return Stalled, "This machine is stuck", phrase.Capital(t.Link.Stalled.Error()) + "\n\nIt goes on by itself once that is mended."
	case !t.Ready:
		return Joining, phrase.Join(" ", "Joining", t.Table), phrase.Join("\n", "Waiting for a seat…", phrase.Capital(t.Warning))
	case t.WaitingForKey() != "" && !t.Over():
		return NoMajority, "Paused: the deck is locked", t.WaitingForKey()
	case t.Stuck() && t.Link.Trouble == consensus.NoLink && !t.Over():
		return NoMajority, "Paused: no majority", "No other machine can be heard, so it may be your link. Waiting for " +
			phrase.Some(t.WaitingFor(), 6) + ". Play goes on by itself when they can be reached."
	case t.Stuck() && !t.Over():
		return NoMajority, "Paused: no majority", "Waiting for " + phrase.Some(t.WaitingFor(), 6) + ". Play goes on by itself when enough of them are back."
	}
	return "", "", ""
}

// WaitingForKey explains a pause in which hidden cards need a missing player's
// share of their key. It is empty in any other.
func (t Table) WaitingForKey() string {
	if !t.Link.NeedsKey || !t.Stuck() {
		return ""
	}
	return "The deck cannot be opened without " + phrase.Some(t.WaitingFor(), 6) + ". Carrying on scores the round as it stands."
}

// Turn says whose turn it is in Tactical, and what the player may do.
type Turn struct {
	Duty Duty
	// Who and Badge together name the turn. Who is apart so that it can be shortened.
	Who, Badge string
	Text       string
}

// Turn words the turn, given what the front end's keys for two moves are called.
// Its Badge is empty while it is nobody's.
func (t Table) Turn(discardKey, _ string) Turn {
	v, turn := t.View, Turn{Duty: t.duty()}
	discard := discardKey + " to discard."
	switch {
	case t.Mine(v.Turn):
		turn.Badge = "You are next"
	case t.Seat(v.Turn).Name != "":
		turn.Who, turn.Badge = t.Seat(v.Turn).Name, "'s turn"
	}
	say := func(badge, text string) { turn.Who, turn.Badge, turn.Text = "", badge, text }
	switch {
	case turn.Duty == Held:
		say("WAITING", WaitingForLeaver)
	case turn.Duty == Forfeit:
		say("FORFEIT", "You owe the board "+phrase.Count(t.Me().Forfeits, "card")+": press "+discard)
	case t.Me().Dead && v.Startup:
		say("FREE FOR ALL", "You are out of this round. "+t.deadSets())
	case t.Me().Dead:
		turn.Text = "You are out of this round. " + t.deadSets()
	case v.Startup && v.You == engine.NoSeat:
		say("FREE FOR ALL", "The first set starts the turns. You are watching.")
	case v.Startup:
		say("FREE FOR ALL", "Use the board and your hand. A set starts the turns.")
	case turn.Duty != Wait && v.Caller != engine.NoSeat:
		say("YOUR TURN", "A call holds the board.")
	case turn.Duty != Wait:
		say("YOUR TURN", map[Duty]string{
			Draw:   "Drawing…",
			Move:   "Take a set if you see one, then press " + discard,
			Finish: "Now press " + discard,
		}[turn.Duty])
	case t.Can(engine.DoClaim):
		turn.Text = "Anyone may snatch a set that the last discard completed."
	case t.Queued: // Task says so
	case v.You == engine.NoSeat:
		turn.Text = "You are watching."
	case !t.Mine(v.Turn):
		turn.Text = "You may pick ahead for your turn."
	}
	if v.Phase == engine.Paused {
		turn.Text = "" // nothing can be done
	}
	return turn
}

func (t Table) deadSets() string {
	if t.View.Rules.Version == 1 {
		return "Your sets still count."
	}
	return "Your sets in it are void."
}

const WaitingForLeaver = "The round ends in a moment, unless the player who left comes back."

// Highlight was a moment of a game.
type Highlight struct {
	Text  string
	Cards []engine.Card
}

func (t Table) Stakes() string { return t.Status().Stakes }
