// Package rulesform asks for the rules of a game, and for a name.
package rulesform

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lanset/engine"
	"lanset/engine/seats"
	"lanset/ui/internal/model"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/shell"
)

// Ask edits the rules of a table's next game. apply gets the flags that have
// changed, if any have.
func Ask(app *shell.App, t model.Table, apply func(changes map[string]string)) {
	now, rules := t.View.Next, t.View.Next
	app.Fill(&shell.Form{
		Title: "Rules for the next game", Verb: "apply", Rows: 24, Text: model.Advice(t.Seated()),
		Fields: Edit(&rules, "players"),
		Submit: func() error {
			changes, before := rules.Flags(), now.Flags()
			maps.DeleteFunc(changes, func(name, value string) bool { return before[name] == value })
			if app.Pop(); len(changes) > 0 {
				apply(changes)
			}
			return nil
		},
	})
}

// Edit returns the fields of a form that edits rules, but for the options named in skip.
// The last of the first few opens the rest.
func Edit(rules *engine.Rules, skip ...string) func() []shell.Field {
	var fields []shell.Field
	more, made := "hidden", ""
	return func() []shell.Field {
		now := fmt.Sprint(*rules, more)
		if now == made { // a form asks several times in each frame
			return fields
		}
		fields, made = nil, now
		for _, setting := range model.Form(*rules, more == "shown", skip...) {
			field := shell.Field{Label: setting.Label, Help: setting.Help, Value: setting.Value}
			for _, choice := range setting.Choices {
				field.Choices = append(field.Choices, choice.Label)
			}
			field.Set = func(i int) (err error) {
				*rules, err = rules.With(setting.Choices[i].Changes)
				return err
			}
			fields = append(fields, field)
		}
		toggle := shell.Choose("More", "Every game, and its timings, fines and other rules.", &more, "hidden", "shown")
		fields = slices.Insert(fields, len(model.Form(*rules, false, skip...)), toggle)
		return fields
	}
}

// NameField edits the player's name.
func NameField(name *string) shell.Field {
	return shell.Field{Label: "Your name", Help: "What the others see. It is kept for next time.", Text: name,
		Limit: seats.MaxName}
}

// AskName changes the player's name at a table, and keeps it for next time.
func AskName(app *shell.App, now string, rename func(name string)) {
	name := now
	app.Fill(&shell.Form{
		Title: "Change your name", Verb: "change",
		Fields: func() []shell.Field { return []shell.Field{NameField(&name)} },
		Submit: func() error {
			if name = strings.TrimSpace(name); name == "" {
				return errors.New("type a name")
			}
			if app.Pop(); name == now {
				return nil
			}
			rename(name)
			if err := app.Settings.Set(settings.Name, name); err != nil {
				app.Tell("Your name", err.Error())
			}
			return nil
		},
	})
}
