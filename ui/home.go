package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gdamore/tcell/v2"

	"lanset/ui/internal/history"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/shell"
)

// patience is how long the list may stay empty before it offers advice.
const patience = 5 * time.Second

// home lists the tables nearby, and under them the menu. One cursor runs
// through both.
type home struct {
	*front

	listings   []Listing
	browseErr  error
	emptySince time.Time
	stop       context.CancelFunc // ends the browsing; nil while there is none

	unfinished, record string
	note               string

	welcome *shell.Menu // on a first run

	// The cursor is kept by what it is on, since lines come and go around it.
	// Until the player moves it, it is on the first line.
	onTable string
	onItem  *keys.Binding
	view    shell.List
}

// OnTop looks for tables again after a game.
func (h *home) OnTop(on bool) {
	if !on || h.stop != nil {
		return
	}
	ctx, stop := context.WithCancel(h.ctx)
	h.stop, h.rules, h.listings, h.browseErr, h.emptySince = stop, nil, nil, nil, time.Now()
	h.app.Go(func() {
		post := func(f func()) {
			done := make(chan struct{})
			if h.app.Post(func() { f(); close(done) }) {
				<-done
			}
		}
		err := h.Tables.Browse(ctx, func(found []Listing) {
			found = slices.Clone(found)
			post(func() {
				if ctx.Err() == nil {
					h.list(found)
				}
			})
		})
		if ctx.Err() == nil {
			post(func() { h.browseErr = err })
		}
	})
	h.app.Go(h.recall)
}

// Close stops the browsing, which loads the whole network.
func (h *home) Close() {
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

func (h *home) list(found []Listing) {
	if len(found) == 0 && len(h.listings) > 0 {
		h.emptySince = time.Now()
	}
	slices.SortStableFunc(found, func(a, b Listing) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	h.listings = found
	if h.welcome != nil {
		h.fillWelcome()
	}
}

func (h *home) menu() []keys.Offer {
	var menu []keys.Offer
	if h.unfinished != "" {
		menu = append(menu, keys.Offer{Binding: keys.Resume, As: "Resume " + h.unfinished, Run: func() { h.resume("") }})
	}
	return append(menu, []keys.Offer{
		{Binding: keys.Open, Run: func() { h.askSetup(false) }},
		{Binding: keys.Address, Run: h.askAddress},
		{Binding: keys.Bots, Run: func() { h.askSetup(true) }},
		{Binding: keys.Solo, Run: func() { h.alone(nil) }},
		{Binding: keys.More, Run: h.askWay},
		{Binding: keys.Learn, Run: h.learn},
		{Binding: keys.History, Run: h.history},
		{Binding: keys.Settings, Run: h.settings},
		{Binding: keys.Leave, Run: h.app.Quit},
	}...)
}

// cursor counts the tables first, and then the menu.
func (h *home) cursor() int {
	if i := slices.IndexFunc(h.menu(), func(o keys.Offer) bool { return o.Binding == h.onItem }); i >= 0 {
		return len(h.listings) + i
	}
	// Joining the table of an unfinished game would take a second seat at it.
	if h.onTable == "" && h.unfinished != "" && len(h.listings) > 0 && h.listings[0].Name == h.unfinished {
		return len(h.listings)
	}
	return max(0, slices.IndexFunc(h.listings, func(l Listing) bool { return l.ID == h.onTable }))
}

func (h *home) offers() []keys.Offer {
	at := h.cursor()
	choose, watch := keys.Offer{Binding: keys.Choose}, keys.Offer{Binding: keys.Watch, Why: "Choose a table to watch first."}
	if at < len(h.listings) {
		listing := h.listings[at]
		visit := func(watch bool) func() {
			return func() { h.visit(Visit{ID: listing.ID, Addr: listing.Addr, Watch: watch}, listing.Name, listing.Locked) }
		}
		choose.As, choose.Run, choose.Why = "join", visit(false), listing.Problem
		if watch.Run, watch.Why = visit(true), listing.Problem; listing.Classroom {
			watch.Why = "A classroom cannot be watched: join it to be seated."
		}
	} else {
		choose.Run = h.menu()[at-len(h.listings)].Run
	}
	return []keys.Offer{choose, watch}
}

// Key moves the cursor, or gives a command.
func (h *home) Key(ev *tcell.EventKey) {
	h.note = ""
	menu, list := h.menu(), shell.List{At: h.cursor()}
	switch {
	case !list.Move(ev, len(h.listings)+len(menu)):
		absent := keys.Offer{Binding: keys.Resume, Why: "There is no unfinished game."}
		keys.Dispatch(slices.Concat(h.offers(), menu, []keys.Offer{absent}), ev, h.tell)
	case list.At < len(h.listings):
		h.onTable, h.onItem = h.listings[list.At].ID, nil
	default:
		h.onItem = menu[list.At-len(h.listings)].Binding
	}
}

func (h *home) tell(note string) { h.note = note }

// Draw shows the title, the tables and the menu.
func (h *home) Draw(screen paint.Canvas) {
	c := shell.Column(screen)
	c = c.Middle(c.W, min(c.H, 40))
	menu, at := h.menu(), h.cursor()

	size := h.app.Look.Fit((c.W-18)/len(sample), min(9, max(5, c.H-25)))
	drawSample(c.Sub(c.W-len(sample)*size.W, 0, c.W, size.H), h.app.Look, size)
	title := c.Sub(1, (size.H-4)/2, c.W-len(sample)*size.W-1, 4)
	title.Print(0, 0, "l a n s e t", c.Accent)
	title.Print(0, 1, "Set on your LAN", c.Text)
	title.Print(0, 3, "as "+h.player(), c.Dim)

	y := size.H + min(1, c.H-24)
	rows := min(c.H-y-len(menu)-5, max(5, len(h.listings)+1))
	c.Heading(y, "Tables nearby")
	h.drawTables(c.Sub(0, y+1, c.W, rows), at)
	y += rows + 1
	c.Heading(y, "Play")
	for i, offer := range menu {
		row := c.Sub(0, y+1+i, c.W-1, 1)
		h.app.OnClick(row.Rect, offer.Run)
		row = shell.Highlight(row, at == len(h.listings)+i)
		detail := offer.Help
		if offer.Binding == keys.History && h.record != "" {
			detail = h.record
		}
		row.Print(1, 0, offer.Label, row.Accent)
		row.Print(max(23, row.Print(3, 0, paint.Fit(offer.Name(), 36), row.Bold)+2), 0, detail, row.Dim)
	}
	note := screen.Sub(1, screen.H-3, screen.W-2, 2)
	note.Paragraph(max(0, 2-len(paint.Wrap(h.note, note.W))), h.note, c.Warn)
	h.app.Footer(screen.Row(screen.H-1), h.offers())
}

func (h *home) drawTables(c paint.Canvas, at int) {
	if len(h.listings) == 0 {
		c = c.Sub(1, 0, c.W-2, c.H)
		advice := "If a friend has opened one, press " + keys.Address.Label + " and type the address that their lobby shows. " +
			"To find out what is in the way, quit and run: lanset doctor"
		switch left := patience - time.Since(h.emptySince); {
		case h.browseErr != nil:
			c.Print(0, 0, "Cannot look for tables: "+h.browseErr.Error(), c.Warn)
			c.Paragraph(1, advice, c.Dim)
		case left > 0:
			h.app.WakeIn(left)
			c.Print(0, 0, "Looking…", c.Dim)
		default:
			c.Print(0, 0, "None so far.", c.Text)
			c.Paragraph(1, advice, c.Dim)
		}
		return
	}
	h.view.At = min(at, len(h.listings)-1)
	h.view.Draw(c, len(h.listings), func(row paint.Canvas, i int) {
		listing := h.listings[i]
		h.app.OnClick(row.Rect, func() {
			h.onTable, h.onItem = listing.ID, nil
			h.offers()[0].Do(h.tell)
		})
		row = shell.Highlight(row, i == at)
		x := max(23, row.Print(3, 0, paint.Fit(listing.Name, 28), row.Bold)+2)
		if listing.Locked {
			x = row.Print(x, 0, "locked", row.Warn) + 2
		}
		if listing.Problem != "" {
			row.Print(x, 0, listing.Problem, row.Bad)
		} else {
			row.Print(x, 0, listing.about(), row.Text)
		}
	})
}

func (l Listing) about() string {
	var facts []string
	add := func(when bool, fact string) {
		if when {
			facts = append(facts, fact)
		}
	}
	add(l.Classroom, "classroom")
	add(l.Players == 1, "1 player")
	add(l.Players > 1, fmt.Sprintf("%d players", l.Players))
	add(l.Playing, "playing")
	add(l.Rules != "", l.Rules)
	add(l.Addr != "", l.Addr)
	return strings.Join(facts, " · ")
}
