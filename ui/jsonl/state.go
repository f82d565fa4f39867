package jsonl

import (
	"cmp"
	"encoding/hex"
	"slices"

	"lanset/engine"
	"lanset/engine/game"
	"lanset/ui/internal/model"
)

type stateLine struct {
	Type    string       `json:"type"`
	Phase   engine.Phase `json:"phase"`
	Step    int          `json:"step"`
	Hash    string       `json:"hash"`
	You     string       `json:"you"`
	Round   int          `json:"round"`
	Deck    int          `json:"deck"`
	Board   []string     `json:"board"`
	Hand    []string     `json:"hand"`
	Turn    string       `json:"turn"`
	Players []playerLine `json:"players"`

	Table   string        `json:"table"`
	ID      string        `json:"id"`
	Mode    engine.Mode   `json:"mode"`
	Game    int           `json:"game"`
	Rounds  int           `json:"rounds"`
	Can     []engine.Verb `json:"can"`
	Pick    int           `json:"pick"`
	Dealer  string        `json:"dealer"`
	Caller  string        `json:"caller"`
	Hint    []string      `json:"hint"`
	Chain   []string      `json:"chain"`
	Found   [][]string    `json:"found"`
	ToFind  int           `json:"to_find"`
	Startup bool          `json:"startup"`
	Waiting []string      `json:"waiting"`
	Winners []string      `json:"winners"`

	Rules     map[string]string `json:"rules"`
	Way       string            `json:"way"`
	Countdown bool              `json:"countdown"`
	FaceDown  []string          `json:"face_down"`
	Queued    bool              `json:"queued"`
	Reclaims  []string          `json:"reclaims"`
	Class     *classLine        `json:"class,omitempty"`
	Web       bool              `json:"web"`
	Games     []gameLine        `json:"games"`
	Standings []standingLine    `json:"standings"`
	Awards    []awardLine       `json:"awards"`
	Teams     []teamLine        `json:"teams"`
	Revealed  []findLine        `json:"revealed"`
	// The times are on the game clock, so that a line does not change as they pass.
	OpenedMS float64     `json:"opened_ms"`
	BellMS   float64     `json:"bell_ms"`
	EndMS    float64     `json:"end_ms"`
	Result   *resultLine `json:"summary,omitempty"` // not "result", which in a verdict is a string
}

// playerLine leaves out the extra fields that say nothing.
type playerLine struct {
	Name   string `json:"name"`
	Score  int    `json:"score"`
	Status string `json:"status"`

	Bot        engine.Level  `json:"bot,omitempty"`
	Wins       int           `json:"wins,omitempty"`
	Penalties  int           `json:"penalties,omitempty"`
	Votes      []engine.Verb `json:"votes,omitempty"`
	HandicapMS int64         `json:"handicap_ms,omitempty"`
	Note       string        `json:"note,omitempty"`
	Dead       bool          `json:"dead,omitempty"`
	Holds      int           `json:"holds,omitempty"`
	Hand       []string      `json:"hand,omitempty"`
	Pile       [][]string    `json:"pile,omitempty"`
	Forfeits   int           `json:"forfeits,omitempty"`
	Fines      int           `json:"fines,omitempty"`
	Guest      bool          `json:"guest,omitempty"`
	Ready      bool          `json:"ready,omitempty"`
	Warned     bool          `json:"warned,omitempty"`
	Skipped    bool          `json:"skipped,omitempty"`
	LastRound  int           `json:"last_round,omitempty"`
	Games      int           `json:"games,omitempty"`
	Points     int           `json:"points,omitempty"`
	Place      int           `json:"place,omitempty"`
	Team       int           `json:"team,omitempty"`
	Gentle     bool          `json:"gentle,omitempty"`
	SittingOut bool          `json:"sitting_out,omitempty"`
	Busy       bool          `json:"busy,omitempty"`
	Found      int           `json:"found,omitempty"`
	DelayMS    int64         `json:"delay_ms,omitempty"`
}

func newStateLine(s model.Table) stateLine {
	v, name := s.View, func(seat int) string { return s.Seat(seat).Name }
	noOrder := func(verb engine.Verb) bool { _, known := takes[verb]; return !known }
	line := stateLine{
		Type: "state", Phase: v.Phase, Step: s.Link.Step, Hash: hex.EncodeToString(s.Link.Hash[:]),
		You: s.Me().Name, Round: v.Round, Deck: v.Deck, Board: cardNames(v.Board), Hand: cardNames(s.Me().Hand),
		Turn: name(v.Turn), Players: []playerLine{},

		Table: s.Table, ID: hex.EncodeToString(s.Link.ID[:]), Mode: v.Rules.Mode, Game: v.Game, Rounds: v.Rounds,
		Can: slices.DeleteFunc(each(v.Can, spelt), noOrder), Pick: v.Pick,
		Dealer: name(v.Dealer), Caller: name(v.Caller),
		Hint: cardNames(v.Hint), Chain: cardNames(v.Chain), Found: each(v.Found, cardNames), ToFind: v.ToFind,
		Startup: v.Startup, Waiting: s.WaitingFor(), Winners: each(cmp.Or(v.Result, &engine.Result{}).Winners, name),

		Rules: v.Next.Flags(), Way: v.Rules.Way().ID, Countdown: v.DealAt > 0, FaceDown: cardNames(s.FaceDown()),
		Queued: s.Queued, Reclaims: append([]string{}, s.Reclaims...), Class: (*classLine)(s.Class),
		Web: v.Guests, Result: newResultLine(s),
		OpenedMS: ms(v.Opened), BellMS: ms(v.BellAt), EndMS: ms(v.EndAt),
		Games: each(v.Games, func(g engine.Played) gameLine {
			return gameLine{g.Number, g.Way, append([]string{}, g.Winners...), g.Score}
		}),
		Standings: each(v.Standings, func(p engine.Standing) standingLine { return standingLine{p.Name, p.Place, p.Stars} }),
		Awards:    each(v.Awards, func(a engine.Award) awardLine { return awardLine(a) }),
		Teams:     each(v.Teams, func(t engine.Team) teamLine { return teamLine{t.Number, t.Score, t.Place} }),
		Revealed: each(v.Revealed,
			func(f engine.Find) findLine { return findLine{cardNames(f.Cards), each(f.Seats, name)} }),
	}
	// The next player cannot act until they have drawn, and a script would try to.
	if !s.Tactical() || v.Beat || v.Phase == engine.Dealing && !v.Took {
		line.Turn = ""
	}
	for _, seat := range v.Seats {
		if !s.Over() { // or it would only repeat the scores
			seat.Place = 0
		}
		if !seat.Removed {
			line.Players = append(line.Players, newPlayerLine(seat))
		}
	}
	return line
}

// spelt is what a line calls a verb.
func spelt(verb engine.Verb) engine.Verb {
	if verb == engine.DoGuests {
		return doWeb
	}
	return verb
}

func newPlayerLine(seat engine.Seat) playerLine {
	if seat.Dead && seat.Status == game.Present {
		seat.Status = game.Out
	}
	return playerLine{
		Name: seat.Name, Score: seat.Score, Status: seat.Status.String(),
		Bot: seat.Bot, Wins: seat.Wins, Penalties: seat.Penalties, Votes: seat.Votes,
		HandicapMS: seat.Handicap.Milliseconds(), Note: seat.Note, Dead: seat.Dead, Holds: len(seat.Hand),
		Hand: cardNames(seat.Hand), Pile: each(seat.Pile, cardNames), Forfeits: seat.Forfeits, Fines: seat.Fines,
		Guest: seat.Guest, Ready: seat.Ready, Warned: seat.Warned, Skipped: seat.Skipped,
		LastRound: seat.LastRound, Games: seat.Games, Points: seat.Points, Place: seat.Place,
		Team: seat.Team, Gentle: seat.Gentle, SittingOut: seat.SittingOut, Busy: seat.Busy, Found: seat.Found,
		DelayMS: seat.Delay.Milliseconds(),
	}
}

// each converts a list. What it returns is never nil, so that JSON gets a list.
func each[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, item := range from {
		to[i] = convert(item)
	}
	return to
}

// cardNames leaves out empty slots and hidden cards.
func cardNames(cards []engine.Card) []string { return each(model.FaceUp(cards), engine.Card.String) }
