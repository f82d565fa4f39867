package liveness

import (
	"slices"
	"time"

	"lanset/consensus/internal/wire"
)

// Nearly is most of our patience. When one peer's runs out, the others have waited
// that long too.
func (d *Detector) Nearly() time.Duration { return d.Patience() * 3 / 4 }

// Seconds returns the offence for which we would second a blame of a peer, or 0.
// It takes the waits that Watch does.
func (d *Detector) Seconds(now time.Duration, peer int, event, deal Wait) wire.Offence {
	for i, w := range [...]Wait{event, deal} {
		if own := d.waits[i]; w.Stage == own.stage && now >= own.timer.After(d.Nearly()) && slices.Contains(w.For, peer) {
			return w.Offence
		}
	}
	return d.Blamed(peer)
}
