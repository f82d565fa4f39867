package liveness

import (
	"time"
)

// Nearly is most of our patience. When one peer's runs out, the others have waited
// that long too.
func (d *Detector) Nearly() time.Duration { return d.Patience() * 3 / 4 }

// Overdue is called as a ballot freezes us, with the waits that Watch takes. It gives
// up on one that has nearly run out, so that it counts whoever's patience ended first,
// and returns it. Otherwise it returns the zero Wait.
func (d *Detector) Overdue(now time.Duration, event, deal Wait) Wait {
	for i, w := range [...]Wait{event, deal} {
		if own := d.waits[i]; w.Stage == own.stage && now >= own.timer.After(d.Nearly()) {
			if !d.Stuck {
				d.heldUp(now, w)
			}
			return w
		}
	}
	return Wait{}
}
