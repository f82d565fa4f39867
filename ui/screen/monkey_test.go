package screen

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/stretchr/testify/assert"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/ui"
)

// scenes are the tables that a monkey is moved between without warning.
func scenes() []table.Snapshot {
	crowd, sixty, over := lobby(), tactical(), classic()
	for i := 2; i < engine.MaxSeats; i++ {
		crowd.View.Seats = append(crowd.View.Seats, engine.Seat{Name: fmt.Sprint("北の風 and a long name ", i), Note: "delay 50ms", Hand: firstCards(4)})
	}
	sixty.View.Board, sixty.View.Seats = firstCards(60), append(sixty.View.Seats, crowd.View.Seats[2:8]...)
	over.View.Phase, over.View.Seats = engine.Over, crowd.View.Seats
	over.View.Result = &engine.Result{
		Winners: []int{3, 4}, Missed: classic().View.Claims(),
		Race:       []engine.Point{{Seat: 3, Score: -1}, {At: time.Minute, Seat: 4, Score: 12}},
		FastestSet: &engine.Feat{Cards: firstCards(6)}, Closest: &engine.Feat{Rival: 1, Cards: firstCards(3)},
	}
	crowd.WebURL, crowd.View.Guests = "http://192.0.2.1:7380/", true
	watching, racing, stuck := sixty, classic(), classic()
	watching.View.You, watching.View.Can = engine.NoSeat, nil
	racing.View.Seats = crowd.View.Seats
	stuck.View.Phase, stuck.Link.Waiting = engine.Paused, []int{1, 40}
	return []table.Snapshot{{}, lobby(), crowd, classic(), racing, tactical(), sixty, watching, stuck, over}
}

func TestAMonkeyCannotBreakTheScreens(t *testing.T) {
	bubble(t, func(t *testing.T) {
		dice, all := rand.New(rand.NewPCG(1, 2)), scenes()
		session := stage(classic())
		n := &world{open: func(ui.Setup) (table.Session, error) { return session, nil }}
		p := starts(t, ui.Options{Tables: n})
		p.Types("s")
		special := []tcell.Key{
			tcell.KeyEnter, tcell.KeyEnter, tcell.KeyEscape, tcell.KeyEscape, tcell.KeyTab, tcell.KeyUp, tcell.KeyDown, tcell.KeyDown,
			tcell.KeyLeft, tcell.KeyRight, tcell.KeyPgDn, tcell.KeyEnd, tcell.KeyBackspace, tcell.KeyCtrlN, tcell.KeyCtrlG, tcell.KeyCtrlL,
		}
		typed := []rune("swedujmclrйñ135 +-]![/?北")
		steps, intents := 800, 0
		if testing.Short() {
			steps = 200
		}
		for step := range steps {
			if len(session.changed) > 0 { // nobody is at the table
				<-session.changed
				p.Presses(tcell.KeyEscape, tcell.KeyEscape, tcell.KeyEscape)
				p.Types("s")
			}
			switch roll := dice.IntN(40); {
			case roll == 0:
				p.Resizes(78+dice.IntN(50), 23+dice.IntN(16))
			case roll < 4:
				// Now and then it is another table, which closes whatever covers the cards.
				session.becomes(func(s *table.Snapshot) { *s = all[dice.IntN(len(all))]; s.Link.ID[0] = byte(step / 20) }, eastWon)
			case roll < 8:
				p.ClicksAt(dice.IntN(90), dice.IntN(30))
			case roll < 22:
				p.Presses(special[dice.IntN(len(special))])
			default:
				p.Types(string(typed[dice.IntN(len(typed))]))
			}
			if p.Waits(100 * time.Millisecond); p.Restored() { // it found Quit
				p = starts(t, ui.Options{Tables: n})
			}
			intents += len(session.asked())
		}
		assert.Positive(t, intents, "the monkey must have reached the tables")
	})
}
