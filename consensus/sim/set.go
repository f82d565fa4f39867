package sim

import (
	"math/rand/v2"
	"slices"
	"time"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
)

// Run plays one game of Set. An error says which check failed.
func Run(cfg Config) (Report, error) {
	w := newWorld(cfg.Seed, cfg.Log)
	s := &setGame{w: w, rules: drawRules(w.random, cfg), level: engine.Instant}
	if cfg.Calm {
		s.level = engine.Normal
	} else if w.chance(0.1) {
		s.level = engine.Hard
	}
	w.game = s
	report, err := w.play(cfg)
	report.Mode = s.rules.Mode
	return report, err
}

// Sample plays a game between bots with no faults, and returns its transcript.
func Sample(seed uint64, peers int, rules engine.Rules) ([]byte, error) {
	w := newWorld(seed, nil)
	w.game = &setGame{w: w, rules: rules, level: engine.Hard}
	report, err := w.play(Config{Peers: peers, Calm: true})
	return report.Transcript, err
}

func drawRules(random *rand.Rand, cfg Config) engine.Rules {
	rules := engine.DefaultRules()
	if rules.Mode = cfg.Mode; cfg.Mode == "" {
		rules.Mode = engine.Classic
		if random.IntN(4) == 0 {
			rules.Mode = pick(random, engine.Chain, engine.Ultra, engine.Puzzle, engine.Tactical)
		}
		if rules.Mode == engine.Tactical && cfg.Peers > 8 {
			rules.Mode = engine.Classic
		}
	}
	if cfg.Calm {
		return rules
	}
	rules.Mini = random.IntN(3) > 0
	if rules.Mini {
		rules.Rounds = 1 + random.IntN(2)
	}
	rules.AutoDeal = pick(random, 0, time.Second, rules.AutoDeal)
	if rules.Mode == engine.Tactical {
		rules.Mini = rules.Mini && cfg.Peers <= 4
		rules.Pace = time.Second
		rules.Penalty = pick(random, "death", "forfeit", "expose")
		rules.Snatch, rules.OpenHands = random.IntN(3) == 0, random.IntN(4) == 0
		rules.Rounds = 1
	}
	return rules
}

// setGame installs Set, played by bots.
type setGame struct {
	w     *world
	rules engine.Rules
	level engine.Level // of the players; empty if a test plays them
}

func (s *setGame) start(n *node, begin func(table.Config) (*table.Table, error)) (program, error) {
	t, err := begin(table.Config{Name: n.name, Secret: n.secret, Disk: n.disk, Bot: s.level, OnFrame: func(frame table.Frame) {
		n.stepped(frame.Step, frame.Match.Race(), frame.Match.Audit)
	}})
	return &setPlayer{Table: t, n: n}, err
}

func (s *setGame) open(n *node) (program, error) {
	return s.start(n, func(cfg table.Config) (*table.Table, error) { return table.Open(cfg, "simulation", s.rules, nil) })
}

func (s *setGame) join(n *node, id consensus.ID, via consensus.Key, watch bool) (program, error) {
	return s.start(n, func(cfg table.Config) (*table.Table, error) { return table.Join(cfg, id, via, watch) })
}

func (s *setGame) resume(n *node) (program, error) { return s.start(n, table.Resume) }

func (s *setGame) verify(transcript []byte) (consensus.Summary, error) {
	return table.Replay(transcript, func(frame table.Frame) { s.w.check("the transcript", frame.Step, frame.Match.Audit) })
}

// setPlayer is one peer at a table of Set.
type setPlayer struct {
	*table.Table
	n *node
}

func (p *setPlayer) snapshot() table.Snapshot { return p.Snapshot(p.n.clock()) }

func (p *setPlayer) do(intent table.Intent) {
	p.Do(p.n.clock(), intent)
	p.n.flushIn(0)
}

func (p *setPlayer) act(action engine.Action) { p.do(table.Intent{Action: &action}) }

func (p *setPlayer) carryOn() { p.do(table.Intent{CarryOn: true}) }

func (p *setPlayer) standing() standing {
	s := p.snapshot()
	return standing{Info: s.Link, ready: s.Ready, watching: s.Watching, refused: s.Err != nil}
}

func (p *setPlayer) begin() {
	w, s := p.n.w, p.snapshot()
	othersComing := len(s.View.Seats) < w.expected && w.now < 2*time.Second
	switch {
	case s.View.Phase != engine.Lobby || len(s.Pending) > 0 || othersComing:
	case slices.Contains(s.View.Can, engine.DoStart):
		p.act(engine.Action{Verb: engine.DoStart})
	default:
		p.act(engine.Action{Verb: engine.DoAddBot, Level: engine.Instant})
	}
}

func (p *setPlayer) fidget() {
	if board := p.snapshot().View.Board; len(board) >= 3 && p.n.w.chance(0.1) {
		p.act(engine.Action{Verb: engine.DoClaim, Cards: board[:3]})
	} else {
		p.act(engine.Action{Verb: engine.DoChat, Text: "hello"})
	}
}
