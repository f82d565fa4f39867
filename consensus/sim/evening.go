package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"lanset/consensus"
	"lanset/consensus/sim/internal/referee"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/seats"
)

// fullTable is all that Tactical seats with the mini deck. Further guests queue.
const fullTable = 4

// Run plays an evening of Set. An error says which check failed.
func Run(cfg Config) (Report, error) {
	e := newEvening(cfg)
	if cfg.Calm {
		rules := engine.DefaultRules()
		rules.Mode = cmp.Or(cfg.Mode, rules.Mode)
		return e.playBots(rules, engine.Normal)
	}
	if w := e.w; !cfg.Short && e.cfg.Peers <= 12 {
		e.games, e.mishaps = pick(w, 1, 1, 1, 1, 2, 2, 3), pick(w, 0, 1, 1, 2, 3)
		for i := range pick(w, 0, 0, 1, 1, 2, 3) {
			e.seat(fmt.Sprint("g", i+1)).takePhone()
			e.guests++
		}
	}
	e.seats = e.cfg.Peers + e.guests
	if e.cfg.Peers < fullTable && e.seats > fullTable && cfg.Mode == "" && e.w.chance(0.2) {
		e.cfg.Mode, e.seats = engine.Tactical, fullTable
	}
	rules := e.drawRules()
	e.w.tell("The rules: " + rules.Summary())
	e.frame = e.w.playSet(rules, "")
	e.w.onChange = e.show
	return e.play(time.Minute)
}

// Sample plays a game between bots with no faults, and returns its transcript. Unless the
// rules say otherwise, it starts once all the peers are seated.
func Sample(seed uint64, peers int, rules engine.Rules) ([]byte, error) {
	report, err := newEvening(Config{Seed: seed, Peers: peers, Calm: true}).playBots(rules, engine.Hard)
	return report.Transcript, err
}

// evening is some games of Set at one table, the people who play them, and the
// referee who is told all that they do.
type evening struct {
	w             *world
	frame         *table.Frame // of the step that some peer is taking
	cfg           Config
	games, guests int
	seats         int  // that the rules must allow
	mishaps       int  // still to come
	amended       int  // the latest game after which the rules were changed
	kicks         bool // somebody has voted to put a player out
	people        []*person

	facts referee.Facts
	// The steps form a tree, since a table may split. Each is known by its state hash.
	steps map[[32]byte]*entry
	tips  []*entry
}

// entry is a step as the referee will see it.
type entry struct {
	referee.Step
	previous *entry
}

func newEvening(cfg Config) *evening {
	w := newWorld(cfg.Seed, cfg.Log)
	peers := pick(w, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 4, 5)
	if w.chance(0.004) {
		peers = 13 + w.random.IntN(2) // enough for a hub
	}
	if cfg.Calm {
		peers = max(peers, 2) // every mode takes two
	}
	cfg.Peers = cmp.Or(cfg.Peers, peers)
	facts := referee.Facts{Outages: map[string]referee.Spans{}}
	return &evening{w: w, cfg: cfg, games: 1, steps: map[[32]byte]*entry{}, facts: facts}
}

func (e *evening) playBots(rules engine.Rules, level engine.Level) (Report, error) {
	rules.Players = cmp.Or(rules.Players, e.cfg.Peers)
	e.frame = e.w.playSet(rules, level)
	return e.play(stuckAfter)
}

// drawRules picks a way to play and its variants. Most games are short ones.
func (e *evening) drawRules() engine.Rules {
	w, rules := e.w, engine.DefaultRules()
	// try makes some changes, unless the rules refuse them at this table.
	try := func(changes map[string]string) {
		changed, err := rules.With(changes)
		seated := changed
		if seated.Players = e.seats; err == nil && (seated.Players < 2 || seated.Check() == nil) {
			rules = changed
		}
	}
	if e.cfg.Mode != "" {
		rules.Mode = e.cfg.Mode
	} else if w.chance(0.5) {
		try(pick(w, engine.Ways()...).Changes())
	} else {
		try(map[string]string{"mode": pick(w, strings.Fields(usualModes)...)})
	}
	if rules.PlayedDeck() == engine.FullDeck && w.chance(0.9) {
		try(map[string]string{"deck": "mini"})
	}
	if rules.Mode == engine.Tactical && rules.PlayedDeck() == engine.FullDeck && e.cfg.Mode == "" && w.chance(0.8) {
		return e.drawRules() // its proofs are costly
	}
	for _, option := range rules.Options() {
		if choices, ok := quick[option.Name]; ok {
			try(map[string]string{option.Name: pick(w, strings.Fields(choices)...)})
		} else if !slices.Contains([]string{"mode", "deck", "players"}, option.Name) && w.chance(0.2) {
			try(map[string]string{option.Name: pick(w, option.Choices...)})
		}
	}
	if long := rules.PlayedDeck() != engine.MiniDeck || e.cfg.Peers > 3; long && w.chance(0.9) {
		try(map[string]string{"time-limit": "3s"})
	}
	if alone := rules; e.seats == 1 {
		alone.Solo, alone.Forgiving, alone.Sprint = true, w.chance(0.5), w.chance(0.3)
		if alone.Check() == nil {
			return alone
		}
	}
	return rules
}

const usualModes = "classic classic classic puzzle tactical party party"

// quick has choices that keep a game short, in place of a rule's usual ones.
var quick = map[string]string{
	"rounds": "1 1 1 1 1 1 1 1 2 each", "call-time": "1500ms 2s", "auto-deal": "0s 0s 500ms off", "pace": "200ms 1s",
	"turn-time": "off off 1s", "countdown": "0s 0s 300ms", "idle-time": "2s 3s", "boards": "1 2 3", "board-time": "2s",
	"time-limit": "off 3s", "snatch": "true false", "penalty": "death forfeit expose",
}

// play runs the evening, and has the referee judge every table that it led to.
func (e *evening) play(patience time.Duration) (Report, error) {
	w := e.w
	w.checks.onStep = e.note
	report, err := w.play(e.cfg, supervisor{games: e.games, patience: patience})
	if f, ok := errors.AsType[failure](err); ok && f.check == agreement {
		return report, err // there is no one history to judge
	}
	if e.facts.Trouble, e.facts.Skews = w.storm.trouble, w.storm.skews; w.storm.cheat != nil {
		e.facts.Cheat = w.storm.cheat.player
	}
	for _, tip := range e.tips {
		var steps []referee.Step
		for report.Ways = nil; tip != nil; tip = tip.previous {
			if steps = append(steps, tip.Step); tells(tip.News, engine.GameOver) {
				report.Ways = append(report.Ways, tip.View.Rules.Way().ID)
			}
		}
		slices.Reverse(steps)
		if o := referee.Judge(e.facts, steps); o != nil {
			return report, failure{o.Check, o.At, errors.New(o.Why)}
		}
	}
	return report, err
}

// note keeps a step for the referee.
func (e *evening) note(step consensus.Step) {
	news := e.frame.News
	next := &entry{previous: e.steps[e.w.checks.before], Step: referee.Step{
		At: e.w.now, Race: step.Time.Race, Epoch: step.Peer < 0, Seat: engine.NoSeat,
		News: news, View: e.frame.Match.View(engine.NoSeat, nil),
	}}
	for _, p := range e.frame.Match.Players().Queue {
		if p.Wants == nil {
			next.Queue = append(next.Queue, engine.Seat{Name: p.Name, Status: p.Presence(), Guest: p.Kind == seats.Guest})
		}
	}
	if slices.Contains([]string{"move", "timer", "epoch"}, step.Label) {
		next.Clock = step.At // no other step is shown to the game
	}
	if step.Body != nil && e.w.honest(step.Peers[step.Peer]) {
		next.Seat, next.Action, _ = engine.DecodeAction(step.Body)
	}
	e.steps[step.Hash] = next
	e.tips = append(slices.DeleteFunc(e.tips, func(tip *entry) bool { return tip == next.previous }), next)
	for _, item := range news {
		e.w.tell(item.Text)
	}
}

// show passes a change to the screens that a node draws.
func (e *evening) show(n *node) {
	s := n.set().snapshot()
	if !slices.ContainsFunc(e.people, func(p *person) bool { return p.name == n.player }) {
		e.seat(n.player).takeLaptop(n)
	}
	for _, p := range e.people {
		if p.laptop == n {
			if n.leaving {
				p.dropOut()
			}
			n.draw(0, func() {
				if p.drawnBy != nil && p.drawnBy != n.program {
					p.busyUntil = max(p.busyUntil, e.w.now+5*time.Millisecond) // nobody moves as a program starts
				}
				p.drawnBy = n.program
				p.see(s)
			})
		} else if p.phone != nil && p.phone.laptop == n {
			p.phone.push(s)
		}
	}
}
