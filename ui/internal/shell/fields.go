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

// Fields is a tview.Form whose questions may change with each answer. The
// arrows move through it, and through a field's choices.
type Fields struct {
	*tview.Form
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
	f := &Fields{Form: tview.NewForm(), app: a, list: list, labels: labels, inputs: map[*string]*tview.InputField{}}
	f.SetItemPadding(0).SetBorderPadding(0, 0, 0, 1)
	f.SetInputCapture(f.key).SetMouseCapture(f.click)
	f.fill()
	return f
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

func (f *Fields) key(ev *tcell.EventKey) *tcell.EventKey {
	f.Problem = nil
	switch to, moved := Step(ev, f.At, len(f.list())); {
	case moved:
		f.At = to
	case f.typing():
		f.input(f.current()).InputHandler()(ev, f.app.focus)
	case ev.Key() == tcell.KeyLeft:
		f.Cycle(-1)
	case ev.Key() == tcell.KeyRight || ev.Rune() == ' ':
		f.Cycle(1)
	}
	return nil
}

func (f *Fields) click(action tview.MouseAction, ev *tcell.EventMouse) (tview.MouseAction, *tcell.EventMouse) {
	x, y := ev.Position()
	for i := range f.GetFormItemCount() {
		left, row, _, _ := f.GetFormItem(i).GetRect()
		if action != tview.MouseLeftDown || !f.InInnerRect(x, y) || row != y {
			continue
		}
		f.At, f.Problem = i, nil
		if column := x - left - f.labels; column >= 2 {
			f.Cycle(1)
		} else if column >= 0 {
			f.Cycle(-1)
		}
	}
	return action, nil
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

func (f *Fields) fill() {
	theme := &f.app.Theme
	f.Clear(false)
	for i, field := range f.list() {
		style, before, after := theme.Text, " ", ""
		if i == f.At {
			style = theme.Selected
		}
		if i == f.At && field.Choices != nil {
			before, after = "‹", " ›"
		}
		label := paint.Styled(typeset.Pad(" "+field.Label, f.labels-1), style) + paint.Styled(" "+before, theme.Accent)
		value := paint.Styled(field.Value, theme.Bold)
		if field.Value == "" {
			value = paint.Styled(field.Empty, theme.Dim)
		}
		value += paint.Styled(after, theme.Accent)
		var item tview.FormItem = paint.NewText().SetWrap(false).SetSize(1, 0).SetLabel(label).SetText(value)
		if field.Text != nil {
			item = f.input(field).SetLabel(label)
		}
		if item.Blur(); i == f.At {
			item.Focus(nil)
		}
		f.AddFormItem(item)
	}
}

// Draw asks for the fields afresh.
func (f *Fields) Draw(screen tcell.Screen) {
	f.fill()
	f.Form.Draw(screen)
	c := f.app.canvas(screen, f)
	moreMarks(c, f.At+1-c.H, f.GetFormItemCount())
}

// Explain draws the Problem, or else the current field's Help, and returns what lies below that.
func (f *Fields) Explain(c paint.Canvas, help tcell.Style) paint.Canvas {
	if f.Problem != nil {
		return c.Say(f.Problem.Error(), c.Bad)
	}
	return c.Say(f.current().Help, help)
}

// Show puts a view on top whose Draw places the fields.
func (f *Fields) Show(v *View) {
	v.Body, v.fields = f, f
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
