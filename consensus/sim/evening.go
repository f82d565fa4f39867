package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"lanset/consensus/sim/internal/referee"
	"lanset/consensus/table"
	"lanset/engine"
)

// Run plays an evening of Set. An error says which check failed.
func Run(cfg Config) (Report, error) {
	w, rules := newWorld(cfg.Seed, cfg.Log), engine.DefaultRules()
	peers := pick(w.random, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 4, 4, 5)
	if w.chance(0.005) {
		peers = 13 + w.random.IntN(2) // enough for a hub
	}
	cfg.Peers, rules.Mode = cmp.Or(cfg.Peers, peers), cmp.Or(cfg.Mode, rules.Mode)
	if cfg.Calm {
		return playBots(w, cfg, rules, engine.Normal)
	}
	e := newEvening(w, cfg, rules)
	if !cfg.Short && cfg.Peers <= 12 {
		e.games, e.guests, e.mishaps = pick(w.random, 1, 1, 2, 2, 2, 3), pick(w.random, 0, 0, 1, 1, 2, 3), w.random.IntN(4)
	}
	e.rules = e.drawRules()
	return e.play()
}

// evening is some games of Set at one table, the people who play them, and the
// referee who is told all that they do.
type evening struct {
	setGame
	cfg           Config
	games, guests int
	mishaps       int // still to come
	amended       int // the latest game after which the rules were changed
	people        []*person

	facts referee.Facts
	// The steps form a tree, since a table may split. These are its tips.
	atNode  map[*node]*entry
	entries map[stepOf]*entry
	tips    []*entry
}

// entry is a step as the referee will see it.
type entry struct {
	referee.Step
	previous *entry
}

func newEvening(w *world, cfg Config, rules engine.Rules) *evening {
	e := &evening{cfg: cfg, games: 1, atNode: map[*node]*entry{}, entries: map[stepOf]*entry{}}
	e.setGame, w.game = setGame{w: w, rules: rules, onFrame: e.note, onChange: e.show}, e
	e.facts.Outages = map[string]referee.Spans{}
	return e
}

// drawRules picks a way to play and its variants. Most games are short ones.
func (e *evening) drawRules() engine.Rules {
	w, rules := e.w, engine.DefaultRules()
	// try makes some changes, unless the rules refuse them at this table.
	try := func(changes map[string]string) {
		changed, err := rules.With(changes)
		seated := changed
		if seated.Players = e.cfg.Peers + e.guests; err == nil && (seated.Players < 2 || seated.Check() == nil) {
			rules = changed
		}
	}
	if e.cfg.Mode != "" {
		rules.Mode = e.cfg.Mode
	} else if w.chance(0.5) {
		try(pick(w.random, engine.Ways()...).Changes())
	} else {
		try(map[string]string{"mode": pick(w.random, "classic", "classic", "puzzle", "tactical", "party")})
	}
	if rules.PlayedDeck() == engine.FullDeck && w.chance(0.9) {
		try(map[string]string{"deck": "mini"})
	}
	for _, option := range rules.Options() {
		if choices, ok := quick[option.Name]; ok {
			try(map[string]string{option.Name: pick(w.random, strings.Fields(choices)...)})
		} else if !slices.Contains([]string{"mode", "deck", "players"}, option.Name) && w.chance(0.2) {
			try(map[string]string{option.Name: pick(w.random, option.Choices...)})
		}
	}
	if long := rules.PlayedDeck() != engine.MiniDeck || e.cfg.Peers > 12; long && w.chance(0.95) {
		try(map[string]string{"time-limit": "3s"})
	}
	if alone := rules; e.cfg.Peers+e.guests == 1 {
		alone.Solo, alone.Forgiving, alone.Sprint = true, w.chance(0.5), w.chance(0.3)
		if alone.Check() == nil {
			return alone
		}
	}
	return rules
}

// quick has choices that keep a game short, in place of a rule's usual ones.
var quick = map[string]string{
	"rounds": "1 1 1 1 1 1 1 1 2 each", "call-time": "1500ms 2s", "auto-deal": "0s 0s 500ms off", "pace": "200ms 1s",
	"turn-time": "off off 1s", "countdown": "0s 0s 300ms", "idle-time": "2s 3s", "boards": "1 2 3", "board-time": "2s",
	"time-limit": "off off off 4s", "snatch": "true false", "penalty": "death forfeit expose",
}

// play runs the evening, and has the referee judge every table that it led to.
func (e *evening) play() (Report, error) {
	w, people := e.w, supervisor{games: e.games, patience: stuckAfter}
	if !e.cfg.Calm {
		people.patience = time.Minute
	}
	for i := range e.guests {
		e.seat(fmt.Sprint("g", i+1), nil)
	}
	w.tell("The rules: " + e.rules.Summary())
	report, err := w.play(e.cfg, people)
	e.facts.Trouble, report.CutShort = w.storm.trouble, e.cutShort
	if i := slices.IndexFunc(w.nodes, func(n *node) bool { return n.forger != nil }); i >= 0 {
		e.facts.Cheat = w.nodes[i].name
	}
	for _, tip := range e.tips {
		var steps []referee.Step
		for report.Ways = nil; tip != nil; tip = tip.previous {
			steps = append(steps, tip.Step)
			if slices.ContainsFunc(tip.News, func(news engine.News) bool { return news.Event == engine.GameOver }) {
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

// note keeps a step for the referee, when the first honest peer reaches it.
func (e *evening) note(n *node, frame table.Frame) {
	step, key := frame.Step, stepOf{frame.Step.Table, frame.Step.Number}
	if e.entries[key] == nil {
		next := &entry{previous: e.atNode[n], Step: referee.Step{
			At: e.w.now, Clock: step.At, Epoch: step.Peer < 0, Seat: engine.NoSeat,
			News: frame.News, View: frame.Match.View(engine.NoSeat, nil),
		}}
		if seat, action, err := engine.DecodeAction(step.Body); err == nil {
			next.Seat, next.Action = seat, action
		}
		e.entries[key] = next
		e.tips = append(slices.DeleteFunc(e.tips, func(tip *entry) bool { return tip == next.previous }), next)
		for _, news := range frame.News {
			e.w.tell(news.Text)
		}
	}
	e.atNode[n] = e.entries[key]
}

// show passes a change to the screens that a node draws.
func (e *evening) show(n *node, s table.Snapshot) {
	if !slices.ContainsFunc(e.people, func(p *person) bool { return p.name == n.name }) {
		e.seat(n.name, n)
	}
	for _, p := range e.people {
		switch {
		case p.phone != nil && p.phone.laptop == n:
			p.phone.push(s)
		case p.name == n.name:
			if n.leaving {
				p.dropOut()
			}
			e.w.after(n.lag, func() { p.see(s) })
		}
	}
}
