package play

import (
	"slices"
	"time"

	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/model"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/shell"
)

// openGuests lets guests in once the lobby has gone, and shows them the way.
func openGuests(t *client, letIn model.Command) {
	if letIn.On {
		t.do(letIn.Action)
	}
	t.app.Show(&shell.View{
		Draw: func(c paint.Canvas) { drawLobby(t, c) },
		Offers: func() []keys.Offer {
			letIn.On = !t.View.Guests
			toggle := func() { t.do(letIn.Action) }
			return []keys.Offer{keys.Guests.DoesAs(phrase.If(!letIn.On, "no phones"), toggle), t.app.Back()}
		},
	})
}

// guestsDue is how long the QR code may go unanswered before advice joins it.
const guestsDue = 30 * time.Second

// explainGuests says how a guest joins, and returns what lies below that.
func explainGuests(t *client, c paint.Canvas) paint.Canvas {
	if t.WebURL == "" {
		return c.Say(phrase.Join(" ", "Guests are let in.", phrase.Capital(t.WebProblem)), c.Warn)
	}
	c = invite(c, "On a phone or in any browser, open:", t.WebURL)
	arrived := slices.ContainsFunc(t.View.Seats, func(seat engine.Seat) bool { return seat.Guest })
	if !arrived && !t.app.Within(guestsDue, t.invitedAt) {
		return c.Say("No luck? Android may prefer mobile data: turn it off. On an iPhone, scan with the Camera app.", c.Warn)
	}
	return c
}
