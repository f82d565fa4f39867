package screen

import (
	"context"
	"errors"
	"strings"

	"lanset/engine/seats"
	"lanset/internal/nearby"

	"lanset/consensus/table"
	"lanset/ui"
	"lanset/ui/internal/model"
	"lanset/ui/internal/play"
	"lanset/ui/internal/rulesform"
	"lanset/ui/internal/shell"
)

// Bounds on typed text, in characters.
const (
	maxAddress  = 255
	maxPassword = 128
)

// connect makes a session in the background and shows its table. If that fails, the
// page that asked is still there. A form gets the error, so that nothing typed is lost.
func (h *home) connect(what string, call func(context.Context) (table.Session, error), visit ui.Visit) {
	h.wait(what, func(ctx context.Context) (then, otherwise func()) {
		session, err := call(ctx)
		if err == nil {
			return func() { h.sitDown(session) }, func() { _ = session.Close() } // nobody is left to tell
		}
		return func() {
			if question := visit.Question(err); question != nil {
				h.ask(*question, visit)
			} else if !h.app.Complain(err) {
				h.app.Tell(what+" failed", err.Error())
			}
		}, func() {}
	})
}

func (h *home) sitDown(session table.Session) {
	for h.app.Top() != h.view {
		h.app.Pop()
	}
	h.stopBrowsing()
	h.sit(session, func(last model.Table, _ error) {
		if podium := last.Podium(); podium != nil {
			show := func() { play.ShowScoreboard(h.app, last.Snapshot) }
			if h.ending.Podium = podium; h.ctx.Err() == nil {
				h.app.Post(show)
			}
		}
		h.recall()
	})
}

// join joins a table, or watches it.
func (h *home) join(t nearby.Table, watch bool) {
	h.visit(ui.Visit{Table: t, Player: h.player(), Watch: watch, As: seats.Unsure})
}

// visit makes one try at a table, and asks whatever the next one takes.
func (h *home) visit(visit ui.Visit) {
	join := func(ctx context.Context) (table.Session, error) { return h.Tables.Join(ctx, visit) }
	h.connect("Joining "+visit.Table.Name, join, visit)
}

func (h *home) ask(question ui.Question, visit ui.Visit) {
	menu := shell.Menu{Title: visit.Table.Name, Text: question.Text}
	if question.Answers == nil {
		visit.Password, question.Answers = "", []ui.Answer{{Label: "Join", Visit: &visit}}
		menu.Field = &shell.Field{Label: "Password", Text: &visit.Password, Limit: maxPassword, Secret: true}
	}
	for _, answer := range question.Answers {
		menu.Items = append(menu.Items, shell.Item{Name: answer.Label, Run: func() {
			if answer.Visit != nil {
				h.visit(*answer.Visit)
			}
		}})
	}
	h.app.Ask(menu)
}

func (h *home) resume() { h.connect("Going back to "+h.unfinished, h.Tables.Resume, ui.Visit{}) }

func (h *home) askAddress() {
	var address string
	as, name := "play", h.player()
	h.app.Fill(&shell.Form{
		Title: "Join by address", Verb: "join",
		Fields: func() []shell.Field {
			return []shell.Field{
				{
					Label: "Address", Help: "The address of any player at the table, as their lobby shows it.",
					Text: &address, Limit: maxAddress, Empty: "HOST:PORT",
				},
				rulesform.NameField(&name),
				shell.Choose("Join to", "A spectator takes no seat.", &as, "play", "watch"),
			}
		},
		Submit: func() error {
			// The lobby shows a whole command, which people paste.
			address := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(address), "lanset join "))
			if address == "" {
				return errors.New("type an address, such as 192.168.1.20:7001")
			}
			h.rename(name)
			h.join(nearby.Table{Name: address}, as == "watch")
			return nil
		},
	})
}
