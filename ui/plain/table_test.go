package plain

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui"
	"lanset/ui/internal/tabletest"
)

func TestLobbyBotsChatAndRematch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lan := tabletest.New(t, 1)
		p := sitAt(t, lan.Open("p1", "kitchen", rules(t, hosted, "mini")))
		assert.Regexp(t, `Player 1: p1, you.\nClassic, mini deck: Every card is filled.*\nAny player can start the game. Type start`, p.heard())
		watcher := sitAt(t, lan.Join("p2", p.session, true))
		assert.Contains(t, watcher.heard(), "Watching kitchen: Classic, mini deck.")

		assert.Equal(t, "hard bot joined.\n", p.types("Add bot HARD"))
		assert.Contains(t, p.types("bot clever"), "choose easy, normal, hard")
		assert.Equal(t, "hard bot left.\n", p.types("remove ha"))
		p.enters("bot easy")
		assert.Contains(t, p.types("handicap easy bot 2,5 seconds"), "now wait 2.5s")
		assert.Equal(t, "Player 1: p1, you.\nPlayer 2: easy bot, handicap 2.5 seconds.\n", p.types("who"))
		p.enters("SAY :) Hello \x1b[2J there")
		assert.Contains(t, watcher.heard(), "p1 says: :) Hello [2J there\n")

		help := p.types("?")
		assert.Contains(t, help, "start: ")
		assert.NotContains(t, help, "discard")
		p.enters("start")
		playOut(t, p)
		assert.Contains(t, watcher.heard(), "p1 wins with ")
		assert.Contains(t, p.types("again"), "Board, 12 cards:\n1: ")
		assert.Contains(t, p.types("players"), "p1, you, 1 game won.")
		p.enters("leave")
		assert.NoError(t, <-p.ended)
	})
}

func TestVotes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p1, p2 := pair(t, "")
		p2.heard()
		p1.enters("hint")
		assert.Equal(t, "p1 asks for a hint.\n", p2.heard())
		card := p1.view().Claims()[0][0]
		assert.Equal(t, "Hint: card "+p2.spell(card)+": "+card.Words()+".\n", p2.types("hint"))

		board := p1.types("board")
		p1.enters("pause")
		assert.Contains(t, p2.types("p"), "The game is paused.")
		for _, line := range []string{"board", "red", "1", "find 2"} {
			assert.Contains(t, p1.types(line), "The cards are hidden.")
		}
		p2.enters("go on")
		assert.Equal(t, "The game goes on.\n", p1.types("resume"))
		assert.Equal(t, board, p1.types("board"))

		p1.enters("call")
		p1.waits(5 * time.Second)
		assert.Contains(t, p1.heard(), "named no set in time. Score -1.")
		p1.enters("n")
		assert.Equal(t, "You have voted for that already.\n", p1.types("none"))
		p2.enters("n")
		assert.Contains(t, p1.types("kick 2"), "You vote to put p2 out.")
		p1.enters("end")
		assert.Contains(t, p2.types("end"), "Final scores: you, 0; p1, -1.")
		assert.Contains(t, p1.types("missed"), card.Words())
		assert.Contains(t, p1.types("log"), "The game was ended by vote.")
	})
}

func TestNoMajority(t *testing.T) {
	for choice, want := range map[string]string{"carry on": "No longer waiting.", "End here": "Final scores: "} {
		inBubble(t, choice, func(t *testing.T) {
			p1, p2 := pair(t, "")
			assert.Contains(t, p1.types(choice), "does not call for that")
			board := p1.types("b")
			p2.session.Cut(true)
			p1.enters("say anyone?")
			p1.waits(10 * time.Second)
			assert.Contains(t, p1.heard(), "Type carry on to carry on without them")
			p1.enters(choice)
			p1.waits(3 * time.Second)
			assert.Contains(t, p1.heard(), want)
			if choice == "carry on" {
				assert.Equal(t, board, p1.types("b"))
			}
		})
	}
}

func TestInputIsForgiving(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := sitAt(t, tabletest.New(t, 1).Open("p1", "kitchen", rules(t, hosted, "players 1 auto-deal 0")))
		for _, spell := range []func([]engine.Card) string{
			func(set []engine.Card) string { return "  " + strings.ReplaceAll(p.spell(set...), " ", ",") + "." },
			func(set []engine.Card) string { return "Set! " + p.spell(set[:2]...) + " and " + p.spell(set[2]) },
			func(set []engine.Card) string { return strings.ToLower(set[0].String()) + "\t" + p.spell(set[1:]...) },
			func(set []engine.Card) string {
				return strings.Map(func(r rune) rune { return max(r+'０'-'0', '\uff0c') }, p.spell(set...))
			},
		} {
			line := spell(p.view().Claims()[0])
			assert.Contains(t, p.types(line), "You take ", line)
		}
		cards := reach(p.view())
		one, two := p.spell(cards[0]), p.spell(cards[1])
		for line, want := range map[string]string{
			"":                                     "Type the numbers of 3 cards",
			one:                                    cards[0].Words(),
			one + " " + two:                        "3 cards on one line",
			one + " " + one + " " + two:            "is named twice",
			p.spell(cards[:4]...):                  "a claim is the numbers of 3 cards",
			"159":                                  "put spaces between the numbers",
			"1x 2 3":                               `"1x" is not a card's number`,
			"baord":                                "Did you mean board?",
			"end of the day":                       "Not understood",
			"red green":                            "No such card.",
			"discard " + one:                       "Only Tactical has",
			"rules":                                "FatPhil",
			strings.Repeat("x", maxLine) + " quit": "Not understood",
		} {
			assert.Contains(t, p.types(line), want)
		}
		require.Equal(t, 4, p.view().Seats[0].Score, "none of that cost anything")

		red := p.types("Red")
		assert.Regexp(t, `^Board, \d of 12 cards:`, red)
		for _, card := range cards {
			assert.Equal(t, card.Word(engine.Colour) == "red", strings.Contains(red, card.Words()))
		}
		p.keyboard.Close()
		assert.NoError(t, <-p.ended)
	})
}

func TestAFullTableIsAnError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lan := tabletest.New(t, 1)
		host := sitAt(t, lan.Open("p1", "kitchen", rules(t, hosted, "tactical mini players 2"), engine.Easy))
		late := sitAt(t, lan.Join("p2", host.session, false))
		assert.ErrorContains(t, <-late.ended, "under way")
	})
}

func FuzzLine(f *testing.F) {
	for _, seed := range []string{"1 2 3", "say  ß", "host tactical --penalty=forfeit 2 bots table a b", "İ end\u3000here", "2gsd,１", "= -"} {
		f.Add(seed)
	}
	commands := (&visit{}).commands()
	f.Fuzz(func(t *testing.T, line string) {
		if _, rest, ok := lookUp(commands, line); ok {
			assert.Contains(t, line, rest)
		}
		isFilter(engine.MegaDeck, line)
		assert.False(t, nearly(line+"xyz", "board"))
		numbers := numbering{cards: []engine.Card{0, 1, 2, 3}}
		cards, _ := numbers.parse(line, numbers.cards[1:])
		assert.Subset(t, numbers.cards[1:], cards)
		for _, kind := range []tableKind{hosted, againstBots, alone} {
			if setup, err := parseSetup(kind, line); err == nil {
				assert.NoError(t, setup.Rules.Check())
			}
		}
	})
}

// pupil is a session as a class shapes it.
type pupil struct{ table.Session }

func (p pupil) Snapshot() table.Snapshot {
	snap := p.Session.Snapshot()
	snap.Addr, snap.View.Rules.Class = "192.0.2.1:7001", true
	return snap
}

func TestAPupilHearsWhoStarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := start(t, ui.Options{Start: pupil{tabletest.New(t, 1).Open("p1", "maths", engine.DefaultRules())}})
		assert.Contains(t, p.everything(), "when your teacher says.")
		assert.NotContains(t, p.everything(), "Others can join")
	})
}
