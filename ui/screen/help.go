package screen

import (
	"strings"

	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/lesson"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/shell"
)

const (
	raceRule = "A set scores 1 and a wrong claim costs 1. A claim that loses a race costs nothing, and the race goes to the faster reaction, " +
		"not the faster network. When everyone votes that there is no set, more cards are dealt."
	soloRule = "Asking for more cards costs a penalty, as does a wrong claim. Each set among the last twelve cards removes one. End with none to win."
)

// help shows the rules and keys, with the game in view first.
func (f *front) help() {
	if f.app.Top() == f.helping {
		f.app.Pop()
		return
	}
	rules, seated := engine.DefaultRules(), false
	if f.rules != nil {
		if now, ok := f.rules(); ok {
			rules, seated = now, true
		}
	}
	f.helping = f.app.Read(shell.Document{Title: "Keys and rules", Write: func(l *shell.Lines) {
		l.Section("A set")
		l.Say("Cards differ in number, colour, shading and shape. Three are a set when each of those is the same on all three, or different on all three.", l.Text)
		way := rules.Way()
		l.Section(way.Name)
		l.Say(way.Rule, l.Text)
		switch {
		case rules.Flow() == engine.TacticalFlow:
			taught, _ := lesson.For(rules)
			l.Say(taught.Ending, l.Text)
		case rules.Flow() == engine.PuzzleFlow:
		case rules.Solo:
			l.Say(soloRule, l.Text)
		default:
			l.Say(raceRule, l.Text)
		}
		if seated {
			l.Say("This table: "+rules.Summary(), l.Dim)
		}
		f.explainKeys(l)
		for _, other := range engine.Ways() {
			if other.ID != way.ID {
				l.Section(other.Name)
				l.Say(other.Rule, l.Text)
			}
		}
		if !rules.Solo {
			l.Section("Solo")
			l.Say(soloRule, l.Text)
		}
		l.Section("Credits")
		l.Say("Set is Marsha Falco's game. Tactical Set was invented by FatPhil.", l.Text)
	}})
}

func (f *front) explainKeys(l *shell.Lines) {
	entry := func(label, text string) {
		const indent = 17
		for _, line := range paint.Wrap(text, l.W-indent) {
			l.Markup(paint.Styled(paint.Pad(" "+label, indent), l.Accent) + paint.Styled(line, l.Text))
			label = ""
		}
	}
	spell := func(row []rune) string { return strings.ToUpper(strings.Join(strings.Split(string(row), ""), " ")) }
	layout := f.app.Settings.Get().Keys()
	l.Section("Picking cards")
	entry(spell(layout.Board[0][:]), "The keys lie like the cards, and each card shows its own.")
	entry(spell(layout.Board[1][:]), "Press one again to put its card back.")
	entry(spell(layout.Board[2][:]), "The mouse picks too.")
	entry(spell(layout.Hand[:]), "Your hand in Tactical, or the last set in chain.")
	for _, group := range keys.Table {
		l.Section(group.Name)
		for _, binding := range group.Bindings {
			entry(binding.Label, binding.Help)
		}
	}
}
