package screen

import (
	"context"
	"errors"
	"strings"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui"
	"lanset/ui/internal/model"
	"lanset/ui/internal/rulesform"
	"lanset/ui/internal/shell"
)

// Bounds on typed text, in characters.
const (
	maxAddress  = 255
	maxPassword = 128
)

// connect makes a session in the background and shows its table. If that fails,
// the page that asked is still there for failed to put right.
func (h *home) connect(what string, call func(context.Context) (table.Session, error), failed func(error)) {
	ctx, cancel := context.WithCancel(h.ctx)
	box := h.app.Ask(shell.Menu{Text: what + "…", Items: []shell.Item{{Name: "Cancel"}}})
	box.OnClose = cancel
	h.app.Go(func() {
		session, err := call(ctx)
		abandon := func() {
			if err == nil {
				_ = session.Close() // nobody is left to tell
			}
		}
		posted := h.app.Post(func() {
			if ctx.Err() != nil {
				h.app.Go(abandon)
				return
			}
			box.Close()
			if err != nil {
				failed(err)
				return
			}
			for h.app.Top() != h.view {
				h.app.Pop()
			}
			h.stopBrowsing()
			h.sit(session, func(error) { h.recall() })
		})
		if !posted {
			abandon()
		}
	})
}

// fill shows a form that complain can find.
func (h *home) fill(form *shell.Form) {
	view := h.app.Fill(form)
	h.forms[view], view.OnClose = form, func() { delete(h.forms, view) }
}

// complain shows an error on the form that is open, so that nothing typed is
// lost, or else in a box.
func (h *home) complain(title string) func(error) {
	return func(err error) {
		if form := h.forms[h.app.Top()]; form != nil {
			form.Complain(err)
		} else {
			h.app.Tell(title, err.Error())
		}
	}
}

// orAskPassword handles a failure that a password may mend.
func (h *home) orAskPassword(name, tried string, retry func(password string)) func(error) {
	return func(err error) {
		if errors.Is(err, ui.ErrPassword) && tried == "" {
			h.askPassword(name, retry)
		} else {
			h.complain("Cannot join " + name)(err)
		}
	}
}

func (h *home) askPassword(name string, use func(password string)) {
	var password string
	h.fill(&shell.Form{
		Title: name + " is locked", Verb: "join",
		Fields: func() []shell.Field {
			return []shell.Field{{Label: "Password", Help: "Ask whoever opened the table.", Text: &password, Limit: maxPassword, Secret: true}}
		},
		Submit: func() error {
			if password == "" {
				return errors.New("type the table's password")
			}
			use(password)
			password = ""
			return nil
		},
	})
}

func (h *home) visit(visit ui.Visit, name string, locked bool) {
	retry := func(password string) {
		visit.Password = password
		h.visit(visit, name, false)
	}
	if locked {
		h.askPassword(name, retry)
		return
	}
	asked := visit
	asked.Player = h.player()
	h.connect("Joining "+name, func(ctx context.Context) (table.Session, error) { return h.Tables.Join(ctx, asked) },
		func(err error) {
			if !errors.Is(err, engine.ErrUnderWay) || visit.Stay {
				h.orAskPassword(name, visit.Password, retry)(err)
				return
			}
			visit.Stay = true
			h.app.Ask(shell.Menu{Title: name, Text: "A game is under way, and takes no new players until it ends.", Items: []shell.Item{
				{Name: model.WatchAndWait, Run: func() { h.visit(visit, name, false) }}, {Name: "Go back"},
			}})
		})
}

func (h *home) resume(password string) {
	h.connect("Going back to "+h.unfinished, func(ctx context.Context) (table.Session, error) { return h.Tables.Resume(ctx, password) },
		h.orAskPassword(h.unfinished, password, h.resume))
}

func (h *home) askAddress() {
	var address string
	as, name := "play", h.player()
	h.fill(&shell.Form{
		Title: "Join by address", Verb: "join",
		Fields: func() []shell.Field {
			return []shell.Field{
				{Label: "Address", Help: "The address of any player at the table, as their lobby shows it.", Text: &address, Limit: maxAddress, Empty: "HOST:PORT"},
				rulesform.NameField(&name),
				{Label: "Join to", Help: "A spectator takes no seat.", Value: as, Choices: []string{"play", "watch"}, Set: func(to string) error { as = to; return nil }},
			}
		},
		Submit: func() error {
			// The lobby shows a whole command, which people paste.
			address := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(address), "lanset join "))
			if address == "" {
				return errors.New("type an address, such as 192.168.1.20:7001")
			}
			h.rename(name)
			h.visit(ui.Visit{Addr: address, Watch: as == "watch"}, address, false)
			return nil
		},
	})
}
