package shell

import (
	"slices"
	"strings"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/uniseg"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
)

// Edit applies a key to a line of at most limit characters, and reports whether
// it was an editing key.
func Edit(text *string, ev *tcell.EventKey, limit int) bool {
	switch ev.Key() {
	case tcell.KeyRune:
		if len([]rune(*text)) < limit {
			*text += string(ev.Rune())
		}
	case tcell.KeyBackspace:
		last := 0
		for g := uniseg.NewGraphemes(*text); g.Next(); {
			last, _ = g.Positions()
		}
		*text = (*text)[:last]
	case tcell.KeyCtrlU:
		*text = ""
	default:
		return false
	}
	return true
}

// DrawLine draws the end of a line that is being typed, with the cursor after it.
func DrawLine(c paint.Canvas, text string, style tcell.Style) {
	c.Screen.ShowCursor(c.X+c.Print(0, 0, paint.FitEnd(text, c.W-1), style), c.Y)
}

// Field is one line of a Form: either typed Text, or a Value among Choices.
type Field struct {
	Label, Help string

	Text   *string
	Limit  int    // characters
	Empty  string // stands in for no text
	Secret bool

	Value   string
	Choices []string
	Set     func(string) error
}

// Form is a box of fields. Enter submits it from any of them.
type Form struct {
	App         *App
	Title, Verb string
	// Fields is asked at each frame, since one answer can change the questions.
	Fields func() []Field
	// Submit closes the form itself, or returns why it stays.
	Submit  func() error
	Problem string
	// Rows, if set, is the room kept for fields, so that the box holds still. Such
	// a form has the screen to itself.
	Rows int
	List
}

// Floats keeps the page below in view.
func (f *Form) Floats() {}

func (f *Form) field() Field {
	fields := f.Fields()
	return fields[min(f.At, len(fields)-1)]
}

// Typing is true on a text field.
func (f *Form) Typing() bool { return f.field().Text != nil }

func (f *Form) offers() []keys.Offer {
	submit := func() { f.complain(f.Submit()) }
	return []keys.Offer{{Binding: keys.Choose, As: f.Verb, Run: submit}, f.App.Back()}
}

func (f *Form) complain(err error) {
	if err != nil {
		f.Problem = err.Error()
	}
}

// Key edits the chosen field.
func (f *Form) Key(ev *tcell.EventKey) {
	f.Problem = ""
	field := f.field()
	switch {
	case f.Move(ev, len(f.Fields())), keys.Dispatch(f.offers(), ev, nil):
	case field.Text != nil:
		Edit(field.Text, ev, field.Limit)
	case ev.Key() == tcell.KeyLeft:
		f.cycle(field, -1)
	case ev.Key() == tcell.KeyRight || ev.Rune() == ' ':
		f.cycle(field, 1)
	}
}

func (f *Form) cycle(field Field, by int) {
	if n := len(field.Choices); n > 0 {
		f.complain(field.Set(field.Choices[(slices.Index(field.Choices, field.Value)+by+n)%n]))
	}
}

// Draw shows the fields, and under them the chosen one's explanation.
func (f *Form) Draw(c paint.Canvas) {
	const width, labels, helpRows = 76, 18, 3
	screen, fields := c, f.Fields()
	if f.Rows > 0 {
		c.Fill(c.Text)
	}
	c = c.Middle(width, min(c.H-2, max(f.Rows, len(fields))+helpRows+3)).Frame(f.Title)
	f.List.Draw(c.Sub(0, 0, c.W, c.H-helpRows-1), len(fields), func(row paint.Canvas, i int) {
		field := fields[i]
		f.App.OnClick(row.Sub(0, 0, labels, 1).Rect, func() { f.At = i })
		f.App.OnClick(row.Rect, func() { f.At, f.Problem = i, ""; f.cycle(field, 1) })
		label := Highlight(row.Sub(0, 0, labels-1, 1), i == f.At)
		label.Print(1, 0, field.Label, label.Text)
		drawValue(row.Sub(labels, 0, row.W, 1), field, i == f.At)
	})
	text, style := fields[f.At].Help, c.Dim
	if f.Problem != "" {
		text, style = f.Problem, c.Bad
	}
	c.Paragraph(c.H-helpRows, text, style)
	f.App.BoxFooter(screen, f.offers()...)
	if len(fields) > 1 {
		screen.Sub(0, screen.H-1, screen.W-11, 1).Right(0, "↑↓ choose  ←→ change", c.Dim)
	}
}

func drawValue(c paint.Canvas, field Field, chosen bool) {
	if field.Text == nil {
		c.Print(2, 0, field.Value, c.Bold)
		if chosen {
			c.Print(0, 0, "‹", c.Accent)
			c.Print(3+paint.Width(field.Value), 0, "›", c.Accent)
		}
		return
	}
	c = c.Sub(2, 0, c.W, 1)
	text := *field.Text
	if field.Secret {
		text = strings.Repeat("•", len([]rune(text)))
	}
	if text == "" {
		c.Print(0, 0, field.Empty, c.Dim)
	}
	if chosen {
		DrawLine(c, text, c.Bold)
	} else {
		c.Print(0, 0, text, c.Bold)
	}
}
