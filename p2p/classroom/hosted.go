package classroom

import (
	"context"
	"errors"
	"net/netip"
	"os"
	"path/filepath"
	"sync"

	"lanset/p2p"
)

var errStranger = errors.New("this class does not know you: give your name")

// hosted holds the pupils who run in the teacher's process, by their secrets.
type hosted struct {
	mu     sync.Mutex
	places map[string]*hostedPlace
	closed bool
}

type hostedPlace struct {
	dir   string // the pupil's data folder
	users int    // calls of Admit that hold the place; hosted.mu guards it

	mu    sync.Mutex // held while joining, which takes a while
	pupil *Pupil
}

// Admit runs a pupil in this process, for one who has only a browser. The same
// secret returns the same pupil, also when the class is taken up again. With no
// name it admits nobody new. Close on the room ends them all.
func (r *Room) Admit(ctx context.Context, name, secret string) (*Pupil, error) {
	id := digest([]byte(secret))[:32]
	cfg := p2p.Config{
		Name: name, DataDir: filepath.Join(r.lessonStem(), "browsers", id), NoMDNS: true,
		Listen: netip.AddrPortFrom(r.link.Bound().Addr(), 0).String(), Password: r.password,
	}
	if _, err := os.Stat(cfg.DataDir); err != nil && name == "" && !r.hosted.has(id) {
		return nil, errStranger
	}
	place, err := r.hosted.take(id, cfg.DataDir)
	if err != nil {
		return nil, err
	}
	defer r.hosted.putBack(place)
	place.mu.Lock()
	defer place.mu.Unlock()
	if p := place.pupil; p != nil {
		if !p.ended() {
			return p, nil
		}
		if name == "" {
			return nil, errors.New("you have left this class: give your name to join again")
		}
		_ = p.Close() // one who was removed still holds the pass
		cfg.Name = p.cfg.Name
	} else if earlier := findPass(cfg.DataDir, func(*pass) bool { return true }); earlier != nil {
		cfg.Name = earlier.Asked
		earlier.release()
	} else if name == "" {
		return nil, errStranger
	}
	addr := r.link.Addr()
	p, err := Join(ctx, cfg, p2p.Nearby{ID: r.id(), Addr: addr.String(), Addrs: []netip.AddrPort{addr}})
	if err == nil {
		place.pupil = p
	}
	return p, err
}

func (h *hosted) has(id string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.places[id] != nil
}

// take finds a browser's place, or makes one, and keeps it from being freed until putBack.
func (h *hosted) take(id, dir string) (*hostedPlace, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.closed && h.places[id] == nil && len(h.places) >= maxPupils {
		h.freeVacant()
	}
	if h.closed || h.places[id] == nil && len(h.places) >= maxPupils {
		return nil, errors.New("this class takes no more pupils")
	}
	if h.places == nil {
		h.places = map[string]*hostedPlace{}
	}
	if h.places[id] == nil {
		h.places[id] = &hostedPlace{dir: dir}
	}
	h.places[id].users++
	return h.places[id], nil
}

func (h *hosted) putBack(place *hostedPlace) {
	h.mu.Lock()
	defer h.mu.Unlock()
	place.users--
}

// freeVacant forgets the browsers that left, were removed or never got in. The roll
// keeps their results, and knows them again by name. The caller holds h.mu.
func (h *hosted) freeVacant() {
	for id, place := range h.places {
		if place.users > 0 || place.pupil != nil && !place.pupil.ended() {
			continue
		}
		if place.pupil != nil {
			_ = place.pupil.Close() // one who was removed is still running
		}
		_ = os.RemoveAll(place.dir) // a folder that stays only takes up room
		delete(h.places, id)
	}
}

// end stops them all at once. They keep their seats unless the class is dismissed.
func (h *hosted) end(dismissed bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.closed = true
	var ending sync.WaitGroup
	for _, place := range h.places {
		ending.Go(func() {
			place.mu.Lock()
			defer place.mu.Unlock()
			// Their transcripts are the room's by now, so a failed save loses nothing.
			if p := place.pupil; p != nil && dismissed {
				_ = p.Close()
			} else if p != nil {
				_ = p.Suspend()
			}
		})
	}
	ending.Wait()
}
