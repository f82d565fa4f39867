package kit

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"slices"
	"strings"

	"lanset/consensus/driver"
	"lanset/engine/seats"
	"lanset/p2p/node"
)

// maxText is the most characters of a line that a terminal is sent.
const maxText = 1000

type snapshot = node.Snapshot[View]

// state is a table as a script or a page is told of it. ui/guests/stock/stock.d.ts has the same type.
type state struct {
	Type     string   `json:"type"`
	Step     int      `json:"step"`
	View     View     `json:"view"`
	Moves    []string `json:"moves"`
	You      string   `json:"you"`
	Players  []member `json:"players"`
	Over     bool     `json:"over"`
	Until    int64    `json:"until_ms,omitempty"`
	Notice   string   `json:"notice,omitempty"`
	Waiting  []string `json:"waiting,omitempty"`
	Reclaims []string `json:"reclaims,omitempty"`
	URL      string   `json:"url,omitempty"`
	Clock    int64    `json:"clock_ms,omitempty"`
}

type member struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Guest  bool   `json:"guest,omitempty"`
}

// note is every other kind of line, by field.
type note map[string]string

func stateOf(s snapshot) state {
	line := state{
		Type: "state", Step: s.Link.Step, View: s.View, Moves: []string{}, You: s.Name, Players: []member{},
		Over: s.View.over, Until: s.View.Until.Milliseconds(), Reclaims: s.Reclaims, URL: s.WebURL,
	}
	if s.MayPlay() {
		line.Moves = s.View.names()
	}
	for _, p := range s.Players {
		line.Players = append(line.Players, member{p.Name, p.Status.String(), p.Guest})
	}
	for _, peer := range s.Link.Waiting {
		line.Waiting = append(line.Waiting, seats.Clean(s.Link.Peers[peer].Name, seats.MaxName))
	}
	switch {
	case s.Link.Stalled != nil:
		line.Notice = "Stopped until this is mended: " + s.Link.Stalled.Error() + "."
	case line.Waiting != nil:
		line.Notice, line.Until = "Paused, waiting for "+strings.Join(line.Waiting, ", ")+".", 0
	case s.Link.Trouble != "":
		line.Notice = "This machine is out of touch with the table. Its seats are kept."
	case s.Why != "":
		line.Notice = "No seat yet: " + s.Why + "."
	}
	return line
}

// words is a state for a terminal, with the game's own line after its rows.
func (s state) words() string {
	var lines []string
	for _, row := range s.View.Rows {
		lines = append(lines, row.Label+": "+strings.Join(row.Items, " "))
	}
	lines = append(lines, s.View.Text, s.Notice)
	if s.Waiting != nil {
		lines = append(lines, "Type carry-on to play on without them, or leave.")
	}
	for _, name := range s.Reclaims {
		lines = append(lines, fmt.Sprintf("Somebody asks for %s's seat: type vouch %[1]s, or refuse %[1]s.", name))
	}
	if len(s.Moves) > 0 {
		lines = append(lines, "Type one of: "+strings.Join(s.Moves, ", "))
	}
	for i, line := range lines {
		lines[i] = seats.Clean(line, maxText)
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// viewer shows a table to one reader, and reads what they send.
type viewer struct {
	words bool // for a person, in place of JSON
	// These are set for a peer's own player.
	aside    *log.Logger
	drawCode func(url string) string

	news, refusals int // counts of those that have been told
	said           note
	err            error // the first in writing
}

// unread returns the news and the refusals since it was last called.
func (v *viewer) unread(s snapshot) (news, refusals []string) {
	take := func(latest []string, count int, told *int) []string {
		fresh := min(max(count-*told, 0), len(latest))
		*told = max(*told, count)
		return latest[len(latest)-fresh:]
	}
	v.news = max(v.news, s.Backlog)
	return take(s.News, s.NewsCount, &v.news), take(s.Refusals, s.RefusalCount, &v.refusals)
}

// changed notes the latest on a topic, and reports whether it is new and worth telling.
func (v *viewer) changed(topic, value string) bool {
	if v.said == nil {
		v.said = note{}
	}
	old := v.said[topic]
	v.said[topic] = value
	return value != old && value != ""
}

func (v *viewer) say(out io.Writer, line []byte, words string) {
	if v.words {
		line = []byte(words)
	}
	_, err := fmt.Fprintf(out, "%s\n", line)
	v.err = cmp.Or(v.err, err)
}

func (v *viewer) tell(out io.Writer, line note, words string) { v.say(out, marshal(line), words) }

func (v *viewer) problem(out io.Writer, text string) {
	v.tell(out, note{"type": "error", "message": text}, text)
}

// marshal puts an error line in the place of a View whose Data is no JSON.
func marshal[T state | note | []note | findings](value T) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		return marshal(note{"type": "error", "message": "the view's Data: " + err.Error()})
	}
	return data
}

// Print writes the lines that are new.
func (v *viewer) Print(out io.Writer, s snapshot) {
	if v.changed("addr", s.Addr) {
		v.tell(out, note{"type": "listening", "addr": s.Addr}, "Listening on "+s.Addr+".")
	}
	if v.changed("url", s.WebURL) {
		words := "Guests can play at " + s.WebURL
		if v.drawCode != nil {
			words += v.drawCode(s.WebURL)
		}
		v.tell(out, note{"type": "web", "url": s.WebURL}, words)
	}
	for topic, text := range (note{"warning": s.Warning, "web": s.WebProblem}) {
		if v.aside != nil && v.changed(topic, text) {
			v.aside.Println("warning:", text)
		}
	}
	if !s.Ready {
		return
	}
	news, refusals := v.unread(s)
	for _, why := range refusals {
		v.problem(out, why)
	}
	for _, text := range news {
		if !v.words || !s.View.over { // a terminal ends on the result
			v.tell(out, note{"type": "notice", "text": text}, text)
		}
	}
	v.printState(out, s)
	if saved := v.changed("saved", s.Saved); saved && v.words {
		v.aside.Println("saved", s.Saved)
	} else if saved {
		v.tell(out, note{"type": "saved", "path": s.Saved, "hash": fmt.Sprintf("%x", s.Proved)}, "")
	}
}

func (v *viewer) printState(out io.Writer, s snapshot) {
	line := stateOf(s)
	if !v.words {
		if v.changed("state", string(marshal(line))) {
			line.Clock = s.Clock.Milliseconds()
			v.say(out, marshal(line), "")
		}
		return
	}
	// A person is not shown what lasts only a moment.
	if words := line.words(); (line.Notice != "" || len(s.Pending) == 0 && !s.View.dealing) && v.changed("state", words) {
		if left := s.View.Until - s.Clock; left > 0 && len(line.Moves) > 0 {
			words += fmt.Sprintf(" (%.0f s)", left.Seconds())
		}
		v.say(out, nil, "\n"+words)
	}
}

// Draw returns what a page shows, and its news.
func (v *viewer) Draw(s snapshot, _ string) (view, news []byte) {
	var notes []note
	happened, refusals := v.unread(s)
	for _, text := range slices.Concat(happened, refusals) {
		notes = append(notes, note{"text": text})
	}
	if notes != nil {
		news = marshal(notes)
	}
	return marshal(stateOf(s)), news
}

// order is one line of input.
type order struct {
	Do, Move, Player string
	On               bool
}

// typed reads a person's line. A move of the game comes before a word of the table's.
func typed(text string, moves []string) order {
	verb, name, _ := strings.Cut(strings.ToLower(text), " ")
	switch i := slices.IndexFunc(moves, func(move string) bool { return strings.EqualFold(move, text) }); {
	case i >= 0 && !slices.Contains(moves, text):
		text = moves[i]
	case i >= 0:
	case verb == "vouch" || verb == "refuse":
		return order{Do: "vouch", Player: name, On: verb == "vouch"}
	case verb == "carry-on" || verb == "leave":
		return order{Do: verb}
	}
	return order{Do: "move", Move: text}
}

// Parse reads a line as an intent, or as the wish to leave.
func (v *viewer) Parse(line []byte, s snapshot) (intent driver.Intent[driver.Move], leave bool, err error) {
	o, moves := order{On: true}, s.View.names()
	if v.words {
		o = typed(string(line), moves)
	} else if json.Unmarshal(line, &o) != nil {
		return intent, false, errors.New(`the line is not one JSON object, such as {"do":"move","move":"start"}`)
	}
	switch i := slices.Index(moves, o.Move); {
	case o.Do == "leave":
		leave = true
	case o.Do == "carry-on":
		intent.CarryOn = true
	case o.Do == "vouch":
		intent.Seats = &seats.Move{Verb: seats.Vouch, Name: o.Player, On: o.On}
	case o.Do == "web":
		intent.Seats = &seats.Move{Verb: seats.Invite, On: o.On}
	case o.Do != "move":
		err = fmt.Errorf("unknown action %.40q: do move, vouch, web, carry-on or leave", o.Do)
	case i < 0:
		err = fmt.Errorf("%.40q is not open to you now: your moves are %q", o.Move, moves)
	default:
		intent.Action = &driver.Move{Body: s.View.Moves[i].body(), Open: s.View.Moves[i].Open}
	}
	return intent, leave, err
}
