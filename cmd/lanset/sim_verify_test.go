package main

import (
	"testing"

	"lanset/engine"
)

// The two games share their opener's key and rules, and so their ID.
func TestVerifyShowsATableThatItsOpenerPlayedAgain(t *testing.T) {
	played, replayed := transcriptFile(t, miniGame(t, engine.Classic, 3)), transcriptFile(t, miniGame(t, engine.Classic, 2))
	runLanset(t, "", "verify", played, replayed).failsWith(t, exitFailed, "they part at step")
}
