package screen

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui"
	"lanset/ui/internal/play"
	"lanset/ui/internal/rulesform"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/shell"
)

const maxFormBots = 7

// rename keeps a name that the player has changed.
func (h *home) rename(name string) {
	if name = strings.TrimSpace(name); name != h.player() {
		h.save(func(s *settings.Settings) { s.Name = name })
	}
}

func (h *home) save(change func(*settings.Settings)) {
	if err := h.app.Settings.Save(change); err != nil {
		h.note = err.Error()
	}
}

func (h *home) open(setup ui.Setup) {
	setup.Player = h.player()
	if setup.Offline {
		setup.Rules.Players = 1 + len(setup.Bots)
	}
	start := func() {
		h.connect("Opening the table", func(ctx context.Context) (table.Session, error) { return h.Tables.Open(ctx, setup) },
			h.complain("Cannot open the table"))
	}
	if intro := h.introduction(setup.Rules, shell.Item{Name: "Play", Run: start}); intro != nil {
		h.app.Ask(*intro)
	} else {
		start()
	}
}

// askSetup asks for the rules of a new table.
func (h *home) askSetup(rules engine.Rules, offline bool) {
	setup := ui.Setup{Rules: rules, Offline: offline}
	name, bots, level := h.player(), 0, engine.Easy
	form := &shell.Form{Title: "Open a table", Verb: "open", Rows: 26}
	var counts, levels []string
	if offline {
		form.Title, form.Verb, bots = "Play against bots", "play", 1
	}
	for n := bots; n <= maxFormBots; n++ {
		counts = append(counts, strconv.Itoa(n))
	}
	for _, l := range play.Levels {
		levels = append(levels, string(l))
	}

	form.Fields = func() []shell.Field {
		var fields []shell.Field
		if !offline {
			fields = []shell.Field{
				{Label: "Table name", Help: "What people nearby see in their list.", Text: &setup.Table, Limit: engine.MaxName, Empty: "named after you"},
				rulesform.NameField(&name),
				{Label: "Password", Help: "Only those who know it can join or watch, and it encrypts the table's traffic.", Text: &setup.Password, Limit: maxPassword, Secret: true, Empty: "none"},
			}
		}
		fields = append(fields,
			shell.Field{Label: "Bots", Help: "How many computer players take a seat.", Value: strconv.Itoa(bots), Choices: counts,
				Set: func(to string) (err error) { bots, err = strconv.Atoi(to); return err }})
		if bots > 0 {
			fields = append(fields, shell.Field{Label: "Bot level", Help: "How quickly the bots find a set.", Value: string(level), Choices: levels,
				Set: func(to string) (err error) { level, err = engine.ParseLevel(to); return err }})
		}
		if fields = append(fields, rulesform.WayField(&setup.Rules)); offline {
			return append(fields, rulesform.Fields(&setup.Rules, "players")...)
		}
		return append(fields, rulesform.Fields(&setup.Rules)...)
	}
	form.Submit = func() error {
		chosen := setup
		chosen.Rules, chosen.Bots = setup.Rules, slices.Repeat([]engine.Level{level}, bots)
		if offline {
			chosen.Rules.Players = 1 + bots
		}
		if err := chosen.Rules.Check(); err != nil {
			return err
		}
		h.rename(name)
		h.open(chosen)
		return nil
	}
	h.fill(form)
}
