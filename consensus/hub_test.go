package consensus

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// bigRoom has a hub, and returns a peer that is not it.
func bigRoom(t *testing.T) (m *room, hub, other *tester) {
	m = newRoom(t, 14)
	m.until("all play", func() bool { return !slices.ContainsFunc(m.peers, func(p *tester) bool { return !p.playing() }) })
	m.run(time.Second)
	number := m.peers[0].reporter.Hub()
	return m, m.peers[number], m.peers[(number+1)%len(m.peers)]
}

// trickle has every peer learn something new all the time, as from the repairs of a table that waits.
func (m *room) trickle(lasting time.Duration) {
	for end := m.now + lasting; m.now < end; m.tick() {
		for _, p := range m.peers {
			p.live.News(p.now)
		}
	}
}

func TestAPeerThatMissedTheHubAsksThoughOtherNewsKeepsComing(t *testing.T) {
	m, hub, behind := bigRoom(t)
	m.move(behind, "missed")
	m.drop = func(from, to *tester) bool { return from == hub && to == behind }
	m.see("missed", hub)
	m.drop = nil
	m.trickle(time.Second)
	assert.Equal(t, []string{"missed"}, behind.game.Moves)
}

func TestAStatusDoesNotWaitForADealForAsLongAsNewsKeepsComing(t *testing.T) {
	m, hub, slow := bigRoom(t)
	slow.withholds = true
	m.move(hub, "deal")
	m.see("deal", m.peers...)
	m.move(hub, "meanwhile")
	m.trickle(2 * time.Second)
	assert.Equal(t, []string{"deal", "meanwhile"}, hub.game.Moves)
}
