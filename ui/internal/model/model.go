// Package model decides what a person is told about a table: the Panel that stands
// in place of the cards, the Status line, the Commands on offer, each Line of news,
// and the Results. The screen, the plain mode, the JSON lines and the page only draw
// them. It knows no widget and reads no clock, and what it returns is plain data.
package model

import (
	"cmp"
	"slices"
	"time"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/phrase"
)

// Table is a snapshot, with the questions that a front end asks of it.
type Table struct {
	table.Snapshot
	Voice Voice
}

// Voice is how one front end talks. The zero Voice is the page's.
type Voice struct {
	// How says how to give a command, such as "press -" or "type pause".
	How func(engine.Verb) string
	// Spoken spells out what speech would misread, such as "2.5 s".
	Spoken bool
	// NameWidth, if set, is the most cells that a name takes in a sentence.
	NameWidth int
}

func (t Table) how(verb engine.Verb) string {
	if t.Voice.How == nil {
		return "press the button"
	}
	return t.Voice.How(verb)
}

// time words a reaction or a margin.
func (t Table) time(d time.Duration, brief func(time.Duration) string) string {
	if t.Voice.Spoken && d > 0 {
		return phrase.Spoken(d)
	}
	return brief(d)
}

// Of presents a snapshot.
func Of(snapshot table.Snapshot) Table { return Table{Snapshot: snapshot} }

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

// Party reports whether everyone scores on each board, until a bell.
func (t Table) Party() bool { return t.View.Rules.Flow() == engine.PartyFlow }

// Chain reports whether each claim must link on to the one before.
func (t Table) Chain() bool { return t.View.Rules.Flow() == engine.ChainFlow }

// UnderWay reports whether a game has begun and is not over.
func (t Table) UnderWay() bool {
	return t.View.Phase != "" && t.View.Phase != engine.Lobby && !t.Over()
}

// Shuffling reports whether a round has yet to show its first cards.
func (t Table) Shuffling() bool { return t.View.Phase == engine.Dealing && len(t.Reach()) == 0 }

// Over reports whether the game has ended.
func (t Table) Over() bool { return t.View.Phase == engine.Over }

// Stuck reports whether the table has no majority.
func (t Table) Stuck() bool { return len(t.Link.Waiting) > 0 }

// Failure is why this peer cannot go on, or nil.
func (t Table) Failure() error { return cmp.Or(t.Link.Halted, t.Err) }

// InClass is true at a table that a teacher runs.
func (t Table) InClass() bool { return t.View.Rules.Class }

// Valid reports whether cards, in any order, are a claim that the player could make.
func (t Table) Valid(cards []engine.Card) bool {
	return slices.ContainsFunc(t.View.Claims(), func(claim []engine.Card) bool {
		return len(claim) == len(cards) && len(Without(claim, cards)) == 0
	})
}

// KeepsSets reports whether won sets may stay in view. In Tactical that would be
// looking through the piles.
func (t Table) KeepsSets() bool { return !t.Tactical() || t.View.Rules.Winnings == "open" || t.Over() }

// FaceDown lists the cards that lie face down in Memory. A hint turns its card up.
func (t Table) FaceDown() (cards []engine.Card) {
	for slot, down := range t.View.FaceDown {
		if down {
			cards = append(cards, t.View.Board[slot])
		}
	}
	return Without(FaceUp(cards), t.View.Hint)
}

// FaceUp leaves out empty slots and hidden cards.
func FaceUp(cards []engine.Card) []engine.Card { return Without(cards, []engine.Card{engine.NoCard}) }

// Without leaves some cards out of a list.
func Without(cards, others []engine.Card) []engine.Card {
	return slices.DeleteFunc(slices.Clone(cards), func(card engine.Card) bool { return slices.Contains(others, card) })
}

// Reach lists the cards that the player could name in a claim.
func (t Table) Reach() []engine.Card {
	return FaceUp(slices.Concat(t.View.Board, t.Me().Hand, t.View.Chain))
}

// Why says what keeps the player from doing something, or "" if nothing does.
func (t Table) Why(verb engine.Verb) string {
	switch refusal := t.View.Refusal(verb); {
	case refusal == nil:
		return ""
	case t.Stuck():
		return "The table is waiting for its majority."
	default:
		return phrase.Sentence(refusal.Error())
	}
}
