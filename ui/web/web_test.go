package web

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/guests"
	"lanset/ui/internal/tabletest"
)

// giveUp only turns a hang into a failure.
const giveUp = time.Minute

// laptop is a table of one peer, which serves guests on loopback.
type laptop struct {
	*tabletest.Session
	t              *testing.T
	addr, password string
}

func (l *laptop) Admits(given string) bool { return given == l.password }

func (l *laptop) Subscribe() <-chan struct{} { return l.Changed() }

func (l *laptop) Snapshot() table.Snapshot {
	s := l.Session.Snapshot()
	s.Addr = "127.0.0.1:7381"
	return s
}

func (l *laptop) until(met func(table.Snapshot) bool) {
	l.t.Helper()
	require.Eventually(l.t, func() bool { return met(l.Snapshot()) }, giveUp, 2*time.Millisecond)
}

func newLaptop(t *testing.T, password string, changes map[string]string) *laptop {
	rules, err := engine.DefaultRules().With(changes)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	served := make(chan struct{})
	t.Cleanup(func() { <-served })
	l := &laptop{tabletest.New(t, 1).Open("p1", "den", rules), t, listener.Addr().String(), password}
	go func() {
		defer close(served)
		Serve(l, guests.Laptop{Listen: func(netip.AddrPort) (net.Listener, error) { return listener, nil }, Invite: true}, nil)
	}()
	l.until(func(s table.Snapshot) bool { return len(s.Servers) > 0 })
	return l
}

type heard struct {
	Type, Reason, Message, Phase, You, Text, Result string
	Board                                           []string
	View                                            shown
}

// shown is what the tests read of a view.
type shown struct {
	You, Size, Pick int
	Way             struct{ Name string }
	Board           []string
	Strip           *struct{ Cards []string }
	Notices         []notice
	Players         []struct{ Seat, Score int }
	Actions         []button
}

type button struct{ Send json.RawMessage }

type client struct {
	t    *testing.T
	conn *websocket.Conn
}

func (l *laptop) dial(origin string) (*client, error) {
	options := &websocket.DialOptions{HTTPHeader: http.Header{}}
	if origin != "" {
		options.HTTPHeader.Set("Origin", origin)
	}
	conn, _, err := websocket.Dial(l.t.Context(), "ws://"+l.addr+"/socket", options) //nolint:bodyclose // the library does
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(-1)
	l.t.Cleanup(func() { _ = conn.CloseNow() })
	return &client{l.t, conn}, nil
}

func (l *laptop) connect() *client {
	c, err := l.dial("")
	require.NoError(l.t, err)
	c.next("hello")
	return c
}

func (l *laptop) sit(name string, page bool) *client {
	c := l.connect()
	c.say(`{"do":"sit","name":%q,"secret":"%064x","commit":"%x","page":%t}`, name, 0, sha256.Sum256([]byte(name)), page)
	c.next("seated")
	return c
}

func (c *client) say(format string, args ...any) {
	require.NoError(c.t, c.conn.Write(c.t.Context(), websocket.MessageText, fmt.Appendf(nil, format, args...)))
}

func (c *client) until(met func(heard) bool) heard {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), giveUp)
	defer cancel()
	for {
		var h heard
		_, data, err := c.conn.Read(ctx)
		require.NoError(c.t, err)
		require.NoError(c.t, json.Unmarshal(data, &h))
		require.NotContains(c.t, string(data), `":null`, "the page takes every list as a list")
		if met(h) {
			return h
		} else if h.Type == "ping" {
			c.say(`{"do":"awake"}`)
		}
	}
}

func (c *client) next(kind string) heard {
	c.t.Helper()
	return c.until(func(h heard) bool { return h.Type == kind })
}

func (c *client) claim(cards []engine.Card) {
	var names []string
	for _, card := range cards {
		names = append(names, card.String())
	}
	c.say(`{"do":"claim","cards":["%s"]}`, strings.Join(names, `","`))
}

func TestASocketSpeaksTheJSONLines(t *testing.T) {
	l := newLaptop(t, "", map[string]string{"players": "2", "auto-deal": "0s"})
	c := l.sit("g1", false)
	assert.Equal(t, "g1", c.until(func(h heard) bool { return h.Phase == "playing" }).You)
	l.until(func(s table.Snapshot) bool { return len(s.View.Claims()) > 0 })
	c.claim(l.Snapshot().View.Claims()[0])
	assert.Equal(t, "won", c.next("verdict").Result)
	c.say(`{"do":"chat","text":"<b>hi</b>"}`)
	assert.Equal(t, "<b>hi</b>", c.next("chat").Text)
}

func TestAGuestTakesASetInEveryMode(t *testing.T) {
	for _, way := range engine.Ways() {
		t.Run(way.ID, func(t *testing.T) {
			t.Parallel()
			changes := way.Changes()
			if changes["players"] = "2"; way.Mode == engine.Tactical {
				changes["pace"] = "400ms"
			}
			l := newLaptop(t, "", changes)
			c := l.sit("g1", true)
			var claims [][]engine.Card
			v := c.until(func(h heard) bool {
				whole := l.Snapshot()
				s, _, _ := whole.ForPage(whole.Guests[0].Page)
				if claims = s.View.Claims(); len(claims) == 0 && slices.Contains(s.View.Can, engine.DoNoSet) {
					c.say(`{"do":"no-set"}`)
					l.Act(engine.DoNoSet)
				}
				return h.View.Board != nil && len(claims) > 0 && slices.Contains(s.View.Can, engine.DoClaim)
			}).View
			assert.Equal(t, way.Name, v.Way.Name)
			assert.Len(t, claims[0], v.Pick)
			assert.Positive(t, v.Size)
			c.claim(claims[0])
			c.until(func(h heard) bool {
				return slices.ContainsFunc(h.View.Players, func(p struct{ Seat, Score int }) bool { return p.Seat == h.View.You && p.Score > 0 })
			})
		})
	}
}

func TestBadLinesGetAnErrorAndChangeNothing(t *testing.T) {
	l := newLaptop(t, "", nil)
	stranger, watcher, guest := l.connect(), l.connect(), l.sit("g1", false)
	watcher.say(`{"do":"watch"}`)
	watcher.next("state")
	before := l.Snapshot().Link.Hash
	for _, bad := range []struct {
		from       *client
		line, want string
	}{
		{stranger, `{"do":"start"}`, `Begin with "sit"`},
		{stranger, "\xff[", "not one JSON object"},
		{stranger, `{"do":"sit","name":"g2","secret":"00"}`, "64 hex digits"},
		{stranger, `{"do":"sit","name":7}`, `"name" cannot be a JSON number`},
		{stranger, fmt.Sprintf(`{"do":"sit","name":"\u0007","secret":"%064x","commit":"%064x"}`, 1, 2), "A name needs"},
		{watcher, `{"do":"start"}`, "have no seat"},
		{guest, `{"do":"claim","cards":["9XXX"]}`, "Unknown card"},
		{guest, `{"do":"claim","cards":[],"race":-4,"ms":1e300}`, "has not started"},
		{guest, `{"do":"move-guest","player":"p1"}`, "Unknown action"},
		{guest, `{"do":"lab","cut":true}`, "only at one of the table's laptops"},
		{guest, `{"do":"end-here"}`, "not waiting for anyone"},
	} {
		bad.from.say("%s", bad.line)
		assert.Contains(t, bad.from.next("error").Message, bad.want, bad.line)
	}
	assert.Equal(t, before, l.Snapshot().Link.Hash)

	stranger.say(`{"do":"%s"}`, strings.Repeat("x", 4<<10))
	var err error
	for err == nil {
		_, _, err = stranger.conn.Read(t.Context())
	}
	assert.Equal(t, websocket.StatusMessageTooBig, websocket.CloseStatus(err))

	for range 48 {
		watcher.say(`{"do":"dance"}`)
	}
	watcher.until(func(h heard) bool { return strings.HasPrefix(h.Message, "Too many moves") })
}

func TestALockedTableShowsNothingWithoutItsPassword(t *testing.T) {
	l := newLaptop(t, "open sesame", nil)
	good, bad := l.connect(), l.connect()
	good.say(`{"do":"watch","password":"open sesame"}`)
	good.next("state")
	var last heard
	for range 10 {
		bad.say(`{"do":"watch","password":"guess"}`)
		last = bad.until(func(h heard) bool { return h.Type != "ping" })
		assert.Equal(t, "password", last.Reason)
	}
	assert.Contains(t, last.Message, "Too many")
}

func TestOnlyTheTablesOwnPagesMayConnect(t *testing.T) {
	l := newLaptop(t, "", nil)
	for origin, allowed := range map[string]bool{"http://" + l.addr: true, "http://example.com": false, "http://127.0.0.1:1": false, "http://": false, "null": false} {
		_, err := l.dial(origin)
		assert.Equal(t, allowed, err == nil, origin)
	}
}

func TestAGuestWhoDoesNotReadHoldsNobodyUp(t *testing.T) {
	l := newLaptop(t, "", map[string]string{"players": "3", "auto-deal": "0s"})
	l.sit("deaf", true)
	c := l.sit("g2", false)
	for score := range 10 {
		l.until(func(s table.Snapshot) bool {
			return s.View.Seats[2].Score == score && s.View.Phase == engine.Playing && len(s.View.Claims()) > 0
		})
		c.claim(l.Snapshot().View.Claims()[0])
		assert.Equal(t, "won", c.next("verdict").Result)
	}
}

func TestClosingTheDoorKeepsThoseWhoAreSeated(t *testing.T) {
	l := newLaptop(t, "", nil)
	c := l.sit("g1", false)
	c.say(`{"do":"web","on":false}`)
	l.until(func(s table.Snapshot) bool { return s.WebURL == "" })
	late := l.connect()
	late.say(`{"do":"watch"}`)
	assert.Contains(t, late.next("refused").Message, "no more guests")
	c.say(`{"do":"leave"}`)
	assert.Equal(t, "closed", late.next("refused").Reason)
}

func TestThePageIsSmallAndStrict(t *testing.T) {
	l := newLaptop(t, "", nil)
	paths, err := fs.Glob(files, "page/*.*")
	require.NoError(t, err)
	size := int64(0)
	for _, path := range append(paths, "/guide.json", "/qr.svg") {
		answer, err := http.Get("http://" + l.addr + strings.TrimPrefix(path, "page"))
		require.NoError(t, err)
		n, err := io.Copy(io.Discard, answer.Body)
		require.NoError(t, err)
		require.NoError(t, answer.Body.Close())
		assert.Equal(t, http.StatusOK, answer.StatusCode, path)
		assert.Contains(t, answer.Header.Get("Content-Security-Policy"), "default-src 'none'")
		size += n
	}
	t.Log(size, "bytes")
	assert.Less(t, size, int64(150_000))
}
