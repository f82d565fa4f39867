package web

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"lanset/engine"
	"lanset/engine/game"
	"lanset/ui/internal/lesson"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

// view is the table as one page shows it. page.d.ts has the same types, and says what each field means.
type view struct {
	Title   string        `json:"title"`
	Facts   string        `json:"facts"`
	Ends    time.Duration `json:"ends,omitempty"`
	URL     string        `json:"url"`
	You     int           `json:"you"`
	Race    int           `json:"race"`
	Moment  string        `json:"moment"`
	Way     way           `json:"way"`
	Lessons []title       `json:"lessons"`

	Board     []engine.Card `json:"board,omitempty"`
	Down      []engine.Card `json:"down,omitempty"`
	Hint      []engine.Card `json:"hint,omitempty"`
	Pending   []engine.Card `json:"pending,omitempty"`
	Strip     *strip        `json:"strip,omitempty"`
	Size      int           `json:"size"`
	Room      int           `json:"room"`
	Symbols   int           `json:"symbols"`
	Pick      int           `json:"pick"`
	Sticky    bool          `json:"sticky,omitempty"`
	KeepPicks bool          `json:"keep_picks,omitempty"`

	NoPicking  string `json:"no_picking,omitempty"`
	NoClaiming string `json:"no_claiming,omitempty"`
	NoChat     string `json:"no_chat,omitempty"`
	Stakes     string `json:"stakes,omitempty"`
	Warned     bool   `json:"warned,omitempty"`

	Notices []notice `json:"notices"`
	Last    *line    `json:"last,omitempty"`
	Players []player `json:"players"`
	Teams   []player `json:"teams,omitempty"`
	Panel   *panel   `json:"panel,omitempty"`
	Sheet   *details `json:"sheet,omitempty"`

	Actions []command `json:"actions"`
	Offers  []command `json:"offers,omitempty"`
	Asks    []command `json:"asks,omitempty"`
	Menu    []command `json:"menu,omitempty"`
}

type strip struct {
	Label string          `json:"label"`
	Cards []engine.Card   `json:"cards,omitempty"`
	Sets  [][]engine.Card `json:"sets,omitempty"`
}

type notice = model.Notice

// line is a piece of news, whose Text follows its Who.
type line struct {
	model.Line
	Hue      int           `json:"hue"`
	Lasts    time.Duration `json:"lasts,omitempty"`
	Own      bool          `json:"own,omitempty"`
	Fleeting bool          `json:"fleeting,omitempty"`
}

type player struct {
	Seat  int           `json:"seat"`
	Name  string        `json:"name"`
	Place int           `json:"place"`
	Score int           `json:"score"`
	Hue   int           `json:"hue"`
	Mark  string        `json:"mark"`
	Flags string        `json:"flags"`
	Tags  string        `json:"tags,omitempty"`
	Gain  string        `json:"gain,omitempty"`
	Hand  []engine.Card `json:"hand,omitempty"`
}

// each maps a list. It is never nil.
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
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

// present makes a page's view. at names the sheet that it has open.
func present(t model.Table, at string) view {
	rules, status := upcoming(t), t.Status()
	v := view{
		Title: t.Table, Facts: about(t), URL: t.WebURL, Way: presentWay(rules),
		You: t.View.You, Race: t.View.Race, Moment: fmt.Sprintf("%x %d %d", t.Link.ID[:4], t.View.Game, t.View.Round),
		Size: cmp.Or(rules.BoardSize(), engine.DefaultRules().BoardSize()), Pick: t.View.Pick,
		NoChat: t.Why(engine.DoChat), Stakes: status.Stakes, Warned: t.Can(engine.DoHere),
		Notices: []notice{}, Teams: teams(t), Sheet: presentSheet(t, at),
		Players: each(t.Ranking(), func(p model.Player) player { return presentPlayer(t, p) }),
	}
	if facts := t.Facts(); t.UnderWay() {
		v.Facts, v.Ends = strings.Join(facts.Words, " · "), facts.Ends
	}
	own, special := lesson.For(rules)
	if special && own.ID != "four" { // whose sets are not those of three
		v.Lessons = []title{{"set", "Set"}}
	}
	v.Lessons = append(v.Lessons, title{own.ID, own.Title})
	if t.Snapshot.Why != "" {
		status.Link = cmp.Or(status.Link, notice{Badge: "No seat yet", Text: phrase.Sentence(t.Snapshot.Why)})
	}
	for _, n := range []notice{status.Main(), status.Votes} {
		if n != (notice{}) {
			n.Badge = strings.TrimPrefix(n.Badge, n.Who)
			v.Notices = append(v.Notices, n)
		}
	}
	if from := t.Panel(); from.Stage == model.Cards {
		v.layCards(t)
	} else {
		v.raisePanel(t, from)
	}
	v.offer(t)
	return v
}

// maxRoom is the most cards that a page keeps room for. Only MegaSet can pass it, by vote after vote.
const maxRoom = 28

func (v *view) layCards(t model.Table) {
	rules := t.View.Rules
	v.Board, v.Down, v.Hint = t.View.Board, t.FaceDown(), t.View.Hint
	v.Room, v.Symbols = min(rules.BoardLimit(), maxRoom), rules.PlayedDeck().Cards()[0].Values()
	v.Sticky, v.KeepPicks = v.Room > v.Size && rules.Flow() != engine.ShuffleFlow, rules.Flow() == engine.MemoryFlow
	seated := v.You != engine.NoSeat
	switch {
	case t.Tactical() && seated:
		v.Strip = &strip{Label: "Your hand", Cards: model.FaceUp(t.Me().Hand)}
		v.NoClaiming = t.Why(engine.DoClaim) // a player may pick ahead
	case t.Chain():
		v.Strip = &strip{Label: "The chain", Cards: t.View.Chain}
	case rules.Flow() == engine.PuzzleFlow, t.Party() && seated:
		v.Strip = &strip{Label: fmt.Sprintf("Found %d of %d", len(t.View.Found), t.View.ToFind), Sets: t.View.Found}
	}
	if !seated || t.Me().Dead || t.Me().SittingOut {
		v.NoPicking = t.Why(engine.DoClaim)
	}
	for _, action := range t.Pending {
		v.Pending = append(v.Pending, action.Cards...)
	}
	if delayed := t.View.Delayed; delayed != nil {
		v.Pending = append(v.Pending, delayed.Cards...)
	}
	for _, n := range slices.Backward(t.News) {
		if n.Kind == engine.Won && n.At >= t.View.Began && t.KeepsSets() && !t.Party() {
			v.Last = new(presentLine(t, t.Line(n)))
			break
		}
	}
}

func presentLine(t model.Table, l model.Line) line {
	l.Text = strings.TrimPrefix(l.String(), l.Who)
	return line{l, t.Player(l.Seat).Hue, l.Urgency.Lasts(), l.Urgency == model.ForYou, !t.KeepsSets()}
}

func presentPlayer(t model.Table, p model.Player) player {
	active := t.UnderWay() && p.Index == t.View.Caller || t.OnTurn(p.Index)
	shown := player{
		Seat: p.Index, Name: p.Name, Place: p.Place, Score: p.Score, Hue: p.Hue, Mark: p.Mark,
		Tags: strings.Join(slices.DeleteFunc(p.Tags, func(tag string) bool { return tag == "guest" }), " · "),
		Flags: phrase.Join(".",
			phrase.If(p.You, "you"), phrase.If(p.Status != game.Present || p.SittingOut, "away"),
			phrase.If(active, "active"), phrase.If(p.Ready, "ready"), phrase.If(p.Gentle, "gentle"),
			phrase.If(p.Place == 1 && p.Score > 0 && p.Team == 0, "lead"),
			phrase.If(p.Found > 0 && t.View.Phase == engine.Playing, "found")),
	}
	if !p.You && t.UnderWay() {
		shown.Hand = model.FaceUp(p.Hand)
	}
	return shown
}

func teams(t model.Table) []player {
	return each(t.View.Teams, func(team engine.Team) player {
		return player{
			Seat: engine.NoSeat, Name: fmt.Sprint("Team ", team.Number), Place: team.Place, Score: team.Score,
			Hue: (team.Number - 1) % model.Hues, Mark: fmt.Sprint(team.Number), Flags: "team",
		}
	})
}
