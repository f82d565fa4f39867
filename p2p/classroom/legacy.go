package classroom

import (
	"encoding/hex"
	"os"
	"path/filepath"

	"lanset/consensus"
)

// numberPupils brings a class up from version 1, where a pupil had no serial and a
// table did not know whose its seats were.
func (l *lesson) numberPupils() {
	for _, e := range l.Pupils {
		l.Serial++
		e.Serial = l.Serial
		if g := l.table(e); g != nil && e.Seat >= 0 {
			g.Seats = append(g.Seats, holder{Seat: e.Seat, Pupil: e.Serial})
		}
	}
}

// findBrowsers brings a class up from version 2, where each browser had a peer of its own,
// with a data folder named after its secret. Its pupil keeps their marks, and gets a new seat.
func (l *lesson) findBrowsers(stem string) {
	folders, _ := os.ReadDir(filepath.Join(stem, "browsers")) // no folder, no browsers
	for _, folder := range folders {
		own := findPass(filepath.Join(stem, "browsers", folder.Name()), func(*pass) bool { return true })
		if own == nil {
			continue
		}
		own.release()
		if e := first(l.Pupils, func(e *entry) bool { return e.Pass == own.key() }); e != nil {
			digest, _ := hex.DecodeString(folder.Name()) // a folder with another name matches no secret
			e.Pass, e.Browser = consensus.Key{}, true
			copy(e.Pass[:], digest)
			l.unseat(e)
		}
	}
}
