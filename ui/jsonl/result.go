package jsonl

import (
	"time"

	"lanset/engine"
	"lanset/ui/internal/model"
)

// gameLine is one finished game of the evening.
type gameLine struct {
	Game    int      `json:"game"`
	Name    string   `json:"name"`
	Winners []string `json:"winners"`
	Score   int      `json:"score"`
}

type resultLine struct {
	TookMS  float64     `json:"took_ms"`
	Early   bool        `json:"early"`
	Lost    bool        `json:"lost"`
	Record  bool        `json:"record"`
	Fastest *featLine   `json:"fastest,omitempty"`
	Closest *featLine   `json:"closest,omitempty"`
	Race    []pointLine `json:"race"`
	Missed  [][]string  `json:"missed"`
}

type featLine struct {
	Player string   `json:"player"`
	Rival  string   `json:"rival,omitempty"`
	Cards  []string `json:"cards"`
	MS     float64  `json:"ms"`
}

type pointLine struct {
	AtMS   float64 `json:"at_ms"`
	Player string  `json:"player"`
	Score  int     `json:"score"`
}

func ms(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

func gameLines(games []engine.Played) []gameLine {
	lines := []gameLine{}
	for _, g := range games {
		lines = append(lines, gameLine{g.Number, g.Way, append([]string{}, g.Winners...), g.Score})
	}
	return lines
}

// newResultLine is nil until the game is over.
func newResultLine(t model.Table) *resultLine {
	r := t.View.Result
	if r == nil {
		return nil
	}
	line := &resultLine{TookMS: ms(r.Took), Early: r.Early, Lost: r.Lost, Record: r.Record, Race: []pointLine{}, Missed: setNames(r.Missed)}
	if f := r.FastestSet; f != nil {
		line.Fastest = &featLine{t.Seat(f.Seat).Name, "", cardNames(f.Cards), ms(f.Time)}
	}
	if f := r.Closest; f != nil {
		line.Closest = &featLine{t.Seat(f.Seat).Name, t.Seat(f.Rival).Name, cardNames(f.Cards), ms(f.Time)}
	}
	for _, p := range r.Race {
		line.Race = append(line.Race, pointLine{ms(p.At), t.Seat(p.Seat).Name, p.Score})
	}
	return line
}
