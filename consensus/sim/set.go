package sim

import (
	"fmt"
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
	report.Mode, report.Way, report.Natural = s.rules.Mode, s.rules.Way().ID, !s.cutShort
	return report, err
}

// Sample plays a game between bots with no faults, and returns its transcript.
func Sample(seed uint64, peers int, rules engine.Rules) ([]byte, error) {
	w := newWorld(seed, nil)
	w.game = &setGame{w: w, rules: rules, level: engine.Hard}
	report, err := w.play(Config{Peers: peers, Calm: true})
	return report.Transcript, err
}

// drawRules picks Classic for most games, Tactical for one in twenty, and any of
// engine.Ways for one in seven.
func drawRules(random *rand.Rand, cfg Config) engine.Rules {
	rules := engine.DefaultRules()
	// try makes a change, unless the rules refuse it at this table.
	try := func(changes map[string]string) {
		changed, err := rules.With(changes)
		seated := changed
		if seated.Players = max(cfg.Peers, 2); err == nil && seated.Check() == nil {
			rules = changed
		}
	}
	switch lot := random.IntN(100); {
	case cfg.Mode != "":
		rules.Mode = cfg.Mode
	case lot < 5:
		try(map[string]string{"mode": string(engine.Tactical)})
	case lot < 19:
		try(pick(random, engine.Ways()...).Changes())
	}
	if cfg.Calm {
		return rules
	}
	if rules.Way().ID == string(rules.Mode) && random.IntN(5) > 0 {
		try(map[string]string{"deck": string(engine.MiniDeck), "rounds": pick(random, "1", "2")})
	}
	try(map[string]string{"auto-deal": pick(random, "0s", "1s", rules.AutoDeal.String())})
	if rules.Mode == engine.Tactical {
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

	cutShort bool
	said     []said // by the number in each line of chat
}

func (s *setGame) start(n *node, begin func(table.Config) (*table.Table, error)) (program, error) {
	t, err := begin(table.Config{Name: n.name, Secret: n.secret, Disk: n.disk, Bot: s.level, OnFrame: func(frame table.Frame) {
		if n.forger == nil && s.w.isNew(frame.Step) {
			s.checkEnding(frame)
		}
		n.stepped(frame.Step, frame.Match)
	}})
	return &setPlayer{Table: t, n: n, game: s}, err
}

func (s *setGame) open(n *node) (program, error) {
	return s.start(n, func(cfg table.Config) (*table.Table, error) { return table.Open(cfg, "simulation", s.rules, nil) })
}

func (s *setGame) join(n *node, id consensus.ID, via consensus.Key, watch bool) (program, error) {
	return s.start(n, func(cfg table.Config) (*table.Table, error) { return table.Join(cfg, id, via, watch) })
}

func (s *setGame) resume(n *node) (program, error) { return s.start(n, table.Resume) }

func (s *setGame) verify(transcript []byte) (consensus.Summary, error) {
	return table.Replay(transcript, func(frame table.Frame) {
		s.w.check("the transcript", frame.Step, frame.Match)
	})
}

// setPlayer is one peer at a table of Set.
type setPlayer struct {
	*table.Table
	n    *node
	game *setGame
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
	if v := s.View; w.quiet && p.n.forger == nil && v.Phase == engine.Playing && v.You >= 0 && slices.Contains(v.Seats[v.You].Hand, engine.NoCard) {
		w.fail(secrecy, "%s cannot read its own hand", p.n.name)
	}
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
	if view := p.snapshot().View; len(view.Board) >= view.Pick && p.n.w.chance(0.1) {
		p.act(engine.Play(engine.DoClaim, view.Board[:view.Pick]...))
	} else {
		p.act(engine.Action{Verb: engine.DoChat, Text: fmt.Sprintf("hello %d!", p.stamp())})
	}
}

// stamp notes the reaction time of a move made now, and returns its number.
func (p *setPlayer) stamp() int {
	truth := said{n: p.n}
	if at, shown := p.n.shownAt[p.n.race]; shown {
		truth.Time = consensus.Time{Race: p.n.race, Tick: p.n.clock() - at}
	}
	p.game.said = append(p.game.said, truth)
	return len(p.game.said) - 1
}
