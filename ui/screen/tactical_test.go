package screen

import (
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"

	"lanset/consensus/table"
	"lanset/engine"
)

func TestTheDeathPenaltyAsksForEnter(t *testing.T) {
	at(t, tactical(), func(t *testing.T, p *person, s *staged) {
		p.Types("q12")
		p.Sees("Enter claims these cards. If they are not a set, you are out.")
		assert.Empty(t, s.asked())
		p.Presses(tcell.KeyEnter)
		assert.Equal(t, acts(claim("1RFO 1GFO 1PFO")), s.asked())

		s.becomes(func(s *table.Snapshot) { s.View.Rules.Penalty = "forfeit" })
		p.Types("qwe")
		assert.Equal(t, acts(claim("1RFO 2RFO 3RFO")), s.asked())
	})
}

func TestTheWaitForALeaverIsExplained(t *testing.T) {
	snap := tactical()
	snap.View.HeldUntil, snap.View.Can = 8*time.Second, nil
	at(t, snap, func(_ *testing.T, p *person, _ *staged) { p.Sees("WAITING", "unless the player who left comes back") })
}

func TestTheResultsSayWhoWasOut(t *testing.T) {
	snap := tactical()
	snap.View.Phase, snap.View.Result, snap.View.Seats[1].Dead = engine.Over, &engine.Result{Winners: []int{0}}, true
	snap.View.Seats[1].Place = 2
	at(t, snap, func(t *testing.T, p *person, _ *staged) { assert.Regexp(t, `2 +. east .* out`, p.Text()) })
}

func TestDiscardingIsNotPicking(t *testing.T) {
	at(t, tactical(), func(t *testing.T, p *person, s *staged) {
		p.Sees("YOUR TURN", "then press - to discard")
		p.Types("3-q")
		p.Sees("DISCARD", "Discard from your hand")
		p.Presses(tcell.KeyEscape)
		p.Types("3")
		assert.Empty(t, s.asked())
		p.Types("-4")
		assert.Equal(t, acts(engine.Play(engine.DoDiscard, cards("3GOD")...)), s.asked())
	})
}

func TestTheBellMarksOnesOwnTurn(t *testing.T) {
	snap := tactical()
	snap.View.Turn, snap.View.TurnUntil, snap.View.Can = 1, 30*time.Second, nil
	at(t, snap, func(t *testing.T, p *person, s *staged) {
		p.Types("-")
		p.Sees("east's turn 30 s", "does not allow that now.")
		assert.Zero(t, p.Bells())
		s.becomes(func(s *table.Snapshot) { s.View.Turn = 0 })
		s.becomes(func(s *table.Snapshot) { s.View.Deck-- })
		assert.Equal(t, 1, p.Bells())
	})
}

func TestTacticalShowsTheOthers(t *testing.T) {
	snap := tactical()
	snap.View.Board = firstCards(16)
	snap.View.Seats[1].Fines = 3
	snap.View.Seats = append(snap.View.Seats,
		engine.Seat{Name: "south", Dead: true},
		engine.Seat{Name: "west", Exposed: true, Hand: cards("2RSD 3PFO"), Pile: [][]engine.Card{cards("1GOD 2GOD 3GOD")}})
	at(t, snap, func(t *testing.T, p *person, s *staged) {
		p.Sees("east 0 (4 cards, 3 fines)", "south 0 (out)", "west           2 striped diamonds, 3 filled ovals")
		p.keyAt(t, 'y')

		p.Presses(tcell.KeyTab, tcell.KeyUp, tcell.KeyEnter, tcell.KeyEnter)
		p.Sees("look only through your own")
		p.Presses(tcell.KeyEscape)
		s.becomes(func(s *table.Snapshot) { s.View.Rules.Winnings = "open" })
		p.Presses(tcell.KeyEnter, tcell.KeyEnter)
		p.Sees("The pile of west", "1 outline diamond, 2 outline diamonds, 3 outline diamonds")
	})
}

func TestSixtyCardsStayPlayable(t *testing.T) {
	snap := tactical()
	snap.View.Rules.Penalty, snap.View.Board = "forfeit", firstCards(60)
	snap.View.Seats[0].Hand = cards("3POO 3POS 3POD")
	at(t, snap, func(t *testing.T, p *person, s *staged) {
		p.Sees("cards 1-21 of 60")
		p.Types("q]q]")
		p.clicksCard(t, 'v')
		assert.Equal(t, acts(engine.Play(engine.DoClaim, []engine.Card{0, 21, 59}...)), s.asked())
	})
}

func TestTheSealedDeckShowsItsProgress(t *testing.T) {
	snap := tactical()
	snap.View.Phase, snap.View.Board, snap.View.Seats[0].Hand = engine.Dealing, nil, nil
	snap.Link.DealStage, snap.Link.DealDone, snap.Link.DealTotal = "shuffling", 2, 5
	at(t, snap, func(_ *testing.T, p *person, _ *staged) { p.Sees("Shuffling: 2 of 5", "█░") })
}

func TestAStoppedTurnAsksForNothing(t *testing.T) {
	at(t, tactical(), func(_ *testing.T, p *person, s *staged) {
		s.becomes(func(s *table.Snapshot) { s.View.Can, s.Link.Waiting = nil, []int{1} })
		p.Resizes(100, 34)
		p.Sees("no majority", "YOUR TURN")
		p.SeesNo("Drawing")
	})
}

func TestAnExposedPlayerCanReadTheStartupsAdvice(t *testing.T) {
	snap := tactical()
	snap.View.Startup, snap.View.Rules.Penalty, snap.View.Seats[0].Exposed = true, "expose", true
	at(t, snap, func(_ *testing.T, p *person, _ *staged) { p.Sees("A set starts the turns.", "exposed") })
}

func TestSixtyCardsStayPicturesInALargeTerminal(t *testing.T) {
	snap := tactical()
	snap.View.Board = firstCards(60)
	at(t, snap, func(_ *testing.T, p *person, _ *staged) {
		p.Sees("(@)(@)")
		p.Resizes(160, 50)
		p.SeesNo("(@)")
	})
}
