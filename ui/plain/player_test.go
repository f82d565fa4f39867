package plain

import (
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui"
	"lanset/ui/internal/model"
	"lanset/ui/internal/tabletest"
)

// A player knows a card's number only from having heard it.
type player struct {
	t        *testing.T
	session  *tabletest.Session
	keyboard *io.PipeWriter
	ended    chan error

	mu      sync.Mutex
	all     strings.Builder
	read    int // how much of all the test has taken
	numbers map[string]string
}

var cardLine = regexp.MustCompile(`(\d+): (\w+ \w+ \w+ (?:oval|squiggle|diamond|triangle)[^.;]*)\.`)

func (p *player) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	assert.NotRegexp(p.t, `[\x00-\x06\x08\x09\x0b-\x1f\x{2500}-\x{259f}]|\b[123][RGP][FSO][OSD]\b`, string(text), "no cursor movement, art or codes")
	for _, m := range cardLine.FindAllStringSubmatch(string(text), -1) {
		p.numbers[m[2]] = m[1]
	}
	return p.all.Write(text)
}

func start(t *testing.T, opts ui.Options) *player {
	in, keyboard := io.Pipe()
	p := &player{t: t, keyboard: keyboard, ended: make(chan error, 1), numbers: map[string]string{}}
	go func() { p.ended <- Run(t.Context(), in, p, opts) }()
	t.Cleanup(func() { keyboard.Close() })
	p.waits(time.Second)
	return p
}

func sitAt(t *testing.T, session *tabletest.Session) *player {
	p := start(t, ui.Options{Start: session, GamesDir: session.SaveIn(filepath.Join(t.TempDir(), "games"))})
	p.session = session
	return p
}

// rules are written as a player would type them at the home menu.
func rules(t *testing.T, kind tableKind, text string) engine.Rules {
	setup, err := parseSetup(kind, "countdown 0s "+text)
	require.NoError(t, err)
	return setup.Rules
}

// pair seats p1 and p2, and starts the game.
func pair(t *testing.T, options string) (p1, p2 *player) {
	lan := tabletest.New(t, 1)
	p1 = sitAt(t, lan.Open("p1", "kitchen", rules(t, hosted, options)))
	p2 = sitAt(t, lan.Join("p2", p1.session, false))
	p1.enters("start")
	return p1, p2
}

func (p *player) waits(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// heard returns what has been said since it was last called.
func (p *player) heard() string {
	text := p.everything()
	text, p.read = text[p.read:], len(text)
	return text
}

func (p *player) everything() string {
	synctest.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.all.String()
}

func (p *player) enters(line string) {
	_, err := io.WriteString(p.keyboard, line+"\r\n")
	require.NoError(p.t, err)
	p.waits(300 * time.Millisecond)
}

// types returns the answer to one line.
func (p *player) types(line string) string {
	p.heard()
	p.enters(line)
	return p.heard()
}

func (p *player) view() engine.View { return p.session.Snapshot().View }

// spell gives the numbers that the player has heard for some cards.
func (p *player) spell(cards ...engine.Card) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	var numbers []string
	for _, card := range cards {
		require.Contains(p.t, p.numbers, card.Words(), "a card was never announced")
		numbers = append(numbers, p.numbers[card.Words()])
	}
	return strings.Join(numbers, " ")
}

// noSet finds three cards in reach that are not a set.
func (p *player) noSet() []engine.Card {
	cards := reach(p.view())
	if p.view().Rules.Why(cards[:3]) == "" {
		return cards[1:4]
	}
	return cards[:3]
}

// moves makes a sound move, if there is one to make.
func (p *player) moves() {
	v := p.view()
	can := func(verb engine.Verb) bool { return slices.Contains(v.Can, verb) }
	switch claims := v.Claims(); {
	case can(engine.DoClaim) && len(claims) > 0:
		p.enters(p.spell(claims[0]...))
	case can(engine.DoNoSet):
		p.enters("n")
	case can(engine.DoDiscard):
		p.enters("d " + p.spell(hand(v)[0]))
	case can(engine.DoPass):
		p.enters("pass")
	default:
		p.waits(300 * time.Millisecond)
	}
}

func playUntil(t *testing.T, done func() bool, players ...*player) {
	for range 1000 {
		for _, p := range players {
			if done() {
				return
			}
			p.moves()
		}
	}
	t.Fatal("the game is stuck:\n" + players[0].everything())
}

func playOut(t *testing.T, players ...*player) {
	playUntil(t, func() bool { return players[0].view().Phase == engine.Over }, players...)
	players[0].waits(time.Second)
}

func inBubble(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func seenAs(v engine.View) *describer   { return &describer{now: model.Of(table.Snapshot{View: v})} }
func hand(v engine.View) []engine.Card  { return seenAs(v).hand() }
func reach(v engine.View) []engine.Card { return seenAs(v).now.Reach() }
