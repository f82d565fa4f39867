// Package web is Set's page for guests, which package guests serves. The page draws
// what package model presents, and holds no rule.
package web

import (
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/guests"
	"lanset/ui/internal/model"
	"lanset/ui/jsonl"
)

//go:embed page
var files embed.FS

// site is Set's page. downloads, if set, offers the program itself.
func site(downloads http.Handler) guests.Site {
	return guests.Site{
		Files: []fs.FS{files}, Downloads: downloads,
		Routes: map[string]http.Handler{"GET /guide.json": http.HandlerFunc(serveGuide)},
	}
}

// Session is a laptop's place at a table of Set.
type Session = guests.Session[engine.View, engine.Action, engine.News]

// Serve serves a table's guests, and returns when the session has ended.
func Serve(session Session, laptop guests.Laptop, downloads http.Handler) {
	guests.Game[engine.View, engine.Action, engine.News]{
		Site: site(downloads), Viewer: newViewer(),
		About: func(s table.Snapshot) string { return about(model.Of(s)) },
	}.Serve(session, laptop)
}

func newViewer() guests.Viewer[engine.View, engine.Action, engine.News] {
	lines := jsonl.Set
	lines.Parse = parse
	return guests.Viewer[engine.View, engine.Action, engine.News]{Game: lines, Draw: draw}
}

func draw(s table.Snapshot, at string, happened []engine.News, refusals []string) (view, news []byte) {
	t := model.Of(s)
	var lines []line
	for _, n := range happened {
		if n, heard := n.For(t.View.You); heard {
			lines = append(lines, presentLine(t, t.Line(n)))
		}
	}
	for _, why := range refusals {
		lines = append(lines, presentLine(t, model.Refusal(why)))
	}
	if lines != nil {
		news, _ = json.Marshal(lines) // plain data cannot fail
	}
	view, _ = json.Marshal(present(t, at))
	return view, news
}

func parse(line string, s table.Snapshot) (table.Intent, bool, error) {
	intent, leave, err := jsonl.Set.Parse(line, s)
	var touch struct{ Hasty bool } // a card was touched just as it changed
	_ = json.Unmarshal([]byte(line), &touch)
	if a := intent.Action; touch.Hasty && a != nil && a.Verb == engine.DoClaim && !model.Of(s).Valid(a.Cards) {
		err = errors.New("a card changed just as you picked it. No penalty: pick again")
	}
	return intent, leave, err
}
