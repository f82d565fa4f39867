package web

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lanset/engine"
	"lanset/engine/game"
	"lanset/ui/internal/lesson"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

// view is the table as one page shows it. page.d.ts has the same types for the page.
type view struct {
	ID      string   `json:"id"`
	Title   string   `json:"title"`
	Facts   []string `json:"facts"`
	Phase   string   `json:"phase"`
	Race    int      `json:"race"`
	Seated  bool     `json:"seated"`
	Way     way      `json:"way"`
	Lessons []string `json:"lessons"`
	Rules   []rule   `json:"rules,omitempty"` // only while they may be changed
	Summary string   `json:"summary,omitempty"`

	Board      []*card  `json:"board"`
	Size       int      `json:"size"`
	Pick       int      `json:"pick"`
	KeepPicks  bool     `json:"keep_picks,omitempty"`
	NoPicking  string   `json:"no_picking,omitempty"`
	NoClaiming string   `json:"no_claiming,omitempty"`
	Stakes     string   `json:"stakes,omitempty"`
	Strip      *strip   `json:"strip,omitempty"`
	Pending    []string `json:"pending,omitempty"`
	Last       *line    `json:"last,omitempty"`

	Badge    string  `json:"badge,omitempty"`
	Task     string  `json:"task"`
	Until    float64 `json:"until_ms,omitempty"`
	YourTurn bool    `json:"your_turn,omitempty"`
	Warned   bool    `json:"warned,omitempty"`

	Players []player  `json:"players"`
	Panel   *panel    `json:"panel,omitempty"`
	Actions []command `json:"actions"`
	Menu    []command `json:"menu"`
	NoChat  string    `json:"no_chat,omitempty"`
	URL     string    `json:"url"`
	Peers   []string  `json:"peers"`
	CutOff  bool      `json:"cut_off,omitempty"`
}

type card struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Down bool   `json:"down,omitempty"`
	Hint bool   `json:"hint,omitempty"`
}

// strip lies under the board: cards that can be picked, or sets to look at.
type strip struct {
	Label string    `json:"label"`
	Note  string    `json:"note,omitempty"`
	Cards []*card   `json:"cards,omitempty"`
	Sets  [][]*card `json:"sets,omitempty"`
}

type line struct {
	Who   string     `json:"who,omitempty"`
	Text  string     `json:"text"`
	Cards []*card    `json:"cards,omitempty"`
	Tone  model.Tone `json:"tone,omitempty"`
	Won   bool       `json:"won,omitempty"`
	// Fleeting cards are shown once, and kept out of the log.
	Fleeting bool    `json:"fleeting,omitempty"`
	Lasts    float64 `json:"lasts_ms,omitempty"`
}

type player struct {
	Name     string    `json:"name"`
	Score    int       `json:"score"`
	Colour   int       `json:"colour"`
	Mark     string    `json:"mark"`
	You      bool      `json:"you,omitempty"`
	Away     bool      `json:"away,omitempty"`
	Active   bool      `json:"active,omitempty"` // on turn, or calling
	Ready    bool      `json:"ready,omitempty"`
	Tags     []string  `json:"tags,omitempty"`
	Hand     []*card   `json:"hand,omitempty"`
	Pile     [][]*card `json:"pile,omitempty"`
	Kick     bool      `json:"kick,omitempty"`
	Remove   bool      `json:"remove,omitempty"`
	Handicap string    `json:"handicap,omitempty"` // if the guest may change it
}

// cards has nil for an empty slot, and is never nil itself.
func cards(faces []engine.Card) []*card {
	list := make([]*card, len(faces))
	for i, face := range faces {
		if face != engine.NoCard {
			list[i] = &card{ID: face.String(), Name: face.Words()}
		}
	}
	return list
}

func sets(faces [][]engine.Card) (list [][]*card) {
	for _, set := range faces {
		list = append(list, cards(set))
	}
	return list
}

// about describes a table to somebody at its door.
func about(t model.Table) string {
	return upcoming(t).Way().Name + " · " + phrase.Count(t.Seated(), "player")
}

// upcoming is the rules of the game under way, or else of the next.
func upcoming(t model.Table) engine.Rules {
	if t.View.Next.Mode == "" {
		return engine.DefaultRules() // there is no table yet
	}
	return t.View.Next
}

// present makes a page's view. waiting says why it has no seat yet.
func present(t model.Table, waiting string) view {
	rules := upcoming(t)
	v := view{
		ID: fmt.Sprintf("%x", t.Link.ID[:4]), Title: t.Table, Facts: facts(t), Phase: string(t.View.Phase), Race: t.View.Race, Seated: t.View.You != engine.NoSeat,
		Way: presentWay(rules.Way()), Lessons: []string{lesson.All()[0].ID}, Summary: rules.Summary(),
		Size: cmp.Or(rules.BoardSize(), engine.DefaultRules().BoardSize()), Pick: t.View.Pick, KeepPicks: rules.Flow() == engine.MemoryFlow, Stakes: t.Stakes(),
		Players: players(t), Panel: presentPanel(t), Actions: actions(t), Menu: menu(t),
		NoChat: t.Why(engine.DoChat), URL: t.WebURL, Peers: []string{}, CutOff: cutOff(t), Warned: t.Can(engine.DoHere),
	}
	if extra, ok := lesson.For(rules); ok {
		v.Lessons = append(v.Lessons, extra.ID)
	}
	if t.Can(engine.DoRules) {
		v.Rules = presentRules(rules)
	}
	for _, seat := range t.View.Seats {
		if seat.Serves != "" && seat.Status <= game.Away {
			v.Peers = append(v.Peers, seat.Serves)
		}
	}
	v.layCards(t)
	v.sayStatus(t)
	if waiting != "" {
		v.Badge, v.Task = "No seat yet", phrase.Capital(strings.SplitN(waiting, ":", 2)[0])+". You will get the next seat."
	}
	return v
}

func facts(t model.Table) []string {
	v := t.View
	if !t.UnderWay() {
		return []string{about(t)}
	}
	list := []string{fmt.Sprintf("Deck %d", v.Deck)}
	if v.Rules.Flow() == engine.PuzzleFlow {
		list[0] = fmt.Sprintf("Found %d of %d", len(v.Found), v.ToFind)
	}
	if v.Rounds > 1 {
		list = append(list, fmt.Sprintf("round %d/%d", v.Round, v.Rounds))
	}
	return append(list, v.Rules.Way().Name)
}

func (v *view) layCards(t model.Table) {
	v.Board = []*card{}
	if v.Panel != nil {
		v.NoPicking = "There are no cards to pick just now."
		return
	}
	v.Board = cards(t.View.Board)
	down := t.FaceDown()
	for slot, face := range t.View.Board {
		if c := v.Board[slot]; c != nil {
			c.Hint = slices.Contains(t.View.Hint, face)
			c.Down = slices.Contains(down, face) && !c.Hint
		}
	}
	switch flow := t.View.Rules.Flow(); {
	case flow == engine.TacticalFlow && v.Seated:
		v.Strip = &strip{Label: "Your hand", Cards: cards(model.FaceUp(t.Me().Hand))}
		if lost := len(t.Me().Hand) - len(v.Strip.Cards); lost > 0 && t.View.Phase == engine.Playing {
			v.Strip.Note = phrase.Count(lost, "card") + " stayed on the laptop that served you before"
		}
	case flow == engine.ChainFlow:
		v.Strip = &strip{Label: "The chain", Cards: cards(t.View.Chain)}
	case flow == engine.PuzzleFlow:
		v.Strip = &strip{Label: "Found", Sets: sets(t.View.Found)}
	}
	if !v.Seated || t.Me().Dead {
		v.NoPicking = t.Why(engine.DoClaim)
	}
	if t.Tactical() { // where a player may pick ahead
		v.NoClaiming = t.Why(engine.DoClaim)
	}
	for _, action := range t.Pending {
		for _, face := range action.Cards {
			v.Pending = append(v.Pending, face.String())
		}
	}
	for _, n := range slices.Backward(t.News) {
		if n.Kind == engine.Won && n.At >= t.View.Began && t.KeepsSets() {
			v.Last = new(presentLine(t, t.Line(n)))
			break
		}
	}
}

// sayStatus fills in the line under the board. With no badge, the last set may take its place.
func (v *view) sayStatus(t model.Table) {
	tally := t.Tally()
	votes := phrase.Join(" · ", strings.Join(tally.Votes, " · "), tally.Out+tally.OutVotes)
	idle, skipAt := t.IdleWarning()
	switch caller := t.View.Caller; {
	case t.LinkNews() != "":
		v.Badge, v.Task = "Laptop's link", t.LinkNews()
	case t.Over():
		if v.Task = cmp.Or(t.Readiness(), t.NextGame(), votes); tally.StartsAt > 0 {
			v.Badge, v.Until = "Starts in", millis(tally.StartsAt)
		}
	case v.Panel != nil:
		v.Task = votes
	case t.Mine(caller):
		v.Badge, v.Task, v.Until, v.YourTurn = "Set!", "Pick your cards.", millis(t.View.CallUntil), true
	case caller != engine.NoSeat:
		v.Badge, v.Task, v.Until = "Set!", t.Seat(caller).Name+" has called.", millis(t.View.CallUntil)
	case idle != "":
		v.Badge, v.Task, v.Until, v.YourTurn = "Idle", idle, millis(skipAt), true
	case t.Tactical():
		turn := t.Turn("the button", "the button")
		v.Badge, v.Task, v.Until = turn.Who+turn.Badge, phrase.Join(" ", turn.Text, votes), millis(t.View.TurnUntil)
		v.YourTurn = turn.Duty != model.Wait && turn.Duty != model.FreeForAll
	case votes != "":
		v.Badge, v.Task = "Votes", votes
	case t.View.FlipAt > 0 && v.Last == nil:
		v.Badge, v.Task, v.Until = "Look", "Remember the cards: they are about to turn face down.", millis(t.View.FlipAt)
	default:
		v.Task = t.Task()
	}
}

func presentLine(t model.Table, l model.Line) line {
	shown := line{Who: l.Who, Text: l.Text, Tone: l.Tone, Won: l.Won, Lasts: millis(l.Urgency.Lasts())}
	if l.Won {
		shown.Text, shown.Cards, shown.Fleeting = l.Text+"a set"+l.After, cards(l.Cards), !t.KeepsSets()
	}
	return shown
}

func players(t model.Table) []player {
	list := []player{}
	for _, p := range t.Ranking() {
		shown := player{
			Name: p.Name, Score: p.Score, Colour: p.Hue, Mark: p.Mark, You: p.You, Away: p.Status != game.Present, Ready: p.Ready,
			Active: t.UnderWay() && p.Index == t.View.Caller || t.OnTurn(p.Index),
			Tags:   slices.DeleteFunc(p.Tags, func(tag string) bool { return tag == "ready" || tag == "guest" }),
			Pile:   sets(p.Pile),
			Kick:   t.Can(engine.DoKick) && !p.You && !p.Hosted && model.Seated(p.Seat),
			Remove: t.Can(engine.DoRemoveBot) && p.Hosted,
		}
		if !p.You && t.UnderWay() {
			shown.Hand = cards(model.FaceUp(p.Hand))
		}
		if t.Can(engine.DoHandicap) && (p.You || !t.UnderWay()) {
			shown.Handicap = p.Handicap.String()
		}
		list = append(list, shown)
	}
	return list
}
