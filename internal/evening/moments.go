package evening

import (
	"errors"

	"lanset/consensus/table"
	"lanset/engine"
	"lanset/engine/seats"
)

// Moments lists the changes that a spectator would notice in one game of a transcript, or
// with 0 in all. Most steps are the protocol's own, such as reveals, and are left out.
// The News of each is all so far, so what is new starts at the NewsCount of the one before.
func Moments(transcript []byte, game int) ([]table.Snapshot, error) {
	var all []table.Snapshot
	var news []engine.News
	e, err := Read(transcript, func(f table.Frame) {
		view := f.Match.View(engine.NoSeat, nil)
		if game > 0 && view.Game != game {
			return
		}
		news = append(news, f.News...)
		if n := len(all); n > 0 {
			last := all[n-1].View
			if len(f.News) == 0 && last.Phase == view.Phase && last.Race == view.Race {
				return
			}
			if last.Phase == engine.Dealing { // a move and the deal that answers it are one moment
				all = all[:n-1]
			}
		}
		all = append(all, table.Snapshot{View: view, Clock: f.Step.At, Ready: true, News: news, NewsCount: len(news)})
	})
	if err == nil && len(all) == 0 {
		err = errors.New("the transcript does not hold that game")
	}
	for i := range all {
		all[i].Table = seats.Clean(e.Name, engine.MaxChat)
	}
	return all, err
}
