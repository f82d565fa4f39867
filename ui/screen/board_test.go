package screen

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/game"
	"lanset/ui"
	"lanset/ui/internal/settings"
)

func eastTakesASD(s *table.Snapshot) {
	copy(s.View.Board[4:], cards("1GOO 2PFD 3RSS"))
	s.View.Race++
	s.View.Seats[1].Score++
}

var eastWon = engine.News{Kind: engine.Won, Seat: 1, Name: "east", Cards: cards("1GSS 2GSS 3GSS"), Reaction: 2400 * time.Millisecond}

// keyAt finds a card's label on the board.
func (p *person) keyAt(t *testing.T, key rune) (x, y int) {
	t.Helper()
	lines := p.Lines()
	for y := 1; y < len(lines)-2; y++ {
		cells := []rune(" " + lines[y] + " ")
		for x, cell := range cells {
			if cell == key-'a'+'A' && !isLetter(cells[x-1]) && !isLetter(cells[x+1]) {
				return x - 1, y
			}
		}
	}
	t.Fatalf("no card has the key %c:\n%s", key, p.Text())
	return 0, 0
}

func isLetter(r rune) bool { return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' }

func (p *person) clicksCard(t *testing.T, key rune) {
	t.Helper()
	x, y := p.keyAt(t, key)
	p.ClicksAt(x+4, y+1)
}

func TestThreeKeysAreAClaimThatShowsAtOnce(t *testing.T) {
	at(t, classic(), func(t *testing.T, p *person, s *staged) {
		p.Sees("You 0", "east 0", "east deals", "deck 69")
		p.Types("qrrw")
		p.Sees("[Q]", "[W]", "Pick 1 more")
		p.SeesNo("[R]")
		p.Types("e")
		assert.Equal(t, acts(claim("1RFO 2RFO 3RFO")), s.asked())
		p.Sees("[E] sent", "waiting for the table")
	})
}

func TestThreeFastClicksAreThreePicks(t *testing.T) {
	at(t, classic(), func(t *testing.T, p *person, s *staged) {
		for _, key := range "asd" {
			p.clicksCard(t, key)
		}
		assert.Equal(t, acts(claim("1GSS 2GSS 3GSS")), s.asked())
	})
}

func TestArrowsAndEnterPick(t *testing.T) {
	at(t, classic(), func(t *testing.T, p *person, s *staged) {
		p.Presses(tcell.KeyDown, tcell.KeyDown)
		p.Sees(">A<")
		p.Presses(tcell.KeyEnter, tcell.KeyRight, tcell.KeyEnter, tcell.KeyRight, tcell.KeyEnter)
		assert.Equal(t, acts(claim("1GSS 2GSS 3GSS")), s.asked())
	})
}

func TestLayoutsWorkWithCapsLock(t *testing.T) {
	for layout, typed := range map[string]string{
		"qwerty": "ASD", "azerty": "QSD", "qwertz": "ASD", "dvorak": "AOE", "colemak": "ARS",
	} {
		at(t, classic(), func(t *testing.T, p *person, s *staged) {
			p.Types(typed)
			p.Sees("[" + typed[:1] + "]")
			assert.Equal(t, acts(claim("1GSS 2GSS 3GSS")), s.asked(), layout)
		}, preference{settings.Layout, layout})
	}
}

func TestAPickSurvivesARivalsSet(t *testing.T) {
	at(t, classic(), func(t *testing.T, p *person, s *staged) {
		p.Types("qa")
		s.becomes(eastTakesASD, eastWon)
		p.Sees("[Q]", "east took 1 striped squiggle, 2 striped squiggles, 3 striped squiggles", "east 1")
		p.SeesNo("[A]")
		p.Types("we")
		assert.Equal(t, acts(claim("1RFO 2RFO 3RFO")), s.asked())
		p.Waits(4 * time.Second)
		p.SeesNo("east took")
	})
}

func TestAKeyPressedAsItsSlotChangesCostsNothing(t *testing.T) {
	at(t, classic(), func(t *testing.T, p *person, s *staged) {
		s.becomes(func(s *table.Snapshot) {
			copy(s.View.Board[4:], []engine.Card{engine.NoCard, engine.NoCard, engine.NoCard})
		})
		s.becomes(func(s *table.Snapshot) { copy(s.View.Board[4:], cards("1GOO 2PFD 3PSS")) }, eastWon)
		p.Waits(300 * time.Millisecond)
		p.Types("a")
		p.Waits(time.Second)
		p.Types("sd")
		p.Sees("No penalty")
		assert.Empty(t, s.asked())

		p.Types("asd")
		assert.Equal(t, acts(claim("1GOO 2PFD 3PSS")), s.asked(), "a mistake made at leisure is the player's own")
	})
}

func TestAQuickEyeMayClaimFreshCards(t *testing.T) {
	at(t, classic(), func(t *testing.T, p *person, s *staged) {
		s.becomes(eastTakesASD, eastWon)
		p.Types("asd")
		assert.Equal(t, acts(claim("1GOO 2PFD 3RSS")), s.asked())
	})
}

func TestShownFollowsTheFrameWithTheNewRace(t *testing.T) {
	at(t, classic(), func(t *testing.T, p *person, s *staged) {
		last := func() (race int) { s.with(func() { race = s.shown[len(s.shown)-1] }); return race }
		assert.Equal(t, 1, last())
		p.Types("?")
		s.becomes(eastTakesASD)
		assert.Equal(t, 1, last(), "help covers the cards")
		p.Types("?")
		assert.Equal(t, 2, last())
	})
}

func TestVerdictsExplainThemselves(t *testing.T) {
	at(t, classic(), func(_ *testing.T, p *person, s *staged) {
		s.becomes(nil, engine.News{Kind: engine.Wrong, Name: "north", Why: "two are purple, one is red"})
		p.Sees("Not a set: two are purple, one is red.")
		s.becomes(eastTakesASD, eastWon, engine.News{Kind: engine.Late, Name: "north", Rival: 1, Margin: 37 * time.Millisecond})
		p.Sees("east was 37 ms faster")
		s.becomes(func(s *table.Snapshot) { s.Refusals, s.RefusalCount = []string{"that card has gone"}, 1 })
		p.Sees("That card has gone")
		s.becomes(nil, engine.News{Kind: engine.Won, Name: "north"})
		p.Sees("You took a set  ")
	})
}

func TestCallsAndVotesStayInView(t *testing.T) {
	at(t, classic(), func(t *testing.T, p *person, s *staged) {
		p.Types(" +!")
		assert.Equal(t, acts(engine.Action{Verb: engine.DoCall}, engine.Action{Verb: engine.DoNoSet}, engine.Action{Verb: engine.DoHint}), s.asked())
		s.becomes(func(s *table.Snapshot) {
			s.View.Caller, s.View.CallUntil = 1, 4*time.Second
			s.View.Votes, s.View.Hint = []engine.Vote{{Verb: engine.DoNoSet, For: 1, Voters: 2}}, cards("2RFO")
		}, engine.News{Kind: engine.Chat, Seat: 1, Name: "east", Text: strings.Repeat("long ", 30)})
		p.Sees("east called Set! 4.0 s", "no set 1/2", "!W! hint")
		p.Waits(1500 * time.Millisecond)
		p.Sees("east called Set! 2.5 s")
	})
}

func TestVotesAreShownAsTheEngineCountsThem(t *testing.T) {
	snap := classic()
	snap.View.Seats[0].Votes, snap.View.Seats[1].Idle = []engine.Verb{engine.DoEnd}, true
	snap.View.Votes = []engine.Vote{{Verb: engine.DoEnd, For: 1, Voters: 2}}
	at(t, snap, func(_ *testing.T, p *person, _ *staged) { p.Sees("end 1/2") })
}

func TestKeysLieLikeTheBoardAtEverySize(t *testing.T) {
	for _, ascii := range []bool{false, true} {
		at(t, classic(), func(t *testing.T, p *person, s *staged) {
			for _, size := range [][2]int{{80, 24}, {100, 30}, {160, 50}} {
				p.Resizes(size[0], size[1])
				for n := 12; n <= 21; n += 3 {
					s.becomes(func(s *table.Snapshot) { s.View.Board = firstCards(n) })
					above := 0
					for _, row := range []string{"qwertyu", "asdfghj", "zxcvbnm"} {
						left, top := p.keyAt(t, rune(row[0]))
						require.Greater(t, top, above)
						for _, key := range row[1 : n/3] {
							x, y := p.keyAt(t, key)
							require.True(t, y == top && x > left, "%c with %d cards:\n%s", key, n, p.Text())
							left = x
						}
						above = top
					}
					p.Waits(time.Second)
					p.Types(boardKeys[n-3 : n])
					require.Equal(t, firstCards(n)[n-3:], s.asked()[0].Action.Cards)
				}
			}
		}, preference{settings.ASCII, fmt.Sprint(ascii)})
	}
}

func TestASmallTerminalSaysSoAndTakesNoPicks(t *testing.T) {
	at(t, classic(), func(t *testing.T, p *person, s *staged) {
		p.Resizes(60, 20)
		p.Sees("60x20", "80x24")
		p.Types("qwr")
		p.Resizes(1, 1)
		p.Resizes(80, 24)
		p.Sees("deck 69")
		assert.Empty(t, s.asked())
	})
}

func TestNoColourGivesPlainCharacters(t *testing.T) {
	bubble(t, func(t *testing.T) {
		t.Setenv("NO_COLOR", "1")
		p := starts(t, ui.Options{Start: stage(classic())})
		p.Sees("[Q] red ***", "[A] green ...", "[R] purple ooo")
		p.Presses(tcell.KeyEscape)
		assert.Regexp(t, `^[ -~\n]*$`, p.Text())
	})
}

func TestThirtyTwoScoresAtEightyColumns(t *testing.T) {
	snap := classic()
	for i := 2; i < 32; i++ {
		snap.View.Seats = append(snap.View.Seats, engine.Seat{Name: fmt.Sprint("p", i), Peer: i, Score: i % 20})
	}
	snap.View.Seats[2].Status = game.Away
	at(t, snap, func(t *testing.T, p *person, _ *staged) {
		assert.Regexp(t, `^ . You 0  . p19 19  . p18 18 .*\+\d+ more \(1 away\) .*deck 69 $`, p.Lines()[0])
		p.Presses(tcell.KeyTab, tcell.KeyUp)
		p.Sees("p31")
	})
}

func TestNamesStayTextAndKeepTheLayout(t *testing.T) {
	snap := classic()
	snap.View.Seats = append(snap.View.Seats, engine.Seat{Name: "北の風👩‍👩‍👧", Score: 7}, engine.Seat{Name: "[red]\x1b[2J", Score: 8})
	at(t, snap, func(t *testing.T, p *person, s *staged) {
		p.Sees("北の風👩‍👩‍👧 7", "[red][2J 8")
		x, _ := p.Finds("deck 69")
		assert.Equal(t, 72, x)
		s.becomes(nil, engine.News{Kind: engine.Chat, Seat: 1, Name: "east", Text: "[:::http://a/b]\x1b]0;x\a\u202ehi"})
		p.Sees("east: [:::http://a/b]]0;xhi")
	})
}

func TestChatNeverStealsCardKeys(t *testing.T) {
	at(t, classic(), func(t *testing.T, p *person, s *staged) {
		p.Types("q")
		s.becomes(nil, engine.News{Kind: engine.Chat, Seat: 1, Name: "east", Text: "hello"})
		p.Types("w/were? ")
		p.Pastes("we")
		p.Sees("Say:  were? we")
		p.Presses(tcell.KeyEnter)
		p.Pastes("r")
		p.Types("e")
		assert.Equal(t, acts(engine.Action{Verb: engine.DoChat, Text: "were? we"}, claim("1RFO 2RFO 3RFO")), s.asked())
	})
}

func TestADisabledKeySaysWhy(t *testing.T) {
	snap := classic()
	snap.View.Next.NoChat, snap.View.Can = true, []engine.Verb{engine.DoClaim}
	at(t, snap, func(t *testing.T, p *person, s *staged) {
		p.SeesNo("chat")
		p.Types("/")
		p.Sees("This table does not allow that now.")
		s.becomes(func(s *table.Snapshot) { s.View.You, s.View.Can = engine.NoSeat, nil })
		p.Types("qwe")
		p.Sees("You are watching")
		assert.Empty(t, s.asked())
	})
}

func TestAnIdleTableIsNotRedrawn(t *testing.T) {
	at(t, classic(), func(t *testing.T, p *person, s *staged) {
		p.Waits(time.Second)
		frames := p.Frames()
		s.becomes(func(s *table.Snapshot) { s.Link.Time.Tick = time.Second })
		p.Waits(10 * time.Minute)
		assert.Equal(t, frames, p.Frames())

		s.becomes(func(s *table.Snapshot) { s.View.Rules.Sprint = true })
		p.Waits(10 * time.Second)
		p.Sees("10:11")
		assert.Equal(t, frames+11, p.Frames(), "one frame for the change, and one a second for the clock")
	})
}

func TestChainUltraAndPuzzleBoards(t *testing.T) {
	at(t, classic(), func(t *testing.T, p *person, s *staged) {
		s.becomes(func(s *table.Snapshot) { s.View.Rules.Mode, s.View.Chain = engine.Chain, cards("1GFO 2GOO 3GSO") })
		p.Sees("exactly one of its cards")
		p.Types("2qw")
		s.becomes(func(s *table.Snapshot) { s.View.Rules.Mode, s.View.Chain, s.View.Pick = engine.Ultra, nil, 4 })
		p.Types("zxcv")
		assert.Equal(t, acts(claim("2GOO 1RFO 2RFO"), claim("3PFS 1ROD 2GFD 3POO")), s.asked())

		s.becomes(func(s *table.Snapshot) {
			s.View.Rules.Mode, s.View.ToFind, s.View.Found = engine.Puzzle, 4, [][]engine.Card{cards("1GSS 2GSS 3GSS")}
		})
		p.Waits(2 * time.Second)
		p.Sees("Found 1 of 4: ASD")
	})
}

func TestSettingsChangeTheGameInView(t *testing.T) {
	at(t, classic(), func(t *testing.T, p *person, _ *staged) {
		p.Resizes(100, 30)
		p.SeesNo("purple")
		p.Presses(tcell.KeyCtrlO)
		p.Clicks("Colour cue")
		p.Presses(tcell.KeyRight, tcell.KeyEscape)
		p.Sees("purple", "green", "red")

		p.Presses(tcell.KeyCtrlO, tcell.KeyDown, tcell.KeyRight, tcell.KeyEscape)
		ax, ay := p.keyAt(t, 'a')
		qx, qy := p.keyAt(t, 'q')
		assert.Equal(t, ax, qx)
		assert.Less(t, ay, qy, "AZERTY starts with A")
	})
}
