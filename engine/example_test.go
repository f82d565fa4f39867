package engine_test

import (
	"fmt"
	"log"
	"time"

	"lanset/engine"
	"lanset/engine/game"
)

// One player takes one set, from a deck that nobody shuffled.
func ExampleMatch() {
	rules := engine.DefaultRules()
	rules.Players = 1
	match, err := engine.New(rules)
	if err != nil {
		log.Fatal(err)
	}
	match.Roster([]game.Peer{{Name: "north"}}, 0)

	want, _ := match.Want()
	var faces []int
	for _, draw := range want.Draws {
		faces = append(faces, draw.Position)
	}
	match.Deal(faces, 0)

	view := match.View(0, nil)
	body, _, err := match.Prepare(0, engine.Action{Verb: engine.DoClaim, Cards: view.Claims()[0]}, nil)
	if err != nil {
		log.Fatal(err)
	}
	match.Apply(game.Move{Peer: 0, Body: body, Race: view.Race, At: 2500 * time.Millisecond})
	for _, news := range match.TakeNews() {
		fmt.Println(news.Text)
	}
	// Output:
	// north joined.
	// The game begins.
	// north found a set in 2.5 s.
}
