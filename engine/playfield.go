package engine

import (
	"fmt"
	"time"

	"lanset/engine/seats"
)

// wrongWait keeps a player from guessing at speed.
const wrongWait = time.Second

// outcome is how a round has ended.
type outcome uint8

const (
	undecided outcome = iota
	playedOut
	givenUp // the game ends with it, early
	timeUp  // the game ends with it, as a whole game
)

// table is all that a round is given: it knows nothing of the game, the evening or how votes are counted.
type table struct {
	rules  Rules
	clock  clock
	news   []News // until it is taken
	roster *seats.Roster
	seats  seating
	races  races
	decks  int      // how many have been begun
	asked  *request // of the dealer, or nil
	story  story
}

// playfield is what a flow plays on: the cards of one deck, the call that holds them, and
// the scoring of a claim that came in time. Whether one did is the round's business.
type playfield struct {
	*table
	layout
	flow     flow
	outcome  outcome // set to have the Match close the round
	complete bool    // its cards were played to the end
	dealer   int
	hints    int
	lastWin  mark
	call     call
}

// undealt counts the cards in the deck, those that are asked for included.
func (p *playfield) undealt() int { return len(p.rules.deck().Cards) - p.dealt }

// claims lists every claim on the board.
func (p *playfield) claims() [][]Card { return p.rules.claims(p.board, nil, nil) }

// reaches reports whether a card lies on the board, or in the mover's hand.
func (p *playfield) reaches(mv move, card Card) bool {
	return p.board.has(card) || p.findInHand(&mv.by.hand, card, mv.peek) >= 0
}

func (p *playfield) openRace() {
	p.races.open(p.raceStart())
	p.forgetBoard()
}

// forgetBoard drops the votes and hints that were about the cards as they lay.
func (p *playfield) forgetBoard() {
	p.hints = 0
	for _, s := range p.seats {
		s.hints, s.votes[voteNoSet], s.votes[voteHint] = 0, false, false
	}
}

func (p *playfield) markOf(mv move) mark { return mark{p.races.current, mv.Seat, mv.race, mv.at} }

// byNobody marks what the rules did by themselves.
func (p *playfield) byNobody() mark { return mark{during: p.races.current, seat: NoSeat} }

// judgeCards gives the effect of a call or a claim that came in time.
func (p *playfield) judgeCards(mv move) (effect, error) {
	if mv.Verb == DoCall {
		return func() {
			p.call = call{p.markOf(mv), p.clock.play + p.rules.CallTime, mv.waited, false}
			p.event(mv.by, Called, mv.by.Name+" calls Set!")
		}, nil
	}
	if why := p.rules.Why(mv.Cards); why != "" {
		return p.wrong(mv, why), nil
	}
	return func() { p.flow.take(mv) }, nil
}

// score gives a true claim its points, and leaves the cards where they are.
func (p *playfield) score(mv move, points int) {
	reaction := p.races.reaction(mv)
	mv.by.tally.record(reaction, points)
	mv.by.hints = 0
	text := fmt.Sprintf("%s found a set in %.1f s.", mv.by.Name, reaction.Seconds())
	p.verdict(mv, News{Kind: Won, Points: points, Text: text, privateCards: p.rules.party()})
}

// win scores a claim that ends its race. The mode then takes the cards away.
func (p *playfield) win(mv move) mark {
	p.score(mv, 1)
	p.endCall()
	p.forgetBoard()
	p.lastWin, p.races.due = p.markOf(mv), true
	return p.lastWin
}

func (p *playfield) wrong(mv move, why string) effect {
	return func() {
		s := mv.by
		p.endCall()
		s.tally.wrong++
		text := s.Name + " was wrong: " + why + "."
		p.verdict(mv, News{Kind: Wrong, Why: why, Text: text, private: s.gentle || p.rules.party()})
		if !s.gentle {
			s.waitUntil = p.clock.play + wrongWait
			p.flow.punish(s)
		}
	}
}

// verdict tells what came of a claim or a call.
func (p *playfield) verdict(mv move, n News) {
	n.Cards, n.Reaction = mv.Cards, max(0, p.races.reaction(mv)-p.rules.unrecordedDelay(mv.by))
	p.story.hear(mv.by, n)
	p.tell(mv.by, n)
}
