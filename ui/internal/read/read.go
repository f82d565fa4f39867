// Package read answers the questions that every front end asks of a snapshot.
package read

import (
	"slices"

	"lanset/engine"
	"lanset/engine/game"
)

// Seat returns a seat, or a blank one for NoSeat.
func Seat(v engine.View, i int) engine.Seat {
	if i < 0 || i >= len(v.Seats) {
		return engine.Seat{}
	}
	return v.Seats[i]
}

// Seated is true of a seat whose player is here, or may come back.
func Seated(seat engine.Seat) bool {
	return !seat.Removed && (seat.Status == game.Present || seat.Status == game.Away)
}

// InClass is true in the lobby of a pupil's table. Only a class takes both the
// start and the bots from a seated player.
func InClass(v engine.View) bool {
	return v.Phase == engine.Lobby && v.You != engine.NoSeat && len(v.Can) > 0 &&
		!slices.Contains(v.Can, engine.DoStart) && !slices.Contains(v.Can, engine.DoAddBot)
}

// Valid reports whether cards, in any order, are a claim that the view holds.
func Valid(v engine.View, cards []engine.Card) bool {
	sorted := slices.Sorted(slices.Values(cards))
	return slices.ContainsFunc(v.Claims(), func(claim []engine.Card) bool {
		return slices.Equal(slices.Sorted(slices.Values(claim)), sorted)
	})
}

// Newest returns the last n of a list, or as many as it has.
func Newest[T any](list []T, n int) []T { return list[len(list)-max(0, min(n, len(list))):] }
