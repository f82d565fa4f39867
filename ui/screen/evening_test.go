package screen

import (
	"slices"
	"strings"
	"testing"
	"time"

	"lanset/engine/game"

	"lanset/consensus/driver"
	"lanset/engine/seats"

	"github.com/gdamore/tcell/v2"
	qrcode "github.com/skip2/go-qrcode"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui"
	"lanset/ui/internal/tabletest"
)

func TestAnEveningAtOneTable(t *testing.T) {
	bubble(t, func(t *testing.T) {
		lan, rules := tabletest.New(t, 1), engine.DefaultRules()
		rules.Mini, rules.Countdown = true, 3*time.Second
		host := lan.Open("north", "den", rules)
		north := starts(t, ui.Options{Start: host})
		east := starts(t, ui.Options{Start: lan.Join("east", host, false)})
		east.WaitsFor("2 players", 5*time.Second)

		east.Types("n")
		east.Presses(tcell.KeyCtrlU)
		east.Types("west")
		east.Presses(tcell.KeyEnter)
		north.WaitsFor("west", time.Second)

		north.Presses(tcell.KeyEnter)
		east.WaitsFor("Game 1", time.Second)
		assert.Empty(t, host.Snapshot().View.Board, "the cards wait for the countdown")
		for host.Snapshot().View.Phase != engine.Over {
			require.Less(t, host.Snapshot().Clock, time.Hour)
			if north.Waits(time.Second); len(host.Snapshot().View.Claims()) > 0 {
				v := host.Snapshot().View
				north.Types(keysFor(v, v.Claims()[0]))
			} else {
				north.Types("+")
				east.Types("+")
			}
		}
		east.Types("r")
		east.Sees("north wins", "The race") // that key was meant for a card
		east.SeesNo("hash")
		east.Presses(tcell.KeyCtrlG)
		east.WaitsFor("Final hash", 5*time.Second)
		east.Presses(tcell.KeyEscape)
		east.Waits(2 * time.Second)

		east.Presses(tcell.KeyEnter)
		north.WaitsFor("Ready: west", time.Second)
		east.Sees("Enter not ready")
		east.Presses(tcell.KeyEnter)
		north.Waits(time.Second)
		north.SeesNo("Ready: west")

		east.Types("r")
		east.Presses(tcell.KeyRight, tcell.KeyEnter)
		north.WaitsFor("Next: ", time.Second)
		assert.NotEqual(t, rules.Way().ID, host.Snapshot().View.Next.Way().ID)
		north.Types("s")
		assert.Regexp(t, `1  . north +2 +1 +1 +\d+ .*\n +2  . west +1 +0 +1 +0 `, north.Text())
		north.Sees("Game 1", "1st", "2nd")
		north.Presses(tcell.KeyCtrlC)
		require.NoError(t, <-north.done)
		assert.Regexp(t, `^The evening at den, after 1 game:\nnorth: 1st, stars 2`, strings.Join(north.ending.Podium, "\n"))
	})
}

func TestStandingsBetweenRounds(t *testing.T) {
	snap := classic()
	v := &snap.View
	v.Phase, v.Board, v.Round, v.Rounds, v.DealAt = engine.Dealing, nil, 2, 3, 3*time.Second
	v.Seats[1].Score, v.Seats[1].LastRound, v.Seats[1].Place, v.Seats[0].Place = 14, 14, 1, 2
	at(t, snap, func(t *testing.T, p *person, _ *staged) {
		p.Sees("Round 2 of 3", " ▀█ ")
		assert.Regexp(t, `1  . east +14 +\+14 .*\n.* 2  . north +0 `, p.Text())
		p.Waits(time.Second)
		p.Sees("█▀▀")
	})
}

func TestADeadlyCallWaitsForEnter(t *testing.T) {
	at(t, tactical(), func(t *testing.T, p *person, s *staged) {
		p.Types("  ")
		p.Sees("Enter calls Set!")
		assert.Equal(t, 1, strings.Count(p.Lines()[23], "Esc"))
		p.Presses(tcell.KeyEscape, tcell.KeyEnter)
		assert.Empty(t, s.asked())
		p.Types(" ")
		p.Presses(tcell.KeyEnter)
		assert.Equal(t, acts(engine.Action{Verb: engine.DoCall}), s.asked())
	})
}

func TestAnIdlePlayerIsWarnedAndAnyKeyAnswers(t *testing.T) {
	at(t, tactical(), func(t *testing.T, p *person, s *staged) {
		bells := p.Bells()
		s.becomes(func(s *table.Snapshot) {
			s.View.Seats[0].Warned, s.View.TurnUntil, s.View.Can = true, 10*time.Second, append(s.View.Can, engine.DoHere)
		})
		assert.Regexp(t, `Skipped in 10 s`, p.Lines()[22])
		assert.Equal(t, bells+1, p.Bells())
		p.Types("p")
		assert.Equal(t, acts(engine.Action{Verb: engine.DoHere}), s.asked())
	})
}

func TestTheLobbyShowsGuestsTheWay(t *testing.T) {
	const url = "http://192.168.100.200:7380/"
	snap := lobby()
	snap.View.Can = append(snap.View.Can, engine.DoGuests)
	at(t, snap, func(t *testing.T, p *person, s *staged) {
		p.Types("g")
		assert.Equal(t, acts(engine.Action{Verb: engine.DoGuests, On: true}), s.asked())
		s.becomes(func(s *table.Snapshot) { s.View.Guests, s.WebURL, s.View.Seats[1].Guest = true, url, true })
		p.Sees(url, "east  guest")

		code, err := qrcode.New(url, qrcode.Low)
		require.NoError(t, err)
		modules := code.Bitmap()
		for y, row := range modules {
			for x, dark := range row {
				_, style, _ := p.Get(79-len(row)+x, y/2)
				lower, upper, _ := style.Decompose()
				require.Equal(t, map[bool]int32{true: 0, false: 0xffffff}[dark], [2]tcell.Color{upper, lower}[y%2].Hex())
			}
		}
	})
}

func TestTheInspectorShowsWhoIsCutOff(t *testing.T) {
	snap := classic()
	snap.Link.Peers = []consensus.PeerInfo{{Voter: true}, {Voter: true, Silent: 4 * time.Second, RoundTrip: time.Millisecond}}
	at(t, snap, func(t *testing.T, p *person, _ *staged) {
		p.Presses(tcell.KeyCtrlN)
		assert.Regexp(t, `east .* - +not heard lately, voter`, p.Text())
		assert.Equal(t, 1, strings.Count(p.Text(), "present, voter"))
	})
}

func TestABadLinkIsExplainedWhileItLasts(t *testing.T) {
	at(t, classic(), func(_ *testing.T, p *person, s *staged) {
		s.becomes(func(s *table.Snapshot) { s.Link.Trouble = consensus.Returning }, eastWon)
		p.Sees("Asking for your place back")
		s.becomes(func(s *table.Snapshot) { s.Link.Trouble = "" })
		p.SeesNo("Asking for your place back")
	})
}

func TestACrowdIsOfferedAPartyWhoseBoardsAreRevealed(t *testing.T) {
	bubble(t, func(t *testing.T) {
		host := tabletest.New(t, 1).Open("north", "den", engine.DefaultRules(), slices.Repeat([]engine.Level{engine.Easy}, 6)...)
		p := starts(t, ui.Options{Start: host})
		p.WaitsFor("With 7 players, Party fits best", time.Second)
		p.Types("p")
		p.WaitsFor("Any player can start", time.Second)
		p.Presses(tcell.KeyEnter)
		p.WaitsFor("board 1/8 · 0:25 left", time.Second)
		v := host.Snapshot().View
		p.Waits(500 * time.Millisecond)
		p.Types(keysFor(v, v.Claims()[0]))
		p.WaitsFor("You found", time.Second)
		p.WaitsFor("Board 1 of 8: ", 26*time.Second)
		assert.Regexp(t, `You: 0\.\d s`, p.Text())
		assert.Regexp(t, `\d  . north +10 +\+10`, p.Text())
		p.WaitsFor("board 2/8", 10*time.Second)
	})
}

func TestTheNextGameWaitsForWhoeverReadsTheRules(t *testing.T) {
	bubble(t, func(t *testing.T) {
		lan := tabletest.New(t, 1)
		host := lan.Open("north", "den", engine.DefaultRules())
		north, east := starts(t, ui.Options{Start: host}), starts(t, ui.Options{Start: lan.Join("east", host, false)})
		east.WaitsFor("2 players", 5*time.Second)
		east.Types("?")
		north.Waits(time.Second)
		north.Presses(tcell.KeyEnter)
		north.Waits(30 * time.Second)
		north.Sees("Waiting for east to finish reading")
		east.Sees("Keys and rules")
		east.Presses(tcell.KeyEscape, tcell.KeyEnter)
		east.WaitsFor("deck 69", 15*time.Second)
	})
}

func TestADelayIsCountedDown(t *testing.T) {
	at(t, classic(), func(_ *testing.T, p *person, s *staged) {
		p.Types("qwe")
		s.becomes(func(s *table.Snapshot) { s.View.Seats[0].DelayedUntil = 4 * time.Second }, eastWon)
		p.Sees("Yours counts in 4 s", "east took")
		p.Waits(2 * time.Second)
		p.Sees("Yours counts in 2 s")
	})
}

func TestAQRCodeThatNobodyFollowsGetsAdvice(t *testing.T) {
	snap := lobby()
	snap.View.Guests, snap.WebURL = true, "http://192.168.100.200:7380/"
	at(t, snap, func(_ *testing.T, p *person, _ *staged) {
		p.SeesNo("Android")
		p.Waits(30 * time.Second)
		p.Sees("Android", "Camera", "east")
	})
}

func TestOneKeyVouchesAndThePlayerAskedForIsTold(t *testing.T) {
	at(t, classic(), func(t *testing.T, p *person, s *staged) {
		vouch := func(name string, on bool) []table.Intent {
			return []table.Intent{{Seats: &seats.Move{Verb: seats.Vouch, Name: name, On: on}}}
		}
		s.becomes(func(s *table.Snapshot) { s.Reclaims, s.View.Seats[1].Status = []string{"east"}, game.Away })
		p.Sees("Is it east who asks for that seat? If so, press Ctrl-Y; if not, press Ctrl-X.")
		p.Presses(tcell.KeyCtrlY)
		assert.Equal(t, vouch("east", true), s.asked())
		s.becomes(func(s *table.Snapshot) { s.View.Seats[1].Status = game.Present })
		p.SeesNo("Ctrl-Y")
		s.becomes(func(s *table.Snapshot) { s.Reclaims = []string{"north"} })
		p.Sees("Is it you who asks")
		p.Presses(tcell.KeyCtrlX)
		assert.Equal(t, vouch("north", false), s.asked())
	})
}

func TestAPupilReadsTheirPlaceInTheClass(t *testing.T) {
	snap := finished()
	snap.View.Rules.Class, snap.View.Next.Class, snap.View.Can = true, true, []engine.Verb{engine.DoChat}
	snap.Class = &driver.Class{Game: 2, Total: 9, Place: 3, Of: 20}
	at(t, snap, func(_ *testing.T, p *person, s *staged) {
		p.Sees("Game 2", "3rd of 20 with 9 points. Next: Classic, when your teacher says.")
		p.SeesNo("Wins")
		s.becomes(func(s *table.Snapshot) { s.Class = &driver.Class{TeacherAway: true} })
		p.Sees("The teacher is away")
		p.Presses(tcell.KeyEscape)
		for _, refused := range []string{"Rematch", "Rules  ", "bot", "Scoreboard"} {
			p.SeesNo(refused)
		}
	})
}
