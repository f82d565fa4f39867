package shell

import (
	"fmt"
	"slices"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/typeset"
)

// Field is one line of a form: either typed Text, or a Value among Choices.
type Field struct {
	Label, Help string

	Text   *string
	Limit  int    // characters
	Empty  string // stands in for no text or value
	Secret bool

	Value   string
	Choices []string
	Set     func(choice int) error
}

// Fields are questions that may change with each answer. The arrows move
// through them, and through a field's choices.
type Fields struct {
	// At is the field that has the keyboard.
	At int
	// Problem is why the latest change was refused. Any key clears it.
	Problem error

	app    *App
	list   func() []Field
	inputs map[*string]*tview.InputField // kept, since each holds its cursor
	labels int
}

// NewFields returns a form of what list returns, with labels of that width.
func (a *App) NewFields(labels int, list func() []Field) *Fields {
	return &Fields{app: a, list: list, labels: labels, inputs: map[*string]*tview.InputField{}}
}

// current returns the field that has the keyboard.
func (f *Fields) current() Field {
	fields := f.list()
	f.At = min(f.At, len(fields)-1)
	return fields[f.At]
}

// typing reports whether the current field is a text field.
func (f *Fields) typing() bool { return f.current().Text != nil }

// Cycle moves the current field through its choices.
func (f *Fields) Cycle(by int) {
	if field := f.current(); len(field.Choices) > 0 {
		at := slices.Index(field.Choices, field.Value)
		if at < 0 { // a value from elsewhere
			at, by = 0, 0
		}
		f.Problem = field.Set((at + by + len(field.Choices)) % len(field.Choices))
	}
}

// Step returns where a key moves a cursor that is at one of n rows, and whether it is such a key.
func Step(ev *tcell.EventKey, at, n int) (to int, moved bool) {
	to, moved = map[string]int{
		"Up": at - 1, "Backtab": at - 1, "Down": at + 1, "Tab": at + 1, "PgUp": 0, "PgDn": n - 1,
	}[keys.Name(ev)]
	return (to + n) % n, moved
}

func (f *Fields) key(ev *tcell.EventKey) {
	f.Problem = nil
	switch to, moved := Step(ev, f.At, len(f.list())); {
	case moved:
		f.At = to
	case f.typing():
		f.input(f.current()).InputHandler()(ev, keepFocus)
	case ev.Key() == tcell.KeyLeft:
		f.Cycle(-1)
	case ev.Key() == tcell.KeyRight || ev.Rune() == ' ':
		f.Cycle(1)
	}
}

func (f *Fields) input(field Field) *tview.InputField {
	input := f.inputs[field.Text]
	if input == nil || input.GetText() != *field.Text { // the form's owner has changed it
		input = newInput(field.Limit).SetText(*field.Text).SetChangedFunc(func(text string) { *field.Text = text })
		input.SetPlaceholder(paint.Escape(field.Empty)).SetPlaceholderStyle(f.app.Theme.Dim)
		if f.inputs[field.Text] = input; field.Secret {
			input.SetMaskCharacter('•')
		}
	}
	return input
}

// Draw asks for the fields afresh, and keeps the current one in sight.
func (f *Fields) Draw(c paint.Canvas) {
	fields, top := f.list(), max(0, f.At+1-c.H)
	for i, field := range fields {
		row := c.Row(i - top).Left(c.W - 1)
		f.drawField(row, field, i == f.At)
		choose := func() { f.At, f.Problem = i, nil }
		f.app.OnClick(row.Left(f.labels).Rect, choose)
		f.app.OnClick(row.Left(f.labels+2).Rect, func() { choose(); f.Cycle(-1) }) // the arrow before the value
		f.app.OnClick(row.Rect, func() { choose(); f.Cycle(1) })
	}
	moreMarks(c, top, len(fields))
}

func (f *Fields) drawField(c paint.Canvas, field Field, current bool) {
	style, before, after := c.Text, "", ""
	if current {
		style = c.Selected
	}
	if current && field.Choices != nil {
		before, after = " ‹", " ›"
	}
	c.Put(typeset.Pad(" "+field.Label, f.labels-1), style).Put(before, c.Accent)
	c = c.After(f.labels + 2)
	switch {
	case field.Text != nil:
		input := f.input(field)
		if input.Blur(); current {
			input.Focus(keepFocus)
		}
		c.Place(input)
	case field.Value == "":
		c.Write(paint.Styled(field.Empty, c.Dim) + paint.Styled(after, c.Accent))
	default:
		c.Write(paint.Styled(field.Value, c.Bold) + paint.Styled(after, c.Accent))
	}
}

// Explain draws the Problem, or else the current field's Help, and returns what lies below that.
func (f *Fields) Explain(c paint.Canvas, help tcell.Style) paint.Canvas {
	if f.Problem != nil {
		return c.Say(f.Problem.Error(), c.Bad)
	}
	return c.Say(f.current().Help, help)
}

// Show puts a view on top whose Draw draws the fields.
func (f *Fields) Show(v *View) {
	v.fields = f
	v.Note = func() string { return phrase.If(len(f.list()) > 1, "↑↓ choose  ←→ change") }
	f.app.Show(v)
}

// Choose is a field that cycles a value through some choices.
func Choose[T comparable](label, help string, value *T, choices ...T) Field {
	field := Field{Label: label, Help: help, Value: fmt.Sprint(*value)}
	for _, choice := range choices {
		field.Choices = append(field.Choices, fmt.Sprint(choice))
	}
	field.Set = func(i int) error { *value = choices[i]; return nil }
	return field
}
