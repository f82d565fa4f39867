package plain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/internal/evening"
	"lanset/ui"
	"lanset/ui/internal/history"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

// listedGames is how many games "replay" reads out.
const listedGames = 10

// Replay reads out what evening.Moments returns, a moment at a time.
func Replay(ctx context.Context, in io.Reader, out io.Writer, moments []table.Snapshot) error {
	return converse(ctx, in, out, ui.Options{}, func(c *console) error { return c.replay(moments) })
}

// replayFromHistory counts the games back from the latest.
func (c *console) replayFromHistory(text string) error {
	games := history.Load(c.ctx, c.opts.GamesDir).Played
	slices.Reverse(games)
	if n, _ := strconv.Atoi(squeeze(text)); n >= 1 && n <= len(games) {
		transcript, err := evening.Load(games[n-1].File)
		if err != nil {
			return err
		}
		moments, err := evening.Moments(transcript, games[n-1].Number)
		if err != nil {
			return fmt.Errorf("cannot replay that: %w", err)
		}
		return c.replay(moments)
	}
	for i, g := range games[:min(len(games), listedGames)] {
		c.sayf("Game %d: %s, %s, %s with %s.", i+1, g.Title, g.Ended.Local().Format("2 January"), g.Outcome(),
			phrase.Count(g.Sets, "set"))
	}
	if len(games) == 0 {
		return errors.New("you have no finished game to replay")
	}
	c.sayf("Type replay and a number from 1, the latest, to %d.", len(games))
	return nil
}

func (c *console) replay(moments []table.Snapshot) error {
	const help = "Press Enter for the next step. Or type previous, a step's number, last, board, score, podium, or back."
	begun := func(m table.Snapshot) bool { return m.View.Phase != engine.Lobby }
	moments = moments[max(0, slices.IndexFunc(moments, begun)):]
	c.sayf("Replay of %s, in %s. %s", moments[0].View.Rules.Summary(), phrase.Count(len(moments), "step"), help)
	var err error
	for at, word := 0, "first"; err == nil; word, err = c.listen(c.ctx) {
		to, moves := map[string]int{
			"": at + 1, "n": at + 1, "next": at + 1, "p": at - 1, "previous": at - 1, "first": 0, "last": len(moments) - 1,
		}[word]
		if n, err := strconv.Atoi(word); err == nil {
			to, moves = n-1, true
		}
		switch now := (model.Table{Snapshot: moments[at], Voice: voice}); {
		case moves && (to < 0 || to >= len(moments)):
			c.sayf("The steps are 1 to %d. Type back to leave the replay.", len(moments))
		case moves:
			at, now.Snapshot = to, moments[to]
			c.sayf("Step %d:", at+1)
			for _, news := range model.NewsAt(moments, at) {
				line := now.Line(news)
				c.say(cmp.Or(phrase.If(line.Won, line.Text+inWords(line.Cards)+","+line.After+"."), line.String()))
			}
		case word == "b" || word == "board":
			board := model.FaceUp(now.View.Board)
			c.say(phrase.Join(": ", "Board, "+phrase.Count(len(board), "card"), inWords(board)) + ".")
		case word == "s" || word == "score":
			c.sayf("Scores: %s.", now.ScoreLine())
		case word == "podium":
			c.say(model.Of(moments[len(moments)-1]).Podium()...)
		default:
			c.say(help)
		}
	}
	return err
}
