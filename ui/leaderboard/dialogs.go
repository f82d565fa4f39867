package leaderboard

import (
	"slices"
	"strconv"

	"github.com/gdamore/tcell/v2"

	"lanset/engine"
	"lanset/ui/internal/paint"
)

const dialogWidth = 78

type asking struct {
	text    string
	answers []key
}

func question(text string, answers ...key) asking { return asking{text, answers} }

func (a asking) press(s *screen, event *tcell.EventKey) bool { return s.choose(a.answers, event) }

func (a asking) draw(c paint.Canvas) {
	c = c.Middle(62, len(a.answers)+5).Frame(a.text)
	for i, k := range a.answers {
		c.Print(0, i+1, string(k.press), c.Accent)
		c.Print(5, i+1, k.label, c.Text)
	}
	c.Print(0, len(a.answers)+1, "Esc", c.Accent)
	c.Print(5, len(a.answers)+1, "go back", c.Text)
}

type help struct{}

func (help) press(*screen, *tcell.EventKey) bool { return true }

func (help) draw(c paint.Canvas) {
	list := keys()
	c = c.Middle(dialogWidth, len(list)+6).Frame("Keys")
	for i, k := range list {
		c.Print(0, i+1, string(k.press), c.Accent)
		c.Print(3, i+1, k.help, c.Text)
	}
	c.Print(0, len(list)+2, "Space turns the page. A score is the sum over every game of this class.", c.Dim)
}

// rulesForm edits a copy, since each change of rules moves the waiting pupils to new tables.
type rulesForm struct {
	rules   engine.Rules
	size    int
	cursor  int
	problem string
}

// options are the rules that apply just now, after the size of tables.
func (f *rulesForm) options() []engine.Option {
	list := []engine.Option{{
		Name: "size", Help: "pupils at each table, for new tables and reseating",
		Choices: []string{"2", "3", "4", "5", "6", "7", "8"},
		Get:     func(engine.Rules) string { return strconv.Itoa(f.size) },
		Set:     func(_ *engine.Rules, value string) (err error) { f.size, err = strconv.Atoi(value); return err },
	}}
	for _, option := range engine.Options() {
		// The teacher starts the tables, and lists are left to the flags.
		if option.Name != "players" && !option.Many && option.Applies(f.rules) {
			list = append(list, option)
		}
	}
	return list
}

func (f *rulesForm) press(s *screen, event *tcell.EventKey) bool {
	options := f.options()
	option := options[f.cursor]
	var err error
	switch event.Key() {
	case tcell.KeyUp:
		f.cursor = (f.cursor + len(options) - 1) % len(options)
	case tcell.KeyDown:
		f.cursor = (f.cursor + 1) % len(options)
	case tcell.KeyLeft, tcell.KeyRight:
		next := slices.Index(option.Choices, option.Get(f.rules)) + 1
		if event.Key() == tcell.KeyLeft {
			next += len(option.Choices) - 2
		}
		err = option.Set(&f.rules, option.Choices[next%len(option.Choices)])
		f.cursor = min(f.cursor, len(f.options())-1)
	case tcell.KeyEnter:
		if err = s.class.SetRules(f.rules, f.size); err == nil {
			s.say("The next game has these rules.", nil)
			return true
		}
	}
	if f.problem = ""; err != nil {
		f.problem = err.Error()
	}
	return false
}

func (f *rulesForm) draw(c paint.Canvas) {
	options := f.options()
	c = c.Middle(dialogWidth, len(options)+7).Frame("Rules for the next game")
	for i, option := range options {
		style, value := c.Text, option.Get(f.rules)
		if i == f.cursor {
			style = c.Selected
		}
		if option.Switch {
			value = onOff(value == "true")
		}
		c.Print(0, i, " "+paint.Pad(option.Name, 14)+paint.Pad("‹ "+value+" ›", 18), style)
	}
	if f.problem != "" {
		c.Paragraph(len(options)+1, f.problem, c.Bad)
	} else {
		c.Paragraph(len(options)+1, options[f.cursor].Help, c.Dim)
	}
	c.Print(0, c.H-1, "↑↓ choose · ←→ change · Enter apply · Esc go back", c.Accent)
}
