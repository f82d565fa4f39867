package shell

import (
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
)

// Form is a dialog of fields. Enter submits it from any of them.
type Form struct {
	Title, Verb string
	// Text, if set, is one line above the fields.
	Text string
	// Fields is asked at each frame, since one answer can change the questions.
	Fields func() []Field
	// Submit closes the form itself, or returns why it stays.
	Submit func() error
	// Rows, if set, is the room kept for fields, so that the dialog holds still.
	// Such a form has the screen to itself.
	Rows int
}

// Complain shows an error under the fields of the form on top, and reports whether there is one.
func (a *App) Complain(err error) bool {
	fields := a.Top().fields
	if fields != nil {
		fields.Problem = err
	}
	return fields != nil
}

// Fill shows a form, with the current field's explanation under it.
func (a *App) Fill(f *Form) *View {
	const width, labels, helpRows = 76, 18, 3
	fields := a.NewFields(labels, f.Fields)
	help, textRows := NewText(), 2*min(1, len(f.Text))
	box := Centre(a.dialog(f.Title).AddItem(NewText().SetText(paint.Escape(f.Text)), textRows, 0, false).
		AddItem(fields, 0, 1, true).AddItem(nil, 1, 0, false).AddItem(help, helpRows, 0, false), width, 0)
	return a.Show(&View{
		fields: fields,
		Body:   box, Floats: f.Rows == 0,
		Refresh: func() {
			_, h := a.Size()
			box.H = min(h-2, textRows+max(f.Rows, len(f.Fields()))+helpRows+3)
			if help.SetText(paint.Styled(fields.Current().Help, a.Theme.Dim)); fields.Problem != nil {
				help.SetText(paint.Styled(fields.Problem.Error(), a.Theme.Bad))
			}
		},
		Offers: func() []keys.Offer {
			submit := func() { fields.Problem = f.Submit() }
			return []keys.Offer{{Binding: keys.Choose, As: f.Verb, Run: submit}, a.Back()}
		},
		Note: func() string {
			if len(f.Fields()) > 1 {
				return "↑↓ choose  ←→ change"
			}
			return ""
		},
	})
}
