package model

import (
	"fmt"
	"slices"
	"time"

	"lanset/engine/game"
	"lanset/engine/seats"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/phrase"
)

// The commands that are no move of the game.
const (
	CarryOn engine.Verb = "carry-on"
	EndHere engine.Verb = "end-here"
	Vouch   engine.Verb = "vouch" // Target, On
	// These two are only a Command's Name: for a change to the suggested rules, and for a Vouch that is off.
	Suggested engine.Verb = "suggested"
	Refuse    engine.Verb = "refuse"
)

// Occasional reports whether a name is one of those, which mean nothing unless they are offered.
func Occasional(name engine.Verb) bool {
	return slices.Contains([]engine.Verb{CarryOn, EndHere, Vouch, Suggested, Refuse}, name)
}

// Command is something that the player can ask for.
type Command struct {
	engine.Action
	Label string // for a button or a menu
	Short string // for a footer, where the key's usual word would mislead
	Help  string
	Why   string // if set, it cannot be done now
	Sure  string // if set, what to warn of before doing it
	Rank  Rank
	// Choices, if any, are asked first. The one that is Chosen holds now.
	Choices []Command
	Chosen  bool
}

// Rank says how prominent a command is.
type Rank int

// The ranks.
const (
	InMenu  Rank = iota
	InSight      // within a game these keep their places
	Primary
)

// Intent is what a session is given to carry an action out.
func (t Table) Intent(a engine.Action) table.Intent {
	switch a.Verb {
	case CarryOn, EndHere:
		return table.Intent{CarryOn: a.Verb == CarryOn, EndHere: a.Verb == EndHere}
	case Vouch:
		return table.Intent{Seats: &seats.Move{Verb: seats.Vouch, Name: t.Seat(a.Target).Name, On: a.On}}
	}
	return table.Intent{Action: &a}
}

func (t Table) offer(rank Rank, verb engine.Verb, label string) Command {
	return Command{Action: engine.Play(verb), Label: label, Why: t.Why(verb), Rank: rank}
}

// choice adds a variant of the command to its Choices, and returns it.
func (c *Command) choice(label string, chosen bool) *Command {
	c.Choices = append(c.Choices, Command{Action: c.Action, Label: label, Chosen: chosen})
	return &c.Choices[len(c.Choices)-1]
}

// Commands lists what suits the stage that the table is at, the most useful first.
// The front end supplies the cards of a discard, the text of a new name and the new rules.
func (t Table) Commands() []Command {
	commands := append(t.vouching(), t.usual()...)
	return slices.DeleteFunc(commands, func(c Command) bool { // what a teacher decides is not offered at all
		return t.InClass() && c.Why != "" && (c.Rank == InMenu || !t.UnderWay())
	})
}

// vouching answers the first who asks for a seat that this player could give them.
func (t Table) vouching() []Command {
	for i, seat := range t.View.Seats {
		mayGive := t.Mine(i) || seat.Status != game.Present && t.View.You != engine.NoSeat
		if mayGive && !seat.Removed && slices.Contains(t.Reclaims, seat.Name) {
			no := Command{Action: engine.Action{Verb: Vouch, Target: i}, Label: "Refuse", Rank: InSight}
			no.Help = "Somebody on another device says they are " + t.Name(i) + "."
			yes := no
			yes.On, yes.Label = true, "Yes, that is "+phrase.Either(t.Mine(i), "me", seat.Name)
			return []Command{yes, no}
		}
	}
	return nil
}

func (t Table) usual() []Command {
	pause := t.offer(InMenu, engine.DoPause, "Vote to "+t.voteName(engine.DoPause))
	pause.Short = t.voteName(engine.DoPause)
	end := t.offer(InMenu, engine.DoEnd, "Vote to end the game")
	rename := t.offer(InMenu, engine.DoRename, "Change your name")
	switch {
	case !t.Ready || t.Failure() != nil:
		return nil
	case t.Stuck():
		return t.waysOn()
	case !t.UnderWay():
		sitOut := t.offer(InMenu, engine.DoSitOut, "Sit the next game out")
		if sitOut.On = !t.Me().SittingOut; !sitOut.On {
			sitOut.Label, sitOut.Short, sitOut.Rank = "Play the next game", "play next game", InSight
		}
		commands := append(t.betweenGames(), sitOut, rename)
		if suggestion := t.suggestion(); suggestion.Help != "" {
			commands = slices.Insert(commands, 1, suggestion)
		}
		return commands
	case t.View.Phase == engine.Paused:
		pause.Rank = Primary
		return []Command{pause, end}
	}
	return append(t.moves(), pause, end, rename, t.guests())
}

// waysOn are for a table with no majority.
func (t Table) waysOn() []Command {
	carryOn := Command{Action: engine.Play(CarryOn), Label: "Carry on without them", Rank: Primary}
	if t.Over() {
		return []Command{carryOn}
	}
	return []Command{carryOn, {
		Action: engine.Play(EndHere), Label: "End the game here", Rank: InSight,
		Sure: "Its scores are saved as they stand.",
	}}
}

func (t Table) moves() []Command {
	call, hint := t.offer(Primary, engine.DoCall, "Set!"), t.offer(InSight, engine.DoHint, "Hint")
	if t.Party() {
		return []Command{hint}
	} else if !t.Tactical() {
		return []Command{call, t.offer(InSight, engine.DoNoSet, "No set"), hint}
	}
	if t.deadly() {
		call.Sure = fmt.Sprintf("If you then name no set in %g seconds, you are out.", t.View.Rules.CallTime.Seconds())
	}
	discard, pass := t.offer(InSight, engine.DoDiscard, "Discard"), t.offer(InMenu, engine.DoPass, "Pass")
	if hint.Rank = InMenu; pass.Why == "" {
		discard.Rank, pass.Rank = InMenu, InSight
	}
	return []Command{discard, pass, call, hint}
}

// Levels are the bots that a person can ask for.
var Levels = []engine.Level{engine.Easy, engine.Normal, engine.Hard}

func (t Table) betweenGames() []Command {
	add := t.offer(InMenu, engine.DoAddBot, "Add a bot")
	for i, level := range Levels {
		bot := add.choice(phrase.Capital(string(level)), false)
		bot.Level, bot.Help = level, [...]string{"for a first game", "a fair match", "for experts"}[i]
	}
	remove := t.offer(InMenu, engine.DoRemoveBot, "Remove a bot")
	remove.Why = "There is no bot to remove."
	for i, seat := range t.View.Seats {
		if seat.Hosted && seated(seat) {
			remove.Target, remove.Why = i, t.Why(engine.DoRemoveBot)
		}
	}
	rules, guests := t.offer(InSight, engine.DoRules, "Change the game"), t.guests()
	start := t.offer(Primary, engine.DoRematch, "Ready for the next game")
	if !t.Over() {
		start, add.Rank, guests.Rank = t.offer(Primary, engine.DoStart, "Start"), InSight, InSight
	}
	if t.Me().Ready {
		start = t.offer(InSight, engine.DoUnready, "Not ready after all")
		start.Short = "not ready"
	}
	return []Command{start, guests, rules, add, remove}
}

func (t Table) guests() Command {
	c := t.offer(InMenu, engine.DoGuests, "Let phones in")
	if c.On = !t.View.Guests; !c.On {
		c.Label, c.Short = "Let no more phones in", "no phones"
	}
	if t.Addr == "" {
		c.Why = "This game uses no network."
	}
	return c
}

// CommandsFor lists what can be done to one player.
func (t Table) CommandsFor(p Player) []Command {
	about := func(verb engine.Verb, label string) Command {
		c := t.offer(InMenu, verb, label)
		c.Target = p.Index
		return c
	}
	handicap := about(engine.DoHandicap, "Set a handicap")
	handicap.Help = "Each of this player's claims waits this long, so a beginner can race an expert. Everyone sees it."
	for _, seconds := range []time.Duration{0, 1, 2, 3, 5, 10} {
		delay := seconds * time.Second
		handicap.choice(phrase.Either(delay > 0, delay.String(), "None"), delay == p.Handicap).Delay = delay
	}
	if handicap.Why == "" && t.UnderWay() && p.Peer != t.Me().Peer {
		handicap.Why = "During a game you can change only your own handicap, or your bots'."
	}
	last := about(engine.DoKick, "Vote out")
	switch last.Help = phrase.Count(p.KickVotes, "vote") + " so far"; {
	case p.You:
		last = about(engine.DoRename, "Change your name")
	case p.Hosted:
		last = about(engine.DoRemoveBot, "Remove this bot")
	}
	gentle := about(engine.DoGentle, "Make this a gentle seat")
	gentle.Help = "free slips, own hints"
	if gentle.On = !p.Gentle; !gentle.On {
		gentle.Label = "End the gentle seat"
	}
	team := about(engine.DoTeam, "Move to another team")
	for n := range t.View.Next.Teams {
		team.choice(fmt.Sprint("Team ", n+1), n+1 == p.Team).Team = n + 1
	}
	if len(team.Choices) > 1 {
		return []Command{handicap, team, gentle, last}
	}
	return []Command{handicap, gentle, last}
}

// PileClosed says why the player may not look through a pile in Tactical, or "" if they may.
func (t Table) PileClosed(seat int) string {
	switch winnings := t.View.Rules.Winnings; {
	case winnings == "closed":
		return "At this table nobody may look through a pile."
	case winnings == "own" && !t.Mine(seat):
		return "At this table you may look only through your own pile."
	}
	return ""
}

// Command finds one of Commands by its Name. For a verb that is not among them it returns the bare verb.
func (t Table) Command(name engine.Verb) (c Command, offered bool) {
	for _, c := range t.Commands() {
		if c.Name() == name {
			return c, true
		}
	}
	return t.offer(InMenu, name, ""), false
}

// Name tells commands apart, for a Voice or a table of keys.
func (c Command) Name() engine.Verb {
	if c.Rules != nil {
		return Suggested
	} else if c.Verb == Vouch && !c.On {
		return Refuse
	}
	return c.Verb
}
