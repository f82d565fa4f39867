package kit

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lanset/consensus/driver"
	"lanset/engine/seats"
	"lanset/p2p/node"
	"lanset/ui/jsonl"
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

// note is a page's piece of news, or an error line, by field.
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

// jsonLines is the part of any game of this package in the JSON lines.
var jsonLines = jsonl.Game[View, driver.Move, string]{
	Tell: tell, Parse: parseJSON,
	Over: func(v View) bool { return v.over },
	// A line waits for the last one's outcome.
	Busy: func(s snapshot) bool { return len(s.Pending) > 0 || s.View.dealing },
}

// marshal puts an error line in the place of a View whose Data is no JSON.
func marshal[T state | note | []note | View](value T) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		return marshal(note{"type": "error", "message": "the view's Data: " + err.Error()})
	}
	return data
}

func tell(feed *jsonl.Feed, s snapshot, news []string) {
	for _, text := range news {
		feed.Notice(text)
	}
	if line := stateOf(s); s.Ready && feed.Changed("state", string(marshal(line))) {
		line.Clock = s.Clock.Milliseconds()
		feed.Say(string(marshal(line)))
	}
}

// draw returns what a page shows, and its news.
func draw(s snapshot, _ string, happened, refusals []string) (view, news []byte) {
	var notes []note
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

// parseWords reads a person's line. A move of the game comes before a word of the table's.
func parseWords(text string, s snapshot) (driver.Intent[driver.Move], bool, error) {
	o, moves := order{Do: "move", Move: text}, s.View.names()
	verb, name, _ := strings.Cut(strings.ToLower(text), " ")
	switch i := slices.IndexFunc(moves, func(move string) bool { return strings.EqualFold(move, text) }); {
	case slices.Contains(moves, text):
	case i >= 0:
		o.Move = moves[i]
	case verb == "vouch" || verb == "refuse":
		o = order{Do: "vouch", Player: name, On: verb == "vouch"}
	case verb == "carry-on" || verb == "leave":
		o.Do = verb
	}
	return o.intent(s)
}

func parseJSON(line string, s snapshot) (intent driver.Intent[driver.Move], leave bool, err error) {
	o := order{On: true}
	if json.Unmarshal([]byte(line), &o) != nil {
		return intent, false, errors.New(`the line is not one JSON object, such as {"do":"move","move":"start"}`)
	}
	return o.intent(s)
}

func (o order) intent(s snapshot) (intent driver.Intent[driver.Move], leave bool, err error) {
	moves := s.View.names()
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
