package main

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"io"
	"slices"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/game"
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
}

type verdictLine struct {
	Type   string      `json:"type"`
	Player string      `json:"player"`
	Cards  []string    `json:"cards"`
	Result engine.Kind `json:"result"`

	ReactionMS float64 `json:"reaction_ms"`
	MarginMS   float64 `json:"margin_ms,omitempty"`
	Why        string  `json:"why,omitempty"`
}

// shortLine is every other kind of line.
type shortLine struct {
	Type    string `json:"type"`
	Addr    string `json:"addr,omitempty"`
	Player  string `json:"player,omitempty"`
	Text    string `json:"text,omitempty"`
	Message string `json:"message,omitempty"`
	Path    string `json:"path,omitempty"`
}

// jsonReport prints JSON lines.
type jsonReport struct {
	out       io.Writer
	lastState []byte
}

func marshalLine[T stateLine | verdictLine | shortLine](line T) []byte {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(line) // these types always encode
	return buf.Bytes()
}

// The writer keeps its first error, which the caller gets when it flushes.
func (r *jsonReport) write(line []byte) { _, _ = r.out.Write(line) }

func (r *jsonReport) listening(addr string) {
	r.write(marshalLine(shortLine{Type: "listening", Addr: addr}))
}

func (r *jsonReport) problem(message string) {
	r.write(marshalLine(shortLine{Type: "error", Message: message}))
}

func (r *jsonReport) saved(path string) { r.write(marshalLine(shortLine{Type: "saved", Path: path})) }

func (r *jsonReport) news(n engine.News) {
	switch n.Kind {
	case engine.Won, engine.Wrong, engine.Late, engine.Timeout:
		r.write(marshalLine(verdictLine{
			Type: "verdict", Player: n.Name, Cards: cardNames(n.Cards), Result: n.Kind, Why: n.Why,
			ReactionMS: float64(n.Reaction.Microseconds()) / 1000, MarginMS: float64(n.Margin.Microseconds()) / 1000,
		}))
	default:
		r.write(marshalLine(shortLine{Type: string(n.Kind), Player: n.Name, Text: n.Text}))
	}
}

func (r *jsonReport) state(s table.Snapshot) {
	if line := marshalLine(newStateLine(s)); !bytes.Equal(line, r.lastState) {
		r.lastState = line
		r.write(line)
	}
}

func newStateLine(s table.Snapshot) stateLine {
	v := s.View
	line := stateLine{
		Type: "state", Phase: v.Phase, Step: s.Link.Step, Hash: hex.EncodeToString(s.Link.Hash[:]),
		You: seatName(v, v.You), Round: v.Round, Deck: v.Deck, Board: cardNames(v.Board), Hand: []string{},
		Turn: seatName(v, v.Turn), Players: []playerLine{},

		Table: s.Table, ID: hex.EncodeToString(s.Link.ID[:]), Mode: v.Rules.Mode, Game: v.Game, Rounds: v.Rounds,
		Can: orderable(v.Can), Pick: v.Pick, Dealer: seatName(v, v.Dealer), Caller: seatName(v, v.Caller),
		Hint: cardNames(v.Hint), Chain: cardNames(v.Chain), Found: setNames(v.Found), ToFind: v.ToFind,
		Startup: v.Startup, Waiting: waitingFor(s), Winners: winners(v),
	}
	// The next player cannot act until they have drawn, and a script would try to.
	if v.Rules.Mode != engine.Tactical || v.Beat || v.Phase == engine.Dealing && !v.Took {
		line.Turn = ""
	}
	for i, seat := range v.Seats {
		if i == v.You {
			line.Hand = cardNames(seat.Hand)
		}
		if !seat.Removed {
			line.Players = append(line.Players, newPlayerLine(seat))
		}
	}
	return line
}

// orderable leaves out the verbs that a table sends by itself, and no line of input can.
func orderable(can []engine.Verb) []engine.Verb {
	return slices.DeleteFunc(append([]engine.Verb{}, can...), func(v engine.Verb) bool { return v == engine.DoNote || v == engine.DoAutoplay })
}

func newPlayerLine(seat engine.Seat) playerLine {
	if seat.Dead && seat.Status == game.Present {
		seat.Status = game.Out
	}
	return playerLine{
		Name: seat.Name, Score: seat.Score, Status: seat.Status.String(),
		Bot: seat.Bot, Wins: seat.Wins, Penalties: seat.Penalties, Votes: seat.Votes,
		HandicapMS: seat.Handicap.Milliseconds(), Note: seat.Note, Dead: seat.Dead, Holds: len(seat.Hand),
		Hand: cardNames(seat.Hand), Pile: setNames(seat.Pile), Forfeits: seat.Forfeits, Fines: seat.Fines,
	}
}

func seatName(v engine.View, seat int) string {
	if seat < 0 || seat >= len(v.Seats) {
		return ""
	}
	return v.Seats[seat].Name
}

// waitingFor names the people without whom the table has no majority.
func waitingFor(s table.Snapshot) []string {
	names := []string{}
	for _, peer := range s.Link.Waiting {
		for _, seat := range s.View.Seats {
			if seat.Peer == peer && !seat.Hosted {
				names = append(names, seat.Name)
			}
		}
	}
	return names
}

func winners(v engine.View) []string {
	names := []string{}
	if v.Result != nil {
		for _, seat := range v.Result.Winners {
			names = append(names, seatName(v, seat))
		}
	}
	return names
}

// cardNames leaves out empty slots and hidden cards. It is never nil, so that JSON
// gets a list.
func cardNames(cards []engine.Card) []string {
	names := []string{}
	for _, card := range cards {
		if card != engine.NoCard {
			names = append(names, card.String())
		}
	}
	return names
}

func setNames(sets [][]engine.Card) [][]string {
	names := [][]string{}
	for _, set := range sets {
		names = append(names, cardNames(set))
	}
	return names
}
