package plain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui"
	"lanset/ui/internal/history"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

// listedGames is how many games "replay" reads out.
const listedGames = 10

// A moment is something that happened in a saved game, and the table just after it.
type moment struct {
	news  []engine.News
	after model.Table
}

// Replay reads a transcript out, a moment at a time.
func Replay(ctx context.Context, in io.Reader, out io.Writer, transcript []byte) error {
	return converse(ctx, in, out, ui.Options{}, func(ctx context.Context, c *console) error { return c.replay(ctx, transcript, 0) })
}

// replayFromHistory counts the games back from the latest.
func (c *console) replayFromHistory(ctx context.Context, text string) error {
	games := slices.Clone(history.Load(ctx, c.opts.GamesDir).Report.History)
	slices.Reverse(games)
	if n, _ := strconv.Atoi(strings.Join(words(text), "")); n >= 1 && n <= len(games) {
		transcript, err := history.ReadTranscript(games[n-1].File)
		if err != nil {
			return err
		}
		if err = c.replay(ctx, transcript, games[n-1].Number); err == nil {
			c.say("Home.")
		}
		return err
	}
	for i, g := range games[:min(len(games), listedGames)] {
		c.sayf("Game %d: %s, %s, %s with %s.", i+1, g.Title, g.Ended.Local().Format("2 January"), g.Outcome(), phrase.Count(g.Sets, "set"))
	}
	if len(games) == 0 {
		return errors.New("you have no finished game to replay")
	}
	c.sayf("Type replay and a number from 1, the latest, to %d.", len(games))
	return nil
}

// moments lists one game of a transcript, or with 0, all that it holds.
func moments(transcript []byte, game int) (all []moment, err error) {
	_, err = table.Replay(transcript, func(f table.Frame) {
		now := model.Of(table.Snapshot{View: f.Match.View(engine.NoSeat, nil), Clock: f.Step.At, Ready: true})
		switch last := len(all) - 1; {
		case game > 0 && now.View.Game != game, now.View.Phase == engine.Lobby:
		case len(f.News) > 0:
			all = append(all, moment{f.News, now})
		case last >= 0: // such as the cards that refill the board
			all[last].after = now
		}
	})
	if errors.Is(err, table.ErrUnfinished) {
		err = nil
	}
	if err == nil && len(all) == 0 {
		err = errors.New("the transcript holds no game")
	}
	return all, err
}

func (c *console) replay(ctx context.Context, transcript []byte, game int) error {
	all, err := moments(transcript, game)
	if err != nil {
		return fmt.Errorf("cannot replay that: %w", err)
	}
	const help = "Press Enter for the next step. Or type previous, a step's number, last, board, score, or back."
	c.sayf("Replay of %s, in %s. %s", all[0].after.View.Rules.Summary(), phrase.Count(len(all), "step"), help)
	c.sayMoment(all, 0)
	for at := 0; ; {
		line, err := await(ctx, c.keyboard.next())
		if err = cmp.Or(err, stops(words(line))); errors.Is(err, errBack) {
			return nil
		} else if err != nil {
			return err
		}
		word, now := strings.Join(words(line), " "), all[at].after
		to, moves := map[string]int{"": at + 1, "n": at + 1, "next": at + 1, "p": at - 1, "previous": at - 1, "first": 0, "last": len(all) - 1}[word]
		if n, err := strconv.Atoi(word); err == nil {
			to, moves = n-1, true
		}
		switch {
		case moves && (to < 0 || to >= len(all)):
			c.sayf("The steps are 1 to %d. Type back to leave the replay.", len(all))
		case moves:
			at = to
			c.sayMoment(all, at)
		case word == "b" || word == "board":
			board := model.FaceUp(now.View.Board)
			c.say(sentence(phrase.Join(": ", "Board, "+phrase.Count(len(board), "card"), inWords(board))))
		case word == "s" || word == "score":
			c.sayf("Scores: %s.", standings(now))
		default:
			c.say(help)
		}
	}
}

func (c *console) sayMoment(all []moment, at int) {
	c.sayf("Step %d:", at+1)
	for _, news := range all[at].news {
		switch news.Kind {
		case engine.Won:
			c.sayf("%s takes %s, in %s.", news.Name, inWords(news.Cards), seconds(news.Reaction))
		case engine.Chat:
			c.say(news.Name + " says: " + news.Text)
		default:
			c.say(news.Text)
		}
	}
}
