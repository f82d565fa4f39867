package guests

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"time"

	"lanset/consensus"
	"lanset/consensus/driver"
	"lanset/ui/jsonl"
)

// A change costs a drawing for each page, so at a crowded table a page's drawings are spaced out by
// drawGap for each player. That never holds back a race, nor what follows within ownMoment of its own move.
const (
	drawGap, maxGaps = 6 * time.Millisecond, 32
	ownMoment        = 100 * time.Millisecond
)

// Source is one page's way to its table. V, A and N are the game's view, action and news.
type Source[V, A, N any] interface {
	// ForPage returns the table as the page may see it. It reports false until the table has heard of the page.
	ForPage(page int) (driver.Snapshot[V, A, N], driver.Guest, bool)
	Do(driver.Intent[A])
	// Changed signals one reader.
	Changed() <-chan struct{}
}

// Viewer is a game's side of its pages, and of the scripts that sit in their place.
type Viewer[V, A, N any] struct {
	jsonl.Game[V, A, N]
	// Draw returns, as JSON, what a page should show, and its lines for the news and refusals, if any.
	// sheet is what it last looked at.
	Draw func(s driver.Snapshot[V, A, N], sheet string, news []N, refusals []string) (view, lines []byte)
}

// Place is where a page is, whatever the game. At makes one.
type Place interface {
	Changed() <-chan struct{}
	step(driver.GuestIntent)
	play(from driver.GuestIntent, line string) (leave bool, err error)
	// show sends what is new, and reports whether there can be more.
	show(*visit) bool
}

// At places a page.
func At[V, A, N any](source Source[V, A, N], viewer Viewer[V, A, N]) Place {
	return &place[V, A, N]{Source: source, Viewer: viewer}
}

type place[V, A, N any] struct {
	Source[V, A, N]
	Viewer[V, A, N]

	// What has been sent. Only show touches these.
	version uint64
	sheet   string
	last    pageLine
	asked   consensus.Time
	drawn   time.Time
	pending int

	news, refusals int
}

// pageLine has the page draw the table. Its times are in milliseconds.
type pageLine struct {
	Type   string          `json:"type"`
	Table  string          `json:"table"`
	Race   int             `json:"race"`
	Peers  []string        `json:"peers"`
	CutOff bool            `json:"cut_off"`
	View   json.RawMessage `json:"view"`
	News   json.RawMessage `json:"news,omitempty"`
	Clock  float64         `json:"clock_ms"`
	Age    float64         `json:"age_ms"` // of the race
}

func millis(d time.Duration) float64 { return d.Seconds() * 1000 }

func (p *place[V, A, N]) step(step driver.GuestIntent) { p.Do(driver.Intent[A]{Guest: &step}) }

func (p *place[V, A, N]) play(from driver.GuestIntent, line string) (bool, error) {
	snapshot, _, _ := p.ForPage(from.Page)
	intent, leave, err := p.Parse(line, snapshot)
	switch {
	case leave || err != nil:
		return leave, err
	case intent.Lab != nil:
		return false, errors.New("that can be done only at one of the table's laptops")
	}
	intent.Guest = &from
	p.Do(intent)
	return false, nil
}

func (p *place[V, A, N]) show(v *visit) bool {
	s, guest, known := p.ForPage(v.begin.Page)
	if !known { // it is on its way, or the laptop has had to join afresh
		v.announce()
		return true
	}
	if !v.tell(guest) {
		return false
	}
	// A seat usually comes within a moment, and a page that has none yet would flicker.
	if guest.Standing == driver.Waiting && guest.Why == "" && len(s.Link.Waiting) == 0 {
		return true
	}
	if !v.begin.Timed {
		p.Print(v.feed, s)
		return true
	}
	if sheet := *v.sheet.Load(); guest.Version != p.version || sheet != p.sheet {
		urgent := s.Race != p.last.Race || len(s.Pending) != p.pending || time.Since(*v.moved.Load()) < ownMoment
		if wait := drawGap*time.Duration(min(len(s.Players), maxGaps)) - time.Since(p.drawn); wait > 0 && !urgent {
			v.redraw.Reset(wait)
		} else {
			p.version, p.sheet, p.pending, p.drawn = guest.Version, sheet, len(s.Pending), time.Now()
			p.draw(v.socket, s)
		}
	}
	if guest.Asked && s.Ask != p.asked {
		p.asked = s.Ask
		fmt.Fprintf(v.socket, `{"type":"ask","race":%d,"ms":%f}`, s.Ask.Race, millis(s.Ask.Tick))
	}
	return true
}

func (p *place[V, A, N]) draw(to *socket, s driver.Snapshot[V, A, N]) {
	line := pageLine{
		Type: "page", Table: tableID(s.Link.ID), Race: s.Race, Peers: append([]string{}, s.InTouch...), CutOff: cutOff(s),
	}
	news := driver.Unread(s.News, s.NewsCount, &p.news)
	refusals := driver.Unread(s.Refusals, s.RefusalCount, &p.refusals)
	line.View, line.News = p.Draw(s, p.sheet, news, refusals)
	if line.News != nil || !reflect.DeepEqual(line, p.last) {
		p.last, p.last.News = line, nil
		line.Clock, line.Age = millis(s.Clock), millis(s.RaceAge)
		to.send(line)
	}
}
