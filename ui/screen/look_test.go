package screen

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/settings"
)

// inked counts the cells of some lines that have a colour in them.
func (p *person) inked(colour int32, from, to int) (cells int) {
	for y := from; y < to; y++ {
		for x := range len([]rune(p.Lines()[0])) {
			_, style, _ := p.Get(x, y)
			if front, back, _ := style.Decompose(); front.Hex() == colour || back.Hex() == colour {
				cells++
			}
		}
	}
	return cells
}

const greenInk = 0x0a9977

// playing is a game of one of the ways to play, with so many cards.
func playing(t *testing.T, way engine.Way, cards int) table.Snapshot {
	snap := classic()
	rules, err := engine.DefaultRules().With(way.Changes())
	require.NoError(t, err)
	snap.View.Rules, snap.View.Next, snap.View.Pick = rules, rules, rules.Pick()
	snap.View.Board = rules.PlayedDeck().Cards()[:cards]
	return snap
}

func TestTheSetJustWonStaysInPictures(t *testing.T) {
	at(t, classic(), func(t *testing.T, p *person, s *staged) {
		x, y := p.keyAt(t, 'v')
		assert.Zero(t, p.inked(greenInk, 19, 22))
		s.becomes(eastTakesASD, eastWon)
		p.Waits(time.Minute)
		assert.Positive(t, p.inked(greenInk, 19, 22))
		assert.Regexp(t, `Last set.*\n.* east .*\n +in 2\.4 s`, p.Text())
		nowX, nowY := p.keyAt(t, 'v')
		assert.Equal(t, [2]int{x, y}, [2]int{nowX, nowY}, "the board holds still")
	})
}

func TestTacticalShowsAWonSetOnlyForAMoment(t *testing.T) {
	at(t, tactical(), func(t *testing.T, p *person, s *staged) {
		x, y := p.keyAt(t, 'v')
		s.becomes(eastTakesASD, eastWon)
		p.Sees("Last set")
		assert.Positive(t, p.inked(greenInk, 19, 22))
		nowX, nowY := p.keyAt(t, 'v')
		assert.Equal(t, [2]int{x, y}, [2]int{nowX, nowY}, "the board holds still")
		p.Waits(6 * time.Second)
		p.SeesNo("Last set")
	})
}

func TestOpenHandsArePicturesWhereThereIsRoom(t *testing.T) {
	snap := tactical()
	snap.View.Seats[1].Hand = cards("1GOO 2GOO 3GOO 1GFD")
	at(t, snap, func(_ *testing.T, p *person, s *staged) {
		for i := range 3 {
			p.SeesNo("(.)")
			p.SeesNo("outline")
			s.becomes(func(s *table.Snapshot) {
				s.View.Seats = append(s.View.Seats, engine.Seat{Name: fmt.Sprint("p", i), Hand: snap.View.Seats[1].Hand})
			})
		}
		p.Sees("(.)(.)(.)")
		p.Resizes(120, 40)
		p.SeesNo("(.)")
		p.SeesNo("outline")
	})
}

func TestEveryWayFitsTheSmallestScreen(t *testing.T) {
	for _, way := range engine.Ways() {
		for _, ascii := range []bool{false, true} {
			snap := playing(t, way, 21)
			at(t, snap, func(t *testing.T, p *person, s *staged) {
				for _, key := range boardKeys {
					p.keyAt(t, key)
				}
				if !ascii {
					p.SeesNo("@")
				}
				if way.Mode != engine.Tactical {
					p.Types("yhnujm"[:snap.View.Pick])
					require.Equal(t, snap.View.Board[15:][:snap.View.Pick], s.asked()[0].Action.Cards, way.ID)
				}
			}, preference{settings.ASCII, fmt.Sprint(ascii)})
		}
	}
}

func TestTheFullestBoardsArePictures(t *testing.T) {
	for _, way := range engine.Ways() {
		most := map[string]int{"mega": 46, "tactical": 35, "four-chain": 21}[way.ID]
		for n := 15; n <= most; n++ {
			snap := playing(t, way, n)
			if v := &snap.View; way.Mode == engine.Chain {
				v.Chain = way.Example
			} else if way.Mode == engine.Tactical {
				v.Seats[0].Hand = engine.FullDeck.Cards()[76:]
			}
			at(t, snap, func(t *testing.T, p *person, _ *staged) {
				assert.NotRegexp(t, `[@=]|red`, p.Text(), "%s with %d cards", way.ID, n)
			})
		}
	}
}

func TestNineCardsLieThreeByThree(t *testing.T) {
	snap := classic()
	snap.View.Rules.Board, snap.View.Board = 9, firstCards(9)
	at(t, snap, func(t *testing.T, p *person, s *staged) {
		p.Types("rqsc")
		assert.Equal(t, []engine.Card{0, 4, 8}, s.asked()[0].Action.Cards)
	})
}

func TestMemoryTurnsUpOnlyOnesOwnPicks(t *testing.T) {
	snap := classic()
	snap.View.Rules.Mode, snap.View.FaceDown = engine.Memory, slices.Repeat([]bool{true}, 12)
	at(t, snap, func(t *testing.T, p *person, s *staged) {
		up := func() int { return strings.Count(p.Text(), "green") }
		assert.Zero(t, up())
		p.Types("aa")
		p.Sees("cannot be put back")
		p.Presses(tcell.KeyBackspace)
		assert.Equal(t, 1, up())
		p.Types("sc")
		assert.Equal(t, acts(claim("1GSS 2GSS 2GFD")), s.asked())
		s.becomes(nil, engine.News{Kind: engine.Wrong, Name: "north"})
		assert.Equal(t, 3, up(), "there is time to see the last one")
		p.Waits(3 * time.Second)
		assert.Zero(t, up())
	}, preference{settings.ASCII, settings.On})
}

func TestPicksFollowAShuffle(t *testing.T) {
	at(t, classic(), func(_ *testing.T, p *person, s *staged) {
		p.Types("q")
		s.becomes(func(s *table.Snapshot) { slices.Reverse(s.View.Board) })
		p.Sees("[V]")
		p.SeesNo("new")
	})
}

func TestScoresGrowOnABigScreen(t *testing.T) {
	snap := classic()
	snap.View.Seats[1].Score = 7
	snap.View.Seats = append(snap.View.Seats, engine.Seat{Name: "p3"}, engine.Seat{Name: "p4"}, engine.Seat{Name: "p5"})
	at(t, snap, func(_ *testing.T, p *person, _ *staged) {
		p.Sees("east 7")
		p.Resizes(120, 40)
		p.Sees("▀▀█", "east", "deck 69")
	})
}
