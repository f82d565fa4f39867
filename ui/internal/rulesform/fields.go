// Package rulesform asks for the rules of a game.
package rulesform

import (
	"slices"
	"strconv"
	"strings"

	"lanset/engine"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

// items explains the choices of the options that are lists.
var items = map[string]string{
	"think": "A fine for each 10 s of a turn.",
	"miss":  "A fine for a turn without a set.",
	"make":  "A fine for each set taken.",
	"harsh": "Three fines for a false claim, or a call that runs out.",
	"gift":  "A fine for a discard that completes a set on the board.",
}

// Fields edit the rules that apply just now, but for the options named in skip.
func Fields(rules *engine.Rules, skip ...string) (fields []shell.Field) {
	for _, option := range engine.Options() {
		if option.Applies(*rules) && !slices.Contains(skip, option.Name) {
			fields = append(fields, ruleFields(option, rules)...)
		}
	}
	return fields
}

// ruleFields makes a field of an option, or one for each item of a list.
func ruleFields(option engine.Option, rules *engine.Rules) []shell.Field {
	label, help := phrase.Capital(strings.ReplaceAll(option.Name, "-", " ")), phrase.Capital(option.Help)+"."
	now := option.Get(*rules)
	toggle := func(label, help string, on bool, set func(bool) error) shell.Field {
		field := shell.Field{Label: label, Help: help, Value: "off", Choices: []string{"off", "on"}}
		if field.Set = func(to string) error { return set(to == "on") }; on {
			field.Value = "on"
		}
		return field
	}
	switch {
	case option.Name == "players":
		return []shell.Field{startField(option, rules)}
	case option.Name == "no-chat": // or it would read "No chat: off"
		return []shell.Field{toggle("Chat", "Whether the players can write to each other.", now != "true",
			func(on bool) error { return option.Set(rules, strconv.FormatBool(!on)) })}
	case option.Switch:
		return []shell.Field{toggle(label, help, now == "true", func(on bool) error { return option.Set(rules, strconv.FormatBool(on)) })}
	case option.Many:
		var fields []shell.Field
		for _, choice := range option.Choices {
			listed := strings.Split(now, ",")
			fields = append(fields, toggle(label+": "+choice, items[choice]+"\n"+help, slices.Contains(listed, choice), func(on bool) error {
				list := slices.DeleteFunc(slices.Clone(option.Choices), func(item string) bool {
					return item == choice && !on || item != choice && !slices.Contains(listed, item)
				})
				return option.Set(rules, strings.Join(list, ","))
			}))
		}
		return fields
	}
	return []shell.Field{{Label: label, Help: help, Value: now, Choices: option.Choices,
		Set: func(to string) error { return option.Set(rules, to) }}}
}

// startField words the players option, whose "0" would read as an empty table.
func startField(option engine.Option, rules *engine.Rules) shell.Field {
	word := func(n string) string {
		if n == "0" {
			return "when somebody says"
		}
		return "at " + n + " players"
	}
	field := shell.Field{Label: "Start", Help: "The game can start by itself once enough seats are taken.", Value: word(option.Get(*rules))}
	for _, n := range option.Choices {
		field.Choices = append(field.Choices, word(n))
	}
	field.Set = func(to string) error { return option.Set(rules, option.Choices[slices.Index(field.Choices, to)]) }
	return field
}
