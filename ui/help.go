package ui

import (
	"slices"
	"strings"

	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/shell"
)

type modeHelp struct {
	mode        engine.Mode
	title, text string
}

var modes = []modeHelp{
	{engine.Classic, "Classic", "There are no turns: pick a set before anyone else does. A set scores 1 and a wrong claim costs 1. " +
		"A claim that loses a race costs nothing, and the race goes to the faster reaction, not the faster network. " +
		"When everyone votes that there is no set, three more cards are dealt."},
	{engine.Tactical, "Tactical", "Each player has a hidden hand of four. Cards are turned up one by one until somebody takes a set, and then turns begin. " +
		"On your turn you draw, may take one set from the board and your hand in any mix, and discard a card to the board. " +
		"A false claim, or a call that runs out, puts you out of the round unless the table chose a milder penalty. Most sets wins."},
	{engine.Chain, "Chain", "After the first set, each one uses exactly one card of the set before it and two from the board."},
	{engine.Ultra, "Ultra", "Claim four cards: two pairs that the same fifth card would complete. That card need not be on the board."},
	{engine.Puzzle, "Puzzle", "Find every set on a fixed board. Each scores once, and then the whole board is replaced."},
	{"", "Solo", "Asking for more cards costs a penalty, as does a wrong claim. " +
		"Each set among the last twelve cards removes one. End with none to win."},
}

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
		inView := func(m modeHelp) bool {
			if rules.Solo && rules.Mode == engine.Classic {
				return m.mode == ""
			}
			return m.mode == rules.Mode
		}
		l.Section("A set")
		l.Say("Cards differ in number, colour, shading and shape. Three are a set when each of those is the same on all three, or different on all three.", l.Text)
		mode := modes[max(0, slices.IndexFunc(modes, inView))]
		l.Section(mode.title)
		l.Say(mode.text, l.Text)
		if seated {
			l.Say("This table: "+rules.Summary(), l.Dim)
		}
		f.explainKeys(l)
		for _, m := range modes {
			if m != mode {
				l.Section(m.title)
				l.Say(m.text, l.Text)
			}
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
