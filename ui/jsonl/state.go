package jsonl

import (
	"encoding/hex"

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
	Web       bool              `json:"web"`
	Games     []gameLine        `json:"games"`
	Result    *resultLine       `json:"summary,omitempty"` // not "result", which in a verdict is a string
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
}

func newStateLine(s model.Table) stateLine {
	v := s.View
	line := stateLine{
		Type: "state", Phase: v.Phase, Step: s.Link.Step, Hash: hex.EncodeToString(s.Link.Hash[:]),
		You: s.Me().Name, Round: v.Round, Deck: v.Deck, Board: cardNames(v.Board), Hand: cardNames(s.Me().Hand),
		Turn: s.Seat(v.Turn).Name, Players: []playerLine{},

		Table: s.Table, ID: hex.EncodeToString(s.Link.ID[:]), Mode: v.Rules.Mode, Game: v.Game, Rounds: v.Rounds,
		Can: orderable(v.Can), Pick: v.Pick, Dealer: s.Seat(v.Dealer).Name, Caller: s.Seat(v.Caller).Name,
		Hint: cardNames(v.Hint), Chain: cardNames(v.Chain), Found: setNames(v.Found), ToFind: v.ToFind,
		Startup: v.Startup, Waiting: s.WaitingFor(), Winners: []string{},

		Rules: v.Next.Flags(), Way: v.Rules.Way().ID, Countdown: v.DealAt > 0, FaceDown: cardNames(s.FaceDown()),
		Queued: s.Queued, Web: v.Guests, Games: gameLines(v.Games), Result: newResultLine(s),
	}
	if v.Result != nil {
		line.Winners = s.Results().Winners
	}
	// The next player cannot act until they have drawn, and a script would try to.
	if !s.Tactical() || v.Beat || v.Phase == engine.Dealing && !v.Took {
		line.Turn = ""
	}
	for _, seat := range v.Seats {
		if !seat.Removed {
			line.Players = append(line.Players, newPlayerLine(seat))
		}
	}
	return line
}

// orderable leaves out the verbs that a table sends by itself, and no line of input can.
func orderable(can []engine.Verb) []engine.Verb {
	verbs := []engine.Verb{}
	for _, verb := range can {
		switch verb {
		case engine.DoNote, engine.DoAutoplay, engine.DoAddGuest, engine.DoMoveGuest, engine.DoGuestStatus, engine.DoServe:
		case engine.DoGuests:
			verbs = append(verbs, doWeb)
		default:
			verbs = append(verbs, verb)
		}
	}
	return verbs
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
		Guest: seat.Guest, Ready: seat.Ready, Warned: seat.Warned, Skipped: seat.Skipped,
		LastRound: seat.LastRound, Games: seat.Games, Points: seat.Points,
	}
}

// cardNames leaves out empty slots and hidden cards. It is never nil, so that JSON
// gets a list.
func cardNames(cards []engine.Card) []string {
	names := []string{}
	for _, card := range model.FaceUp(cards) {
		names = append(names, card.String())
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
