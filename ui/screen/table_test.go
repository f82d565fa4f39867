package screen

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/game"
	"lanset/ui/internal/settings"
)

func lobby() table.Snapshot {
	snap := classic()
	snap.View.Phase, snap.View.Board = engine.Lobby, nil
	snap.View.Can = []engine.Verb{engine.DoStart, engine.DoAddBot, engine.DoRemoveBot, engine.DoChat}
	return snap
}

func TestTheLobby(t *testing.T) {
	at(t, lobby(), func(t *testing.T, p *person, s *staged) {
		p.Sees("den", "lanset join 192.0.2.1:7001", "2 players", "north  you")
		p.Types("-")
		p.Sees("There is no bot to remove.")
		p.Types("+")
		p.Clicks("Hard")
		s.becomes(func(s *table.Snapshot) {
			s.View.Seats = append(s.View.Seats, engine.Seat{Name: "hard bot", Bot: engine.Hard, Hosted: true})
		})
		p.Sees("3 players", "hard bot")
		p.Types("-")
		p.Presses(tcell.KeyEnter)
		assert.Equal(t, acts(
			engine.Action{Verb: engine.DoAddBot, Level: engine.Hard},
			engine.Action{Verb: engine.DoRemoveBot, Target: 2},
			engine.Action{Verb: engine.DoStart}), s.asked())

		p.Types("?")
		s.becomes(func(s *table.Snapshot) { s.View = classic().View })
		p.Sees("deck 69") // the first cards push the help aside
	})
}

func TestHandicapVoteOutAndPause(t *testing.T) {
	at(t, classic(), func(t *testing.T, p *person, s *staged) {
		p.Presses(tcell.KeyTab, tcell.KeyEnter, tcell.KeyEnter)
		p.Clicks("2s")
		p.Presses(tcell.KeyDown, tcell.KeyEnter)
		p.Clicks("Vote out")
		p.Presses(tcell.KeyTab, tcell.KeyEscape)
		p.Clicks("Pause")
		assert.Equal(t, acts(
			engine.Action{Verb: engine.DoHandicap, Target: 0, Delay: 2 * time.Second},
			engine.Action{Verb: engine.DoKick, Target: 1},
			engine.Action{Verb: engine.DoPause}), s.asked())

		s.becomes(func(s *table.Snapshot) {
			s.View.Seats[1].Handicap, s.View.Phase = 2*time.Second, engine.Paused
			for i := range s.View.Board {
				s.View.Board[i] = engine.NoCard
			}
		})
		p.Sees("east 0 (handicap 2s)", "The cards are hidden", "Ctrl-P go on")
	})
}

func TestTheLog(t *testing.T) {
	at(t, classic(), func(_ *testing.T, p *person, s *staged) {
		for range 40 {
			s.becomes(nil, engine.News{Kind: engine.Notice, Text: "filler"})
		}
		won := eastWon
		won.At = 75 * time.Second
		s.becomes(eastTakesASD, won)
		p.Presses(tcell.KeyCtrlG)
		p.Sees("1:15 east took a set in 2.4 s", "1 striped squiggle, 2 striped squiggles, 3 striped squiggles", "lines 23-42 of 42")
		p.Presses(tcell.KeyHome)
		p.Sees("lines 1-20 of 42")
		p.Resizes(160, 50)
		p.Sees("1:15 east took 1 striped squiggle, 2 striped squiggles, 3 striped squiggles in 2.4 s")
	})
}

func TestResults(t *testing.T) {
	at(t, classic(), func(t *testing.T, p *person, s *staged) {
		s.becomes(func(s *table.Snapshot) {
			s.View.Phase, s.View.Can, s.Saved = engine.Over, []engine.Verb{engine.DoRematch}, "games/den.lanset"
			s.View.Seats[1].Score, s.View.Seats[1].Wins, s.View.Seats[1].Place = 14, 2, 1
			s.View.Result = &engine.Result{
				Winners: []int{1}, Fastest: []time.Duration{0, 1200 * time.Millisecond}, Median: []time.Duration{0, 5 * time.Second},
				Missed: [][]engine.Card{cards("1RFO 2RFO 3RFO")},
			}
		})
		p.Presses(tcell.KeyEnter)
		assert.Empty(t, s.asked(), "that Enter was meant for the cards")
		p.Sees("east wins", "Everyone missed 1 set")
		assert.Regexp(t, `1  . east +14 +1\.2 s +5\.0 s +2 `, p.Text())
		p.Presses(tcell.KeyCtrlG)
		p.Sees("Saved as games/den.lanset")
		p.Presses(tcell.KeyEscape)
		p.Waits(time.Second)
		p.Presses(tcell.KeyEnter)
		assert.Equal(t, acts(engine.Action{Verb: engine.DoRematch}), s.asked())
	})
}

func TestNoMajority(t *testing.T) {
	at(t, classic(), func(t *testing.T, p *person, s *staged) {
		s.becomes(func(s *table.Snapshot) { s.View.Seats[1].Status = game.Away })
		p.Sees("east 0 (away)")
		s.becomes(func(s *table.Snapshot) { s.View.Phase, s.Link.Waiting = engine.Paused, []int{1} })
		p.Sees("no majority", "Waiting for east.")
		p.Types("+") // meant as a vote for more cards
		p.Waits(time.Second)
		p.Types("qwe+-")
		p.Clicks("Yes")
		assert.Equal(t, []table.Intent{{CarryOn: true}, {EndHere: true}}, s.asked())
	})
}

func TestTroubleIsShownLoudly(t *testing.T) {
	at(t, classic(), func(t *testing.T, p *person, s *staged) {
		s.becomes(func(s *table.Snapshot) { s.Warning = "the data folder cannot be written" })
		p.Sees("The data folder cannot be written")
		s.becomes(func(s *table.Snapshot) { s.Link.Stalled = errors.New("the disk is full") })
		p.Sees("This machine is stuck", "The disk is full")

		mismatch := errors.New("state hash mismatch")
		p.Presses(tcell.KeyCtrlG)
		s.becomes(func(s *table.Snapshot) { s.Link.Halted = mismatch })
		p.Sees("THE GAME HAS STOPPED", "State hash mismatch")
		p.Presses(tcell.KeyEscape)
		require.ErrorIs(t, <-p.done, mismatch)
		p.SeesTheShell()
	})
}

func TestCtrlCLeavesAndRestoresTheTerminal(t *testing.T) {
	at(t, classic(), func(t *testing.T, p *person, s *staged) {
		p.Types("/typing")
		p.Presses(tcell.KeyCtrlC)
		require.NoError(t, <-p.done)
		assert.True(t, s.closed)
		p.SeesTheShell()
	})
}

func TestAPupilIsSeatedAndMoved(t *testing.T) {
	at(t, table.Snapshot{Table: "maths"}, func(_ *testing.T, p *person, s *staged) {
		p.Sees("Joining maths", "Waiting for a seat")
		p.Types("qwe/")
		s.becomes(func(s *table.Snapshot) { *s = lobby(); s.View.Rules.Class = true })
		p.Sees("when your teacher says.")
		p.SeesNo("lanset join")
		s.becomes(func(s *table.Snapshot) { *s = classic() })
		s.becomes(nil, eastWon, eastWon, eastWon)
		p.Types("q")
		p.Presses(tcell.KeyTab, tcell.KeyDown, tcell.KeyEnter)
		p.Waits(time.Minute)

		s.becomes(func(s *table.Snapshot) {
			*s = classic()
			s.Link.ID[0], s.View.Seats[1].Name = 1, "south"
			s.News, s.NewsCount = []engine.News{{Kind: engine.Notice, Text: "south joined"}}, 1
		})
		p.Sees("south 0", "south joined")
		p.SeesNo("[Q]")
	})
}

func TestTheInspector(t *testing.T) {
	snap := classic()
	snap.Link = consensus.Info{
		Epoch: 3, Step: 17, CaughtUp: true, Time: consensus.Time{Race: 2, Tick: time.Second},
		Peers:   []consensus.PeerInfo{{Voter: true}, {Voter: true, RoundTrip: 42 * time.Millisecond}},
		Unfinal: []consensus.Unfinal{{Label: "move", WaitsFor: []int{1}}},
	}
	at(t, snap, func(t *testing.T, p *person, s *staged) {
		p.Presses(tcell.KeyCtrlN)
		p.Sees("Epoch 3, running", "step 17", "(2, 1.000 s)", "42 ms")
		assert.Regexp(t, `north .* move +east`, p.Text())
		s.becomes(func(s *table.Snapshot) { s.Link.Peers[1].RoundTrip = 99 * time.Millisecond })
		p.Waits(time.Second)
		p.Sees("99 ms")

		p.Types("ddlC")
		assert.Equal(t, driver.Faults{Delay: 100 * time.Millisecond, Loss: 5, Cut: true}, *s.asked()[3].Lab)
		p.Presses(tcell.KeyCtrlN)
		s.becomes(func(s *table.Snapshot) { s.View.Seats[0].Note = "delay 100ms" })
		p.Sees("You 0 (delay 100ms)")
	})
}

func TestHelpHasTheRulesKeysAndCredits(t *testing.T) {
	at(t, tactical(), func(_ *testing.T, p *person, _ *staged) {
		p.Types("?")
		p.Sees("only you see", "Q W E R T Y U")
		p.Presses(tcell.KeyEnd)
		p.Sees("Marsha Falco", "FatPhil")
	})
}

func TestAWonSetIsNamedWhereItFits(t *testing.T) {
	won := engine.News{Kind: engine.Won, Seat: 1, Name: "east", Reaction: time.Second, Cards: cards("1RFO 2RFO 3RFO")}
	at(t, classic(), func(_ *testing.T, p *person, s *staged) {
		s.becomes(nil, won)
		p.Sees("east took 1 filled oval, 2 filled ovals, 3 filled ovals in 1.0 s")
	})
	at(t, classic(), func(_ *testing.T, p *person, s *staged) {
		s.becomes(nil, won)
		p.Sees("east took 1 red filled oval, 2 red filled ovals, 3 red filled ovals")
		s.becomes(nil, eastWon)
		p.Sees("east took a set in 2.4 s  ")
	}, preference{settings.Cue, settings.On})
}

func TestARivalsMistakeDoesNotReadLikeAVote(t *testing.T) {
	at(t, classic(), func(_ *testing.T, p *person, s *staged) {
		s.becomes(nil, engine.News{Kind: engine.Wrong, Seat: 1, Name: "east", Why: "two are purple, one is red"})
		p.Sees("east was wrong: two are purple, one is red.")
	})
}

func TestASpectatorIsToldSoAndAskedNothing(t *testing.T) {
	startup := tactical()
	startup.View.Startup = true
	for _, snap := range []table.Snapshot{lobby(), classic(), tactical(), startup} {
		snap.View.You, snap.View.Can = engine.NoSeat, nil
		at(t, snap, func(_ *testing.T, p *person, _ *staged) {
			p.Sees("You are watching.")
			p.SeesNo("your hand")
		})
	}
}

func TestNoRaceIsAnnouncedWhileTheDeckIsSealed(t *testing.T) {
	snap := tactical()
	snap.View.Phase, snap.View.Startup, snap.View.Board, snap.View.Seats[0].Hand = engine.Dealing, true, nil, nil
	at(t, snap, func(_ *testing.T, p *person, _ *staged) {
		p.Sees("Shuffling")
		p.SeesNo("FREE FOR ALL")
	})
}

func TestTheDailyPuzzleHasNoDeck(t *testing.T) {
	snap := classic()
	snap.View.Rules.Mode, snap.View.Rules.Daily = engine.Puzzle, "2026-01-01"
	at(t, snap, func(_ *testing.T, p *person, _ *staged) {
		p.Sees("0:00")
		p.SeesNo("deck")
	})
}

func TestALongReasonIsNotCutOff(t *testing.T) {
	rules := engine.Rules{Mode: engine.Ghost}
	why := rules.Why(cards("1RFO 2RFO 1GFO 2GFO 1PFO 2PSO"))
	require.Greater(t, len(why), 70)
	at(t, classic(), func(t *testing.T, p *person, s *staged) {
		s.becomes(nil, engine.News{Kind: engine.Wrong, Why: why})
		assert.Contains(t, strings.Join(strings.Fields(p.Text()), " "), "Not a set: "+why+".")
	})
}
