package model

import (
	"fmt"
	"slices"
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

func grid(title string, players []Player, cells func(Player) []string, head ...string) Grid {
	g := Grid{Title: title, Head: head}
	for _, p := range players {
		g.Rows = append(g.Rows, Row{p, cells(p)})
	}
	return g
}

func (t Table) stage() Stage {
	switch v := t.View; {
	case t.Link.Halted != nil:
		return Halted
	case t.Err != nil:
		return Failed
	case t.Link.Stalled != nil:
		return Stalled
	case !t.Ready:
		return Joining
	case t.Over():
		return Over
	case t.Stuck():
		return NoMajority
	case v.Phase == engine.Lobby:
		return Lobby
	case v.Phase == engine.Paused:
		return Paused
	case v.Phase == engine.Reveal:
		return Reveal
	case v.DealAt > 0:
		return Countdown
	case t.Shuffling():
		return Dealing
	}
	return Cards
}

// Panel decides what stands in place of the cards, if anything does.
func (t Table) Panel() Panel {
	v, p := t.View, Panel{Stage: t.stage()}
	p.Trouble = slices.Contains([]Stage{Halted, Failed, Stalled, Joining, NoMajority}, p.Stage)
	switch p.Stage {
	case Halted:
		p.Title, p.Text = "THE GAME HAS STOPPED", phrase.Sentence(t.Link.Halted.Error())
	case Failed:
		p.Title, p.Text = "Cannot go on", phrase.Sentence(t.Err.Error())
	case Stalled:
		p.Title = "This machine is stuck"
		p.Text = phrase.Sentence(t.Link.Stalled.Error()) + "\n\nIt goes on by itself once that is mended."
	case Joining:
		p.Title = phrase.Join(" ", "Joining", t.Table)
		p.Text = phrase.Join("\n", "Waiting for a seat…", phrase.Sentence(t.Warning))
	case NoMajority:
		p.Title, p.Text = t.noMajority()
	case Lobby:
		p.Title, p.Text = "Waiting for players", v.Next.Summary()
	case Countdown:
		p.Title, p.Text, p.Until = fmt.Sprintf("Game %d: %s", v.Game, v.Rules.Way().Name), v.Rules.Way().Line, v.DealAt
		if v.Round > 1 {
			p.Title, p.Text, p.Standings = fmt.Sprintf("Round %d of %d", v.Round, v.Rounds), "", t.standings()
		}
	case Dealing:
		p.Title, p.Text = "Dealing", "Shuffling…"
		if link := t.Link; link.DealTotal > 0 {
			p.Text = fmt.Sprintf("%s: %d of %d", phrase.Capital(link.DealStage), link.DealDone, link.DealTotal)
		}
	case Paused:
		onward := phrase.Capital(t.how(engine.DoPause)) + " to vote to go on."
		p.Title, p.Text = "Paused", "The cards are hidden. "+phrase.Either(v.ByTeacher, "The teacher will go on.", onward)
	case Reveal:
		p.Title, p.Until, p.Standings = fmt.Sprintf("Board %d of %d", v.Round, v.Rounds), v.RevealUntil, t.standings()
		p.Text = strings.Join(t.teams(true), " · ")
		for _, find := range v.Revealed {
			p.Sets = append(p.Sets, t.revealed(find))
		}
	}
	return p
}

// standings is the scores so far, with what each player gained last and how that moved them.
func (t Table) standings() Grid {
	ranking := t.Ranking()
	for i := range ranking {
		ranking[i].Tags = nil
	}
	return grid("Standings", ranking, func(p Player) []string {
		moved := p.LastPlace - p.Place
		move := fmt.Sprint(phrase.Either(moved > 0, "↑", "↓"), max(moved, -moved))
		return []string{fmt.Sprint(p.Score), fmt.Sprintf("%+d", p.LastRound), phrase.If(moved != 0 && p.LastPlace > 0, move)}
	}, "Score", "Gain", "")
}

func (t Table) revealed(find engine.Find) Feat {
	if len(find.Seats) == 0 {
		return Feat{"Missed", "nobody saw this one", find.Cards, engine.NoSeat}
	}
	text := t.time(find.Time, phrase.Seconds)
	if len(find.Seats) > 1 {
		text += ", then " + phrase.Some(t.names(find.Seats[1:]), 1)
	}
	return Feat{t.subject(find.Seats[0]), text, find.Cards, find.Seats[0]}
}

func (t Table) noMajority() (title, text string) {
	whom := phrase.Some(t.WaitingFor(), 6)
	title, text = "Paused: no majority", "Waiting for "+whom+". Play goes on by itself when enough of them are back."
	if t.Link.NeedsKey {
		title = "Paused: the deck is locked"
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
	return title, text + phrase.If(len(agreed) > 0, "\n\nReady to carry on: "+phrase.Some(agreed, 6)+".")
}

// NobodyArrives is the advice beside a QR code that no phone has followed.
const NobodyArrives = "No luck? Android may prefer mobile data: turn it off. On an iPhone, scan with the Camera app."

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
