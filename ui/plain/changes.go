package plain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

// told is the cards that the player knows of in this round. It is kept apart from the
// last snapshot because a pause hides the cards without changing them.
type told struct {
	dealt  bool
	cards  []engine.Card // in reach
	chain  []engine.Card
	others []engine.Card // seen in other players' hands
}

func (s *announcer) announceTable(old model.Table) {
	v, panel, status := s.now.View, s.now.Panel(), s.now.Status()
	if old.Stuck() && !s.now.Stuck() && !s.now.Over() {
		s.tell("No longer waiting.")
	}
	for i, seat := range v.Seats {
		s.update(fmt.Sprint("note ", i), phrase.If(seat.Note != "", seat.Name+": "+seat.Note+"."))
	}
	if old.Ready && v.Next.Way().ID != old.View.Next.Way().ID {
		s.meet(v.Next)
	}
	stopped := panel.Stage == model.Stalled || panel.Stage == model.NoMajority || panel.Stage == model.Paused
	s.update("stop", phrase.If(stopped, panel.Text))
	fresh := panel.Stage != old.Panel().Stage || v.Game != old.View.Game
	switch {
	case fresh && panel.Stage == model.Countdown:
		s.tellf("%s. Cards in %s.", panel.Title, phrase.Spoken(max(time.Second, panel.Until-s.now.Clock).Round(time.Second)))
	case fresh && panel.Stage == model.Dealing && s.now.Tactical():
		s.tell("Shuffling.")
	case fresh && panel.Stage == model.Reveal:
		for _, set := range panel.Sets {
			s.tellf("Set %s. %v.", s.numbers.list(set.Cards), set)
		}
		s.tell(leaders(panel.Standings))
	case fresh && panel.Stage == model.Over:
		s.announceResult()
	case v.Phase == engine.Dealing || v.Phase == engine.Playing:
		s.announceCards()
	}
	if task := status.Task; fresh {
		s.said["task"] = task.Text // what is new says it
	} else {
		s.update("task", phrase.If(!s.now.UnderWay() && task.Tone != model.Quiet, task.Text))
	}
	s.update("asked", status.Asked.Text)
	s.update("saved", phrase.If(s.now.Saved != "", "Game saved."))
}

func (s *announcer) announceCards() {
	v, t := s.now.View, &s.told
	if facts := s.now.Facts(); !t.dealt && facts.Ends > 0 && facts.Clock != "" {
		s.tell(phrase.Sentence(facts.Clock))
	}
	board, mine := model.Without(model.FaceUp(v.Board), t.cards), model.Without(s.hand(), t.cards)
	// A puzzle's board goes all at once, and so does the hand of one who is out.
	if gone := model.Without(t.cards, s.now.Reach()); len(gone) > 0 && v.ToFind == 0 && !s.now.Me().Dead {
		s.tellf("Gone: %s.", s.numbers.list(gone))
	}
	s.tellCards(phrase.Either(t.dealt, "You draw", "Your hand:"), mine)
	whole := len(board) >= 12 || len(board) > 1 && !t.dealt
	s.tellCards(phrase.Either(whole, "Board, "+phrase.Count(len(model.FaceUp(v.Board)), "card"), "New"), board)
	switch {
	case len(model.Without(v.Chain, t.cards)) > 0:
		s.tellCards("Chain:", v.Chain)
	case len(model.Without(v.Chain, t.chain)) > 0:
		s.tellf("Chain: %s.", s.numbers.list(v.Chain))
	}
	t.cards, t.chain = s.now.Reach(), v.Chain
	t.dealt = t.dealt || len(t.cards) > 0
	if len(board) > 0 {
		s.said["to find"] = ""
	}
	s.announceAsides()
}

// tellCards puts a lone card on its heading's line.
func (s *announcer) tellCards(heading string, cards []engine.Card) {
	if lines := s.numbers.lines(cards, nil); len(lines) == 1 {
		s.tell(heading + " card " + lines[0])
	} else if len(lines) > 1 {
		s.tell(slices.Insert(lines, 0, strings.TrimSuffix(heading, ":")+":")...)
	}
}

func (s *announcer) announceAsides() {
	v, t := s.now.View, &s.told
	for i, seat := range v.Seats {
		if seen := model.Without(model.FaceUp(seat.Hand), t.others); i != v.You && len(seen) > 0 {
			t.others = append(t.others, seen...)
			s.tellf("In %s's hand: %s.", seat.Name, inWords(seen))
		}
	}
	if v.Phase != engine.Playing {
		return
	}
	// In the other modes a hint is the same for all who get it, and the news tells it.
	ownHint := len(v.Hint) > 0 && (s.now.Tactical() || s.now.Party())
	s.update("hint", phrase.If(ownHint, "Hint: "+s.numbers.list(v.Hint)+"."))
	s.update("down", phrase.If(len(s.now.FaceDown()) > 0, "The cards are face down now. New ones are read once."))
	left := v.ToFind - len(v.Found)
	s.update("to find", phrase.If(left > 0, phrase.Count(left, "set")+" to find."))
	s.update("deck", phrase.If(v.Deck == 0 && v.BellAt == 0, "The deck is empty."))

	// An ordinary turn is named, and an empty line explains it.
	status := s.now.Status()
	turn := status.Turn
	if status.Duty == model.Wait || status.Duty == model.Move && !s.now.Can(engine.DoPass) {
		turn.Text = ""
	}
	turn.Until = 0
	turn.Badge += phrase.If(status.Duty == model.Move && v.Rules.TurnTime > 0, ", for "+phrase.Spoken(v.Rules.TurnTime))
	if text := s.notice(turn); status.Duty != model.Draw && !v.Beat && text != s.said["turn"] {
		if turn.Yours && !v.Took {
			s.ring()
		}
		s.update("turn", text)
	}
}

func (s *announcer) announceResult() {
	r := s.now.Results()
	s.tellf("Final scores: %s. %s.", s.now.ScoreLine(), strings.Join(r.Details, ", "))
	if r.Tone == model.Bad {
		s.tell(phrase.Sentence(r.Headline))
	}
	if board := s.now.Scoreboard(); len(board.Games) > 1 && len(board.Standings.Rows) > 1 {
		s.tell("This evening: " + leaders(board.Standings))
	}
	s.tell(phrase.Join(" ", phrase.Sentence(r.Next), s.next()))
}

// leaders reads the first three rows and the player's own, since a crowd's would take too long.
func leaders(g model.Grid) string {
	first := min(3, len(g.Rows))
	g.Rows = append(g.Rows[:first], slices.DeleteFunc(g.Rows[first:], func(r model.Row) bool { return !r.You })...)
	return strings.Join(g.Sentences(), " ")
}
