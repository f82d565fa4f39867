package screen

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gdamore/tcell/v2"

	"lanset/internal/nearby"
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
	tables, items *shell.List

	// The cursor is kept by what it is on, since lines come and go around it.
	// Until the player moves it, it is on the first line.
	on string // the Label of its line
}

// browse looks for tables, unless it is doing so already. That stops for each game.
func (h *home) browse() {
	if h.stop != nil {
		return
	}
	ctx, stop := context.WithCancel(h.ctx)
	h.stop, h.seen, h.listings, h.browseErr, h.emptySince = stop, nil, nil, nil, time.Now()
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

// lines are the tables, each labelled with its key, and then the menu.
func (h *home) lines() (lines []keys.Offer) {
	for _, t := range h.listings {
		join := keys.Letter(ui.Key(t), "", "").DoesAs("join", func() { h.join(t, false) })
		join.Why = phrase.If(t.Problem != nil, fmt.Sprint(t.Problem))
		lines = append(lines, join)
	}
	return append(lines, h.menu()...)
}

func (h *home) cursor() int {
	// Resuming returns the seat even if the player has since changed their name.
	if h.on == "" && h.unfinished != "" && len(h.listings) > 0 && h.listings[0].Name == h.unfinished {
		return len(h.listings)
	}
	return max(0, slices.IndexFunc(h.lines(), func(line keys.Offer) bool { return line.Label == h.on }))
}

// offers are all that a key can do here. Only the first two are in the footer.
func (h *home) offers() []keys.Offer {
	at := h.cursor()
	choose, watch := h.lines()[at], keys.Watch.Does(func() { h.join(h.listings[at], true) })
	switch choose.Binding, watch.Why = keys.Choose, choose.Why; {
	case at >= len(h.listings):
		choose.As, watch.Why = "", "Choose a table to watch first."
	case h.listings[at].Room:
		watch.Why = "A classroom cannot be watched: join it to be seated."
	}
	offers := []keys.Offer{choose, watch}
	for _, offer := range append(h.menu(), keys.Offer{Binding: keys.Resume, Why: "There is no unfinished game."}) {
		offer.Quiet = true
		offers = append(offers, offer)
	}
	return offers
}

func (h *home) key(ev *tcell.EventKey) bool {
	h.note = ""
	to, moved := shell.Step(ev, h.cursor(), len(h.lines()))
	if moved {
		h.on = h.lines()[to].Label
	}
	return moved
}

func (h *home) tell(note string) { h.note = note }
