package leaderboard

import (
	"context"
	"time"
	"unicode"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/paint"
)

const (
	// pageTime is how long each page stands when the class does not fit on one.
	pageTime = 8 * time.Second
	// frameTime spaces out redraws, since every pupil's report is a change.
	frameTime = 50 * time.Millisecond
)

// key is one thing that the teacher can press. One list feeds the handler, the
// footer and the help.
type key struct {
	press       rune
	label, help string
	act         func(*screen)
}

func keys() []key {
	return []key{
		{'s', "start", "Start every table. After a game, start the next with the same seating.", func(s *screen) {
			s.say("Starting.", s.class.Start())
		}},
		{'x', "end", "End every game as it stands.", func(s *screen) {
			s.dialog = question("End every game as it stands?",
				key{'y', "end them", "", func(s *screen) { s.say("Ending the games.", s.class.End()) }})
		}},
		{'r', "reseat", "Seat the highest scores at table 1, the next at table 2, and so on.", func(s *screen) {
			s.say("Reseated by score. Press s to start.", s.class.Reseat())
		}},
		{'o', "rules", "Choose the rules and the size of tables for the next game.", func(s *screen) {
			s.dialog = &rulesForm{rules: s.board.Rules, size: s.board.Size}
		}},
		{'c', "chat", "Turn chat off or on, at once.", func(s *screen) {
			rules := s.class.Board().Rules
			rules.NoChat = !rules.NoChat
			s.say("Chat is "+onOff(!rules.NoChat)+".", s.class.SetRules(rules, s.board.Size))
		}},
		{'e', "export", "Save the results as CSV. They are also saved when you quit.", func(s *screen) {
			path, err := s.class.Export()
			s.say("Saved "+path, err)
		}},
		{'q', "quit", "Dismiss the class, or step away and let the tables play on.", func(s *screen) {
			s.dialog = question("Close this screen?",
				key{'d', "dismiss the class", "", func(s *screen) { s.class.Dismiss(); s.done = true }},
				key{'a', "step away: the same command brings the class back", "", func(s *screen) { s.done = true }})
		}},
		{'?', "help", "Show this list.", func(s *screen) { s.dialog = help{} }},
	}
}

// dialog covers the middle of the board and takes every key.
type dialog interface {
	draw(c paint.Canvas)
	// press reports whether the dialog is finished.
	press(s *screen, event *tcell.EventKey) bool
}

type screen struct {
	class   Class
	board   Board
	page    int
	dialog  dialog
	message string
	failed  bool
	done    bool
}

// Run shows the class until the teacher quits or ctx ends. A nil terminal means the real one.
func Run(ctx context.Context, class Class, terminal tcell.Screen, ascii bool) error {
	term, err := paint.Open(terminal)
	if err != nil {
		return err
	}
	defer term.Fini()
	term.DisableMouse() // so that the address can be selected and copied
	theme := paint.Detect(term, ascii)

	events, stop := make(chan tcell.Event), make(chan struct{})
	defer close(stop)
	go term.ChannelEvents(events, stop)
	pages := time.NewTicker(pageTime)
	defer pages.Stop()

	s := &screen{class: class}
	for !s.done {
		s.board = class.Board()
		term.Clear()
		s.draw(paint.New(term, &theme))
		term.Show()

		select {
		case <-ctx.Done():
			return nil
		case <-class.Changed():
			time.Sleep(frameTime)
		case <-pages.C:
			s.page++
			s.message = ""
		case event, open := <-events:
			switch event := event.(type) {
			case *tcell.EventKey:
				pages.Reset(pageTime)
				s.press(event)
			case *tcell.EventResize:
				term.Sync()
			case *tcell.EventError:
				return event
			}
			s.done = s.done || !open
		}
	}
	return nil
}

func (s *screen) press(event *tcell.EventKey) {
	s.message = ""
	switch {
	case event.Key() == tcell.KeyCtrlC:
		s.done = true
	case s.dialog != nil:
		if event.Key() == tcell.KeyEscape || s.dialog.press(s, event) {
			s.dialog = nil
		}
	case event.Rune() == ' ':
		s.page++
	default:
		s.choose(keys(), event)
	}
}

// choose acts on the key that was pressed, if it is one of these.
func (s *screen) choose(choices []key, event *tcell.EventKey) bool {
	for _, k := range choices {
		if event.Key() == tcell.KeyRune && unicode.ToLower(event.Rune()) == k.press {
			k.act(s)
			return true
		}
	}
	return false
}

func (s *screen) say(text string, err error) {
	if s.message, s.failed = text, err != nil; err != nil {
		s.message = "Not done: " + err.Error()
	}
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}
