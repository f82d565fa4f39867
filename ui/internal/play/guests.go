package play

import (
	"lanset/engine"
	"lanset/ui/internal/keys"
	"lanset/ui/internal/paint"
	"lanset/ui/internal/phrase"
	"lanset/ui/internal/qr"
	"lanset/ui/internal/shell"
)

// guestsOffer lets guests in from a browser, or stops doing so.
func guestsOffer(t *client) keys.Offer {
	offer := keys.Offer{Binding: keys.Guests, Why: t.Why(engine.DoGuests), Run: func() {
		t.do(engine.Action{Verb: engine.DoGuests, On: !t.View.Guests})
	}}
	if t.View.Guests {
		offer.As = "no phones"
	}
	if t.Addr == "" {
		offer.Why = "This game uses no network."
	}
	return offer
}

// invitation lets guests in once the lobby has gone, and shows them the way.
func invitation(t *client) keys.Offer {
	offer := guestsOffer(t)
	letIn := offer.Run
	offer.As, offer.Run = "", func() {
		if !t.View.Guests {
			letIn()
		}
		openGuests(t)
	}
	return offer
}

func openGuests(t *client) {
	t.app.Show(&shell.View{
		Body: t.app.Drawn(func(c paint.Canvas) {
			c = beside(column(c), t.WebURL)
			c.Print(0, 0, "Guests at "+t.Snapshot.Table, c.Bold)
			explainGuests(t, c, 2)
		}),
		Offers: func() []keys.Offer { return []keys.Offer{guestsOffer(t), t.app.Back()} },
	})
}

// explainGuests says how a guest joins, and returns the line after that.
func explainGuests(t *client, c paint.Canvas, y int) int {
	switch {
	case !t.View.Guests:
		return c.Paragraph(y, "No new guests are let in.", c.Text)
	case t.WebURL == "":
		return c.Paragraph(y, phrase.Join(" ", "Guests are let in.", phrase.Capital(t.WebProblem)), c.Warn)
	}
	y = c.Paragraph(y, "On a phone or in any browser, open:", c.Dim)
	c.Print(2, y, t.WebURL, c.Accent)
	return y + 1
}

// beside draws a URL's QR code at the right of an area, if it fits, and returns the rest.
func beside(c paint.Canvas, url string) paint.Canvas {
	const leastText = 40
	if w := qr.Draw(c.Sub(leastText, 0, c.W-leastText, c.H), url); w > 0 {
		return c.Sub(0, 0, c.W-w-2, c.H)
	}
	return c
}
