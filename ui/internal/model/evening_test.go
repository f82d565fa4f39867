package model_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui/internal/model"
	"lanset/ui/internal/tabletest"
)

func TestTheLogNeverCallsThePlayerByName(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lan, rules := tabletest.New(t, 1), engine.DefaultRules()
		rules.Mini, rules.Rounds, rules.AutoDeal, rules.Players = true, 2, 0, 2
		p1 := lan.Open("north", "den", rules)
		p2 := lan.Join("south", p1, false)
		var read model.Cursor
		var log []string
		then := func(do func()) model.Table {
			do()
			now := pass(2*time.Second, p1)
			news, _ := read.Read(now)
			for _, n := range news {
				log = append(log, now.Line(n).String())
			}
			return now
		}
		then(func() {})
		then(func() { p1.Do(table.Intent{Action: &engine.Action{Verb: engine.DoChat, Text: "hello"}}) })
		then(func() { p2.Do(table.Intent{Action: &engine.Action{Verb: engine.DoKick, Target: 0}}) })
		then(func() { p1.Act(engine.DoHint) })
		now := then(func() { p1.Act(engine.DoCall) })
		for range 40 {
			if claims := now.View.Claims(); !now.Over() && len(claims) > 0 {
				now = then(func() { p1.Act(engine.DoClaim, claims[0]...) })
			}
		}
		then(func() { p1.Act(engine.DoRematch) })
		all := strings.Join(log, "\n")
		assert.Regexp(t, `(?s)You: hello.*You call Set!.*You took a set.*After round 1: you \d+, south 0.*You win with.*You are ready`, all)
		assert.NotContains(t, all, "north")
	})
}
