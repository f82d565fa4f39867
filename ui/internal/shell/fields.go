package shell

import (
	"fmt"
	"slices"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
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

// Fields is a form whose questions may change with each answer. The
// arrows move through it, and through a field's choices.
type Fields struct {
	// At is the field that has the keyboard.
	At int
	// Problem is why the latest change was refused. Any key clears it.
	Problem error

	list   func() []Field
	inputs map[*string]input // kept, since each holds its cursor
	labels int
}

// NewFields returns a form of what list returns, with labels of that width.
func NewFields(labels int, list func() []Field) *Fields {
	return &Fields{list: list, labels: labels, inputs: map[*string]input{}}
}

// current returns the field that has the keyboard.
func (f *Fields) current() Field {
	fields := f.list()
	f.At = min(f.At, len(fields)-1)
	return fields[f.At]
}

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
	case f.current().Text != nil:
		f.input(f.current()).key(ev)
	case ev.Key() == tcell.KeyLeft:
		f.Cycle(-1)
	case ev.Key() == tcell.KeyRight || ev.Rune() == ' ':
		f.Cycle(1)
	}
}

func (f *Fields) input(field Field) input {
	line, kept := f.inputs[field.Text]
	if !kept || line.GetText() != *field.Text { // the form's owner has changed it
		line = newInput(*field.Text, field.Limit)
		line.SetChangedFunc(func(text string) { *field.Text = text })
		if f.inputs[field.Text] = line; field.Secret {
			line.SetMaskCharacter('•')
		}
	}
	return line
}

// Draw asks for the fields afresh.
func (f *Fields) Draw(c paint.Canvas) {
	fields, top := f.list(), max(0, f.At+1-c.H)
	for i, field := range fields {
		row, style, before, after := c.Row(i-top).Left(c.W-1), c.Text, "", ""
		// A click on the arrow before the value goes back, and one on the value goes on.
		turn := func(by int) func() {
			return func() {
				if f.At, f.Problem = i, nil; by != 0 {
					f.Cycle(by)
				}
			}
		}
		row.After(f.labels + 2).OnClick(turn(1))
		row.After(f.labels).OnClick(turn(-1))
		row.OnClick(turn(0))
		if i == f.At {
			style = c.Selected
		}
		if i == f.At && field.Choices != nil {
			before, after = " ‹", " ›"
		}
		row = row.Put(paint.Pad(" "+field.Label, f.labels-1), style).Put(paint.Pad(before, 3), c.Accent)
		value := paint.Styled(field.Value, c.Bold)
		if field.Text != nil {
			f.input(field).draw(row, i == f.At)
		}
		if field.Value == "" && (field.Text == nil || *field.Text == "") {
			value = paint.Styled(field.Empty, c.Dim)
		}
		row.Write(value + paint.Styled(after, c.Accent))
	}
	moreMarks(c, top, len(fields))
}

// Explain says the Problem, or else the current field's Help, and returns what lies below that.
func (f *Fields) Explain(c paint.Canvas, help tcell.Style) paint.Canvas {
	if f.Problem != nil {
		return c.Say(f.Problem.Error(), c.Bad)
	}
	return c.Say(f.current().Help, help)
}

// Edit puts a view on top whose Draw places some fields.
func (a *App) Edit(f *Fields, v *View) {
	v.Rest, v.fields = f.key, f
	v.Note = func() string { return phrase.If(len(f.list()) > 1, "↑↓ choose  ←→ change") }
	a.Show(v)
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
