// Package model presents a table to a person: who is there, what has happened,
// what is being waited for, and how the game ended. The screen, the plain mode
// and the JSON lines draw what it returns. It knows no widget and reads no
// clock, and what it returns is plain data.
package model

import (
	"cmp"
	"slices"

	"lanset/consensus/table"
	"lanset/engine"
)

// Table is a snapshot, with the questions that a front end asks of it.
type Table struct{ table.Snapshot }

// Of presents a snapshot.
func Of(snapshot table.Snapshot) Table { return Table{snapshot} }

// Tone says how a text should stand out. Each front end chooses the style.
type Tone string

// The tones.
const (
	Normal Tone = ""
	Quiet  Tone = "quiet"
	Strong Tone = "strong"
	Yours  Tone = "yours" // the player's own success
	Talk   Tone = "talk"  // chat
	Good   Tone = "good"
	Warn   Tone = "warn"
	Bad    Tone = "bad"
)

// Seat returns a seat, or a blank one for NoSeat.
func (t Table) Seat(i int) engine.Seat {
	if i < 0 || i >= len(t.View.Seats) {
		return engine.Seat{}
	}
	return t.View.Seats[i]
}

// Me is the player's own seat, or a blank one for a spectator.
func (t Table) Me() engine.Seat { return t.Seat(t.View.You) }

// Mine reports whether a seat is the player's own.
func (t Table) Mine(seat int) bool { return seat != engine.NoSeat && seat == t.View.You }

// Can reports whether the player may do something now. Why explains a no.
func (t Table) Can(verb engine.Verb) bool { return slices.Contains(t.View.Can, verb) }

// Tactical reports whether the game has turns and hands.
func (t Table) Tactical() bool { return t.View.Rules.Flow() == engine.TacticalFlow }

// UnderWay reports whether a game has begun and is not over.
func (t Table) UnderWay() bool {
	return slices.Contains([]engine.Phase{engine.Dealing, engine.Playing, engine.Paused}, t.View.Phase)
}

// Over reports whether the game has ended.
func (t Table) Over() bool { return t.View.Phase == engine.Over }

// Stuck reports whether the table has no majority.
func (t Table) Stuck() bool { return len(t.Link.Waiting) > 0 }

// Failure is why this peer cannot go on, or nil.
func (t Table) Failure() error { return cmp.Or(t.Link.Halted, t.Err) }

// InClass is true in the lobby of a pupil's table. Only a class takes both the
// start and the bots from a seated player.
func (t Table) InClass() bool {
	v := t.View
	return v.Phase == engine.Lobby && v.You != engine.NoSeat && len(v.Can) > 0 && !t.Can(engine.DoStart) && !t.Can(engine.DoAddBot)
}

// Valid reports whether cards, in any order, are a claim that the player could make.
func (t Table) Valid(cards []engine.Card) bool {
	sorted := slices.Sorted(slices.Values(cards))
	return slices.ContainsFunc(t.View.Claims(), func(claim []engine.Card) bool {
		return slices.Equal(slices.Sorted(slices.Values(claim)), sorted)
	})
}

// KeepsSets reports whether won sets may stay in view. In Tactical that would be
// looking through the piles.
func (t Table) KeepsSets() bool { return !t.Tactical() || t.View.Rules.Winnings == "open" || t.Over() }

// FaceDown lists the cards that lie face down in Memory. A hint turns its card up.
func (t Table) FaceDown() (cards []engine.Card) {
	for slot, down := range t.View.FaceDown {
		if card := t.View.Board[slot]; down && card != engine.NoCard && !slices.Contains(t.View.Hint, card) {
			cards = append(cards, card)
		}
	}
	return cards
}

// FaceUp leaves out empty slots and hidden cards.
func FaceUp(cards []engine.Card) []engine.Card {
	return slices.DeleteFunc(slices.Clone(cards), func(card engine.Card) bool { return card == engine.NoCard })
}
