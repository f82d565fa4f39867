package rulesform

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"lanset/engine"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/shell"
)

// Ask edits the rules of a table's next game. apply gets the flags that have
// changed, if any have.
func Ask(app *shell.App, now engine.Rules, apply func(changes map[string]string)) {
	rules := now
	app.Fill(&shell.Form{
		Title: "Rules for the next game", Verb: "apply", Rows: 24,
		Fields: func() []shell.Field { return append([]shell.Field{WayField(&rules)}, Fields(&rules, "players")...) },
		Submit: func() error {
			if err := rules.Check(); err != nil {
				return err
			}
			changes, before := rules.Flags(), now.Flags()
			maps.DeleteFunc(changes, func(name, value string) bool { return before[name] == value })
			if app.Pop(); len(changes) > 0 {
				apply(changes)
			}
			return nil
		},
	})
}

// WayField moves through the engine's table of modes, which sets the mode, the deck and the board at once.
func WayField(rules *engine.Rules) shell.Field {
	field := shell.Field{Label: "Game", Help: rules.Way().Line, Value: rules.Way().Name}
	var playable []engine.Rules
	for _, way := range engine.Ways() {
		if with, err := rules.With(way.Changes()); err == nil {
			field.Choices, playable = append(field.Choices, way.Name), append(playable, with)
		}
	}
	field.Set = func(to string) error { *rules = playable[slices.Index(field.Choices, to)]; return nil }
	return field
}

// NameField edits the player's name.
func NameField(name *string) shell.Field {
	return shell.Field{Label: "Your name", Help: "What the others see. It is kept for next time.", Text: name, Limit: engine.MaxName}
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
			if err := app.Settings.Save(func(s *settings.Settings) { s.Name = name }); err != nil {
				app.Tell("Your name", err.Error())
			}
			return nil
		},
	})
}
