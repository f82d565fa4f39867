package web

import (
	"slices"
	"strconv"
	"strings"

	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

// A results page draws the lines of this many leaders, and this many missed sets.
const maxRacers, maxMissed = 8, 3

// panel stands in place of the board.
type panel struct {
	Kind  string     `json:"kind"`
	Title string     `json:"title"`
	Text  string     `json:"text,omitempty"`
	Tone  model.Tone `json:"tone,omitempty"`
	Until float64    `json:"until_ms,omitempty"`
	Feats []feat     `json:"feats,omitempty"`
	Race  []racer    `json:"race,omitempty"`
	Grids []grid     `json:"grids,omitempty"`
}

type feat struct {
	Label string    `json:"label"`
	Text  string    `json:"text,omitempty"`
	Sets  [][]*card `json:"sets"`
}

type racer struct {
	Colour int        `json:"colour"`
	Mark   string     `json:"mark"`
	Points [][2]int64 `json:"points"` // milliseconds, and the score from then on
}

type grid struct {
	Title string     `json:"title"`
	Head  []string   `json:"head"`
	Rows  [][]string `json:"rows"`
}

func presentPanel(t model.Table) *panel {
	trouble, title, text := t.Trouble()
	round, dealAt := t.Countdown()
	switch {
	case trouble == model.NoMajority:
		return &panel{Kind: "trouble", Title: title, Text: text + "\n\nOr whoever is at a laptop can choose to carry on without them."}
	case trouble != "":
		return &panel{Kind: "trouble", Title: title, Text: text}
	case t.InClass():
		return &panel{Kind: "lobby", Title: "You have a seat", Text: "The game starts when your teacher says."}
	case t.View.Phase == engine.Lobby && t.View.Rules.Players > 0:
		return &panel{Kind: "lobby", Title: "Waiting for players", Text: "The game starts with " + phrase.Count(t.View.Rules.Players, "player") + "."}
	case t.View.Phase == engine.Lobby:
		return &panel{Kind: "lobby", Title: "Waiting for players", Text: "Any player can start the game."}
	case t.Over():
		return results(t)
	case t.View.Phase == engine.Paused:
		return &panel{Kind: "paused", Title: "Paused", Text: "The cards are hidden until the table votes to go on.", Until: millis(t.Tally().StartsAt)}
	case t.BetweenRounds():
		standings := grid{Title: "The standings", Head: []string{"Player", "Last round", "Score"}}
		for _, p := range t.Ranking() {
			standings.Rows = append(standings.Rows, []string{p.Name, strconv.Itoa(p.LastRound), strconv.Itoa(p.Score)})
		}
		return &panel{Kind: "countdown", Title: round, Until: millis(dealAt), Grids: []grid{standings}}
	case dealAt > 0:
		return &panel{Kind: "countdown", Title: round, Until: millis(dealAt)}
	case t.View.Phase == engine.Dealing && len(t.View.Board) == 0 && !t.Tactical():
		return &panel{Kind: "countdown", Title: "Shuffling…"}
	}
	return nil
}

func results(t model.Table) *panel {
	r := t.Results()
	if r.Hash != "" {
		r.Details = append(r.Details, "hash "+r.Hash)
	}
	p := &panel{Kind: "results", Title: r.Headline, Tone: r.Tone, Text: strings.Join(r.Details, " · ")}
	for _, h := range []model.Highlight{r.Fastest, r.Closest} {
		if label, text, ok := strings.Cut(h.Text, ": "); ok {
			p.Feats = append(p.Feats, feat{label, text, [][]*card{cards(h.Cards)}})
		}
	}
	if len(r.Missed) > 0 {
		p.Feats = append(p.Feats, feat{Label: "Missed: " + phrase.Count(len(r.Missed), "set"), Sets: sets(r.Missed[:min(len(r.Missed), maxMissed)])})
	}

	times := grid{Title: "Time to a set", Head: []string{"Player", "Fastest", "Median"}}
	for _, player := range t.Ranking() {
		line := racer{Colour: player.Hue, Mark: player.Mark}
		for _, point := range r.Race {
			if point.Seat == player.Index {
				line.Points = append(line.Points, [2]int64{point.At.Milliseconds(), int64(point.Score)})
			}
		}
		if len(line.Points) > 0 && (len(p.Race) < maxRacers || player.You) {
			p.Race = append(p.Race, line)
		}
		if player.Fastest > 0 {
			times.Rows = append(times.Rows, []string{player.Name, phrase.Seconds(player.Fastest), phrase.Seconds(player.Median)})
		}
	}
	evening := grid{Title: "The evening", Head: []string{"Player", "Games", "Points", "Wins"}}
	for _, player := range t.Evening() {
		evening.Rows = append(evening.Rows, []string{player.Name, strconv.Itoa(player.Games), strconv.Itoa(player.Points), strconv.Itoa(player.Wins)})
	}
	games := grid{Title: "The games", Head: []string{}}
	for _, text := range slices.Backward(t.Games()) {
		games.Rows = append(games.Rows, []string{text})
	}
	p.Grids = slices.DeleteFunc([]grid{evening, times, games}, func(g grid) bool { return len(g.Rows) == 0 })
	return p
}
