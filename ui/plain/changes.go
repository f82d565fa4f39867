package plain

import (
	"slices"
	"strings"
	"time"

	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

// told is what the player knows of this round. It is kept apart from the last
// snapshot because a pause hides the cards without changing them.
type told struct {
	dealt     bool
	shuffling bool
	counted   bool // the countdown
	faceDown  bool
	cards     []engine.Card // in reach
	chain     []engine.Card
	others    []engine.Card // seen in other players' hands
	hint      []engine.Card
	toFind    int
	emptyDeck bool
	prompt    string
}

func (s *announcer) announceTable(old model.Table) {
	now, v := s.now, s.now.View
	switch {
	case now.Stuck() && !slices.Equal(now.Link.Waiting, old.Link.Waiting):
		s.tell(s.next())
	case !now.Stuck() && old.Stuck() && v.Phase != engine.Over:
		s.tell("No longer waiting.")
	}
	for _, name := range now.CarryingOn() {
		if !slices.Contains(old.CarryingOn(), name) {
			s.tellf("%s agrees to carry on.", name)
		}
	}
	for i, seat := range v.Seats {
		if seat.Note != old.Seat(i).Note && seat.Note != "" {
			s.tellf("%s: %s.", seat.Name, seat.Note)
		}
	}
	if old.Ready && v.Next.Way().ID != old.View.Next.Way().ID {
		s.meet(v.Next)
	}
	if title, until := now.Countdown(); until > 0 && !s.told.counted {
		s.told.counted = true
		s.tellf("%s. Cards in %s.", title, seconds(max(time.Second, until-now.Clock).Round(time.Second)))
	}
	switch v.Phase {
	case engine.Over:
		if old.View.Phase != engine.Over || old.View.Game != v.Game {
			s.announceResult()
		} else if now.Readiness() != old.Readiness() {
			s.tell(now.Readiness())
		}
	case engine.Paused:
		if old.View.Phase != engine.Paused && !now.Stuck() {
			s.tell(s.next())
		}
	case engine.Dealing, engine.Playing:
		s.announceCards()
		s.announcePrompt()
	}
	if now.Saved != old.Saved && now.Saved != "" {
		s.tell("Game saved.")
	}
}

func (s *announcer) announceCards() {
	v, t := s.now.View, &s.told
	if !t.dealt && !t.shuffling && s.now.Link.DealStage != "" && s.now.Tactical() {
		t.shuffling = true
		s.tell("Shuffling.")
	}
	board, mine, chain := without(model.FaceUp(v.Board), t.cards), without(s.hand(), t.cards), model.FaceUp(v.Chain)
	// A puzzle's board goes all at once, and so does the hand of one who is out.
	if gone := without(t.cards, s.reach()); len(gone) > 0 && v.Rules.Flow() != engine.PuzzleFlow && !s.now.Me().Dead {
		s.tellf("Gone: %s.", s.numbers.list(gone))
	}
	switch {
	case len(mine) > 0 && !t.dealt:
		s.tellCards("Your hand:", mine)
	case len(mine) > 0:
		s.tellCards("You draw", mine)
	}
	switch {
	case len(board) >= 12 || len(board) > 1 && !t.dealt:
		s.tellCards("Board, "+phrase.Count(len(model.FaceUp(v.Board)), "card")+":", board)
	case len(board) > 0:
		s.tellCards("New", board)
	}
	switch {
	case len(without(chain, t.cards)) > 0:
		s.tellCards("Chain:", chain)
	case len(without(chain, t.chain)) > 0:
		s.tellf("Chain: %s.", s.numbers.list(chain))
	}
	t.cards, t.chain = s.reach(), chain
	t.dealt = t.dealt || len(t.cards) > 0
	s.announceAsides(len(board) > 0)
}

// tellCards puts a lone card on its heading's line.
func (s *announcer) tellCards(heading string, cards []engine.Card) {
	if len(cards) == 1 {
		s.tell(heading + " card " + s.numbers.line(cards[0]))
		return
	}
	s.tell(strings.TrimSuffix(heading, ":") + ":")
	for _, card := range s.numbers.sorted(cards) {
		s.tell(s.numbers.line(card))
	}
}

func (s *announcer) announceAsides(newCards bool) {
	v, t := s.now.View, &s.told
	for i, seat := range v.Seats {
		if seen := without(model.FaceUp(seat.Hand), t.others); i != v.You && len(seen) > 0 {
			t.others = append(t.others, seen...)
			s.tellf("In %s's hand: %s.", seat.Name, inWords(seen))
		}
	}
	// In the other modes a hint is public, and the news tells it.
	if s.now.Tactical() && len(without(v.Hint, t.hint)) > 0 {
		s.tellf("Hint: %s.", s.numbers.list(v.Hint))
	}
	t.hint = v.Hint
	if !t.faceDown && len(s.now.FaceDown()) > 0 {
		t.faceDown = true
		s.tell("The cards are face down now. New ones are read once.")
	}
	if left := v.ToFind - len(v.Found); left > 0 && (left != t.toFind || newCards) {
		t.toFind = left
		s.tellf("%s to find.", phrase.Count(left, "set"))
	}
	if t.dealt && v.Deck == 0 && !t.emptyDeck {
		t.emptyDeck = true
		s.tell("The deck is empty.")
	}
}

// announcePrompt says whose move it is in Tactical, once for each change.
func (s *announcer) announcePrompt() {
	v := s.now.View
	prompt, mine := s.turn()
	if !s.now.Tactical() || v.Phase != engine.Playing || prompt == "" || prompt == s.told.prompt {
		return
	}
	if s.told.prompt = prompt; mine && !v.Took {
		s.ring()
	}
	s.tell(prompt)
}

func (s *announcer) announceResult() {
	v := s.now.View
	if v.Result == nil {
		return
	}
	s.tellf("Final scores: %s. Time: %s.", standings(s.now), seconds(v.Result.Took))
	if results := s.now.Results(); results.Lost {
		s.tell(results.Headline + ", so this game sets no record.")
	}
	if len(v.Games) > 1 && !v.Rules.Solo {
		s.tell(s.evening())
	}
	s.tell(s.next())
}
