package engine

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"lanset/engine/internal/pack"
)

const (
	// Tactical's hands and its startup must fit the deck.
	maxTactical     = 8
	maxTacticalMini = 4
	// maxSealed is the largest deck that Tactical's secret shuffle can carry.
	maxSealed = 104
	// maxPuzzle keeps the claims on a fixed board few enough to find them all.
	maxPuzzle = 16
	// minParty is the smallest board on which three sets are common.
	minParty = 9
	maxTeams = 8
)

// Which games an option has a say in.

func (r Rules) tactical() bool   { return r.Mode == Tactical }
func (r Rules) party() bool      { return r.Mode == Party }
func (r Rules) shared() bool     { return !r.Solo && !r.Sprint }
func (r Rules) sizesBoard() bool { return r.Daily == "" && !r.tactical() }
func (r Rules) takesTeams() bool { return r.shared() && !r.tactical() }
func (r Rules) sharedRace() bool { return r.takesTeams() && !r.party() }

// timed reports whether reactions mean anything. A turn of Tactical is no race.
func (r Rules) timed() bool { return !r.tactical() }

func (r Rules) dealsUnasked() bool {
	return !r.tactical() && !r.fixedBoard() && !r.Sprint && !r.soloPenalties()
}

// fixedBoard reports whether the cards stay when a set is found.
func (r Rules) fixedBoard() bool { return r.Flow() == PuzzleFlow || r.party() }

func (r Rules) soloPenalties() bool { return r.Solo && r.Mode == Classic && !r.Sprint && r.Daily == "" }

// seatLimit is how many can play one game.
func (r Rules) seatLimit() int {
	switch {
	case !r.shared():
		return 1
	case !r.tactical():
		return MaxSeats
	case r.Mini:
		return maxTacticalMini
	}
	return maxTactical
}

func (r Rules) minSeats() int { return choose(r.tactical(), 2, 1) }

// normal fills in what the rules imply, and resets what does not apply, so that
// rules which play alike are equal.
func (r Rules) normal() Rules {
	d := DefaultRules()
	r.Solo = !r.shared()
	if r.Daily != "" && r.Mode == Classic {
		r.Mode = Puzzle
	}
	r = r.withUsualDeck()
	r.Board = choose(r.sizesBoard() && r.Board != r.usualBoard(), r.Board, 0)
	r.IdleTime = choose(r.Solo, d.IdleTime, cmp.Or(r.IdleTime, d.IdleTime))
	r.Version = choose(r.Version == rulesVersion, 0, r.Version)
	r.Forgiving = r.Forgiving && r.soloPenalties()
	r.AutoDeal = choose(r.dealsUnasked(), r.AutoDeal, d.AutoDeal)
	r.Even = r.Even && r.sharedRace()
	r.Teams = choose(r.takesTeams(), r.Teams, 0)
	r.TimeLimit = choose(r.Daily == "" && r.TimeLimit != Off, r.TimeLimit, 0)
	r.Fines = finesAmong(r.Fines)
	if r.party() {
		r.Rounds, r.CallTime = d.Rounds, d.CallTime
	} else {
		r.Boards, r.BoardTime = d.Boards, d.BoardTime
	}
	if !r.tactical() {
		r.Penalty, r.Winnings, r.Pace, r.TurnTime = d.Penalty, d.Winnings, d.Pace, d.TurnTime
		r.Snatch, r.OpenHands, r.OneFeature, r.Fines = false, false, false, nil
	}
	return r
}

// withUsualDeck leaves the two decks that Mini can name to Mini.
func (r Rules) withUsualDeck() Rules {
	d := r.PlayedDeck()
	r.Deck, r.Mini = choose(d == FullDeck || d == MiniDeck, "", d), d == MiniDeck
	return r
}

// Check says why the rules cannot be played, if they cannot. An option that
// does not apply to the mode is no error: it has no effect.
func (r Rules) Check() error {
	n := r.normal()
	n.Fines = r.Fines
	for _, o := range n.Options() {
		// A rule is in range if its own flag would take it.
		if err := o.set(o.Value); err != nil {
			return err
		}
	}
	return cmp.Or(n.checkMix(), n.checkVersion(), n.checkPlayers(), n.checkDaily())
}

func (r Rules) checkMix() error {
	switch d := r.deck(); {
	case r.fourValues() && r.claim() != pack.FourSet:
		return fmt.Errorf("%s needs the one card that completes a pair, and the %s deck has no such card: "+
			"choose full, mini or mega", r.Mode, d.Name)
	case r.tactical() && len(d.Cards) > maxSealed:
		return fmt.Errorf("the %s deck has too many cards for Tactical's secret shuffle: "+
			"choose full, mini or four-mini", d.Name)
	case r.party() && (!r.printedCards() || r.BoardSize() < minParty):
		return fmt.Errorf("a party needs the full or the mini deck, and a board of at least %d", minParty)
	case r.fixedBoard() && r.Board > maxPuzzle:
		return fmt.Errorf("a %s of %d cards has too much to find: choose a board of at most %d",
			choose(r.party(), "party", "puzzle"), r.Board, maxPuzzle)
	}
	return when(r.TurnTime == 0, "turn-time must be a time, such as 30s, or off")
}

func (r Rules) checkPlayers() error {
	switch fits := r.Players == 0 || r.minSeats() <= r.Players && r.Players <= r.seatLimit(); {
	case r.Solo && r.tactical():
		return errors.New("a game of Tactical needs two players, so it cannot be played alone: play against bots")
	case fits:
		return nil
	case r.Solo:
		return fmt.Errorf("a solo game has one player, not %d", r.Players)
	}
	game := choose(r.Mini, "with the mini deck Tactical", "a game of Tactical")
	return fmt.Errorf("%s is for 2 to %d players, not %d", game, r.seatLimit(), r.Players)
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
