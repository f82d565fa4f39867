package model

import (
	"fmt"
	"strings"
	"time"

	"lanset/consensus"
	"lanset/engine"
	"lanset/ui/internal/phrase"
)

// Stage is what a front end has in view.
type Stage string

// The stages. Those up to NoMajority are troubles, the worst first.
const (
	Halted     Stage = "halted"      // the peers disagree
	Failed     Stage = "failed"      // this peer cannot go on
	Stalled    Stage = "stalled"     // until something on this machine is mended
	Joining    Stage = "joining"     // no seat yet
	NoMajority Stage = "no-majority" // the player may carry on, or end here
	Lobby      Stage = "lobby"
	Countdown  Stage = "countdown" // to a round's first cards
	Dealing    Stage = "dealing"
	Paused     Stage = "paused"
	Reveal     Stage = "reveal" // the sets of a party's board
	Over       Stage = "over"   // see Results
	Cards      Stage = ""       // no panel: the board is in view
)

// Panel is what stands in place of the cards.
type Panel struct {
	Stage       Stage
	Trouble     bool // something keeps the table from going on
	Title, Text string
	Until       time.Duration // when its countdown ends; 0 with none
	Standings   Grid          // between rounds, and in a reveal
	Sets        []Feat        // in a reveal
}

// Grid is a table of players, with a place and a name before its own columns.
type Grid struct {
	Title string
	Head  []string
	Rows  []Row
}

// Row is one player's line of a Grid.
type Row struct {
	Player
	Cells []string
}

func (g *Grid) add(p Player, cells ...string) { g.Rows = append(g.Rows, Row{p, cells}) }

// Panel decides what stands in place of the cards, if anything does.
func (t Table) Panel() Panel {
	trouble := func(stage Stage, title, text string) Panel {
		return Panel{Stage: stage, Trouble: true, Title: title, Text: text}
	}
	switch v, link := t.View, t.Link; {
	case link.Halted != nil:
		return trouble(Halted, "THE GAME HAS STOPPED", phrase.Sentence(link.Halted.Error()))
	case t.Err != nil:
		return trouble(Failed, "Cannot go on", phrase.Sentence(t.Err.Error()))
	case link.Stalled != nil:
		return trouble(Stalled, "This machine is stuck",
			phrase.Sentence(link.Stalled.Error())+"\n\nIt goes on by itself once that is mended.")
	case !t.Ready:
		return trouble(Joining, phrase.Join(" ", "Joining", t.Table),
			phrase.Join("\n", "Waiting for a seat…", phrase.Sentence(t.Warning)))
	case t.Over():
		return Panel{Stage: Over}
	case t.Stuck():
		return trouble(NoMajority, phrase.Either(link.NeedsKey, "Paused: the deck is locked", "Paused: no majority"),
			t.noMajority())
	case v.Phase == engine.Lobby:
		return Panel{Stage: Lobby, Title: "Waiting for players", Text: v.Next.Summary()}
	case v.Phase == engine.Paused:
		onward := phrase.Capital(t.how(engine.DoPause)) + " to vote to go on."
		if v.ByTeacher {
			onward = "The teacher will go on."
		}
		return Panel{Stage: Paused, Title: "Paused", Text: "The cards are hidden. " + onward}
	case v.Phase == engine.Reveal:
		return Panel{
			Stage: Reveal, Title: fmt.Sprintf("Board %d of %d", v.Round, v.Rounds), Until: v.RevealUntil,
			Text: strings.Join(t.teams(true), " · "), Standings: t.standings(), Sets: t.revealed(),
		}
	case v.DealAt > 0 && v.Round > 1:
		title := fmt.Sprintf("Round %d of %d", v.Round, v.Rounds)
		return Panel{Stage: Countdown, Title: title, Until: v.DealAt, Standings: t.standings()}
	case v.DealAt > 0:
		way := v.Rules.Way()
		return Panel{Stage: Countdown, Title: fmt.Sprintf("Game %d: %s", v.Game, way.Name), Text: way.Line, Until: v.DealAt}
	case t.Shuffling():
		progress := fmt.Sprintf("%s: %d of %d", phrase.Capital(link.DealStage), link.DealDone, link.DealTotal)
		return Panel{Stage: Dealing, Title: "Dealing", Text: phrase.Either(link.DealTotal > 0, progress, "Shuffling…")}
	}
	return Panel{Stage: Cards}
}

// standings is the scores so far, with what each player gained last and how that moved them.
func (t Table) standings() Grid {
	g := Grid{Title: "Standings", Head: []string{"Score", "Gain", ""}}
	for _, p := range t.Ranking() {
		moved := p.LastPlace - p.Place
		move := fmt.Sprint(phrase.Either(moved > 0, "↑", "↓"), max(moved, -moved))
		p.Tags = nil
		g.add(p, fmt.Sprint(p.Score), fmt.Sprintf("%+d", p.LastRound), phrase.If(moved != 0 && p.LastPlace > 0, move))
	}
	return g
}

func (t Table) revealed() (sets []Feat) {
	for _, find := range t.View.Revealed {
		set := Feat{"Missed", "nobody saw this one", find.Cards, engine.NoSeat}
		if len(find.Seats) > 0 {
			set.Seat = find.Seats[0]
			set.Label = phrase.Either(t.Mine(set.Seat), "You", t.Name(set.Seat))
			set.Text = phrase.Join(", then ", t.time(find.Time, phrase.Seconds), t.some(find.Seats[1:], 1))
		}
		sets = append(sets, set)
	}
	return sets
}

func (t Table) noMajority() string {
	whom := phrase.Some(t.WaitingFor(), 6)
	text := "Waiting for " + whom + ". Play goes on by itself when enough of them are back."
	if t.Link.NeedsKey {
		text = "The deck cannot be opened without " + whom + ". Carrying on scores the round as it stands."
	} else if t.Link.Trouble == consensus.NoLink {
		text = "No other machine can be heard, so it may be your link. " + text
	}
	if !t.Watching {
		text += "\n\n" + phrase.Capital(t.how(CarryOn)) + " to carry on without them, once everyone here agrees.\n" +
			phrase.Capital(t.how(EndHere)) + " to end the game here, and save its scores."
	}
	var agreed []string
	for i, peer := range t.Link.Peers {
		if peer.CarriesOn {
			agreed = append(agreed, t.PeerName(i))
		}
	}
	return text + phrase.If(len(agreed) > 0, "\n\nReady to carry on: "+phrase.Some(agreed, 6)+".")
}

// Sentences reads a grid out, a row at a time.
func (g Grid) Sentences() (sentences []string) {
	for _, row := range g.Rows {
		parts := phrase.List(phrase.If(row.Place > 0, phrase.Ordinal(row.Place)))
		for i, cell := range row.Cells {
			parts = append(parts, phrase.If(cell != "" && cell != "-", phrase.Join(" ", strings.ToLower(g.Head[i]), cell)))
		}
		sentences = append(sentences, row.Name+": "+phrase.Join(", ", parts...)+".")
	}
	return sentences
}
