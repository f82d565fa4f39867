package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lanset/ui/internal/lesson"
)

// heardGuide is a guide as a page reads it.
type heardGuide struct {
	Steps []struct {
		shown
		Given int
	}
	Text    string
	Right   bool
	Missing []string
}

func askGuide(t *testing.T, query string) (g heardGuide, status int) {
	t.Helper()
	answer := httptest.NewRecorder()
	serveGuide(answer, httptest.NewRequest(http.MethodGet, "/guide.json?"+query, nil))
	if answer.Code == http.StatusOK {
		require.NoError(t, json.Unmarshal(answer.Body.Bytes(), &g))
	}
	return g, answer.Code
}

func TestThePageCanFindExactlyOneAnswerToEachStep(t *testing.T) {
	for _, l := range lesson.All() {
		shown, _ := askGuide(t, "lesson="+l.ID)
		require.Len(t, shown.Steps, len(l.Steps))
		for i, s := range shown.Steps {
			var right []heardGuide
			var try func(picks, rest []string)
			try = func(picks, rest []string) {
				if len(picks) < s.Pick {
					for j, card := range rest {
						try(append(slices.Clip(picks), card), rest[j+1:])
					}
					return
				}
				verdict, _ := askGuide(t, fmt.Sprintf("lesson=%s&step=%d&cards=%s", l.ID, i, strings.Join(picks, ",")))
				require.NotEmpty(t, verdict.Text)
				if verdict.Right {
					right = append(right, verdict)
				}
			}
			free := slices.DeleteFunc(slices.Clone(s.Board[s.Given:]), func(card string) bool { return card == "" })
			if s.Strip != nil {
				free = append(free, s.Strip.Cards...)
			}
			try(s.Board[:s.Given], free)
			require.Len(t, right, 1, "%s, step %d", l.ID, i)
			if l.ID == "ultra" || l.ID == "ghost" {
				assert.Len(t, right[0].Missing, s.Pick/2, "each pair is drawn with the card that it lacks")
			}
		}
	}
}

func TestTheGuideRefusesWhatIsNoAnswer(t *testing.T) {
	for query, want := range map[string]int{
		"lesson=chess":                           http.StatusNotFound,
		"lesson=set&step=0&cards=1RFO,1RFO,1RFO": http.StatusBadRequest,
		"lesson=set&step=0&cards=1RFO,9XXX,":     http.StatusBadRequest,
	} {
		_, status := askGuide(t, query)
		assert.Equal(t, want, status, query)
	}
}
