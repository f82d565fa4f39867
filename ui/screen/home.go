package screen

import (
	"context"
	"fmt"
	"slices"
	"time"

	"lanset/internal/nearby"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"lanset/ui"
	"lanset/ui/internal/history"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/lesson"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

// patience is how long the list may stay empty before it offers advice.
const patience = 5 * time.Second

// home lists the tables nearby, and under them the menu. One cursor runs
// through both.
type home struct {
	*front

	listings   []nearby.Table
	browseErr  error
	emptySince time.Time
	stop       context.CancelFunc // ends the browsing; nil while there is none

	unfinished, record string
	note               string

	view          *shell.View
	tables, items *tview.Table

	// The cursor is kept by what it is on, since lines come and go around it.
	// Until the player moves it, it is on the first line.
	onTable string
	onItem  *keys.Binding
}

// browse looks for tables, again after each game.
func (h *home) browse(onTop bool) {
	if !onTop || h.stop != nil {
		return
	}
	ctx, stop := context.WithCancel(h.ctx)
	h.stop, h.rules, h.listings, h.browseErr, h.emptySince = stop, nil, nil, nil, time.Now()
	h.app.Go(func() {
		lists, err := h.Tables.Browse(ctx)
		if h.app.Post(func() { h.browseErr = err }); err != nil {
			return
		}
		for found := range lists {
			taken := make(chan struct{})
			if ctx.Err() == nil && h.app.Post(func() { h.list(found); close(taken) }) {
				<-taken
			}
		}
	})
	h.app.Go(h.recall)
}

// stopBrowsing spares the network while a game is on.
func (h *home) stopBrowsing() {
	if h.stop != nil {
		h.stop()
		h.stop = nil
	}
}

// recall reads the data folder, in the background.
func (h *home) recall() {
	name, ok := h.Tables.Unfinished()
	if ok && name == "" {
		name = "your table"
	}
	h.app.Post(func() { h.unfinished = name })
	record := history.Load(h.ctx, h.GamesDir).Line()
	h.app.Post(func() { h.record = record })
}

func (h *home) list(found []nearby.Table) {
	if len(h.listings) > 0 {
		h.emptySince = time.Now()
	}
	h.listings = found
}

func (h *home) menu() []keys.Offer {
	var menu []keys.Offer
	if h.unfinished != "" {
		menu = append(menu, keys.Resume.DoesAs("Resume "+h.unfinished, h.resume))
	}
	return append(menu, []keys.Offer{
		keys.Open.Does(func() { h.askSetup(model.UsualRules(), false) }),
		keys.Address.Does(h.askAddress),
		keys.Bots.Does(func() { h.askSetup(model.UsualRules(), true) }),
		keys.Solo.Does(func() { h.play(model.UsualRules(), 0) }),
		keys.More.Does(h.askWay),
		keys.Class.Does(h.askClass),
		keys.Learn.Does(func() { h.learn(lesson.All()[0]) }),
		keys.Coach.Does(h.coach),
		keys.History.Does(h.history),
		keys.Settings.Does(h.settings),
		keys.Leave.Does(h.app.Quit),
	}...)
}

// cursor counts the tables first, and then the menu.
func (h *home) cursor() int {
	if i := slices.IndexFunc(h.menu(), func(o keys.Offer) bool { return o.Binding == h.onItem }); i >= 0 {
		return len(h.listings) + i
	}
	// Resuming returns the seat even if the player has since changed their name.
	if h.onTable == "" && h.unfinished != "" && len(h.listings) > 0 && h.listings[0].Name == h.unfinished {
		return len(h.listings)
	}
	return max(0, slices.IndexFunc(h.listings, func(t nearby.Table) bool { return ui.Key(t) == h.onTable }))
}

func (h *home) offers() []keys.Offer {
	at := h.cursor()
	choose := keys.Offer{Binding: keys.Choose}
	watch := keys.Offer{Binding: keys.Watch, Why: "Choose a table to watch first."}
	if at < len(h.listings) {
		t := h.listings[at]
		choose.As, choose.Run, choose.Why = "join", func() { h.join(t, false) }, phrase.If(t.Problem != nil, fmt.Sprint(t.Problem))
		if watch.Run, watch.Why = func() { h.join(t, true) }, choose.Why; t.Room {
			watch.Why = "A classroom cannot be watched: join it to be seated."
		}
	} else {
		choose.Run = h.menu()[at-len(h.listings)].Run
	}
	return []keys.Offer{choose, watch}
}

// commands are all that a key can do here. Only the first two are in the footer.
func (h *home) commands() []keys.Offer {
	quiet := append(h.menu(), keys.Offer{Binding: keys.Resume, Why: "There is no unfinished game."})
	for i := range quiet {
		quiet[i].Quiet = true
	}
	return append(h.offers(), quiet...)
}

func (h *home) key(ev *tcell.EventKey) bool {
	h.note = ""
	to, moved := shell.Step(ev, h.cursor(), len(h.listings)+len(h.menu()))
	if moved {
		h.moveTo(to)
	}
	return moved
}

func (h *home) moveTo(line int) {
	if line < len(h.listings) {
		h.onTable, h.onItem = ui.Key(h.listings[line]), nil
	} else {
		h.onItem = h.menu()[line-len(h.listings)].Binding
	}
}

func (h *home) tell(note string) { h.note = note }
