package guests

import (
	"fmt"
	"sync"
	"time"

	"lanset/consensus/table"
)

type (
	snapshotOf[V, A, N any] = table.Snapshot
	intentOf[A any]         = table.Intent
)

var opened sync.Map

// raceAge is how long ago a race was first sent to a page.
func raceAge(s table.Snapshot) time.Duration {
	first, _ := opened.LoadOrStore(fmt.Sprint(s.Link.ID, s.View.Race), time.Now())
	return time.Since(first.(time.Time))
}
