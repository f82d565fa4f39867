package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/engine"
)

func TestEveryWayPlaysOverJSONWithItsListedFlags(t *testing.T) {
	t.Parallel()
	listed := strings.Split(strings.TrimSpace(runLanset(t, "", "modes", "--json").stdout), "\n")
	require.Len(t, listed, len(engine.Ways()))
	help := runLanset(t, "", "host", "--help").stdout
	for i, way := range engine.Ways() {
		var mode modeLine
		require.NoError(t, json.Unmarshal([]byte(listed[i]), &mode))
		assert.Equal(t, way.ID, mode.Way)
		assert.Contains(t, help, way.Flags())
		if way.Mode == engine.Tactical {
			continue
		}
		p := startLocal(t, append([]string{"host", "--name", "p1", "--auto-deal", "0s"}, strings.Fields(way.Flags())...)...)
		p.send(`{"do":"start"}`)
		s := p.inPhase("playing")
		assert.Equal(t, way.ID, s.Way)
		p.claim(s.Board[:len(way.Example)])
		p.await("a verdict or an error", func() bool { return len(ofType(p.lines, "verdict"))+len(ofType(p.lines, "error")) > 0 })
		if assert.Empty(t, p.all("error"), way.ID) {
			assert.ElementsMatch(t, s.Board[:len(way.Example)], p.nth("verdict", 0).Cards, way.ID)
		}
		p.kill()
	}
}
