package model

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"lanset/consensus/driver"

	"lanset/consensus"
	"lanset/engine"
	"lanset/engine/game"
	"lanset/ui/internal/phrase"
)

// Notice is one thing for a status line to say: a Badge, a countdown, and then Text.
// The page is sent it as JSON.
type Notice struct {
	Badge string        `json:"badge,omitempty"`
	Who   string        `json:"who,omitempty"`   // the name that Badge begins with, if any
	Until time.Duration `json:"until,omitempty"` // when the countdown ends, on the game clock; 0 with none
	Text  string        `json:"text,omitempty"`
	Tone  Tone          `json:"tone,omitempty"`
	Yours bool          `json:"yours,omitempty"` // the table waits for this player
}

// Says is a notice that has only words.
func (tone Tone) Says(text string) Notice { return Notice{Text: text, Tone: tone} }

// Status is all that a status line may say. A Notice that does not apply is zero.
type Status struct {
	Link  Notice // what a bad link is doing to this player
	Call  Notice // who holds the board
	Idle  Notice // what doing nothing leads to; engine.DoHere ends it
	Wait  Notice // a delayed claim, or the wait after a wrong one
	Turn  Notice // in Tactical
	Votes Notice // those that are open, and whom they wait for
	Asked Notice // somebody asks for a seat, and the player can vouch for them
	Task  Notice // what there is to do

	Duty Duty
	// Stakes says what a false claim costs, where that is so much that a claim is confirmed first.
	Stakes string
}

// Main is the most pressing notice, for a front end that shows only one.
func (s Status) Main() Notice { return cmp.Or(s.Link, s.Call, s.Idle, s.Wait, s.Turn, s.Task) }

// LinkIsBack follows Status.Link, for a front end that cannot simply stop showing that.
const LinkIsBack = "You are in touch with the table again."

// Status decides the status line.
func (t Table) Status() Status {
	s := Status{Votes: t.votes(), Task: t.task()}
	if news := t.LinkNews(); news != "" {
		s.Link = Warn.Says(news)
	}
	if c, asked := t.Command(Vouch); asked {
		s.Asked = Warn.Says(fmt.Sprintf("Is it %s who asks for that seat? If so, %s; if not, %s.",
			t.Name(c.Target), t.how(Vouch), t.how(Refuse)))
	}
	v, me := t.View, t.Me()
	if !t.Ready || !t.UnderWay() {
		return s
	}
	s.Stakes = phrase.If(t.deadly() && !t.Mine(v.Caller), "If they are not a set, you are out.")
	if t.Tactical() {
		s.Turn, s.Duty = t.turn()
	}
	switch {
	case v.Phase == engine.Paused:
	case t.Mine(v.Caller):
		s.Call = Notice{Badge: "Set! Pick your cards:", Until: v.CallUntil, Yours: true}
	case v.Caller != engine.NoSeat:
		s.Call = Notice{Who: t.Name(v.Caller), Badge: t.Name(v.Caller) + " called Set!", Until: v.CallUntil}
	}
	switch {
	case me.Dead:
	case me.Skipped:
		s.Idle = Notice{Text: "Your turns are being skipped until you do something.", Tone: Warn, Yours: true}
	case me.Warned:
		s.Idle = Notice{Badge: "Are you there? Skipped in", Until: v.TurnUntil, Tone: Bad, Yours: true}
	}
	if me.DelayedUntil > t.Clock {
		s.Wait = Notice{Badge: "Yours counts in", Until: me.DelayedUntil, Tone: Warn}
	} else if me.WaitUntil > t.Clock {
		s.Wait = Notice{Badge: "You may claim again in", Until: me.WaitUntil, Tone: Warn}
	}
	return s
}

// deadly reports whether a false claim, or a call that runs out, puts the player out of the round.
func (t Table) deadly() bool { return t.Tactical() && t.View.Rules.Penalty == "death" }

func (t Table) task() Notice {
	v, suggestion := t.View, t.suggestion()
	switch {
	case t.Over() && t.Stuck():
		return Warn.Says("A rematch must wait for " + phrase.Some(t.WaitingFor(), 2) + ", or carry on without them.")
	case !t.UnderWay() && t.readiness() != "":
		return Normal.Says(t.readiness())
	case t.Queued:
		return Quiet.Says("You are watching: " + cmp.Or(t.Snapshot.Why, "you will be seated for the next game") + ".")
	case v.You == engine.NoSeat:
		return Quiet.Says("You are watching.")
	case t.InClass() && !t.UnderWay():
		return Strong.Says(t.classNews())
	case t.Me().SittingOut:
		return Quiet.Says("You are sitting out, and keep your seat.")
	case suggestion.Help != "":
		how := phrase.Either(t.Voice.How == nil, "press “"+suggestion.Label+"”", t.how(Suggested))
		return Strong.Says(suggestion.Help + " " + phrase.Capital(how) + " for that.")
	case v.Phase == engine.Lobby && v.Rules.Players > 0:
		return Quiet.Says("The game starts with " + phrase.Count(v.Rules.Players, "player") + ".")
	case v.Phase == engine.Lobby:
		return Quiet.Says("Any player can start the game.")
	case v.FlipAt > t.Clock:
		return Notice{Badge: "Cards turn face down in", Until: v.FlipAt, Tone: Warn}
	case t.Tactical() || t.Panel().Stage != Cards:
		return Notice{}
	case v.ToFind > 0:
		others := slices.DeleteFunc(t.seats(func(s engine.Seat) bool { return s.Found > 0 }), t.Mine)
		scored := phrase.If(len(others) > 0, t.some(others, 1)+" scored. ")
		return Normal.Says(fmt.Sprintf("%sFound %d of %d", scored, len(v.Found), v.ToFind))
	case v.Pick == 3 && v.Rules.Flow() == engine.RaceFlow:
		return Quiet.Says("Pick three cards: each feature all the same, or all different.")
	}
	return Quiet.Says(fmt.Sprintf("Pick %d cards. %s", v.Pick, v.Rules.Way().Line))
}

// classNews tells a pupil how they stand, and what is next.
func (t Table) classNews() string {
	c := cmp.Or(t.Class, &driver.Class{})
	if c.TeacherAway {
		return "The teacher is away. Your place is kept."
	}
	standing := fmt.Sprintf("%s of %d with %s. ", phrase.Ordinal(c.Place), c.Of, phrase.Count(c.Total, "point"))
	return phrase.If(c.Game > 0, standing) + "Next: " + t.View.Next.Way().Name + ", when your teacher says."
}

// readiness says who is ready for the next game, and whom it waits for.
func (t Table) readiness() string {
	ready := t.seats(func(s engine.Seat) bool { return s.Ready })
	reading := t.seats(func(s engine.Seat) bool { return s.Busy && s.Status == game.Present && !s.SittingOut })
	waiting := ""
	for _, vote := range t.View.Votes {
		if vote.Verb == engine.DoRematch {
			waiting = t.some(vote.WaitsFor, 3)
		}
	}
	if len(reading) > 0 {
		waiting = t.some(reading, 2) + " to finish reading"
	}
	text := phrase.If(waiting != "", "Waiting for "+waiting+". ") + "Ready: " + t.some(ready, 3) + "."
	return phrase.If(len(ready) > 0, text)
}

func (t Table) votes() (n Notice) {
	for _, vote := range t.View.Votes {
		tally := fmt.Sprintf("%s %d/%d", t.voteName(vote.Verb), vote.For, vote.Voters) +
			phrase.If(slices.Contains(t.Me().Votes, vote.Verb), " with yours") +
			phrase.If(len(vote.WaitsFor) > 0, ", waiting for "+t.some(vote.WaitsFor, 1))
		switch vote.Verb {
		case engine.DoKick:
			tally = t.Name(vote.Target) + " out: " + phrase.Count(vote.For, "vote")
		case engine.DoRematch: // which readiness words
			continue
		}
		n.Text = phrase.Join(" · ", n.Text, tally)
	}
	if at := max(t.View.RematchAt, t.View.ResumeAt); at > t.Clock {
		n.Badge, n.Until = "Starts in", at
	}
	return n
}

func (t Table) voteName(verb engine.Verb) string {
	switch {
	case verb == engine.DoNoSet:
		return "no set"
	case verb == engine.DoPause && t.View.Phase == engine.Paused:
		return "go on"
	}
	return string(verb)
}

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

// Facts is what stands beside the scores of a game under way.
type Facts struct {
	Words  []string      // such as "round 1/2", "p2 deals" and "deck 69"
	Played time.Duration // how long the game has lasted, without its pauses
	Ends   time.Duration // when the bell rings or the time is up, on the game clock; 0 with neither
	Clock  string        // the time left or, against the clock, played; else empty
	Tick   time.Duration // how soon Clock changes
}

// Facts words the round, the teams, the dealer, the deck and the clock.
func (t Table) Facts() Facts {
	v, now := t.View, cmp.Or(t.View.PausedAt, t.Clock)
	f := Facts{Words: t.teams(false), Played: max(0, now-v.Began), Ends: cmp.Or(v.BellAt, v.EndAt)}
	round := fmt.Sprint(" ", v.Round, phrase.Either(t.Voice.Spoken, " of ", "/"), v.Rounds)
	dealer := t.Short(t.Seat(v.Dealer).Name, min(t.Voice.NameWidth, 10))
	dealer = phrase.Either(t.Mine(v.Dealer), "you deal", dealer+" deals")
	deck := phrase.Either(t.Voice.Spoken, phrase.Count(v.Deck, "card")+" in the deck", fmt.Sprint("deck ", v.Deck))
	if t.Party() {
		f.Words = append(f.Words, "board"+round)
	} else {
		f.Words = append(f.Words, phrase.List(
			phrase.If(v.Rounds > 1, "round"+round),
			phrase.If(len(v.Seats) > 1 && v.Dealer != engine.NoSeat && len(v.Teams) == 0, dealer),
			phrase.If(v.Rules.Daily == "", deck))...) // the daily puzzle is one board
	}
	if v.EndAt > 0 {
		f.Ends = min(f.Ends, v.EndAt)
	}
	switch left := f.Ends - now; {
	case t.Shuffling():
	case left > 0:
		f.Tick = (left-1)%time.Second + 1
		f.Clock = t.time(left-f.Tick+time.Second, phrase.Minutes) + " left"
	case v.Rules.Sprint || v.Rules.Daily != "":
		f.Clock, f.Tick = t.time(f.Played, phrase.Minutes), time.Second-f.Played%time.Second
	}
	return f
}
