package plain

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"lanset/engine/seats"
	"lanset/internal/nearby"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui"
	"lanset/ui/internal/settings"
	"lanset/ui/internal/tabletest"
)

// world has one real table, which is locked, and one of another version.
type world struct {
	lan      *tabletest.LAN
	games    string
	kitchen  *tabletest.Session
	latest   *tabletest.Session
	visit    ui.Visit
	browsing atomic.Int32
}

func (w *world) Browse(ctx context.Context) (<-chan []nearby.Table, error) {
	kitchen := nearby.Table{Name: "Kitchen", Addr: "kitchen:1", Seats: 1, Locked: true}
	attic := nearby.Table{Name: "attic\x1b[2J", Problem: errors.New("they must upgrade")}
	lists := make(chan []nearby.Table, 2)
	go func() {
		w.browsing.Add(1)
		time.Sleep(300 * time.Millisecond)
		lists <- []nearby.Table{kitchen, attic}
		lists <- []nearby.Table{attic, kitchen}
		<-ctx.Done()
		w.browsing.Add(-1)
		close(lists)
	}()
	return lists, nil
}

func (w *world) Open(setup ui.Setup) (table.Session, error) {
	w.latest = w.lan.Open(setup.Player, setup.Table, setup.Rules, setup.Bots...)
	w.latest.SaveIn(w.games)
	return w.latest, nil
}

func (w *world) Join(_ context.Context, visit ui.Visit) (table.Session, error) {
	if w.visit = visit; visit.Password != "open sesame" {
		return nil, ui.ErrPassword
	}
	return w.lan.Join(visit.Player, w.kitchen, visit.Watch), nil
}

func (w *world) Unfinished() (string, bool) { return "garden", true }

func (w *world) Resume(context.Context) (table.Session, error) {
	return nil, errors.New("the journal is damaged")
}

func atHome(t *testing.T, dir string) (*player, *world) {
	w := &world{lan: tabletest.New(t, 1), games: filepath.Join(dir, "games")}
	w.kitchen = w.lan.Open("p2", "Kitchen", engine.DefaultRules())
	return start(t, ui.Options{Tables: w, DefaultPlayer: "p1", SettingsFile: settings.Path(dir), GamesDir: w.games}), w
}

func TestHomeListsAndJoins(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, w := atHome(t, t.TempDir())
		p.enters("")
		p.waits(time.Second)
		const tables = "Table 1: Kitchen, 1 player, has a password.\nTable 2: attic[2J, they must upgrade.\n"
		assert.True(t, strings.HasSuffix(p.heard(), "return to your game at garden.\n"+homeHint+"\n"+tables), p.everything())
		assert.Equal(t, tables, p.types("list"))
		assert.Equal(t, "Which table? Type its number.\n"+tables, p.types("join"))
		assert.Equal(t, "They must upgrade.\n", p.types("2"))
		assert.Equal(t, "The journal is damaged.\n", p.types("resume"))

		p.enters("watch 192.0.2.1:7001")
		assert.Equal(t, ui.Visit{Table: nearby.Table{Name: "192.0.2.1:7001"}, Player: "p1", Watch: true, As: seats.Unsure}, w.visit)
		assert.Equal(t, "Not joined.\n", p.types(""))

		assert.Contains(t, p.types("join KIT"), "Type the table's password")
		assert.Contains(t, p.types("guess"), "Wrong password.")
		assert.Contains(t, p.types("open sesame"), "Player 1: p2.\nPlayer 2: p1, you.\n")
		assert.Equal(t, "kitchen:1", w.visit.Table.Addr)
		assert.Zero(t, w.browsing.Load(), "no browsing during a game")
		assert.Contains(t, p.types("leave"), "Home.")
		p.enters("quit")
		assert.NoError(t, <-p.ended)
	})
}

func TestFirstRunFromLessonToHistory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		p, w := atHome(t, dir)
		assert.Contains(t, p.types(""), "You are p1.\nNew to Set? Type learn")
		assert.Contains(t, p.types("history"), "No finished games yet.")
		p.enters("learn")
		p.enters("1 2 3")
		assert.Contains(t, p.types("3"), "Not a set: ")
		assert.Contains(t, p.types(""), "4: two purple striped diamonds.")
		for _, answer := range []string{"5", "1 2 4"} {
			assert.Contains(t, p.types(answer), "Yes, that is a set.")
		}
		p.enters("back")
		assert.Equal(t, "You are North Star.\n", p.types("name North Star"))
		assert.Equal(t, "Bell off.\n", p.types("bell off"))
		assert.Contains(t, p.types("options tactical"), "snatch, now false: ")
		assert.Contains(t, p.types("rules ultra"), "Pick four cards")

		dealt := p.types("bots easy mini countdown 0s")
		assert.Contains(t, dealt, "Board, 12 cards:")
		assert.NotContains(t, dealt, "Type start")
		p.session = w.latest
		playOut(t, p)
		assert.Contains(t, p.heard(), "You win with ")
		p.enters("home")
		assert.Regexp(t, `(?s)^1 game, 1 win, rating 1205.*Against easy bot, rated 900: won 1,`, p.types("history"))
		p.enters("quit")

		again, _ := atHome(t, dir)
		assert.True(t, strings.HasPrefix(again.heard(), "lanset. You are North Star.\nType resume"), again.everything())
	})
}

func TestMistakeInTheSettingsIsRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(settings.Path(dir), []byte("bell = loud"), 0o600))
		p, _ := atHome(t, dir)
		assert.Contains(t, p.heard(), `line 1: bell cannot be "loud": choose true or false`)
	})
}

func TestSetupInAnyWording(t *testing.T) {
	want := ui.Setup{Table: "Big Room", Password: "S3=x", Rules: engine.DefaultRules(), Bots: []engine.Level{engine.Easy, engine.Easy}}
	r := &want.Rules
	r.Countdown = engine.UsualCountdown
	r.Mode, r.Mini, r.Penalty, r.NoChat, r.Rounds, r.Fines = engine.Tactical, true, "forfeit", true, 3, []string{"miss", "gift"}
	for _, text := range []string{
		"--mode tactical --deck=mini --penalty forfeit --no-chat --rounds 3 --fines miss,gift --bots 2 easy --table Big Room --password S3=x",
		`table "Big Room" Tactical, mini deck, FORFEIT, no chat, 3 rounds, fines miss gift, with 2 easy bots password S3=x`,
	} {
		setup, err := parseSetup(hosted, text)
		require.NoError(t, err)
		assert.Equal(t, want, setup)
	}
	for text, want := range map[string]string{
		"tactical 9": "2 to 8 players", "penalty none": "death, forfeit or expose", "banana": `"banana" is not an option`, "99": "from 0 to 31",
	} {
		_, err := parseSetup(againstBots, text)
		assert.ErrorContains(t, err, want)
	}
}
