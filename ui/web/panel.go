package web

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

// maxRacers is how many leaders have a line in the chart of a game.
const maxRacers = 8

// panel stands in place of the board.
type panel struct {
	details
	Kind    string        `json:"kind"`
	Title   string        `json:"title"`
	Text    string        `json:"text,omitempty"`
	Until   time.Duration `json:"until,omitempty"`
	Evening *details      `json:"evening,omitempty"`
}

// details is what a panel or a sheet holds under its title.
type details struct {
	At       string    `json:"at,omitempty"`
	Top      []player  `json:"top,omitempty"`
	Feats    []feat    `json:"feats,omitempty"`
	Race     []racer   `json:"race,omitempty"`
	Grids    []grid    `json:"grids,omitempty"`
	Commands []command `json:"commands,omitempty"`
}

type feat struct {
	Label   string          `json:"label"`
	Text    string          `json:"text,omitempty"`
	Sets    [][]engine.Card `json:"sets,omitempty"`
	Player  *player         `json:"player,omitempty"`
	Percent *int            `json:"percent,omitempty"`
}

type racer struct {
	Hue    int        `json:"hue"`
	Mark   string     `json:"mark"`
	Points [][2]int64 `json:"points"`
}

type grid struct {
	Head []string   `json:"head"`
	Rows [][]string `json:"rows"`
}

func feats(t model.Table, list []model.Feat) []feat {
	return each(list, func(f model.Feat) feat {
		shown := feat{Label: f.Label, Text: f.Text}
		if f.Cards != nil {
			shown.Sets = append(shown.Sets, f.Cards)
		}
		if f.Seat != engine.NoSeat {
			shown.Player = new(presentPlayer(t, t.Player(f.Seat)))
		}
		return shown
	})
}

func presentGrid(g model.Grid) grid {
	return grid{append([]string{g.Title}, g.Head...), each(g.Rows, func(row model.Row) []string {
		return append([]string{phrase.If(row.Place > 0, fmt.Sprint(row.Place, ". ")) + row.Name}, row.Cells...)
	})}
}

// podium ranks the players of a grid by its first column. It leaves out whoever took no part.
func podium(t model.Table, g model.Grid, unit string) []player {
	placed := slices.DeleteFunc(slices.Clone(g.Rows), func(row model.Row) bool { return row.Place == 0 })
	return each(placed, func(row model.Row) player {
		p := presentPlayer(t, row.Player)
		p.Score, _ = strconv.Atoi(row.Cells[0]) // it is a score
		p.Tags = phrase.Count(p.Score, unit)
		return p
	})
}

func evening(t model.Table) *details {
	board := t.Scoreboard()
	return &details{Top: podium(t, board.Standings, "star"), Feats: feats(t, board.Awards)}
}

func (v *view) raisePanel(t model.Table, from model.Panel) {
	p := &panel{Kind: string(from.Stage), Title: from.Title, Text: from.Text, Until: from.Until}
	v.Panel, p.Feats = p, feats(t, from.Sets)
	for i, row := range from.Standings.Rows { // in the order of v.Players
		p.Kind = "reveal"
		v.Players[i].Gain = phrase.Join(" ", row.Cells[1:]...)
	}
	if from.Trouble {
		p.Kind = "trouble"
	}
	if from.Stage != model.Over {
		return
	}
	r := t.Results()
	p.Kind, p.Title, p.Text, p.Top = "results", r.Headline, r.Next, v.Teams
	if len(v.Teams) == 0 {
		p.Top = podium(t, r.Scores, "point")
	}
	if len(t.View.Standings) > 0 {
		p.Evening = evening(t)
	}
}

// presentSheet has what a page needs only while it has one sheet open.
func presentSheet(t model.Table, at string) *details {
	d := &details{}
	switch kind, seat, _ := strings.Cut(at, " "); kind {
	case "rules", "more":
		d.Commands = rulesForm(t, kind == "more")
	case "evening":
		board := t.Scoreboard()
		d = evening(t)
		d.Feats = append(d.Feats, feat{Label: "Stars", Text: model.Stars})
		games := grid{[]string{"The games"}, each(board.Games, func(text string) []string { return []string{text} })}
		d.Grids = []grid{presentGrid(board.Standings), games}
	case "details":
		d = gameDetails(t)
	case "player":
		index, _ := strconv.Atoi(seat) // any seat may be looked at
		p := t.Player(index)
		d.Commands = each(t.CommandsFor(p), func(c model.Command) command { return presentCommand(t, c) })
		d.picture("Hand", model.FaceUp(p.Hand))
		d.picture("Sets", p.Pile...)
	default:
		return nil
	}
	d.At = at
	return d
}

// picture adds some sets, if there are any.
func (d *details) picture(label string, sets ...[]engine.Card) {
	if len(slices.Concat(sets...)) > 0 {
		d.Feats = append(d.Feats, feat{Label: label, Sets: sets})
	}
}

func gameDetails(t model.Table) *details {
	r := t.Results()
	d := &details{Feats: feats(t, r.Feats), Grids: []grid{presentGrid(r.Scores)}}
	d.picture("Missed: "+phrase.Count(len(r.Missed), "set"), r.Missed...)
	d.Feats = append(d.Feats, feat{Label: strings.Join(r.Details, " · "), Text: phrase.If(r.Hash != "", "hash "+r.Hash)})
	for i, row := range r.Scores.Rows {
		line := racer{Hue: row.Hue, Mark: row.Mark}
		for _, point := range r.Race {
			if point.Seat == row.Index {
				line.Points = append(line.Points, [2]int64{point.At.Milliseconds(), int64(point.Score)})
			}
		}
		if len(line.Points) > 0 && (i < maxRacers || row.You) {
			d.Race = append(d.Race, line)
		}
	}
	return d
}
