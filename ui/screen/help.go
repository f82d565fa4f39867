package screen

import (
	"strings"
	"time"

	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/shell"
	"lanset/ui/internal/typeset"
)

// help shows the rules and keys, with the game in view first.
func (f *front) help() {
	if f.app.Top() == f.helping {
		f.app.Pop()
		return
	}
	rules, seated := engine.DefaultRules(), f.seen != nil && f.seen.Ready
	if seated {
		rules = f.seen.View.Rules
	}
	f.helping = f.app.Read(shell.Document{Title: "Keys and rules", Write: func(l *shell.Lines) {
		l.Section("How to play")
		l.Say(strings.Join(model.Explain(rules), "\n\n"), l.Text)
		if seated {
			l.Say("This table: "+rules.Summary(), l.Dim)
		}
		f.explainKeys(l)
		for _, other := range model.Games(time.Now()) {
			if other.Name != rules.Way().Name {
				l.Section(other.Name)
				l.Say(other.Rule, l.Text)
			}
		}
		l.Section("Credits")
		l.Say(model.Credits, l.Text)
	}})
	f.helping.Teaches = true
}

func (f *front) explainKeys(l *shell.Lines) {
	entry := func(label, text string) {
		const indent = 17
		for _, line := range typeset.Wrap(text, l.W-indent) {
			l.Markup(paint.Styled(typeset.Pad(" "+label, indent), l.Accent) + paint.Styled(line, l.Text))
			label = ""
		}
	}
	l.Section("Picking cards")
	for row, text := range []string{
		"The keys lie like the cards, and each card shows its own.", "Press one again to put its card back.",
		"The mouse picks too.", "Your hand in Tactical, or the last set in chain.",
	} {
		entry(settings.Spell(f.app.Settings.Keys()[row], " "), text)
	}
	for _, group := range keys.Table {
		l.Section(group.Name)
		for _, binding := range group.Bindings {
			entry(binding.Label, binding.Help)
		}
	}
}
