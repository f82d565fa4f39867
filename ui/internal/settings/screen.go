package settings

import (
	"slices"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/ui/internal/paint"
)

// maxTyped, in characters, is more than any value needs.
const maxTyped = 64

type screen struct {
	*tview.Box
	store   *Store
	preview func(screen tcell.Screen, x, y, width, height int)
	done    func()

	rows   []field
	cursor int
	list   paint.Rect // where the rows were drawn, for the mouse

	typing bool
	typed  []rune
	caret  int
	err    error // why the latest change was refused or not saved
}

// NewScreen returns the screen that changes the settings, saving each change at
// once. preview, unless nil, draws sample cards as the store now describes
// them. done is called when the player leaves.
func NewScreen(store *Store, preview func(screen tcell.Screen, x, y, width, height int), done func()) tview.Primitive {
	rows := slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return f.label == "" })
	return &screen{Box: tview.NewBox(), store: store, preview: preview, done: done, rows: rows}
}

func (s *screen) InputHandler() func(*tcell.EventKey, func(tview.Primitive)) {
	return func(event *tcell.EventKey, _ func(tview.Primitive)) {
		if s.typing {
			s.edit(event)
			return
		}
		switch key := event.Key(); {
		case key == tcell.KeyEscape:
			s.done()
		case key == tcell.KeyUp, key == tcell.KeyBacktab:
			s.moveTo(s.cursor - 1)
		case key == tcell.KeyDown, key == tcell.KeyTab:
			s.moveTo(s.cursor + 1)
		case key == tcell.KeyLeft:
			s.cycle(-1)
		case key == tcell.KeyRight, key == tcell.KeyRune && event.Rune() == ' ':
			s.cycle(1)
		case key == tcell.KeyEnter:
			s.open()
		case key == tcell.KeyDelete, key == tcell.KeyBackspace, key == tcell.KeyBackspace2:
			s.apply(s.rows[s.cursor].get(Default()))
		}
	}
}

func (s *screen) MouseHandler() func(tview.MouseAction, *tcell.EventMouse, func(tview.Primitive)) (bool, tview.Primitive) {
	return func(action tview.MouseAction, event *tcell.EventMouse, _ func(tview.Primitive)) (bool, tview.Primitive) {
		x, y := event.Position()
		if action != tview.MouseLeftDown || !s.list.Contains(x, y) {
			return false, nil
		}
		s.typing = false
		s.moveTo(y - s.list.Y)
		switch column := x - s.list.X; {
		case column < labelWidth:
		case len(s.rows[s.cursor].choices) == 0:
			s.open()
		case column <= labelWidth+1:
			s.cycle(-1)
		default:
			s.cycle(1)
		}
		return true, nil
	}
}

// Typing is true while a value is being typed, when no character is a command.
func (s *screen) Typing() bool { return s.typing }

func (s *screen) moveTo(row int) { s.cursor, s.err = (row+len(s.rows))%len(s.rows), nil }

func (s *screen) cycle(step int) {
	f := s.rows[s.cursor]
	if n := len(f.choices); n > 0 {
		at := slices.Index(f.choices, f.get(s.store.Get()))
		if at < 0 { // a typed colour
			at, step = 0, 0
		}
		s.apply(f.choices[(at+step+n)%n])
	}
}

func (s *screen) open() {
	f := s.rows[s.cursor]
	if !f.typed {
		s.cycle(1)
		return
	}
	s.typing, s.typed, s.err = true, nil, nil
	if len(f.choices) == 0 {
		s.typed = []rune(f.get(s.store.Get()))
	}
	s.caret = len(s.typed)
}

// apply reports whether the value was valid, whether or not it could be saved.
func (s *screen) apply(value string) bool {
	f, trial := s.rows[s.cursor], s.store.Get()
	if s.err = f.set(&trial, value); s.err != nil {
		return false
	}
	if s.typing && f.key == "custom_keys" {
		trial.Layout = Custom // whoever types keys means to use them
	}
	s.err = s.store.Save(func(settings *Settings) { *settings = trial })
	return true
}

func (s *screen) edit(event *tcell.EventKey) {
	s.err = nil
	switch event.Key() {
	case tcell.KeyEscape:
		s.typing = false
	case tcell.KeyEnter:
		s.typing = !s.apply(string(s.typed))
	case tcell.KeyLeft:
		s.caret = max(s.caret-1, 0)
	case tcell.KeyRight:
		s.caret = min(s.caret+1, len(s.typed))
	case tcell.KeyHome:
		s.caret = 0
	case tcell.KeyEnd:
		s.caret = len(s.typed)
	case tcell.KeyCtrlU:
		s.typed, s.caret = nil, 0
	case tcell.KeyBackspace, tcell.KeyBackspace2:
		if s.caret > 0 {
			s.caret--
			s.typed = slices.Delete(s.typed, s.caret, s.caret+1)
		}
	case tcell.KeyDelete:
		s.typed = slices.Delete(s.typed, s.caret, min(s.caret+1, len(s.typed)))
	case tcell.KeyRune:
		s.insert(event.Rune())
	}
}

func (s *screen) insert(r rune) {
	if s.typing && len(s.typed) < maxTyped {
		s.typed = slices.Insert(s.typed, s.caret, r)
		s.caret++
	}
}
