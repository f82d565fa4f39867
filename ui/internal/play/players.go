package play

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

var handicaps = []time.Duration{0, time.Second, 2 * time.Second, 3 * time.Second, 5 * time.Second, 10 * time.Second}

// leaders keeps the first of a ranking, and the player whatever their place.
func leaders(ranking []model.Player, most int) []model.Player {
	kept := slices.Clone(ranking[:min(len(ranking), max(1, most))])
	if i := slices.IndexFunc(ranking, func(p model.Player) bool { return p.You }); i >= len(kept) {
		kept[len(kept)-1] = ranking[i]
	}
	return kept
}

func tagsOf(p model.Player) []string {
	if p.You {
		return slices.Insert(slices.Clone(p.Tags), 0, "you")
	}
	return p.Tags
}

// scoreLines is a score table as markup: its titles, and a line for each player.
func scoreLines(t *client, theme *paint.Theme, players []model.Player) (markup []string) {
	add := func(name, figures tcell.Style, place, player, score, fastest, median, wins, tags string) {
		times := ""
		if t.View.Result != nil {
			times = fmt.Sprintf("%9s%9s", fastest, median)
		}
		markup = append(markup, paint.Styled(fmt.Sprintf("%2s  ", place), theme.Dim)+paint.Styled(paint.Pad(player, 20), name)+
			paint.Styled(fmt.Sprintf("%6s%s%6s  ", score, times, wins), figures)+paint.Styled(tags, theme.Dim))
	}
	add(theme.Dim, theme.Dim, "", "Player", "Score", "Fastest", "Median", "Wins", "")
	for _, p := range players {
		add(hueOf(theme, p), theme.Text, fmt.Sprint(p.Place), markOf(theme, p)+" "+p.Name, fmt.Sprint(p.Score),
			phrase.Seconds(p.Fastest), phrase.Seconds(p.Median), fmt.Sprint(p.Wins), strings.Join(tagsOf(p), ", "))
	}
	return markup
}

// openPlayers lists everyone. During a game they are in seat order, so that a
// new score cannot move the cursor onto somebody else.
func openPlayers(t *client) {
	app, seatAt := t.app, map[int]int{} // by row
	choose := func(row int) {
		if seat, ok := seatAt[row]; ok {
			askAbout(t, t.Player(seat))
		}
	}
	table, news := app.NewTable(choose).SetFixed(1, 0).Select(1, 0), lines()
	body := shell.Rows().AddItem(lines(paint.Styled("Players", app.Theme.Bold)), 2, 0, false).AddItem(table, 0, 1, true).AddItem(news, 1, 0, false)
	app.Show(&shell.View{
		Body: shell.TextColumn(body),
		Refresh: func() {
			players := t.Players()
			if t.Over() {
				players = t.Ranking()
			}
			width, _ := app.Size()
			width = min(width-2, shell.MaxText)
			add := func(markup string, selectable bool) {
				shell.SetRow(table, table.GetRowCount(), tview.NewTableCell(markup).SetSelectable(selectable))
			}
			table.Clear()
			clear(seatAt)
			markup := scoreLines(t, &app.Theme, players)
			add(markup[0], false)
			for i, p := range players {
				seatAt[table.GetRowCount()] = p.Index
				if add(markup[i+1], true); t.UnderWay() && len(model.FaceUp(p.Hand)) > 0 {
					add("    "+app.Look.Inline(&app.Theme, p.Hand, width-5), false)
				}
			}
			news.SetText(t.flash(&app.Theme, width, model.Aside))
		},
		Offers: func() []keys.Offer {
			return []keys.Offer{
				{Binding: keys.Choose, As: "pile, handicap, vote out", Run: func() { row, _ := table.GetSelection(); choose(row) }},
				{Binding: keys.Players, Run: app.Pop, Quiet: true}, app.Back(),
			}
		},
	})
}

// askAbout offers what can be done to one player.
func askAbout(t *client, p model.Player) {
	menu := shell.Menu{Title: p.Name}
	if t.Tactical() {
		pile := shell.Item{Name: "Look through the pile", Run: func() { openPile(t, p) }}
		if winnings := t.View.Rules.Winnings; winnings == "closed" {
			pile.Why = "At this table nobody may look through a pile."
		} else if winnings != "open" && !p.You {
			pile.Why = "At this table you may look only through your own pile."
		}
		menu.Items = append(menu.Items, pile)
	}
	handicap := shell.Item{Name: "Set a handicap", Why: t.Why(engine.DoHandicap), Run: func() { askHandicap(t, p) }}
	if handicap.Why == "" && t.UnderWay() && p.Peer != t.Me().Peer {
		handicap.Why = "During a game you can change only your own handicap, or your bots'."
	}
	menu.Items = append(menu.Items, handicap)
	if p.You {
		menu.Items = append(menu.Items, shell.Item{Name: "Change your name", Why: t.Why(engine.DoRename), Run: nameOffer(t).Run})
	}
	item := func(name, detail string, verb engine.Verb) shell.Item {
		return shell.Item{Name: name, Detail: detail, Why: t.Why(verb), Run: func() { t.do(engine.Action{Verb: verb, Target: p.Index}) }}
	}
	if p.Hosted {
		menu.Items = append(menu.Items, item("Remove this bot", "", engine.DoRemoveBot))
	} else if !p.You {
		menu.Items = append(menu.Items, item("Vote out", phrase.Count(p.KickVotes, "vote")+" so far", engine.DoKick))
	}
	t.app.Ask(menu)
}

func askHandicap(t *client, p model.Player) {
	menu := shell.Menu{
		Title: "Handicap for " + p.Name, At: max(0, slices.Index(handicaps, p.Handicap)),
		Text: "Each of this player's claims waits this long, so that a beginner can race an expert. Everyone sees it.",
	}
	for _, delay := range handicaps {
		menu.Items = append(menu.Items, shell.Item{Name: delay.String(), Run: func() {
			t.do(engine.Action{Verb: engine.DoHandicap, Target: p.Index, Delay: delay})
		}})
	}
	menu.Items[0].Name = "None"
	t.app.Ask(menu)
}

func openPile(t *client, p model.Player) {
	t.app.Read(shell.Document{Title: "The pile of " + p.Name, Write: func(l *shell.Lines) {
		pile := t.Seat(p.Index).Pile
		l.Say(phrase.Count(len(pile), "set"), l.Dim)
		for _, set := range pile {
			l.Markup("")
			l.Markup(t.app.Look.Inline(l.Theme, set, l.W))
		}
	}})
}
