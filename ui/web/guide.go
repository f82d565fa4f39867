package web

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"lanset/engine"
	"lanset/ui/internal/lesson"
)

// claim is some cards in pictures.
type claim struct {
	Cards   []engine.Card `json:"cards,omitempty"`
	Missing []engine.Card `json:"missing,omitempty"`
}

type way struct {
	claim
	ID   string `json:"id"`
	Name string `json:"name"`
	Line string `json:"line"`
	Rule string `json:"rule"`
}

type title struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// guide is a lesson, or the verdict on an answer to one of its steps.
type guide struct {
	claim
	Steps []step `json:"steps,omitempty"`
	Text  string `json:"text"`
	Right bool   `json:"right,omitempty"`
}

type step struct {
	Text  string        `json:"text"`
	Board []engine.Card `json:"board"`
	Strip *strip        `json:"strip,omitempty"`
	Given int           `json:"given"`
	Pick  int           `json:"pick"`
}

func presentClaim(rules engine.Rules, picks []engine.Card) claim {
	ordered, missing := lesson.Pairs(rules, picks)
	return claim{ordered, missing}
}

func presentWay(rules engine.Rules) way {
	w := rules.Way()
	return way{presentClaim(rules, w.Example), w.ID, w.Name, w.Line, w.Rule}
}

func presentStep(s lesson.Step) step {
	shown := step{Text: s.Text, Board: s.Board, Given: s.Given, Pick: s.Pick}
	if len(s.Hand) > 0 {
		shown.Strip = &strip{Label: "Your hand", Cards: s.Hand}
	} else if len(s.Chain) > 0 {
		shown.Strip = &strip{Label: "The chain", Cards: s.Chain}
	}
	return shown
}

// serveGuide sends a lesson or, given a step and cards too, judges that answer.
func serveGuide(w http.ResponseWriter, r *http.Request) {
	all := lesson.All()
	found := slices.IndexFunc(all, func(l lesson.Lesson) bool { return l.ID == cmp.Or(r.FormValue("lesson"), "set") })
	if found < 0 {
		http.NotFound(w, r)
		return
	}
	l := all[found]
	answer := guide{Steps: each(l.Steps, presentStep), Text: l.Ending}
	if i, err := strconv.Atoi(r.FormValue("step")); err == nil && i >= 0 && i < len(l.Steps) {
		s, picks := l.Steps[i], []engine.Card{}
		for text := range strings.SplitSeq(r.FormValue("cards"), ",") {
			if card, err := s.Rules.PlayedDeck().Parse(text); err == nil && !slices.Contains(picks, card) {
				picks = append(picks, card)
			}
		}
		if len(picks) != s.Pick {
			http.Error(w, "That is no answer to this step.", http.StatusBadRequest)
			return
		}
		why := s.Judge(picks)
		answer = guide{claim: presentClaim(s.Rules, picks), Text: cmp.Or(why, s.Praise), Right: why == ""}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer) // fails only when the guest has gone
}
