package verify

import (
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"lanset/engine"
	"lanset/internal/evening"
	"lanset/ui/internal/phrase"
)

// Set is the Reader for Set.
func Set(transcript []byte) (r Reading, err error) {
	e, err := evening.Read(transcript, nil)
	if errors.Is(err, engine.ErrOtherGame) {
		err = OtherGame("is not of Set: check it with that game's own verify")
	}
	if err != nil {
		return r, err
	}
	r.Proof, r.Unfinished = e.Proof, e.Unfinished()
	for _, game := range e.Games {
		r.Scores += scores(game.View)
	}
	for i, seat := range e.Games[len(e.Games)-1].View.Seats {
		if key := e.Peers[e.Last.Seats[i].Peer].Key; !seat.Removed {
			r.Players = append(r.Players, Player{seat.Name, hex.EncodeToString(key[:]), seat.Score})
		}
	}
	return r, nil
}

func scores(view engine.View) string {
	var winners []int
	ending := " (unfinished)"
	if view.Result != nil {
		winners, ending = view.Result.Winners, phrase.If(view.Result.Early, " (ended early)")
	}
	text := fmt.Sprintf("game %d: %s%s\n", view.Game, view.Rules.Summary(), ending)
	for i, seat := range view.Seats {
		if seat.Played || view.Phase == engine.Lobby {
			remarks := phrase.If(seat.Team > 0, fmt.Sprintf(" (team %d)", seat.Team)) +
				phrase.If(slices.Contains(winners, i), " (winner)") + phrase.If(seat.Bot != "", " (bot)")
			text += fmt.Sprintf("%5d  %s%s\n", seat.Score, seat.Name, remarks)
		}
	}
	return text
}
