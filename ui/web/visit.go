package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"sync/atomic"
	"time"

	"lanset/consensus"
	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/jsonl"
)

var errNoSeat = errors.New("that secret opens no seat here: give a name to take a new one")

// A visit is a socket's time at a table, from "sit" or "watch" on.
type visit struct {
	socket *socket
	source *relay
	begin  table.GuestIntent
	hidden atomic.Bool
	stop   context.CancelFunc
	done   chan struct{}

	// What has been sent. Only show's goroutine touches these.
	feed     *jsonl.Feed
	read     model.Cursor
	standing table.Standing
	version  uint64
	view     []byte
	asked    consensus.Time
}

// pageLine has the page draw the table. Its times are in milliseconds.
type pageLine struct {
	Type  string          `json:"type"`
	Clock float64         `json:"clock_ms"`
	Age   float64         `json:"age_ms"` // of the race
	View  json.RawMessage `json:"view"`
	News  []line          `json:"news,omitempty"`
}

type askLine struct {
	Type string  `json:"type"`
	Race int     `json:"race"`
	Ms   float64 `json:"ms"`
}

func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func beginVisit(ctx context.Context, s *socket, source *relay, begin table.GuestIntent) *visit {
	v := &visit{socket: s, source: source, begin: begin, done: make(chan struct{}), feed: jsonl.NewFeed(s)}
	ctx, v.stop = context.WithCancel(ctx)
	changed, unsubscribe := source.subscribe()
	v.do(begin, nil)
	go func() {
		defer close(v.done)
		defer unsubscribe()
		for v.show() {
			select {
			case <-ctx.Done():
				return
			case <-changed:
			}
		}
	}()
	return v
}

func (v *visit) end(how table.GuestStep) {
	v.stop()
	<-v.done
	v.do(table.GuestIntent{Step: how}, nil)
}

func (v *visit) do(intent table.GuestIntent, action *engine.Action) {
	intent.Page = v.begin.Page
	v.source.session.Do(table.Intent{Action: action, Guest: &intent})
}

// setHidden accepts a nil visit, since a page at the door answers pings too.
func (v *visit) setHidden(hidden bool) {
	if v != nil && v.hidden.Swap(hidden) != hidden {
		v.sayHidden()
	}
}

func (v *visit) sayHidden() {
	step := table.Visible
	if v.hidden.Load() {
		step = table.Hidden
	}
	v.do(table.GuestIntent{Step: step}, nil)
}

// snapshot returns the table as this page may see it.
func (v *visit) snapshot() (table.Snapshot, table.Guest, bool) {
	whole := v.source.session.Snapshot()
	snapshot, guest, known := whole.ForPage(v.begin.Page)
	if !known && v.begin.Step == table.SitHere { // a pupil between two tables
		return whole, table.Guest{Standing: table.Waiting}, false
	}
	return snapshot, guest, known
}

// show sends what is new, and reports whether there can be more.
func (v *visit) show() bool {
	snapshot, guest, known := v.snapshot()
	if !known { // it is on its way, or a pupil has come to another table
		v.do(v.begin, nil)
		v.sayHidden()
		if v.begin.Step != table.SitHere {
			return true
		}
	}
	if guest.Standing != v.standing && !v.tellStanding(guest.Standing) {
		return false
	}
	// A seat usually comes within a moment, and a page that has none yet would flicker.
	if guest.Standing == table.Waiting && guest.Why == "" && v.begin.Step == table.Sit && !model.Of(snapshot).Stuck() {
		return true
	}
	if !v.begin.Timed {
		v.feed.Print(snapshot)
		return true
	}
	// A pupil's snapshot also changes with its class.
	if guest.Version != v.version || v.begin.Step == table.SitHere {
		v.version = guest.Version
		v.draw(model.Of(snapshot), guest)
	}
	if guest.Asked && snapshot.Ask != v.asked {
		v.asked = snapshot.Ask
		v.socket.send(askLine{"ask", v.asked.Race, millis(v.asked.Tick)})
	}
	return true
}

// tellStanding reports whether the visit goes on.
func (v *visit) tellStanding(standing table.Standing) bool {
	switch v.standing = standing; standing {
	case table.Seated:
		if v.begin.Step == table.Sit {
			v.socket.send(note{Type: "seated"})
		}
	case table.Spent:
		v.socket.send(note{Type: "spent"})
	case table.Unknown:
		v.socket.refuse("unknown", errNoSeat)
	case table.Moved:
		v.socket.refuse("moved", errors.New("your seat is now played from another page"))
	case table.Removed:
		v.socket.refuse("removed", errors.New("the table has voted you out"))
	}
	return standing <= table.Seated
}

func (v *visit) draw(t model.Table, guest table.Guest) {
	news, refusals := v.read.Read(t)
	page := pageLine{Type: "page", Clock: millis(t.Clock), Age: millis(v.source.age(t.View.Race))}
	for _, n := range news {
		page.News = append(page.News, presentLine(t, t.Line(n)))
	}
	for _, why := range refusals {
		page.News = append(page.News, presentLine(t, model.Refusal(why)))
	}
	page.View, _ = json.Marshal(present(t, guest.Why)) // plain data cannot fail
	if len(page.News) > 0 || !bytes.Equal(page.View, v.view) {
		v.view = page.View
		v.socket.send(page)
	}
}
