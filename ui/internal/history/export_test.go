package history

import (
	"math/rand/v2"
	"time"

	"lanset/engine"
	"lanset/internal/pattern"
)

// For the screen's tests.
var Sample = sample

func OfGames(n int) *History { return sumUp(manyGames(n)) }

// manyGames is a player who gets quicker, and is slow to see shapes differ.
func manyGames(n int) []Game {
	random := rand.New(rand.NewPCG(1, 2))
	rivals := []rival{{"北の人", "", 6}, {"[red]east", "", 8}, {"hard bot", engine.Hard, 9}}
	var games []Game
	for i := range n {
		g := Game{Title: "Classic", Ended: time.Date(2026, 3, 1+i, 12, 0, 0, 0, time.Local), Score: 5 + i%7, Rivals: rivals[i%3:]}
		if g.Won = g.Score > 9; i%4 == 3 {
			g.Title, g.Contest, g.Sprint, g.Rivals = "Sprint", "Sprint", true, nil
		}
		for range g.Score {
			differs := uint8(1 + random.IntN(15))
			reaction := time.Duration((4+8*random.Float64()+float64(differs&8))*60/float64(40+i)*1000) * time.Millisecond
			g.Finds, g.Took = append(g.Finds, pattern.Find{Reaction: reaction, Differs: differs}), g.Took+millisOf(reaction)
		}
		games = append(games, g)
	}
	return games
}
