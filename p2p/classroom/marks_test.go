package classroom

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/consensus"
	"lanset/engine"
	"lanset/internal/class"
	"lanset/internal/evening"
)

// proofOf is a transcript of the table at which pupils 1 to 4 sat in that order, with each game's scores.
func proofOf(split bool, games ...[]int) (e evening.Evening) {
	for n := 1; n <= 4; n++ {
		e.Peers = append(e.Peers, consensus.PeerInfo{Key: keyOf(n)})
	}
	for i, scores := range games {
		view := engine.View{Game: i + 1, Round: 1, Result: &engine.Result{}}
		for id, score := range scores {
			view.Seats = append(view.Seats, engine.Seat{ID: id, Score: score, Played: true})
		}
		e.Games = append(e.Games, evening.Game{View: view, Step: 20, Split: split})
	}
	return e
}

func TestATranscriptCorrectsALiar(t *testing.T) {
	l := underWay(t)
	g, truth := l.Tables[0], map[string]int{"p1": 1, "p2": 2, "p3": 3, "p4": 5}
	l.followOrders(1, sheet(1, 999, true, 99, 0, 0, 0))
	l.followOrders(1, sheet(2, 1000, true, 99, 0, 0, 0))
	assert.Len(t, g.Games, 1, "nobody else saw a rematch")

	forged := proofOf(false, []int{98, 0, 0, 0})
	forged.Peers = []consensus.PeerInfo{{Key: keyOf(1)}, {Key: keyOf(12)}, {Key: keyOf(13)}, {Key: keyOf(14)}}
	assert.False(t, g.prove(forged, false), "the opener played the table again with keys of its own")
	assert.True(t, g.prove(proofOf(true, []int{97, 0, 0, 0}), false))
	assert.Equal(t, "split", l.standings().Games[0].Source)
	assert.True(t, g.needs(1))

	require.NoError(t, l.do(class.Command{Do: class.Reseat}))
	assert.True(t, g.prove(proofOf(false, []int{1, 2, 3, 5}), false), "also once its pupils have moved")
	assert.Equal(t, truth, l.scores())
	assert.False(t, g.needs(1))
	assert.False(t, g.prove(proofOf(true, []int{97, 0, 0, 0}), false))
	assert.Equal(t, truth, l.scores())
}

func TestALeaversTranscriptDoesNotStopTheLiveScores(t *testing.T) {
	l := underWay(t)
	begun := proofOf(false, []int{0, 0, 0, 0})
	begun.Games[0].View.Result = nil
	assert.False(t, l.Tables[0].prove(begun, false))
	l.followOrders(2, sheet(1, 12, false, 1, 2, 3, 6))
	assert.Equal(t, 6, l.scores()["p4"])
}

func TestOnlyThoseWhoPlayedAreMarkedAndSeatsGoByID(t *testing.T) {
	l := underWay(t)
	proof := proofOf(false, []int{1, 0, 3, 4})
	view := &proof.Games[0].View
	view.Seats[1].Played, view.Seats[2].Wrong, view.Result.Winners = false, 2, []int{0}
	view.Seats[0], view.Seats[3] = view.Seats[3], view.Seats[0]
	require.True(t, l.Tables[0].prove(proof, false))
	assert.Equal(t, `name,game,table,mode,score,won,finished,fastest_seconds,source,wrong_claims
p1,1,1,classic,1,false,true,,verified,0
p3,1,1,classic,3,false,true,,verified,2
p4,1,1,classic,4,true,true,,verified,0
`, string(l.standings().GamesCSV()))
}

func TestTheKindsOfSetThatTheClassWasSlowToSeeAreNamed(t *testing.T) {
	l, proof := underWay(t), proofOf(false, []int{1, 2, 3, 4})
	game := &proof.Games[0]
	game.View.Rules = engine.DefaultRules()
	for text, seconds := range map[string]time.Duration{"1RFD 2RFD 3RFD": 2, "1RFD 1GFD 1PFD": 2, "1RFD 2GSS 3POO": 9} {
		news := engine.News{Kind: engine.Won, Reaction: seconds * time.Second}
		for name := range strings.FieldsSeq(text) {
			card, err := engine.FullDeck.Parse(name)
			require.NoError(t, err)
			news.Cards = append(news.Cards, card)
		}
		game.News = append(game.News, news, news, news)
	}
	assert.Empty(t, l.standings().Hard)
	require.True(t, l.Tables[0].prove(proof, false))
	assert.Equal(t, []string{"all four features differ"}, l.standings().Hard)
}
