package web

import (
	"encoding/json"

	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/jsonl"
)

// command is a button and the line that it sends, or a row of them to choose among.
type command struct {
	Label   string          `json:"label"`
	Help    string          `json:"help,omitempty"`
	Send    json.RawMessage `json:"send"`
	Why     string          `json:"why,omitempty"`
	Sure    string          `json:"sure,omitempty"`
	Primary bool            `json:"primary,omitempty"`
	Choices []command       `json:"choices,omitempty"`
	Chosen  bool            `json:"chosen,omitempty"`
	Example []engine.Card   `json:"example,omitempty"`
}

func presentCommand(t model.Table, c model.Command) command {
	return command{
		Label: c.Label, Help: c.Help, Send: jsonl.Order(t, c.Action),
		Why: c.Why, Sure: c.Sure, Primary: c.Rank == model.Primary, Chosen: c.Chosen,
		Choices: each(c.Choices, func(choice model.Command) command { return presentCommand(t, choice) }),
	}
}

// offer gives each command its place on the page.
func (v *view) offer(t model.Table) {
	v.Actions = []command{}
	if v.You == engine.NoSeat {
		return
	}
	var primary []command
	for _, c := range t.Commands() {
		switch shown := presentCommand(t, c); {
		case c.Verb == model.Vouch:
			v.Asks = append(v.Asks, shown)
		case c.Verb == engine.DoRules || c.Verb == engine.DoSitOut:
			shown.Primary = c.Name() == model.Suggested
			v.Offers = append(v.Offers, shown)
		case c.Rank == model.Primary:
			primary = append(primary, shown)
		case c.Rank == model.InSight && c.Verb != engine.DoGuests:
			v.Actions = append(v.Actions, shown)
		default:
			v.Menu = append(v.Menu, shown)
		}
	}
	v.Actions = append(v.Actions, primary...)
}

// rulesForm has a picture for each way to play.
func rulesForm(t model.Table, more bool) []command {
	return each(model.Form(upcoming(t), more), func(row model.Setting) command {
		return command{Label: row.Label, Help: row.Help, Choices: each(row.Choices, func(choice model.Choice) command {
			c := presentCommand(t, model.Command{
				Action: engine.Action{Verb: engine.DoRules, Rules: choice.Changes},
				Label:  choice.Label, Chosen: choice.Label == row.Value,
			})
			if choice.Changes["mode"] != "" {
				rules, _ := upcoming(t).With(choice.Changes) // every choice is sound
				c.Help, c.Example = rules.Way().Line, rules.Way().Example
			}
			return c
		})}
	})
}
