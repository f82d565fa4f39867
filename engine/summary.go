package engine

import (
	"slices"
	"strings"
	"time"
)

// Summary describes the rules in one line: the mode, and what is not as usual.
func (r Rules) Summary() string {
	r = r.normal()
	d := DefaultRules()
	name := "Unknown"
	switch {
	case r.Daily != "":
		name = "Daily puzzle " + Clean(r.Daily, len(time.DateOnly))
	case r.soloPenalties():
		name = "Solo"
	case slices.Contains(modeWords, string(r.Mode)):
		name = strings.ToUpper(string(r.Mode[:1])) + string(r.Mode[1:])
	}
	parts := []string{name}
	add := func(applies bool, text string) {
		if applies {
			parts = append(parts, text)
		}
	}
	add(r.Sprint, "sprint")
	add(r.Forgiving, "forgiving")
	add(r.Practice, "practice")
	add(r.Mini, "mini deck")
	add(r.Rounds == RoundsEach, "everyone deals")
	add(r.Rounds > 1, plural(r.Rounds, "round"))
	add(r.CallTime != d.CallTime, timerText(r.CallTime)+" calls")
	add(r.AutoDeal != d.AutoDeal, "auto-deal "+timerText(r.AutoDeal))
	add(r.Penalty != d.Penalty, r.Penalty+" penalty")
	add(r.Snatch, "snatch")
	add(r.Winnings != d.Winnings, r.Winnings+" winnings")
	add(r.OpenHands, "open hands")
	add(r.OneFeature, "one-feature sets")
	add(len(r.Fines) > 0, "fines for "+strings.Join(r.Fines, "/"))
	add(r.Pace != d.Pace, "pace "+timerText(r.Pace))
	add(r.TurnTime != d.TurnTime, timerText(r.TurnTime)+" turns")
	add(r.NoChat, "no chat")
	return strings.Join(parts, ", ")
}
