package chart

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// The picture's measures, in pixels.
const (
	gutter     = 76 // for the times
	textWidth  = 580
	top        = 62
	lineHeight = 17
	arrivalGap = 7
	maxText    = 82 // letters; the rest shows when the pointer is over a line
)

const style = `<style>
text { font: 12px sans-serif; fill: currentColor }
path { stroke: currentColor; fill: none }
.dot { fill: currentColor; stroke: none }
.move { color: #1560d4; stroke-width: 2 } .deal { color: #7a1fd6 } .ballot { color: #b45a00 }
.ask { color: #0b8aa3 } .ack, .time { color: #6b7482 } .ack path { stroke-opacity: .55 }
.mark { color: #087a5f } .lane { color: #ccd2db; stroke-width: 2 } .lost { color: #d01400; stroke-width: 2 }
.gossip { stroke-dasharray: 6 4 } .again path { opacity: .4; stroke-width: 1 }` +
	` .again text { opacity: .7; font-style: italic }
.time { text-anchor: end } .name { text-anchor: middle } .name, .mark text, .note text { font-weight: bold }
</style>`

// classes names the style of each Kind. An arrival has that of its send.
var classes = []string{"move", "deal", "ballot", "ask", "ack", "mark", "note"}

// SVG returns the chart as a space-time diagram. Time runs down, one line to a send,
// and so is not to scale.
func (c Chart) SVG() []byte {
	p := picture{peers: c.peers(), y: map[*Event]int{}, arrivals: map[*Event][]*Event{}}
	p.lane = max(28, min(110, 440/max(p.peers, 1)))
	bottom := top
	for i, e := range c {
		switch {
		case e.Kind != Arrival:
			bottom += lineHeight
		case i == 0 || c[i-1].Kind != Arrival || c[i-1].At != e.At:
			bottom += arrivalGap
		}
		if p.y[e] = bottom; e.Kind == Arrival {
			p.arrivals[e.Send] = append(p.arrivals[e.Send], e)
		}
	}
	width, height := max(p.textX()+textWidth, 940), bottom+2*lineHeight
	p.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" color="#1b1f27">`,
		width, height)
	p.printf(`%s<rect width="100%%" height="100%%" fill="#fff"/>`, style)
	p.legend()
	for peer := range p.peers {
		p.printf(`<text class="name" x="%d" y="%d">%s</text><path class="lane" d="M%[1]d %[4]dV%d"/>`,
			p.x(peer), top-10, name(peer), top-4, height)
	}
	shown := ""
	for _, e := range c {
		if e.Kind == Arrival {
			continue
		}
		if e.time() != shown {
			shown = e.time()
			p.printf(`<text class="time" x="%d" y="%d">%s</text>`, gutter-10, p.y[e]+4, shown)
		}
		p.line(e)
	}
	p.printf("</svg>")
	return p.out.Bytes()
}

type picture struct {
	out         bytes.Buffer
	peers, lane int
	y           map[*Event]int
	arrivals    map[*Event][]*Event // by send
}

func (p *picture) printf(format string, args ...any) { fmt.Fprintf(&p.out, format+"\n", args...) }

func (p *picture) x(peer int) int { return gutter + 20 + peer*p.lane }

func (p *picture) textX() int { return p.x(p.peers-1) + 30 }

func (p *picture) legend() {
	x := 16
	entry := func(class, words string, sample func()) {
		p.printf(`<g class="%s">`, class)
		sample()
		p.printf(`<text x="%d" y="22">%s</text></g>`, x+30, words)
		x += 46 + 7*len(words)
	}
	arrow := func() { p.arrow("", x, 18, x+26, 18) }
	for i, words := range []string{"move", "deal", "new epoch", "ask", "acknowledgement"} {
		entry(classes[i], words, arrow)
	}
	entry("move", "gossip", func() { p.arrow("gossip", x, 18, x+26, 18) })
	entry("move again", "repeat", arrow)
	entry("lost", "lost", func() { p.cross(x+20, 18) })
	entry("mark", "at a peer", func() { p.diamond(x+20, 18) })
}

func (p *picture) line(e *Event) {
	x, y, text := p.x(e.Peer), p.y[e], name(e.Peer)+" "+e.Text
	whole, class := text, classes[e.Kind]
	if e.Again {
		class += " again"
	}
	if e.Gossip {
		text = name(e.Peer) + " gossips: " + e.Text
	}
	p.printf(`<g class="%s">`, class)
	switch e.Kind {
	case Note:
		text, whole = e.Text, e.Text
		p.printf(`<path d="M%d %dH%d"/>`, gutter, y, p.textX()-8)
	case Mark:
		p.diamond(x, y)
	default:
		whole = name(e.Peer) + " " + e.sending() + ": " + e.Text
		p.send(e)
	}
	if letters := []rune(text); len(letters) > maxText {
		text = strings.TrimSpace(string(letters[:maxText-1])) + "…"
	}
	p.printf(`<title>%s</title><text x="%d" y="%d">%s</text></g>`,
		html.EscapeString(whole), p.textX(), y+4, html.EscapeString(text))
}

// send draws an arrow to each arrival. A packet that is lost, or still on its way
// when the chart ends, stops short of its lane.
func (p *picture) send(e *Event) {
	x, y, class := p.x(e.Peer), p.y[e], ""
	if e.Gossip {
		class = "gossip"
	}
	p.printf(`<circle class="dot" cx="%d" cy="%d" r="2.5"/>`, x, y)
	for _, arrival := range p.arrivals[e] {
		p.arrow(class, x, y, p.x(arrival.Peer), p.y[arrival])
	}
	for _, to := range e.To {
		lost := slices.Contains(e.Lost, to)
		if !lost && slices.ContainsFunc(p.arrivals[e], func(arrival *Event) bool { return arrival.Peer == to }) {
			continue
		}
		endX := p.x(to) + int(math.Copysign(float64(p.lane)/4, float64(x-p.x(to))))
		p.printf(`<path class="%s" d="M%d %dL%d %d"/>`, class, x, y, endX, y+10)
		if lost {
			p.cross(endX, y+10)
		}
	}
}

func (p *picture) arrow(class string, x1, y1, x2, y2 int) {
	angle := math.Atan2(float64(y2-y1), float64(x2-x1)) * 180 / math.Pi
	p.printf(`<path class="%s" d="M%d %dL%d %d"/>`+
		`<path class="dot" d="M0 0-8-3v6z" transform="translate(%[4]d %[5]d)rotate(%.0[6]f)"/>`,
		class, x1, y1, x2, y2, angle)
}

func (p *picture) cross(x, y int) { p.printf(`<path class="lost" d="M%d %dl8 8m0-8-8 8"/>`, x-4, y-4) }

func (p *picture) diamond(x, y int) { p.printf(`<path class="dot" d="M%d %dl6 6-6 6-6-6z"/>`, x, y-6) }
