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
func (a *App) Fill(f *Form) {
	const width, labels, helpRows = 72, 18, 3
	fields, textRows := a.NewFields(labels, f.Fields), 2*min(1, len(f.Text))
	fields.Show(&View{
		Floats: f.Rows == 0,
		Draw: func(c paint.Canvas) {
			c = c.Below(1).Dialog(f.Title, width, textRows+max(f.Rows, len(f.Fields()))+1+helpRows)
			c.Take(textRows).Put(f.Text, c.Text)
			fields.Explain(c.TakeEnd(helpRows), c.Dim)
			fields.Draw(c.Top(c.H - 1))
		},
		Offers: func() []keys.Offer {
			submit := func() { fields.Problem = f.Submit() }
			return []keys.Offer{keys.Choose.DoesAs(f.Verb, submit), a.Back()}
		},
	})
}
