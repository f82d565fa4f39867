package shell_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"
	"github.com/stretchr/testify/assert"

	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/shell"
	"lanset/ui/internal/typeset"
	"lanset/ui/internal/uitest"
)

func form(app *shell.App, field shell.Field) *shell.Form {
	f := &shell.Form{Fields: func() []shell.Field { return []shell.Field{field} }, Submit: func() error { return nil }}
	app.Fill(f)
	return f
}

// widgets each show a text in one place.
var widgets = map[string]func(app *shell.App, text string){
	"menu title":  func(app *shell.App, text string) { app.Tell(text, "") },
	"menu text":   func(app *shell.App, text string) { app.Tell("", text) },
	"menu item":   func(app *shell.App, text string) { app.Ask(shell.Menu{Items: []shell.Item{{Name: text}}}) },
	"menu detail": func(app *shell.App, text string) { app.Ask(shell.Menu{Items: []shell.Item{{Detail: text}}}) },
	"menu reason": func(app *shell.App, text string) { app.Ask(shell.Menu{Items: []shell.Item{{Why: text}}}) },
	"label": func(app *shell.App, text string) {
		form(app, shell.Field{Label: text[:min(len(text), 16)], Value: text})
	},
	"typed text":  func(app *shell.App, text string) { form(app, shell.Field{Text: &text}) },
	"placeholder": func(app *shell.App, text string) { form(app, shell.Field{Text: new(string), Empty: text}) },
	"explanation": func(app *shell.App, text string) { form(app, shell.Field{Help: text}) },
	"problem":     func(app *shell.App, text string) { form(app, shell.Field{}); app.Complain(errors.New(text)) },
	"document title": func(app *shell.App, text string) {
		app.Read(shell.Document{Title: text, Write: func(*shell.Lines) {}})
	},
	"document": func(app *shell.App, text string) {
		app.Read(shell.Document{Write: func(l *shell.Lines) { l.Say(text, l.Text) }})
	},
	"footer": func(app *shell.App, text string) {
		app.Show(&shell.View{Draw: func(paint.Canvas) {}, Offers: func() []keys.Offer { return []keys.Offer{{Binding: keys.Back, As: text}} }})
	},
}

func TestAListMarksOnlyTheEndsThatHaveMore(t *testing.T) {
	uitest.Run(t, settings.Load(""), func(app *shell.App) {
		list := app.NewList(1, func(int) {})
		app.Show(&shell.View{
			Body:   list,
			Draw:   func(c paint.Canvas) { list.Show(c.Top(3), strings.Fields("title one two three four")) },
			Offers: func() []keys.Offer { return nil },
		})
	}, func(t *testing.T, p *uitest.Terminal) {
		shown := func() string { return strings.Join(strings.Fields(p.Text()), " ") }
		assert.Equal(t, "title one two ↓", shown())
		p.Presses(tcell.KeyUp)
		assert.Equal(t, "title ↑ three four", shown())
		p.Presses(tcell.KeyUp, tcell.KeyUp)
		assert.Equal(t, "title ↑ two three ↓", shown())
		p.Presses(tcell.KeyUp)
		assert.Equal(t, "title one two ↓", shown())
	})
}

func TestOtherPeoplesTextStaysTextInEveryWidget(t *testing.T) {
	for name, show := range widgets {
		t.Run(name, func(t *testing.T) {
			for text, want := range map[string]string{
				"[red]x[-]": "[red]x[-]", "[:::http://a/b]x": "[:::http://a/b]x", `["r"]x[""][a[]`: `["r"]x[""][a[]`,
				"北の[::b]人": "北の[::b]人", "a\x1b[2J\u202eb": "a[2Jb",
			} {
				uitest.Run(t, settings.Load(""), func(app *shell.App) { show(app, text) }, func(_ *testing.T, p *uitest.Terminal) { p.Sees(want) })
			}
		})
	}
}

func TestAFooterListsAKeyOnce(t *testing.T) {
	uitest.Run(t, settings.Load(""), func(app *shell.App) {
		app.Show(&shell.View{Draw: func(paint.Canvas) {}, Offers: func() []keys.Offer {
			return []keys.Offer{{Binding: keys.Back, As: "cancel"}, {Binding: keys.Menu}}
		}})
	}, func(_ *testing.T, p *uitest.Terminal) {
		p.Sees("Esc cancel")
		p.SeesNo("Esc menu")
	})
}

func TestAKeyIsActedOnBeforeNewsThatWaitsWithIt(t *testing.T) {
	var app *shell.App
	var order string
	uitest.Run(t, settings.Load(""), func(a *shell.App) {
		app = a
		app.Show(&shell.View{Draw: func(paint.Canvas) {}, Key: func(*tcell.EventKey) bool { order += "key "; return true }})
	}, func(t *testing.T, p *uitest.Terminal) {
		const tries = 20 // a select among equals would choose by chance
		for range tries {
			app.Post(func() {
				p.InjectKey(tcell.KeyRune, 'q', 0)
				app.Post(func() { order += "news " })
				time.Sleep(time.Millisecond)
			})
			p.Waits(time.Second)
		}
		assert.Equal(t, strings.Repeat("key news ", tries), order)
	})
}

func TestTextFieldsEdit(t *testing.T) {
	var text string
	for _, show := range []func(*shell.App){
		func(app *shell.App) { form(app, shell.Field{Text: &text, Limit: 14}) },
		func(app *shell.App) {
			app.Show(&shell.View{Draw: func(paint.Canvas) {}}).Prompt("Say:", "", 14, func(said string) bool { text = said; return true })
		},
	} {
		text = ""
		uitest.Run(t, settings.Load(""), show, func(t *testing.T, p *uitest.Terminal) {
			p.Types("wo three")
			p.Presses(tcell.KeyCtrlW, tcell.KeyHome)
			p.Types("t")
			p.Presses(tcell.KeyEnd, tcell.KeyLeft)
			p.Pastes("[red]")
			p.Presses(tcell.KeyRight)
			p.Types("123456789")
			p.Sees("two[red] 12345")
			p.Presses(tcell.KeyEnter)
			assert.Equal(t, "two[red] 12345", text)
		})
	}
}

func TestAFilledFieldIsEditedFromItsEnd(t *testing.T) {
	for secret, shown := range map[bool]string{false: "né北x", true: " •••• "} {
		text := "né北"
		uitest.Run(t, settings.Load(""), func(app *shell.App) { form(app, shell.Field{Text: &text, Limit: 9, Secret: secret}) }, func(t *testing.T, p *uitest.Terminal) {
			p.Types("xéy")
			p.Presses(tcell.KeyLeft, tcell.KeyBackspace, tcell.KeyDelete)
			p.Sees(shown)
			assert.Equal(t, "né北x", text)
		})
	}
}

func FuzzStyled(f *testing.F) {
	for _, seed := range []string{"[red]", "[:::u]", "[a[]", "[", "\u0600", "[\u0301b]"} {
		f.Add(seed, "]x")
	}
	style := paint.NewTheme(256, false).Good
	f.Fuzz(func(t *testing.T, a, b string) {
		if !strings.Contains(a+b, "\n") {
			assert.Equal(t, typeset.Width(a)+typeset.Width(b), tview.TaggedStringWidth(paint.Styled(a, style)+paint.Styled(b, style)))
		}
	})
}
