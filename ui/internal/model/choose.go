package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lanset/engine"
	"lanset/ui/internal/phrase"
)

// Setting is one row of the form that chooses a game.
type Setting struct {
	Label, Help string
	Value       string // the Label of the choice that holds, or a value that is none of them
	Choices     []Choice
}

// Choice is one answer to a Setting.
type Choice struct {
	Label   string
	Changes map[string]string // for Rules.With and DoRules
}

// everyday are the options that stand under the game. The rest wait behind "More".
var everyday = []string{"rounds", "boards", "teams", "time-limit", "even", "penalty"}

// reworded names the options whose flags would make poor labels.
var reworded = map[string]Setting{
	"players": {Label: "Start", Help: "The game can start by itself once enough seats are taken."},
	"no-chat": {Label: "Chat", Help: "Whether the players can write to each other."},
	"even":    {Label: "Even it out"},
	"think":   {Help: "A fine for each 10 s of a turn."},
	"miss":    {Help: "A fine for a turn without a set."},
	"make":    {Help: "A fine for each set taken."},
	"harsh":   {Help: "Three fines for a false claim, or a call that runs out."},
	"gift":    {Help: "A fine for a discard that completes a set on the board."},
}

// Form lists what can be chosen about a game: first the game itself, among the usual
// few, and a few rules. With more it has every game and every rule that applies, but
// for the options named in skip. Every choice leads to sound rules.
func Form(rules engine.Rules, more bool, skip ...string) []Setting {
	now := rules.Way()
	form := []Setting{{Label: "Game", Help: now.Line + ".", Value: now.Name}}
	for _, way := range engine.Ways() {
		if way.Usual || more {
			form[0].Choices = append(form[0].Choices, Choice{way.Name, way.Changes()})
		}
	}
	var rest []Setting
	for _, option := range rules.Options() {
		switch {
		case !option.Applies || option.Name == "mode" || slices.Contains(skip, option.Name):
		case slices.Contains(everyday, option.Name):
			form = append(form, settings(option)...)
		case more:
			rest = append(rest, settings(option)...)
		}
	}
	form = append(form, rest...)
	for i := range form {
		form[i].Choices = slices.DeleteFunc(form[i].Choices, func(c Choice) bool {
			_, err := rules.With(c.Changes)
			return err != nil
		})
	}
	return form
}

// settings makes a row of an option, or one for each item of a list.
func settings(option engine.Option) (rows []Setting) {
	now, words := option.Value, reworded[option.Name]
	label := cmp.Or(words.Label, phrase.Capital(strings.ReplaceAll(option.Name, "-", " ")))
	help := cmp.Or(words.Help, phrase.Sentence(option.Help))
	choice := func(label, value string) Choice { return Choice{label, map[string]string{option.Name: value}} }
	valueWords := func(value string) string {
		switch {
		case option.Switch:
			return onOff(value == "true" != (option.Name == "no-chat"))
		case option.Name == "players":
			return phrase.Either(value == "0", "when somebody says", "at "+value+" players")
		}
		return phrase.Either(value == "0", "none", value)
	}
	if !option.Many {
		row := Setting{Label: label, Help: help, Value: valueWords(now)}
		for _, value := range option.Choices {
			row.Choices = append(row.Choices, choice(valueWords(value), value))
		}
		return []Setting{row}
	}
	for _, item := range option.Choices {
		others := strings.Replace(now, item, "", 1)
		rows = append(rows, Setting{
			Label: label + ": " + item, Help: reworded[item].Help + "\n" + help, Value: onOff(others != now),
			Choices: []Choice{choice("off", others), choice("on", others+","+item)},
		})
	}
	return rows
}

func onOff(on bool) string { return phrase.Either(on, "on", "off") }

// crowd is the most players among whom a race still gives everyone a chance.
const crowd = 6

// Advice names the way to play that fits so many players.
func Advice(seated int) string {
	if seated > crowd {
		return "With " + phrase.Count(seated, "player") + ", Party fits best: everyone scores."
	}
	return fmt.Sprintf("Classic suits up to %d players, and Party any more.", crowd)
}

// suggestion is a change of rules that would suit the table better. Its Help is empty if none would.
func (t Table) suggestion() Command {
	if !t.Can(engine.DoRules) || t.View.Next.Flow() == engine.PartyFlow {
		return Command{}
	}
	c := t.offer(InSight, engine.DoRules, "")
	if result := t.View.Result; t.Seated() > crowd && t.View.Next.Mode == engine.Classic {
		c.Label, c.Help, c.Rules = "Play Party", Advice(t.Seated()), engine.Rules{Mode: engine.Party}.Way().Changes()
	} else if result != nil && result.Runaway && t.View.Next.Flags()["even"] == "false" {
		c.Label, c.Help = "Even it out", "A runaway! Even it out: whoever leads must wait."
		c.Rules = map[string]string{"even": "true"}
	}
	c.Short = strings.ToLower(c.Label)
	return c
}
