package model

import (
	"cmp"
	"fmt"
	"time"

	"lanset/consensus"
	"lanset/engine"
	"lanset/ui/internal/phrase"
)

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

// Played is how long the game has lasted, without its pauses.
func (t Table) Played() time.Duration { return max(0, cmp.Or(t.View.PausedAt, t.Clock)-t.View.Began) }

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

// Deadly reports whether a false claim, or a call that runs out, puts the player
// out of the round. Both then need confirming.
func (t Table) Deadly() bool { return t.Tactical() && t.View.Rules.Penalty == "death" }

// Stakes says what a false claim costs, where that is more than a point.
func (t Table) Stakes() string {
	if t.Deadly() {
		return "If they are not a set, you are out."
	}
	return ""
}

// CallStakes is Stakes for a call.
func (t Table) CallStakes() string {
	if t.Deadly() {
		return fmt.Sprintf("If you then name no set in %g seconds, you are out.", t.View.Rules.CallTime.Seconds())
	}
	return ""
}

// LinkIsBack follows LinkNews, for a front end that cannot simply stop showing that.
const LinkIsBack = "You are in touch with the table again."

// LinkNews says what a bad link is doing to this player, or "" while it is good.
func (t Table) LinkNews() string {
	switch link := t.Link; {
	case !t.Ready || t.Failure() != nil:
	case link.Trouble == consensus.NoLink:
		return "No other machine can be heard. Your seat is kept until the link is back."
	case link.Trouble == consensus.Returning:
		return "The table marked you away. Asking for your place back."
	case link.Trouble == consensus.SittingOut:
		return "The table had to wait for this machine, so it sits out for a moment."
	case link.Resending > 0:
		return "Your claim did not reach the table, and is being sent again."
	}
	return ""
}

// WaitingForKey explains a pause in which hidden cards need a missing player's
// share of their key. It is empty in any other.
func (t Table) WaitingForKey() string {
	if !t.Link.NeedsKey || !t.Stuck() {
		return ""
	}
	return "The deck cannot be opened without " + phrase.Some(t.WaitingFor(), 6) + ". Carrying on scores the round as it stands."
}

// Trouble is a kind of thing that keeps a table from going on.
type Trouble string

// The troubles, worst first.
const (
	Halted     Trouble = "halted"      // the peers disagree
	Failed     Trouble = "failed"      // this peer cannot go on
	Stalled    Trouble = "stalled"     // until something on this machine is mended
	Joining    Trouble = "joining"     // no seat yet
	NoMajority Trouble = "no-majority" // the player may carry on, or end here
)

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
