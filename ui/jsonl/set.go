package jsonl

import (
	"cmp"
	"slices"
	"strings"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

// maxInFlight actions may be on their way at once.
const maxInFlight = 16

// Set is Set's part in the lines.
var Set = Game[engine.View, engine.Action, engine.News]{
	Tell: tell, Parse: parse, Busy: busy, Explain: explain,
	Over: func(v engine.View) bool { return v.Phase == engine.Over },
}

func tell(f *Feed, s table.Snapshot, news []engine.News) {
	t := model.Of(s)
	if link := cmp.Or(t.LinkNews(), phrase.If(f.topics["link"] != "", model.LinkIsBack)); f.Changed("link", link) {
		write(f.Writer, shortLine{Type: "link", Text: link}, link)
	}
	for _, n := range news {
		switch n, heard := n.For(t.View.You); {
		case !heard:
		case model.IsVerdict(n):
			write(f.Writer, verdictLine{
				Type: "verdict", Player: n.Name, Cards: cardNames(n.Cards), Result: n.Kind, Why: n.Why,
				ReactionMS: ms(n.Reaction), MarginMS: ms(n.Margin), Points: n.Points,
			}, n.Text)
		default:
			says := phrase.If(n.Kind == engine.Chat, n.Name+" says: ")
			write(f.Writer, shortLine{Type: string(n.Kind), Player: n.Name, Text: n.Text, Event: n.Event}, says+n.Text)
		}
	}
	if !t.Ready {
		return
	}
	var state string
	if f.style == JSON {
		state = encode(newStateLine(t))
	} else {
		state = headline(t)
	}
	if f.Changed("state", state) {
		f.Say(state)
	}
}

// headline is what a log has in place of a state, if anything.
func headline(t model.Table) string {
	switch t.View.You = engine.NoSeat; { // a log calls everyone by name
	case t.Stuck():
		return "Paused, waiting for " + strings.Join(t.WaitingFor(), ", ") + "."
	case t.View.Phase == engine.Lobby && t.Addr != "":
		return "In the lobby of " + t.Table + ": " + t.View.Rules.Summary() + "."
	case t.Over():
		return "Final scores: " + t.ScoreLine() + "."
	}
	return ""
}

// busy waits for the first cards, and for those that refill a hand.
func busy(s table.Snapshot) bool {
	offline, v := s.Addr == "", s.View
	begins := func(a engine.Action) bool { return a.Verb == engine.DoStart || a.Verb == engine.DoRules }
	dealing := v.Phase == engine.Dealing && (offline || len(model.FaceUp(v.Board)) == 0)
	starting := slices.ContainsFunc(s.Pending, begins) || offline && v.Phase == engine.Lobby || dealing
	refilling := v.Phase == engine.Dealing && v.Took && v.Turn == v.You
	// With no network a move is final at once, so each can wait for the last.
	crowded := len(s.Pending) >= maxInFlight || offline && len(s.Pending) > 0
	return starting || refilling || crowded
}

// explain speaks for a peer that would otherwise seem to hang. It cannot tell a
// table that is gone from one whose machines are about to resume, so it waits on.
func explain(f *Feed, s table.Snapshot) {
	whom := cmp.Or(strings.Join(model.Of(s).WaitingFor(), ", "), "the table")
	if s.Link.NeedsKey {
		whom += ", without whom the deck cannot be opened"
	}
	ways := "Ctrl-C leaves"
	if f.style == JSON && s.Ready && !s.Watching {
		ways = `do "carry-on", "end-here" or "leave"`
	}
	f.aside.Printf("still waiting for %s, with no time limit; if nobody is coming back, %s", whom, ways)
}
