package sim

import (
	"slices"
	"time"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/game"
)

// Sample plays a game between bots with no faults, and returns its transcript.
func Sample(seed uint64, peers int, rules engine.Rules) ([]byte, error) {
	report, err := playBots(newWorld(seed, nil), Config{Peers: peers, Calm: true}, rules, engine.Hard)
	return report.Transcript, err
}

func playBots(w *world, cfg Config, rules engine.Rules, level engine.Level) (Report, error) {
	e := newEvening(w, cfg, rules)
	e.level = level
	return e.play()
}

// setGame installs Set.
type setGame struct {
	w        *world
	rules    engine.Rules
	level    engine.Level // if set, bots play the peers' own seats
	cutShort bool         // a round was abandoned
	// These are told of each step of an honest peer, and of each change on any screen.
	onFrame  func(*node, table.Frame)
	onChange func(*node, table.Snapshot)
}

func (s *setGame) start(n *node, begin func(table.Config) (*table.Table, error)) (program, error) {
	t, err := begin(table.Config{Name: n.name, Secret: n.secret, Disk: n.disk, Bot: s.level, OnFrame: func(frame table.Frame) {
		if n.forger == nil && s.w.checks.isNew(frame.Step) {
			s.checkEnding(frame)
		}
		if s.onFrame != nil && n.forger == nil {
			s.onFrame(n, frame)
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

func (s *setGame) audit(machine game.Machine) error { return machine.(*engine.Match).Audit() }

func (s *setGame) verify(transcript []byte) (consensus.Summary, error) {
	return table.Replay(transcript, func(frame table.Frame) {
		s.w.checks.check("the transcript", frame.Step, frame.Match)
	})
}

// checkEnding takes a step's news. A deck is lost only with the holders of its key.
func (s *setGame) checkEnding(frame table.Frame) {
	if !slices.ContainsFunc(frame.News, func(news engine.News) bool { return news.Event == engine.Abandoned }) {
		return
	}
	s.cutShort = true
	peers, makers := frame.Step.Peers, s.w.checks.history(frame.Step.Table).keyMakers
	staying := slices.DeleteFunc(slices.Clone(makers), func(peer int) bool { return !peers[peer].Voter })
	if len(staying) > 1 && (s.w.storm.quiet || 2*len(staying) > len(makers)) {
		s.w.fail(ending, "the round was abandoned, though %d of its %d key holders remain", len(staying), len(makers))
	}
}

// setPlayer is one peer at a table of Set.
type setPlayer struct {
	*table.Table
	n     *node
	game  *setGame
	shown uint64 // the version
}

func (p *setPlayer) Flush(now time.Duration) ([]consensus.Packet, time.Duration) {
	packets, wake := p.Table.Flush(now)
	if p.game.onChange != nil && p.shown != p.Version() {
		p.shown = p.Version()
		p.game.onChange(p.n, p.snapshot())
	}
	return packets, wake
}

func (p *setPlayer) snapshot() table.Snapshot { return p.Snapshot(p.n.clock()) }

func (p *setPlayer) do(intent table.Intent) {
	p.Do(p.n.clock(), intent)
	p.n.flushIn(0)
}

func (p *setPlayer) act(action engine.Action) { p.do(table.Intent{Action: &action}) }

func (p *setPlayer) carryOn() { p.do(table.Intent{CarryOn: true}) }

func (p *setPlayer) fidget() { p.act(engine.Action{Verb: engine.DoChat, Text: "hello"}) }

func (p *setPlayer) standing() standing {
	s := p.snapshot()
	return standing{Info: s.Link, ready: s.Ready, watching: s.Watching, refused: s.Err != nil}
}

func (p *setPlayer) Pry() bool { return p.Replica().Pry() }

func (p *setPlayer) Submit(now time.Duration, body []byte, open []int) error {
	return p.Replica().Submit(now, body, open)
}
