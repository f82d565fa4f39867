package sim

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
)

type course struct {
	name             string
	distance, jitter time.Duration
	loss             float64
}

var courses = []course{
	{name: "one peer 100 ms away", distance: 100 * time.Millisecond},
	{name: "20 ms of jitter", jitter: 20 * time.Millisecond},
	{name: "5% loss", loss: 0.05},
}

// race has two of three peers go for the same set, again and again, with the one
// and then the other faster by a margin. It returns how often the faster won.
func race(t testing.TB, c course, margin time.Duration, races int) (won int, margins []time.Duration) {
	w := seatSet(t, 3)
	w.net.jitter, w.net.loss, w.nodes[1].distance = c.jitter, c.loss, c.distance

	faster := func(race int) *node { return w.nodes[race%2] }
	for _, n := range w.nodes[:2] {
		n.onShown = func() {
			view := n.snapshot().View
			if claims := view.Claims(); view.Phase == engine.Playing && len(claims) > 0 {
				reaction := 700 * time.Millisecond
				if n == faster(view.Race) {
					reaction -= margin
				}
				w.after(reaction, func() { n.act(engine.Action{Verb: engine.DoClaim, Cards: claims[0]}) })
			}
		}
	}
	judge, read, run := w.nodes[2], 0, 0
	race := 0
	judge.onShown = func() {
		s := judge.snapshot()
		for _, news := range s.News[len(s.News)-(s.NewsCount-read):] {
			switch {
			case news.Kind == engine.Late && news.Margin > 0:
				margins = append(margins, news.Margin)
			case news.Kind == engine.Won && run < races:
				if run++; news.Name == faster(race).name {
					won++
				}
			}
		}
		read, race = s.NewsCount, s.View.Race
	}
	w.runUntil(2*time.Hour, func() bool { return run == races })
	require.NoError(t, w.failure)
	require.Equal(t, races, run)
	return won, margins
}

func TestTheFasterEyeWinsWhateverTheLink(t *testing.T) {
	const races = 60
	won, margins := race(t, courses[0], 20*time.Millisecond, races)
	assert.Equal(t, races, won)
	require.Greater(t, len(margins), races*3/4)
	for _, margin := range margins {
		assert.InDelta(t, 20*time.Millisecond, margin, float64(100*time.Microsecond))
	}
}

func BenchmarkRaces(b *testing.B) {
	const races = 1000
	for _, c := range courses {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				won, _ := race(b, c, 5*time.Millisecond, races)
				b.ReportMetric(100*float64(won)/races, "%won")
			}
		})
	}
}
