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
	Counts  bool        `json:"counts"`
	TimeUp  bool        `json:"time_up"`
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

type standingLine struct {
	Name  string `json:"name"`
	Place int    `json:"place"`
	Stars int    `json:"stars"`
}

type awardLine struct {
	Title string `json:"title"`
	Name  string `json:"player"`
	Why   string `json:"why"`
}

type classLine struct {
	Game        int  `json:"game"`
	Total       int  `json:"total"`
	Place       int  `json:"place"`
	Of          int  `json:"of"`
	TeacherAway bool `json:"teacher_away"`
}

type teamLine struct {
	Team  int `json:"team"`
	Score int `json:"score"`
	Place int `json:"place"`
}

type findLine struct {
	Cards   []string `json:"cards"`
	Players []string `json:"players"`
}

// newResultLine is nil until the game is over.
func newResultLine(t model.Table) *resultLine {
	r := t.View.Result
	if r == nil {
		return nil
	}
	feat := func(f *engine.Feat) *featLine {
		if f == nil {
			return nil
		}
		return &featLine{t.Seat(f.Seat).Name, t.Seat(f.Rival).Name, cardNames(f.Cards), ms(f.Time)}
	}
	return &resultLine{
		TookMS: ms(r.Took), Early: r.Early, Lost: r.Lost, Record: r.Record, Counts: r.Counts, TimeUp: r.TimeUp,
		Fastest: feat(r.FastestSet), Closest: feat(r.Closest), Missed: each(r.Missed, cardNames),
		Race: each(r.Race, func(p engine.Point) pointLine { return pointLine{ms(p.At), t.Seat(p.Seat).Name, p.Score} }),
	}
}
