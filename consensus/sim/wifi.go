package sim

import (
	"fmt"
	"slices"
	"time"

	"lanset/consensus/internal/list"
	"lanset/engine"
)

// PartyReport is what a WiFi cost the players. No machine dies on it, so every
// away mark is a false one.
type PartyReport struct {
	// A stall lasts from a race's first claim until some screen has the new cards.
	MedianStall, WorstStall time.Duration
	AwayMarks               int
	VoidClaims              int // claims that were made and never judged
	// Unfair races went to another although the faster player claimed.
	Races, Unfair int
}

// String puts the report in one line.
func (r PartyReport) String() string {
	return fmt.Sprintf("stall: median %v, worst %v; %d false away marks, %d void claims, %d of %d races lost unfairly",
		r.MedianStall.Round(time.Millisecond), r.WorstStall.Round(time.Millisecond),
		r.AwayMarks, r.VoidClaims, r.Unfair, r.Races)
}

// Party has at least two peers race for sets on a WiFi with a 10 ms round trip. In
// each race one player reacts in 700 ms, and another in 720 ms.
func Party(seed uint64, peers int, wifi WiFi, races int) (PartyReport, error) {
	if peers < 2 || peers > MaxPeers {
		return PartyReport{}, fmt.Errorf("a party has 2 to %d peers, not %d", MaxPeers, peers)
	}
	p, err := newParty(engine.Classic, seed, peers)
	if err != nil {
		return PartyReport{}, err
	}
	w, air := p.w, NewAir(wifi, seed)
	w.net.drop = func(f flight) bool {
		delay, lost := air.Carry(w.now, f.from.number, f.to.number)
		if !lost && delay > 0 {
			w.after(delay, func() { w.carry(f) })
		}
		return lost || delay > 0
	}
	return p.play(races)
}

// party is a table whose players race for every set.
type party struct {
	w      *world
	margin time.Duration // by which the faster player is faster
	races  map[int]*contest
	stalls []time.Duration
	read   map[*node]int  // how much news has been read
	seen   map[*node]int  // the latest race
	onRace func(race int) // if set, called when the first screen shows a race
}

// contest is one race for one set.
type contest struct {
	cards       []engine.Card
	faster      *node
	firstAt     time.Duration // of the claims
	fasterTried bool
	winner      string
}

const partyReaction = 700 * time.Millisecond

// newParty seats the players, and lets the table settle.
func newParty(mode engine.Mode, seed uint64, peers int) (*party, error) {
	w := newWorld(seed, nil)
	rules := engine.DefaultRules()
	rules.Mode, rules.Players, rules.AutoDeal, rules.Rounds = mode, peers, 0, 100
	w.playSet(rules, "")
	w.net.delay = 5 * time.Millisecond
	if err := w.seat(peers); err != nil {
		return nil, err
	}
	p := &party{
		w: w, margin: 20 * time.Millisecond, races: map[int]*contest{}, read: map[*node]int{}, seen: map[*node]int{},
	}
	w.runUntil(3*time.Second, func() bool { return false })
	return p, w.failure
}

// play runs until so many races are won. The first, for cards that already lie, is
// only the starting signal.
func (p *party) play(races int) (PartyReport, error) {
	w, players := p.w, slices.Clone(p.w.nodes)
	for _, n := range players {
		n.onShown = func() { p.look(n, players) }
	}
	players[0].set().act(engine.Play(engine.DoClaim, players[0].set().snapshot().View.Claims()[0]...))
	w.runUntil(w.now+time.Duration(races)*time.Minute, func() bool { return len(p.stalls) >= races })
	if len(p.stalls) < races {
		w.fail(liveness, "only %d of %d races were won\n%s", len(p.stalls), races, w.describe())
	}
	if w.failure != nil {
		return PartyReport{}, w.failure
	}
	slices.Sort(p.stalls)
	report := PartyReport{
		MedianStall: p.stalls[races/2], WorstStall: slices.Max(p.stalls), AwayMarks: w.checks.awayMarks, Races: len(p.stalls),
	}
	for _, c := range p.races {
		if c.winner != "" && c.fasterTried && c.winner != c.faster.name {
			report.Unfair++
		}
	}
	for _, n := range list.Where(players, (*node).running) {
		report.VoidClaims += n.set().snapshot().RefusalCount
	}
	return report, nil
}

// look has a player read the news on a new screen, and go for a set.
func (p *party) look(n *node, players []*node) {
	s := n.set().snapshot()
	for _, news := range s.News[max(len(s.News)-(s.NewsCount-p.read[n]), 0):] {
		for race := s.View.Race - 4; race < s.View.Race; race++ {
			if c := p.races[race]; c != nil && c.winner == "" && news.Kind == engine.Won && slices.Equal(news.Cards, c.cards) {
				c.winner, p.stalls = news.Name, append(p.stalls, p.w.now-c.firstAt)
			}
		}
	}
	p.read[n] = s.NewsCount
	race, sets := s.View.Race, s.View.Claims()
	if fresh := s.Link.Time.Race == race && race > p.seen[n]; !fresh || s.View.Phase != engine.Playing || len(sets) == 0 {
		return
	}
	p.seen[n] = race
	if p.races[race] == nil {
		p.races[race] = &contest{cards: sets[0], faster: players[race%len(players)]}
		if p.onRace != nil {
			p.onRace(race)
		}
	}
	c, reaction := p.races[race], partyReaction
	switch n {
	case c.faster:
	case players[(race+1)%len(players)]:
		reaction += p.margin
	default:
		reaction += 10 * time.Second // in case both are cut off
	}
	p.w.after(reaction, func() { p.claim(n, race) })
}

// claim is made if the player still sees the cards. If the table is paused, they
// try again.
func (p *party) claim(n *node, race int) {
	if !n.running() || n.leaving {
		return
	}
	switch c, view := p.races[race], n.set().snapshot().View; {
	case view.Race != race:
	case view.Phase == engine.Paused:
		p.w.after(time.Second, func() { p.claim(n, race) })
	case view.Phase == engine.Playing:
		if c.firstAt == 0 {
			c.firstAt = p.w.now
		}
		c.fasterTried = c.fasterTried || n == c.faster
		n.set().act(engine.Play(engine.DoClaim, c.cards...))
	}
}
