package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	maxRounds = 1000
	// Tactical's hands and its startup must fit the deck.
	maxTactical     = 8
	maxTacticalMini = 4
	// minTimer keeps a call or a turn from running out before anyone could move.
	minTimer = 50 * time.Millisecond
	maxTimer = time.Hour
)

// The words that each rule takes, with the default first.
var (
	modeWords     = []string{string(Classic), string(Tactical), string(Chain), string(Ultra), string(Puzzle)}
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

func (r Rules) pick() int {
	if r.Mode == Ultra {
		return 4
	}
	return 3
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
	r.Forgiving = r.Forgiving && r.soloPenalties()
	if !r.dealsUnasked() {
		r.AutoDeal = d.AutoDeal
	}
	if r.Mode != Tactical {
		r.Penalty, r.Winnings, r.Pace, r.TurnTime = d.Penalty, d.Winnings, d.Pace, d.TurnTime
		r.Snatch, r.OpenHands, r.OneFeature, r.Fines = false, false, false, nil
	}
	var fines []string
	for _, fine := range fineWords {
		if slices.Contains(r.Fines, fine) {
			fines = append(fines, fine)
		}
	}
	r.Fines = fines
	return r
}

// dealsUnasked reports whether AutoDeal has a say.
func (r Rules) dealsUnasked() bool {
	return r.Mode != Tactical && r.Mode != Puzzle && r.Daily == "" && !r.Sprint && !r.soloPenalties()
}

// Check says why the rules cannot be played, if they cannot. An option that
// does not apply to the mode is no error: it has no effect.
func (r Rules) Check() error {
	n := r.normal()
	err := cause(
		checkWord("mode", string(n.Mode), modeWords),
		checkWord("penalty", n.Penalty, penaltyWords),
		checkWord("winnings", n.Winnings, winningsWords),
		checkRounds(n.Rounds),
		checkTimer("call-time", n.CallTime, minTimer, false),
		checkTimer("auto-deal", n.AutoDeal, 0, true),
		checkTimer("pace", n.Pace, 0, false),
		checkTimer("turn-time", n.TurnTime, minTimer, true),
		n.checkPlayers(),
		n.checkDaily(),
	)
	for _, fine := range r.Fines {
		err = cmp.Or(err, checkWord("fines", fine, fineWords))
	}
	return err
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
	return cause(
		when(r.Mode != Puzzle, "the daily puzzle cannot be played in another mode"),
		when(r.Mini, "the daily puzzle is the same for everyone, so it uses the full deck"),
		when(r.Rounds != 1, "the daily puzzle is one board, so it has one round"))
}

func checkWord(name, word string, words []string) error {
	if slices.Contains(words, word) {
		return nil
	}
	last := len(words) - 1
	return fmt.Errorf("%s must be %s or %s, not %.20q", name, strings.Join(words[:last], ", "), words[last], word)
}

func checkRounds(n int) error {
	if n == RoundsEach || 1 <= n && n <= maxRounds {
		return nil
	}
	return fmt.Errorf("rounds must be from 1 to %d, or each", maxRounds)
}

func checkTimer(name string, d, least time.Duration, mayBeOff bool) error {
	if least <= d && d <= maxTimer || mayBeOff && d == Off {
		return nil
	}
	orOff := ""
	if mayBeOff {
		orOff = ", or off"
	}
	return fmt.Errorf("%s must be a time from %v to 1h, such as 5s%s", name, least, orOff)
}
