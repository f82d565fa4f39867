package leaderboard

import (
	"context"
	"strconv"
	"time"

	"github.com/gdamore/tcell/v2"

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
	class   Class
	board   Board
	page    int
	turnAt  time.Time // when the page next turns, and the message goes
	message string    // markup
}

// Run shows the class until the teacher quits or ctx ends. A nil terminal means the real one.
func Run(ctx context.Context, class Class, terminal tcell.Screen, ascii bool) error {
	store := settings.Load("")
	store.Override(func(s *settings.Settings) { s.ASCII = ascii })
	app, err := shell.New(terminal, store)
	if err != nil {
		return err
	}
	app.FreeMouse() // so that the address can be selected and copied
	show(app, class)
	return app.Run(ctx)
}

func show(app *shell.App, class Class) {
	s, rows, closed := &screen{app: app, class: class, turnAt: time.Now().Add(pageTime)}, shell.Rows(), make(chan struct{})
	app.MinWidth, app.MinHeight = leastWidth, leastHeight
	app.Show(&shell.View{
		Body: shell.Centre(rows, 0, 0), Offers: s.offers, OnClose: func() { close(closed) },
		Key: func(*tcell.EventKey) bool {
			s.message, s.turnAt = "", time.Now().Add(pageTime)
			return false
		},
		Refresh: func() {
			if !time.Now().Before(s.turnAt) {
				s.page, s.message, s.turnAt = s.page+1, "", time.Now().Add(pageTime)
			}
			app.WakeIn(time.Until(s.turnAt))
			s.board = class.Board()
			s.layOut(rows.Clear())
		},
	})
	app.Go(func() {
		for {
			select {
			case <-closed:
				return
			case <-class.Changed():
				time.Sleep(frameTime)
				app.Redraw()
			}
		}
	})
}

// offers are what the teacher can press. The one list feeds the footer and the help.
func (s *screen) offers() []keys.Offer {
	offer := func(key, short, help string, run func()) keys.Offer {
		return keys.Offer{Binding: keys.Letter(key, short, help), Run: run, Quiet: key == " "}
	}
	answer := func(key, name string, run func()) shell.Item {
		return shell.Item{Name: key, Detail: name, Key: keys.Letter(key, "", ""), Run: run}
	}
	ask := func(question string, answers ...shell.Item) {
		s.app.Ask(shell.Menu{Title: question, Items: append(answers, shell.Item{Name: "Esc", Detail: "go back"}), At: len(answers)})
	}
	offers := []keys.Offer{
		offer("s", "start", "Start every table. After a game, start the next with the same seating.", func() {
			s.say("Starting.", s.class.Start())
		}),
		offer("x", "end", "End every game as it stands.", func() {
			ask("End every game as it stands?", answer("y", "end them", func() { s.say("Ending the games.", s.class.End()) }))
		}),
		offer("r", "reseat", "Seat the highest scores at table 1, the next at table 2, and so on.", func() {
			s.say("Reseated by score. Press s to start.", s.class.Reseat())
		}),
		offer("o", "rules", "Choose the rules and the size of tables for the next game.", s.askRules),
		offer("c", "chat", "Turn chat off or on, at once.", func() {
			rules := s.class.Board().Rules
			rules.NoChat = !rules.NoChat
			s.say("Chat is "+onOff(!rules.NoChat)+".", s.class.SetRules(rules, s.board.Size))
		}),
	}
	if class, ok := s.class.(Manager); ok {
		offers = append(offers, offer("p", "pupil", "Rename, move, merge or remove a pupil.", manager{s, class}.choose))
		if s.some("paused") {
			offers = append(offers, offer("m", "move on", "Let the paused tables play on without the missing.", func() {
				s.say("Moving on. The missing get their seats when they join again.", class.CarryOn(0))
			}))
		}
	}
	return append(offers,
		offer("e", "export", "Save the results as CSV. They are also saved when you quit.", func() {
			path, err := s.class.Export()
			s.say("Saved "+path, err)
		}),
		offer("q", "quit", "Dismiss the class, or step away and let the tables play on.", func() {
			ask("Close this screen?",
				answer("d", "dismiss the class", func() { s.class.Dismiss(); s.app.Quit() }),
				answer("a", "step away: the same command brings the class back", s.app.Quit))
		}),
		offer("?", "help", "Show this list.", s.help),
		offer(" ", "", "Space turns the page. A score is the sum over every game of this class.", func() { s.page++ }),
	)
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
	rules, size := s.board.Rules, s.board.Size
	s.app.Fill(&shell.Form{
		Title: "Rules for the next game", Verb: "apply",
		Fields: func() []shell.Field {
			return append([]shell.Field{{
				Label: "Size", Help: "Pupils at each table, for new tables and reseating.",
				Value: strconv.Itoa(size), Choices: []string{"2", "3", "4", "5", "6", "7", "8"},
				Set: func(to string) (err error) { size, err = strconv.Atoi(to); return err },
			}, rulesform.WayField(&rules)}, rulesform.Fields(&rules, "players")...) // the teacher starts the tables
		},
		Submit: func() error {
			err := s.class.SetRules(rules, size)
			if err == nil {
				s.app.Pop()
				s.say("The next game has these rules.", nil)
			}
			return err
		},
	})
}

func (s *screen) say(text string, err error) {
	if s.message, s.turnAt = paint.Styled(text, s.app.Theme.Good), time.Now().Add(pageTime); err != nil {
		s.message = paint.Styled("Not done: "+err.Error(), s.app.Theme.Bad)
	}
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}
