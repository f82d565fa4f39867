package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"
)

const (
	// Tactical's hands and its startup must fit the deck.
	maxTactical     = 8
	maxTacticalMini = 4
	// maxSealed is the largest deck that Tactical's secret shuffle can carry.
	maxSealed = 104
	// maxPuzzle keeps the claims on a puzzle's board few enough to find them all.
	maxPuzzle = 16
	// maxChain is the largest claim that the front ends can lay out as a chain.
	maxChain = 4
	// minTimer keeps a call or a turn from running out before anyone could move.
	minTimer = 50 * time.Millisecond
	maxTimer = time.Hour
)

// The words that each rule takes, with the default first.
var (
	penaltyWords  = []string{"death", "forfeit", "expose"}
	winningsWords = []string{"own", "open", "closed"}
	fineWords     = []string{"think", "miss", "make", "harsh", "gift"}
)

func (r Rules) seatLimit() int {
	switch {
	case r.Solo || r.Sprint:
		return 1
	case r.Mode != Tactical:
		return MaxSeats
	case r.Mini:
		return maxTacticalMini
	}
	return maxTactical
}

func (r Rules) minSeats() int {
	if r.Mode == Tactical {
		return 2
	}
	return 1
}

func (r Rules) soloPenalties() bool {
	return r.Solo && r.Mode == Classic && !r.Sprint && r.Daily == ""
}

// normal fills in what the rules imply, and resets what does not apply, so that
// rules which play alike are equal.
func (r Rules) normal() Rules {
	d := DefaultRules()
	r.Solo = r.Solo || r.Sprint
	if r.Daily != "" && r.Mode == Classic {
		r.Mode = Puzzle
	}
	r.setDeck(r.PlayedDeck())
	if !r.sizesBoard() || r.Board == r.usualBoard() {
		r.Board = 0
	}
	if r.IdleTime == 0 || r.Solo {
		r.IdleTime = d.IdleTime
	}
	if r.Version == rulesVersion {
		r.Version = 0
	}
	r.Forgiving = r.Forgiving && r.soloPenalties()
	if !r.dealsUnasked() {
		r.AutoDeal = d.AutoDeal
	}
	if r.Mode != Tactical {
		r.Penalty, r.Winnings, r.Pace, r.TurnTime = d.Penalty, d.Winnings, d.Pace, d.TurnTime
		r.Snatch, r.OpenHands, r.OneFeature, r.Fines = false, false, false, nil
	}
	r.Fines = append([]string(nil), slices.DeleteFunc(slices.Clone(fineWords), func(f string) bool { return !slices.Contains(r.Fines, f) })...)
	return r
}

// setDeck leaves the two decks that Mini can name to Mini.
func (r *Rules) setDeck(d Deck) {
	r.Deck, r.Mini = d, d == MiniDeck
	if d == FullDeck || d == MiniDeck {
		r.Deck = ""
	}
}

// sizesBoard reports whether Board has a say.
func (r Rules) sizesBoard() bool { return r.Mode != Tactical && r.Daily == "" }

// dealsUnasked reports whether AutoDeal has a say.
func (r Rules) dealsUnasked() bool {
	return r.Mode != Tactical && r.Flow() != PuzzleFlow && r.Daily == "" && !r.Sprint && !r.soloPenalties()
}

// Check says why the rules cannot be played, if they cannot. An option that
// does not apply to the mode is no error: it has no effect.
func (r Rules) Check() error {
	n := r.normal()
	err := cmp.Or(
		checkWord("mode", string(n.Mode), modeWords()),
		checkWord("deck", string(n.PlayedDeck()), deckWords()),
		checkWord("penalty", n.Penalty, penaltyWords),
		checkWord("winnings", n.Winnings, winningsWords),
		roundsSpan.check(n.Rounds),
		checkTimer("call-time", n.CallTime, minTimer, false),
		checkTimer("auto-deal", n.AutoDeal, 0, true),
		checkTimer("pace", n.Pace, 0, false),
		checkTimer("turn-time", n.TurnTime, minTimer, true),
		checkTimer("countdown", n.Countdown, 0, false),
		checkTimer("idle-time", n.IdleTime, minTimer, false),
		boardSpan.check(n.Board),
		n.checkMix(),
		n.checkVersion(),
		n.checkPlayers(),
		n.checkDaily(),
	)
	for _, fine := range r.Fines {
		err = cmp.Or(err, checkWord("fines", fine, fineWords))
	}
	return err
}

func (r Rules) checkMix() error {
	switch d := r.deck(); {
	case d.pack == fourPack && r.claim() != &fourClaim:
		return fmt.Errorf("%s needs the one card that completes a pair, and the %s deck has no such card: choose full, mini or mega", r.Mode, d.name)
	case r.Mode == Tactical && len(d.faces) > maxSealed:
		return fmt.Errorf("the %s deck has too many cards for Tactical's secret shuffle: choose full, mini or four-mini", d.name)
	case r.Flow() == ChainFlow && r.Pick() > maxChain:
		return fmt.Errorf("a chain has room for claims of at most %d cards, not %d", maxChain, r.Pick())
	case r.Flow() == PuzzleFlow && r.Board > maxPuzzle:
		return fmt.Errorf("a puzzle of %d cards has too much to find: choose a board of at most %d", r.Board, maxPuzzle)
	}
	return nil
}

func (r Rules) checkVersion() error {
	oldMode := slices.Contains([]Mode{Classic, Tactical, Chain, Ultra, Puzzle}, r.Mode)
	old := oldMode && r.Deck == "" && r.Board == 0 && r.Countdown == 0 && r.IdleTime == DefaultRules().IdleTime
	return when(r.Version != 0 && (r.Version != 1 || !old), fmt.Sprintf("version %d of the rules has no such game", r.Version))
}

func (r Rules) checkPlayers() error {
	switch fits := r.Players == 0 || r.minSeats() <= r.Players && r.Players <= r.seatLimit(); {
	case r.Solo && r.Mode == Tactical:
		return errors.New("a game of Tactical needs two players, so it cannot be played alone: play against bots")
	case fits:
		return nil
	case r.Solo:
		return fmt.Errorf("a solo game has one player, not %d", r.Players)
	case r.Mode == Tactical && r.Mini:
		return fmt.Errorf("with the mini deck Tactical is for 2 to %d players, not %d", maxTacticalMini, r.Players)
	case r.Mode == Tactical:
		return fmt.Errorf("a game of Tactical is for 2 to %d players, not %d", maxTactical, r.Players)
	}
	return fmt.Errorf("a table seats 1 to %d players, not %d", MaxSeats, r.Players)
}

func (r Rules) checkDaily() error {
	if r.Daily == "" {
		return nil
	}
	if _, err := time.Parse(time.DateOnly, r.Daily); err != nil {
		return fmt.Errorf("the daily puzzle needs a date such as 2026-12-25, not %.20q", r.Daily)
	}
	return cmp.Or(
		when(r.Mode != Puzzle, "the daily puzzle cannot be played in another mode"),
		when(r.PlayedDeck() != FullDeck, "the daily puzzle is the same for everyone, so it uses the full deck"),
		when(r.Rounds != 1, "the daily puzzle is one board, so it has one round"))
}

func checkWord(name, word string, words []string) error {
	return when(!slices.Contains(words, word), fmt.Sprintf("%s must be %s, not %.20q", name, list(words, "or"), word))
}

// numbers is the values that a rule takes: a span, and perhaps one more that has a word.
type numbers struct {
	least, most, wordMeans int
	word, refusal          string
}

var (
	playersSpan = numbers{most: MaxSeats, refusal: "players must be a number from 0 to 32"}
	roundsSpan  = numbers{1, 1000, RoundsEach, "each", "rounds must be from 1 to 1000, or each"}
	boardSpan   = numbers{6, maxBoard, 0, "auto", "board must be from 6 to 21, or auto"}
)

func (s numbers) text(n int) string {
	if s.word != "" && n == s.wordMeans {
		return s.word
	}
	return strconv.Itoa(n)
}

func (s numbers) check(n int) error {
	return when(n != s.wordMeans && (n < s.least || n > s.most), s.refusal)
}

func checkTimer(name string, d, least time.Duration, mayBeOff bool) error {
	text := fmt.Sprintf("%s must be a time from %v to 1h, such as 5s", name, least)
	if mayBeOff {
		text += ", or off"
	}
	return when((d < least || d > maxTimer) && (!mayBeOff || d != Off), text)
}
