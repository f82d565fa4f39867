package web

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/game"
	"lanset/engine/seats"
)

// slowTactical leaves a hand alone for as long as a test takes.
var slowTactical = map[string]string{"mode": "tactical", "players": "4", "turn-time": "off"}

func (h *host) sees(t *testing.T, seat int, status game.Status) {
	t.Helper()
	await(t, fmt.Sprint("seat ", seat, " is ", status), func() bool { return h.Snapshot().Players[seat].Status == status })
}

func TestAHandOutlastsABlinkAFreezeAndADeadLaptop(t *testing.T) {
	inRoom(t, 3, slowTactical, func(t *testing.T, hosts []*host) {
		p := newPhone(t)
		b := p.enter(hosts[2], "g1")
		hand := b.hand()

		b.hangUp()
		hosts[0].sees(t, 3, game.Away)
		b = p.enter(hosts[2], "")
		assert.Equal(t, hand, b.hand(), "after a blink")

		hosts[2].Cut(true)
		time.Sleep(4 * time.Second)
		hosts[2].Cut(false)
		hosts[0].sees(t, 3, game.Present)
		assert.Equal(t, hand, b.hand(), "after a freeze")

		hosts[2].Cut(true)
		b = p.enter(hosts[1], "")
		assert.Equal(t, hand, b.hand(), "at another laptop")
		assert.Equal(t, []string{"p1", "p2", "p3", "g1"}, hosts[0].names())
	})
}

func TestAGuestWithNoSecretIsAskedAndVouchedFor(t *testing.T) {
	inRoom(t, 3, slowTactical, func(t *testing.T, hosts []*host) {
		old := newPhone(t)
		b := old.enter(hosts[2], "g1")
		hand := b.hand()
		hosts[2].Cut(true)
		hosts[0].sees(t, 3, game.Away)

		fresh := newPhone(t)
		assert.Equal(t, "namesake", fresh.knock(hosts[1], `,"page":true,"name":" G1"`).last("refused").Reason)
		vouch := func(on bool) {
			await(t, "the table is asked", func() bool { return slices.Equal(hosts[0].Snapshot().Reclaims, []string{"g1"}) })
			hosts[0].Do(table.Intent{Seats: &seats.Move{Verb: seats.Vouch, Name: "g1", On: on}})
		}
		b = fresh.enter(hosts[1], "g1", `,"reclaim":true`)
		assert.Contains(t, b.last("page").View.Notices[0].Text, "must vouch")
		vouch(false)
		assert.Equal(t, "denied", b.last("refused").Reason)
		for _, line := range b.all("page") {
			assert.Nil(t, line.View.Strip, "no hand is shown before a vouch")
		}

		fresh = newPhone(t)
		b = fresh.enter(hosts[1], "g1", `,"reclaim":true`)
		vouch(true)
		assert.Equal(t, hand, b.hand())
		assert.Equal(t, hand, fresh.enter(hosts[0], "").hand(), "the new secret opens the seat")
		assert.Equal(t, "unknown", old.knock(hosts[0], `,"page":true`).last("refused").Reason)
		assert.Equal(t, []string{"p1", "p2", "p3", "g1"}, hosts[0].names())
	})
}

func TestAScriptReclaimsOnlyWhenItSaysSo(t *testing.T) {
	inRoom(t, 1, nil, func(t *testing.T, hosts []*host) {
		h := hosts[0]
		voucher := newPhone(t).knock(h, `,"name":"g0"`)
		voucher.last("seated")
		newPhone(t).enter(h, "g1").hangUp()
		h.sees(t, 2, game.Away)
		assert.Equal(t, "g1 (2)", newPhone(t).knock(h, `,"name":"g1"`).last("state").You)

		b := newPhone(t).knock(h, `,"name":"g1","reclaim":true`)
		await(t, "a guest is asked", func() bool { return slices.Equal(voucher.last("state").Reclaims, []string{"g1"}) })
		assert.Empty(t, b.all("seated"))
		voucher.say(`{"do":"vouch","player":"g1"}`)
		b.last("seated")
		await(t, "it has the name", func() bool { return b.last("state").You == "g1" })
	})
}

// The released manual's lines, in the order in which a script meets them.
func TestAScriptOfTheReleasedSocketKeepsWorking(t *testing.T) {
	inRoom(t, 1, nil, func(t *testing.T, hosts []*host) {
		p, h := newPhone(t), hosts[0]
		assert.Equal(t, "unknown", p.knock(h, "").last("refused").Reason)
		first := p.knock(h, `,"name":"g1"`)
		assert.Equal(t, "g1", first.last("state").You)
		first.mu.Lock()
		assert.Equal(t, []string{"hello", "seated"}, []string{first.lines[0].Type, first.lines[1].Type})
		first.mu.Unlock()

		p.knock(h, `,"name":"g1"`).last("spent")
		p.spend()
		second := p.knock(h, `,"name":"another"`)
		assert.Equal(t, "g1", second.last("state").You)
		assert.Equal(t, "moved", first.last("refused").Reason)
		time.Sleep(time.Minute) // it answers no ping, and is not dropped
		second.say(`{"do":"leave"}`)
		h.sees(t, 1, game.Left)
	})
}

func TestThePageIsToldOnlyTheNameThatTheTableTook(t *testing.T) {
	inRoom(t, 1, nil, func(t *testing.T, hosts []*host) {
		p := newPhone(t)
		b := p.enter(hosts[0], "  g1 ")
		assert.Equal(t, "g1", b.last("seat").Name)
		b.say(`{"do":"rename","name":"g2 "}`)
		await(t, "it is renamed", func() bool { return b.last("seat").Name == "g2" })
		b.say(`{"do":"rename","name":"P1"}`)
		time.Sleep(time.Second)
		assert.Equal(t, "g2", b.last("seat").Name)
		b.say(`{"do":"leave"}`)
		hosts[0].sees(t, 1, game.Left)
		p.enter(hosts[0], "g2")
		assert.Equal(t, []string{"p1", "g2"}, hosts[0].names())
	})
}

func TestAReloadKeepsAPlaceInTheQueue(t *testing.T) {
	inRoom(t, 2, map[string]string{"mode": "tactical", "players": "2"}, func(t *testing.T, hosts []*host) {
		await(t, "the game is on", func() bool { return hosts[0].Snapshot().View.Phase == engine.Playing })
		p := newPhone(t)
		first := p.enter(hosts[0], "g1")
		newPhone(t).enter(hosts[0], "g2")
		first.hangUp()
		time.Sleep(5 * time.Second)
		b := p.enter(hosts[1], "")
		assert.Equal(t, "No seat yet", b.last("page").View.Notices[0].Badge)
		assert.Equal(t, []string{"g1", "g2"}, hosts[1].Snapshot().Queue)
	})
}

func TestASecondTabKeepsTheSeatAtAClosedTable(t *testing.T) {
	inRoom(t, 1, nil, func(t *testing.T, hosts []*host) {
		p, h := newPhone(t), hosts[0]
		first := p.enter(h, "g1")
		first.say(`{"do":"web","on":false}`)
		await(t, "the door is shut", func() bool { return !h.Snapshot().Invites })
		assert.Equal(t, "closed", newPhone(t).knock(h, `,"name":"g2"`).last("refused").Reason)

		p.enter(h, "").hangUp()
		assert.Equal(t, "moved", first.last("refused").Reason)
		h.sees(t, 1, game.Away)
		assert.Equal(t, 1, p.enter(h, "g1").last("page").View.You)
	})
}

func TestOnlyNewSeatsCountAgainstADevice(t *testing.T) {
	inRoom(t, 1, nil, func(t *testing.T, hosts []*host) {
		p, h := newPhone(t), hosts[0]
		for range 20 {
			p.enter(h, "g0").hangUp()
		}
		for i := range 7 {
			newPhone(t).enter(h, fmt.Sprint("g", i+1))
		}
		assert.Contains(t, newPhone(t).knock(h, `,"name":"g8"`).last("error").Message, "too many seats")
		assert.Equal(t, 1, p.enter(h, "g0").last("page").View.You)
		assert.Len(t, h.names(), 9)
	})
}

func TestAGuestChoosesToCarryOn(t *testing.T) {
	inRoom(t, 2, map[string]string{"players": "3"}, func(t *testing.T, hosts []*host) {
		b := newPhone(t).enter(hosts[0], "g1")
		b.shows("there are cards", func(v shown) bool { return v.Board != nil })
		hosts[1].Cut(true)
		carries := func(c button) bool { return strings.Contains(string(c.Send), "carry-on") }
		v := b.shows("it is offered", func(v shown) bool { return slices.ContainsFunc(v.Actions, carries) })
		require.NotEmpty(t, hosts[0].Snapshot().Link.Waiting)
		b.say("%s", v.Actions[slices.IndexFunc(v.Actions, carries)].Send)
		await(t, "the table plays on", func() bool { return len(hosts[0].Snapshot().Link.Waiting) == 0 })
		b.shows("there are cards again", func(v shown) bool { return v.Board != nil })
	})
}
