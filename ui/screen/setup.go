package screen

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/seats"
	"lanset/ui"
	"lanset/ui/internal/model"
	"lanset/ui/internal/rulesform"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/shell"
)

// rename keeps a name that the player has changed.
func (h *home) rename(name string) {
	if name = strings.TrimSpace(name); name != h.player() {
		h.save(settings.Name, name)
	}
}

func (h *home) save(setting *settings.Setting, value string) {
	if err := h.app.Settings.Set(setting, value); err != nil {
		h.note = err.Error()
	}
}

// open opens a table with so many bots, after introducing a mode that is new to the player.
func (h *home) open(setup ui.Setup, bots int, level engine.Level) error {
	setup.Player = h.player()
	err := setup.Seat(bots, level)
	start := func() {
		h.connect("Opening the table",
			func(context.Context) (table.Session, error) { return h.Tables.Open(setup) }, ui.Visit{})
	}
	if err != nil {
		return err
	} else if intro := h.introduction(setup.Rules, shell.Item{Name: "Play", Run: start}); intro != nil {
		h.app.Ask(*intro)
	} else {
		start()
	}
	return nil
}

// play starts a game with no network, alone or against easy bots.
func (h *home) play(rules engine.Rules, bots int) {
	rules.Solo = bots == 0
	if err := h.open(ui.Setup{Rules: rules, Offline: true}, bots, engine.Easy); err != nil {
		h.app.Tell("Cannot play that", err.Error())
	}
}

// doorFields name a table or a class, and lock it.
func doorFields(setup *ui.Setup, label, unnamed string) []shell.Field {
	return []shell.Field{{
		Label: label, Help: "What people nearby see in their list.",
		Text: &setup.Table, Limit: seats.MaxName, Empty: unnamed,
	}, {
		Label: "Password", Help: "Only those who know it can join or watch, and it encrypts the traffic.",
		Text: &setup.Password, Limit: maxPassword, Secret: true, Empty: "none",
	}}
}

// askSetup asks for the rules of a new table.
func (h *home) askSetup(rules engine.Rules, offline bool) {
	setup, name, bots, level := ui.Setup{Rules: rules, Offline: offline}, h.player(), 0, engine.Easy
	form, game := &shell.Form{Title: "Open a table", Verb: "open", Rows: 26}, rulesform.Edit(&setup.Rules)
	door := slices.Insert(doorFields(&setup, "Table name", "named after you"), 1, rulesform.NameField(&name))
	counts := []int{0, 1, 2, 3, 4, 5, 6, 7}
	if offline {
		form.Title, form.Verb, game = "Play against bots", "play", rulesform.Edit(&setup.Rules, "players")
		door, counts, bots = nil, counts[1:], 1
	}
	form.Fields = func() []shell.Field {
		fields := append(slices.Clip(door), shell.Choose("Bots", "How many computer players take a seat.", &bots, counts...))
		if bots > 0 {
			fields = append(fields, shell.Choose("Bot level", "How quickly the bots find a set.", &level, model.Levels...))
		}
		return append(fields, game()...)
	}
	form.Submit = func() error {
		h.rename(name)
		return h.open(setup, bots, level)
	}
	h.app.Fill(form)
}

// askClass asks about a class, and quits so that the teacher's screen can take over.
func (h *home) askClass() {
	class, phones := Class{Setup: ui.Setup{Rules: model.UsualRules()}, Size: 4}, "on"
	game := rulesform.Edit(&class.Rules, "players")
	h.app.Fill(&shell.Form{
		Title: "Open a class", Verb: "open", Rows: 26,
		Fields: func() []shell.Field {
			return slices.Concat(doorFields(&class.Setup, "Class name", "class"), []shell.Field{
				shell.Choose("Table size", "How many pupils sit at each table.", &class.Size, 2, 3, 4, 5, 6, 7, 8),
				shell.Choose("Phones", "Whether pupils can join from a browser.", &phones, "on", "off"),
			}, game())
		},
		Submit: func() error {
			class.Table, class.Phones = cmp.Or(strings.TrimSpace(class.Table), "class"), phones == "on"
			h.ending.Class = &class
			h.app.Quit()
			return nil
		},
	})
}
