// Package trace turns a transcript into a Lamport space-time diagram: one page of
// HTML that needs nothing else, or the same events as JSON lines.
package trace

import (
	"encoding/hex"
	"reflect"
	"slices"
	"strings"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/seats"
	"lanset/internal/evening"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

// Trace is every final step of a sound transcript. Its fields are what the page is made from.
type Trace struct {
	Table      string
	Unfinished bool
	Set        bool     // as opposed to another game
	Lanes      []string // by peer
	Events     []*event // by step
}

// event is one step. docs/transcripts.md describes its fields, which scripts rely on.
type event struct {
	Step   int    `json:"step"`
	Epoch  uint64 `json:"epoch"`
	Kind   string `json:"kind"`
	Peer   int    `json:"peer"`
	Name   string `json:"name"`
	Seq    int    `json:"seq"`
	Race   int    `json:"race"`
	TickUS int64  `json:"tick_us"`
	AtUS   int64  `json:"at_us"`
	Cause  *int   `json:"cause,omitempty"`
	Hash   string `json:"hash"`

	Table      string `json:"table,omitempty"`
	Link       string `json:"link,omitempty"`
	Commitment string `json:"commitment,omitempty"`

	Do       string        `json:"do,omitempty"`
	Text     string        `json:"text,omitempty"`
	Cards    []engine.Card `json:"cards,omitempty"`
	Verdicts []verdict     `json:"verdicts,omitempty"`
	News     []string      `json:"news,omitempty"`
	Notes    []string      `json:"notes,omitempty"`
	Roster   []member      `json:"roster,omitempty"`
	// State is left out while it equals the last one given.
	State *state `json:"state,omitempty"`

	cause origin
}

type member struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Key    string `json:"key"`
}

type verdict struct {
	Player     string        `json:"player"`
	Result     engine.Kind   `json:"result"`
	Cards      []engine.Card `json:"cards,omitempty"`
	ReactionUS int64         `json:"reaction_us"`
	LostTo     *int          `json:"lost_to,omitempty"`
	MarginUS   int64         `json:"margin_us,omitempty"`
}

// state is what a spectator saw.
type state struct {
	Phase   engine.Phase  `json:"phase"`
	Way     string        `json:"way"`
	Pack    engine.Deck   `json:"pack"`
	Game    int           `json:"game"`
	Round   int           `json:"round"`
	Deck    int           `json:"deck"`
	Board   []engine.Card `json:"board"` // an empty slot is "", so that the other cards keep their places
	Players []player      `json:"players"`
}

type player struct {
	Name   string `json:"name"`
	Score  int    `json:"score"`
	Status string `json:"status"`
}

// Read checks a transcript and gathers its steps. An unfinished game can be traced;
// a transcript with a fault cannot.
func Read(transcript []byte) (*Trace, error) {
	t := &Trace{Set: true}
	ahead := map[int]int{} // by seat: the step of its latest call or won set
	var shown *state
	whole, err := evening.Read(transcript, func(f table.Frame) {
		view := f.Match.View(engine.NoSeat, nil)
		e := t.add(f.Step, view.Seats)
		if seat, action, err := engine.DecodeAction(f.Step.Body); err == nil {
			e.Do, e.Text, e.Cards = string(action.Verb), seats.Clean(action.Text, engine.MaxChat), action.Cards
			if action.Verb == engine.DoCall && view.Caller == seat {
				ahead[seat] = e.Step
			}
		}
		// Replay adds a line for each note at the end.
		for _, news := range f.News[:max(0, len(f.News)-len(e.Notes))] {
			e.tell(news, ahead)
		}
		if now := stateOf(view); !reflect.DeepEqual(now, shown) {
			e.State, shown = now, now
		}
	})
	if err != nil {
		return nil, err
	}
	return t.finish(whole.Name, whole.Unfinished()), nil
}

// origin names an event as its peers do.
type origin struct {
	epoch     uint64
	peer, seq int
}

// add tells what a step is in any game, and returns its event.
func (t *Trace) add(step consensus.Step, seated []engine.Seat) *event {
	for peer := len(t.Lanes); peer < len(step.Peers); peer++ {
		name := seats.Clean(step.Peers[peer].Name, seats.MaxName)
		// The name of a peer's first seat tells namesakes apart.
		if i := slices.IndexFunc(seated, func(s engine.Seat) bool { return s.Peer == peer }); i >= 0 {
			name = seated[i].Name
		}
		t.Lanes = append(t.Lanes, name)
	}
	e := &event{
		Step: step.Number, Epoch: step.Epoch, Kind: step.Label, Peer: step.Peer, Name: t.lane(step.Peer), Seq: step.Seq,
		Race: step.Time.Race, TickUS: step.Time.Tick.Microseconds(), AtUS: step.At.Microseconds(),
		Hash: hex.EncodeToString(step.Hash[:]), Link: hex.EncodeToString(step.Link),
		Commitment: hex.EncodeToString(step.Commitment), cause: origin{step.Epoch, step.CausePeer, step.CauseSeq},
	}
	if step.Peer < 0 {
		e.Table = hex.EncodeToString(step.Table[:])
		for i, peer := range step.Peers {
			e.Roster = append(e.Roster, member{t.lane(i), peer.Status.String(), hex.EncodeToString(peer.Key[:])})
		}
	}
	for _, note := range step.Notes {
		e.Notes = append(e.Notes, strings.TrimSpace(t.lane(note.Peer)+" "+note.Text))
	}
	t.Events = append(t.Events, e)
	return e
}

func (t *Trace) lane(peer int) string {
	if peer < 0 || peer >= len(t.Lanes) {
		return ""
	}
	return t.Lanes[peer]
}

// finish links each event to its cause. It runs last, so that it does not depend on the order of the steps.
func (t *Trace) finish(table string, unfinished bool) *Trace {
	t.Table, t.Unfinished = seats.Clean(table, engine.MaxChat), unfinished
	steps := map[origin]*int{}
	for _, e := range t.Events {
		if e.Seq > 0 {
			steps[origin{e.Epoch, e.Peer, e.Seq}] = &e.Step
		}
	}
	for _, e := range t.Events {
		e.Cause = steps[e.cause]
	}
	return t
}

// tell adds a piece of news, and the verdict that it may be.
func (e *event) tell(news engine.News, ahead map[int]int) {
	e.News = append(e.News, phrase.If(news.Kind == engine.Chat, news.Name+": ")+news.Text)
	if !model.IsVerdict(news) {
		return
	}
	v := verdict{Player: news.Name, Result: news.Kind, Cards: news.Cards, ReactionUS: news.Reaction.Microseconds()}
	if rival, ok := ahead[news.Rival]; ok && news.Kind == engine.Late {
		v.LostTo, v.MarginUS = &rival, news.Margin.Microseconds()
	} else if news.Kind == engine.Won {
		ahead[news.Seat] = e.Step
	}
	e.Verdicts = append(e.Verdicts, v)
}

func stateOf(view engine.View) *state {
	s := &state{
		Phase: view.Phase, Way: view.Rules.Way().Name, Pack: view.Rules.PlayedDeck(), Game: view.Game,
		Round: view.Round, Deck: view.Deck, Board: append([]engine.Card{}, view.Board...), Players: []player{},
	}
	for _, seat := range view.Seats {
		s.Players = append(s.Players, player{seat.Name, seat.Score, seat.Status.String()})
	}
	return s
}
