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
	"lanset/internal/evening"
)

// Trace is every final step of a sound transcript.
type Trace struct {
	table      string
	unfinished bool
	set        bool     // as opposed to another game
	lanes      []string // by peer
	events     []event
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

	Do       string    `json:"do,omitempty"`
	Text     string    `json:"text,omitempty"`
	Cards    []string  `json:"cards,omitempty"`
	Verdicts []verdict `json:"verdicts,omitempty"`
	News     []string  `json:"news,omitempty"`
	Notes    []string  `json:"notes,omitempty"`
	Roster   []member  `json:"roster,omitempty"`
	// State is left out while it equals the last one given.
	State *state `json:"state,omitempty"`
}

type member struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Key    string `json:"key"`
}

type verdict struct {
	Player     string   `json:"player"`
	Result     string   `json:"result"`
	Cards      []string `json:"cards,omitempty"`
	ReactionUS int64    `json:"reaction_us"`
	LostTo     *int     `json:"lost_to,omitempty"`
	MarginUS   int64    `json:"margin_us,omitempty"`
}

// state is what a spectator saw.
type state struct {
	Phase   string   `json:"phase"`
	Way     string   `json:"way"`
	Pack    string   `json:"pack"`
	Game    int      `json:"game"`
	Round   int      `json:"round"`
	Deck    int      `json:"deck"`
	Board   []string `json:"board"`
	Players []player `json:"players"`
}

type player struct {
	Name   string `json:"name"`
	Score  int    `json:"score"`
	Status string `json:"status"`
}

// Read checks a transcript and gathers its steps. An unfinished game can be traced;
// a transcript with a fault cannot.
func Read(transcript []byte) (*Trace, error) {
	r := reader{steps: map[origin]int{}, ahead: map[int]int{}}
	e, err := evening.Read(transcript, r.visit)
	if err != nil {
		return nil, err
	}
	r.trace.table, r.trace.unfinished, r.trace.set = engine.Clean(e.Name, engine.MaxChat), e.Unfinished(), true
	r.linkCauses()
	return &r.trace, nil
}

// Len is the number of steps.
func (t *Trace) Len() int { return len(t.events) }

// origin names an event as its peers do.
type origin struct {
	epoch     uint64
	peer, seq int
}

type reader struct {
	trace  Trace
	steps  map[origin]int // each event's step
	causes []origin       // by event
	ahead  map[int]int    // by seat: the step of its latest call or won set
	shown  *state
}

func (r *reader) visit(f table.Frame) {
	step, view := f.Step, f.Match.View(engine.NoSeat, nil)
	r.nameLanes(step.Peers, view)
	e := r.newEvent(step)

	if seat, action, err := engine.DecodeAction(step.Body); err == nil {
		e.Do, e.Text, e.Cards = string(action.Verb), engine.Clean(action.Text, engine.MaxChat), cardNames(action.Cards)
		if action.Verb == engine.DoCall && view.Caller == seat {
			r.ahead[seat] = step.Number
		}
	}
	// Replay adds a line for each note at the end.
	for _, news := range f.News[:max(0, len(f.News)-len(step.Notes))] {
		r.tell(&e, news)
	}
	if now := stateOf(view); !reflect.DeepEqual(now, r.shown) {
		e.State, r.shown = now, now
	}
	r.trace.events = append(r.trace.events, e)
}

// newEvent tells what a step is in any game.
func (r *reader) newEvent(step consensus.Step) event {
	e := event{
		Step: step.Number, Epoch: step.Epoch, Kind: step.Label, Peer: step.Peer, Name: r.lane(step.Peer), Seq: step.Seq,
		Race: step.Time.Race, TickUS: step.Time.Tick.Microseconds(), AtUS: step.At.Microseconds(),
		Hash: hex.EncodeToString(step.Hash[:]), Link: hex.EncodeToString(step.Link),
		Commitment: hex.EncodeToString(step.Commitment),
	}
	if step.Peer < 0 {
		e.Table = hex.EncodeToString(step.Table[:])
		for i, peer := range step.Peers {
			e.Roster = append(e.Roster, member{r.lane(i), peer.Status.String(), hex.EncodeToString(peer.Key[:])})
		}
	} else {
		r.steps[origin{step.Epoch, step.Peer, step.Seq}] = step.Number
	}
	r.causes = append(r.causes, origin{step.Epoch, step.CausePeer, step.CauseSeq})
	for _, note := range step.Notes {
		e.Notes = append(e.Notes, strings.TrimSpace(r.lane(note.Peer)+" "+note.Text))
	}
	return e
}

// linkCauses runs last, so that it does not depend on the order of the steps.
func (r *reader) linkCauses() {
	for i, cause := range r.causes {
		if step, ok := r.steps[cause]; ok && cause.seq > 0 {
			r.trace.events[i].Cause = &step
		}
	}
}

// nameLanes prefers the name of a peer's first seat, which tells namesakes apart.
func (r *reader) nameLanes(peers []consensus.PeerInfo, view engine.View) {
	for i := len(r.trace.lanes); i < len(peers); i++ {
		name := engine.Clean(peers[i].Name, engine.MaxName)
		if seat := slices.IndexFunc(view.Seats, func(s engine.Seat) bool { return s.Peer == i }); seat >= 0 {
			name = view.Seats[seat].Name
		}
		r.trace.lanes = append(r.trace.lanes, name)
	}
}

func (r *reader) lane(peer int) string {
	if peer < 0 || peer >= len(r.trace.lanes) {
		return ""
	}
	return r.trace.lanes[peer]
}

func (r *reader) tell(e *event, news engine.News) {
	switch news.Kind {
	case engine.Chat:
		e.News = append(e.News, news.Name+": "+news.Text)
		return
	case engine.Won, engine.Wrong, engine.Late, engine.Timeout:
		v := verdict{Player: news.Name, Result: string(news.Kind), Cards: cardNames(news.Cards),
			ReactionUS: news.Reaction.Microseconds()}
		if rival, ok := r.ahead[news.Rival]; ok && news.Kind == engine.Late {
			v.LostTo, v.MarginUS = &rival, news.Margin.Microseconds()
		}
		if news.Kind == engine.Won {
			r.ahead[news.Seat] = e.Step
		}
		e.Verdicts = append(e.Verdicts, v)
	}
	e.News = append(e.News, news.Text)
}

func stateOf(view engine.View) *state {
	s := &state{
		Phase: string(view.Phase), Way: view.Rules.Way().Name, Pack: string(view.Rules.PlayedDeck()),
		Game: view.Game, Round: view.Round, Deck: view.Deck, Board: cardNames(view.Board), Players: []player{},
	}
	for _, seat := range view.Seats {
		s.Players = append(s.Players, player{seat.Name, seat.Score, seat.Status.String()})
	}
	return s
}

// cardNames gives "" for an empty slot, so that the other cards keep their places.
func cardNames(cards []engine.Card) []string {
	names := make([]string, len(cards))
	for i, card := range cards {
		if card != engine.NoCard {
			names[i] = card.String()
		}
	}
	return names
}
