package web

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync"

	"lanset/engine"
	"lanset/ui/internal/lesson"
	"lanset/ui/internal/model"
)

// guide is what a page fetches once, when it first needs it.
type guide struct {
	Ways    []way             `json:"ways"`
	Lessons map[string]course `json:"lessons"`
}

type way struct {
	ID      string            `json:"id"`
	Name    string            `json:"name"`
	Line    string            `json:"line"`
	Rule    string            `json:"rule"`
	Usual   bool              `json:"usual,omitempty"`
	Example []*card           `json:"example"`
	Changes map[string]string `json:"changes"`
}

type rule struct {
	Name    string   `json:"name"`
	Help    string   `json:"help"`
	Value   string   `json:"value"`
	Choices []string `json:"choices"`
}

type course struct {
	Title string `json:"title"`
	Steps []step `json:"steps"`
	End   string `json:"end"`
}

type step struct {
	Text   string  `json:"text"`
	Cards  []*card `json:"cards"`
	Strip  *strip  `json:"strip,omitempty"`
	Given  int     `json:"given"`
	Pick   int     `json:"pick"`
	Praise string  `json:"praise"`
	// Verdicts judges every answer, by its cards in sorted order. A right one has "".
	Verdicts map[string]string `json:"verdicts"`
}

func presentWay(w engine.Way) way {
	return way{w.ID, w.Name, w.Line, w.Rule, w.Usual, cards(w.Example), w.Changes()}
}

func presentRules(rules engine.Rules) (list []rule) {
	for _, o := range engine.Options() {
		if o.Applies(rules) {
			list = append(list, rule{o.Name, o.Help, o.Get(rules), o.Choices})
		}
	}
	return list
}

func presentStep(s lesson.Step) step {
	shown := step{Text: s.Text, Cards: cards(s.Board), Given: s.Given, Pick: s.Pick, Praise: s.Praise, Verdicts: map[string]string{}}
	if len(s.Hand) > 0 {
		shown.Strip = &strip{Label: "Your hand", Cards: cards(s.Hand)}
	} else if len(s.Chain) > 0 {
		shown.Strip = &strip{Label: "The chain", Cards: cards(s.Chain)}
	}
	var judge func(picks, rest []engine.Card)
	judge = func(picks, rest []engine.Card) {
		if len(picks) < s.Pick {
			for i, face := range rest {
				judge(append(slices.Clip(picks), face), rest[i+1:])
			}
			return
		}
		var names []string
		for _, face := range picks {
			names = append(names, face.String())
		}
		slices.Sort(names)
		shown.Verdicts[strings.Join(names, " ")] = s.Judge(picks)
	}
	judge(s.Board[:s.Given], model.FaceUp(slices.Concat(s.Board[s.Given:], s.Hand, s.Chain)))
	return shown
}

var theGuide = sync.OnceValue(func() guide {
	g := guide{Lessons: map[string]course{}}
	for _, w := range engine.Ways() {
		g.Ways = append(g.Ways, presentWay(w))
	}
	for _, l := range lesson.All() {
		c := course{Title: l.Title, End: l.Ending}
		for _, s := range l.Steps {
			c.Steps = append(c.Steps, presentStep(s))
		}
		g.Lessons[l.ID] = c
	}
	return g
})

func serveGuide(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(theGuide()) // fails only when the guest has gone
}
