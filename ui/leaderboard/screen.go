// Package leaderboard is the teacher's screen in a terminal.
package leaderboard

import (
	"context"
	"time"

	"lanset/ui/internal/phrase"

	"github.com/gdamore/tcell/v2"

	"lanset/internal/class"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/rulesform"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/shell"
)

const (
	// pageTime is how long each page stands when the class does not fit on one.
	pageTime = 8 * time.Second
	// frameTime spaces out redraws, since every pupil's report is a change.
	frameTime = 50 * time.Millisecond
)

type screen struct {
	app     *shell.App
	room    class.Room
	board   class.Standings
	page    int
	turnAt  time.Time // when the page next turns, and the message goes
	message string
	tone    tcell.Style // of the message
}

// Run shows the class until the teacher quits or ctx ends. A nil terminal means the real one.
func Run(ctx context.Context, room class.Room, terminal tcell.Screen, ascii bool) error {
	store := settings.Load("")
	store.Override(settings.ASCII, phrase.If(ascii, settings.On))
	app, err := shell.New(terminal, store)
	if err != nil {
		return err
	}
	app.FreeMouse() // so that the address can be selected and copied
	show(app, room)
	return app.Run(ctx)
}

func show(app *shell.App, room class.Room) {
	s, closed := &screen{app: app, room: room}, make(chan struct{})
	s.dropMessage()
	app.MinWidth, app.MinHeight = leastWidth, leastHeight
	app.Show(&shell.View{
		Draw: s.draw, Offers: s.offers, OnClose: func() { close(closed) },
		Key: func(*tcell.EventKey) bool {
			s.dropMessage()
			return false
		},
	})
	changed := room.Changed()
	app.Go(func() {
		for {
			select {
			case <-closed:
				return
			case <-changed:
				time.Sleep(frameTime)
				app.Redraw()
			}
		}
	})
}

func answer(key, detail string, run func()) shell.Item {
	return shell.Item{Name: key, Detail: detail, Key: keys.Letter(key, "", ""), Run: run}
}

// offers are what the teacher can press. The one list feeds the footer and the help.
func (s *screen) offers() (offers []keys.Offer) {
	b := s.room.Standings()
	offer := func(key, short, help string, run func()) {
		offers = append(offers, keys.Offer{Binding: keys.Letter(key, short, help), Run: run, Quiet: short == ""})
	}
	order := func(done string, c class.Command) func() { return func() { s.do(done, c) } }
	ask := func(question string, answers ...shell.Item) func() {
		items := append(answers, shell.Item{Name: "Esc", Detail: "go back"})
		return func() { s.app.Ask(shell.Menu{Title: question, Items: items, At: len(answers)}) }
	}
	// The name is the one on the screen, whoever has asked since.
	if asked := s.board.Reclaims; len(asked) > 0 {
		offer("v", "vouch", "Give a pupil's place to the device that asks for it.",
			order("", class.Command{Do: class.Vouch, Pupil: asked[0], On: true}))
		offer("n", "refuse", "Refuse that device.", order("", class.Command{Do: class.Vouch, Pupil: asked[0]}))
	}
	if s.waits() != "" {
		offer("m", "move on", "Let the paused tables play on without the missing.",
			order("Moving on. The missing get their seats when they are back.", class.Command{Do: class.CarryOn}))
	}
	offer("s", "start", "Start every table. After a game, start the next with the same seating.",
		order("", class.Command{Do: class.Start}))
	offer("z", "pause", "Pause every table, or play on.", order("", class.Command{Do: class.Pause, On: !b.Paused}))
	offer("x", "end", "End every game as it stands.",
		ask("End every game as it stands?", answer("y", "end them", order("", class.Command{Do: class.End}))))
	offer("r", "reseat", "Seat the highest scores at table 1, the next at table 2, and so on.",
		order("Reseated by score. Press s to start.", class.Command{Do: class.Reseat}))
	offer("o", "rules", "Choose the rules and the size of tables for the next game.", s.askRules)
	offer("l", "lock", "Admit nobody new, or admit them again.", order("", class.Command{Do: class.Lock, On: !b.Locked}))
	offer("p", "pupil", "Rename, move, merge or remove a pupil.", s.choose)
	b.Rules.NoChat = b.Chat
	offer("c", "", "Turn chat off or on, at once.",
		order("", class.Command{Do: class.SetRules, Rules: b.Rules, Size: b.Size}))
	offer("e", "", "Save the results as CSV. They are also saved when you quit.", func() {
		path, err := s.room.Export("")
		s.say("Saved "+path, err)
	})
	offer("q", "quit", "Dismiss the class, or step away and let the tables play on.", ask("Close this screen?",
		answer("d", "dismiss the class", func() { s.do("", class.Command{Do: class.Dismiss}); s.app.Quit() }),
		answer("a", "step away: the same command brings the class back", s.app.Quit)))
	offer("?", "more", "Show this list.", s.help)
	offer(" ", "", "Space turns the page. A score is the sum over every game of this class.", func() { s.page++ })
	return offers
}

func (s *screen) help() {
	s.app.Read(shell.Document{Title: "Keys", Toggle: keys.Help, Write: func(l *shell.Lines) {
		for _, offer := range s.offers() {
			l.Markup(paint.Styled(offer.Label+"  ", l.Accent) + paint.Styled(offer.Help, l.Text))
		}
	}})
}

// askRules edits a copy, since each change of rules moves the waiting pupils to new tables.
func (s *screen) askRules() {
	c := class.Command{Do: class.SetRules, Rules: s.board.Rules, Size: s.board.Size}
	game := rulesform.Edit(&c.Rules, class.NoRule)
	s.app.Fill(&shell.Form{
		Title: "Rules for the next game", Verb: "apply", Submit: func() error { return s.submit(c) },
		Fields: func() []shell.Field {
			size := shell.Choose("Size", "Pupils at each table, for new tables and reseating.", &c.Size, 2, 3, 4, 5, 6, 7, 8)
			return append([]shell.Field{size}, game()...)
		},
	})
}

// submit closes a form once the room has obeyed it.
func (s *screen) submit(c class.Command) error {
	err := s.room.Do(c)
	if err == nil {
		s.app.Pop()
	}
	return err
}

// do gives a command, and says done unless the screen shows it anyway.
func (s *screen) do(done string, c class.Command) { s.say(done, s.room.Do(c)) }

func (s *screen) say(text string, err error) {
	if s.message, s.tone = text, s.app.Theme.Good; err != nil {
		s.message, s.tone = "Not done: "+err.Error(), s.app.Theme.Bad
	}
}

// dropMessage also lets the page stand for its full time from now.
func (s *screen) dropMessage() { s.message, s.turnAt = "", time.Now().Add(pageTime) }
