package web

import (
	"context"
	"crypto/subtle"
	"fmt"
	"hash/crc32"
	"net"
	"net/http"
	"path"
	"reflect"
	"slices"
	"time"

	"lanset/consensus/driver"
	"lanset/engine"
	"lanset/internal/class"
	"lanset/ui/guests"
	"lanset/ui/internal/model"
	"lanset/ui/internal/phrase"
)

const (
	// The most pupils and tables that a class's big screen has room for.
	maxShown, maxTiles = 32, 12
	// screenGap spaces out its changes, so that they can be followed from afar.
	screenGap = 250 * time.Millisecond
)

// ServeClass seats pupils from their browsers until stop is called, as guests.Serve does.
// enter gives each browser its place in the class.
func ServeClass[P guests.Source[engine.View, engine.Action, engine.News]](
	listener net.Listener, room class.Room, enter func(driver.GuestIntent) P, password string, downloads http.Handler,
) (stop func(why error)) {
	s := site(downloads)
	s.Crowd = class.MaxPupils
	s.Door = func() guests.Door {
		now := room.Standings()
		return guests.Door{
			Table: now.Name, About: "Your teacher will seat you at a table", URL: now.Door.URL,
			Locked: now.Door.Password, Class: true,
		}
	}
	s.Admits = func(given string) bool {
		return password == "" || subtle.ConstantTimeCompare([]byte(given), []byte(password)) == 1
	}
	s.Enter = func(_ context.Context, begin driver.GuestIntent) guests.Place {
		return guests.At(enter(begin), newViewer())
	}
	s.Screen = func(ctx context.Context, send func(line any)) {
		var last view
		for ; ctx.Err() == nil; time.Sleep(screenGap) {
			if v := presentClass(room.Standings()); !reflect.DeepEqual(v, last) {
				last = v
				send(screenLine{"page", []string{}, v})
			}
		}
	}
	return guests.Serve(listener, s)
}

// screenLine brings a big screen up to date.
type screenLine struct {
	Type  string   `json:"type"`
	Peers []string `json:"peers"`
	View  view     `json:"view"`
}

// presentClass has only what the whole room may see: nothing that is asked of the teacher, and no warning.
func presentClass(s class.Standings) view {
	p := &panel{Kind: "lobby", Title: "Join the class", Text: "Your teacher starts the games."}
	v := view{
		Title: s.Name, URL: s.Door.URL,
		// The address is for a latecomer with no camera.
		Facts: phrase.Count(len(s.Pupils), "pupil") + " · " + phrase.Either(s.Locked, "locked", path.Base(s.Door.URL)),
		Way:   presentWay(s.Rules), You: engine.NoSeat, Panel: p,
		Lessons: []title{}, Notices: []notice{}, Actions: []command{},
	}
	rows := s.Pupils[:min(len(s.Pupils), maxShown)]
	switch {
	case s.Any(class.Starting, class.Playing, class.Paused):
		p.Kind, p.Title, p.Text, p.Feats = "reveal", phrase.Either(s.Paused, "Paused", "Standings"), "", tiles(s.Tables)
	case len(s.Games) > 0 && len(rows) > 0:
		p.Kind, p.Title, p.Text = "results", "The class so far", "Next: "+s.Rules.Way().Name
		p.Top = each(rows[:min(len(rows), maxShown/2)], presentPupil)
		for i := range p.Top {
			p.Top[i].Tags = phrase.Count(p.Top[i].Score, "point")
		}
		if len(s.Hard) > 0 {
			p.Feats = each(s.Hard, func(kind string) feat { return feat{Label: "Hard to see", Text: phrase.Capital(kind)} })
		}
	default: // the latest to come look for their names
		rows = slices.Clone(s.Pupils[len(s.Pupils)-len(rows):])
		for i := range rows {
			rows[i].Rank = 0
		}
	}
	v.Players = each(rows, presentPupil)
	return v
}

func presentPupil(row class.Row) player {
	// A pupil keeps their colour and mark as they move up and down.
	n := int(crc32.ChecksumIEEE([]byte(row.Name)) >> 1)
	here := row.Status == class.Seated || row.Status == class.Joining
	return player{
		Seat: n, Name: row.Name, Place: row.Rank, Score: row.Score, Hue: n % model.Hues,
		Mark: string([]rune(row.Name)[0]), Flags: phrase.If(!here, "away"),
	}
}

// tiles shows each table's progress or, if they are too many, that of the slowest.
func tiles(tables []class.Table) []feat {
	if len(tables) > maxTiles {
		tables = slices.SortedStableFunc(slices.Values(tables), func(a, b class.Table) int { return a.Percent - b.Percent })
	}
	return each(tables[:min(len(tables), maxTiles)], func(t class.Table) feat {
		return feat{
			Label: fmt.Sprint("Table ", t.Number), Percent: &t.Percent,
			Text: phrase.If(t.Phase != class.Playing, string(t.Phase)),
		}
	})
}
