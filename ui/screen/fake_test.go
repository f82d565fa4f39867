package screen

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/seats"
	"lanset/internal/nearby"
	"lanset/ui"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/uitest"
)

// boardKeys are QWERTY's keys in slot order.
const boardKeys = "qwerasdfzxcvtgbyhnujm"

// staged is a Session that shows what the test tells it to, and notes what it is asked.
type staged struct {
	mu      sync.Mutex
	snap    table.Snapshot
	began   time.Time
	changed chan struct{}
	intents []table.Intent
	shown   []int
	closed  bool
}

func stage(snap table.Snapshot) *staged {
	return &staged{snap: snap, began: time.Now(), changed: make(chan struct{}, 1)}
}

func (s *staged) Snapshot() table.Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	snap := s.snap
	snap.Clock = time.Since(s.began)
	return snap
}

func (s *staged) Changed() <-chan struct{} { return s.changed }

func (s *staged) Do(intent table.Intent) { s.with(func() { s.intents = append(s.intents, intent) }) }

func (s *staged) Shown(race int) { s.with(func() { s.shown = append(s.shown, race) }) }

func (s *staged) Close() error {
	s.with(func() { s.closed = true })
	return nil
}

func (s *staged) with(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

// becomes changes a copy of the snapshot, adds news, and lets the screen follow.
func (s *staged) becomes(change func(*table.Snapshot), news ...engine.News) {
	s.with(func() {
		s.snap.View.Board, s.snap.View.Seats = slices.Clone(s.snap.View.Board), slices.Clone(s.snap.View.Seats)
		s.snap.Link.Peers = slices.Clone(s.snap.Link.Peers)
		s.snap.News, s.snap.NewsCount = slices.Concat(s.snap.News, news), s.snap.NewsCount+len(news)
		if change != nil {
			change(&s.snap)
		}
	})
	s.changed <- struct{}{}
	synctest.Wait()
}

// asked returns the intents since it was last called.
func (s *staged) asked() (intents []table.Intent) {
	s.with(func() { intents, s.intents = s.intents, nil })
	return intents
}

func acts(actions ...engine.Action) (intents []table.Intent) {
	for _, action := range actions {
		intents = append(intents, table.Intent{Action: &action})
	}
	return intents
}

func claim(text string) engine.Action { return engine.Play(engine.DoClaim, cards(text)...) }

func cards(text string) (list []engine.Card) {
	for word := range strings.FieldsSeq(text) {
		card, err := engine.FullDeck.Parse(word)
		if err != nil {
			panic(err)
		}
		list = append(list, card)
	}
	return list
}

// firstCards returns n different cards.
func firstCards(n int) (list []engine.Card) {
	for card := range engine.Card(n) {
		list = append(list, card)
	}
	return list
}

// classic is north's view of a game against east. QWE and ASD are sets.
func classic() table.Snapshot {
	return table.Snapshot{Ready: true, Table: "den", Addr: "192.0.2.1:7001", View: engine.View{
		Rules: engine.DefaultRules(), Next: engine.DefaultRules(), Phase: engine.Playing, Game: 1, Round: 1, Rounds: 1, Race: 1,
		Seats: []engine.Seat{{Name: "north"}, {Name: "east", Peer: 1}}, Dealer: 1,
		Can: []engine.Verb{
			engine.DoCall, engine.DoClaim, engine.DoNoSet, engine.DoHint, engine.DoChat,
			engine.DoPause, engine.DoEnd, engine.DoKick, engine.DoHandicap,
		},
		Deck: 69, Pick: 3, Caller: engine.NoSeat, Turn: engine.NoSeat, Discarded: engine.NoCard,
		Board: cards("1RFO 2RFO 3RFO 1PSD 1GSS 2GSS 3GSS 2POD 3PFS 1ROD 2GFD 3POO"),
	}}
}

// tactical is north's turn.
func tactical() table.Snapshot {
	snap := classic()
	v := &snap.View
	v.Rules.Mode, v.Turn = engine.Tactical, 0
	v.Can = []engine.Verb{engine.DoCall, engine.DoClaim, engine.DoDiscard, engine.DoChat, engine.DoHandicap}
	v.Seats[0].Hand = cards("1GFO 1PFO 2RSD 3GOD 2PSS")
	v.Seats[1].Hand = slices.Repeat([]engine.Card{engine.NoCard}, 4)
	return snap
}

// person is somebody running the program.
type person struct {
	*uitest.Terminal
	opts   ui.Options
	done   chan error
	ending Ending

	frames, bells atomic.Int32
}

func (p *person) Show() {
	p.Terminal.Show()
	p.frames.Add(1)
}

func (p *person) Beep() error {
	p.bells.Add(1)
	return nil
}

// Frames counts the frames so far.
func (p *person) Frames() int { return int(p.frames.Load()) }

// Bells counts the bells so far.
func (p *person) Bells() int { return int(p.bells.Load()) }

// WaitsFor lets time pass until text is shown, for at most limit.
func (p *person) WaitsFor(text string, limit time.Duration) {
	for end := time.Now().Add(limit); time.Now().Before(end) && !p.Shows(text); {
		p.Waits(50 * time.Millisecond)
	}
	p.Sees(text)
}

type preference struct {
	setting *settings.Setting
	value   string
}

// starts runs the program at 80x24 for somebody who has used it before. It is
// stopped when the test ends.
func starts(t *testing.T, opts ui.Options, preferences ...preference) *person {
	t.Helper()
	opts.SettingsFile, opts.GamesDir = filepath.Join(t.TempDir(), "settings.toml"), t.TempDir()
	met := "lesson-tactical lesson-chain lesson-ultra lesson-ghost lesson-four"
	for _, way := range engine.Ways() {
		met += " " + way.ID
	}
	store := settings.Load(opts.SettingsFile)
	for _, p := range append([]preference{{settings.TutorialOffered, settings.On}, {settings.Met, met}}, preferences...) {
		require.NoError(t, store.Set(p.setting, p.value))
	}
	return launches(t, opts, (*front).begin)
}

func launches(t *testing.T, opts ui.Options, begin func(*front)) *person {
	p := &person{Terminal: uitest.New(t), done: make(chan error, 1)}
	opts.DefaultPlayer = "north"
	p.opts = opts
	go func() {
		var err error
		p.ending, err = run(t.Context(), opts, p, begin)
		p.done <- err
		close(p.done)
	}()
	t.Cleanup(func() { require.NoError(t, <-p.done) })
	synctest.Wait()
	return p
}

// bubble runs a test on a simulated clock, whatever terminal the tester has.
func bubble(t *testing.T, test func(*testing.T)) {
	t.Helper()
	t.Setenv("NO_COLOR", "")
	t.Setenv("TERM", "xterm")
	synctest.Test(t, test)
}

// at runs a test at a staged table.
func at(t *testing.T, snap table.Snapshot, test func(t *testing.T, p *person, s *staged), preferences ...preference) {
	t.Helper()
	bubble(t, func(t *testing.T) {
		s := stage(snap)
		test(t, starts(t, ui.Options{Start: s}, preferences...), s)
	})
}

// world is a Tables whose answers the test supplies.
type world struct {
	lists      chan []nearby.Table
	unfinished string
	open       func(ui.Setup) (table.Session, error)
	join       func(context.Context, ui.Visit) (table.Session, error)
	resume     func() (table.Session, error)
}

func (n *world) Browse(ctx context.Context) (<-chan []nearby.Table, error) {
	lists := make(chan []nearby.Table)
	go func() {
		defer close(lists)
		for {
			select {
			case list := <-n.lists:
				lists <- list
			case <-ctx.Done():
				return
			}
		}
	}()
	return lists, nil
}

func (n *world) Open(setup ui.Setup) (table.Session, error) { return n.open(setup) }

// visitTo is north's first try at a table.
func visitTo(name string) ui.Visit {
	return ui.Visit{Table: nearby.Table{Name: name}, Player: "north", As: seats.Unsure}
}

func (n *world) Join(ctx context.Context, visit ui.Visit) (table.Session, error) {
	return n.join(ctx, visit)
}

func (n *world) Unfinished() (string, bool) { return n.unfinished, n.unfinished != "" }

func (n *world) Resume(context.Context) (table.Session, error) {
	return n.resume()
}

func (n *world) shows(list ...nearby.Table) {
	n.lists <- list
	synctest.Wait()
}
