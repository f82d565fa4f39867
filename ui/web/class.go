package web

import (
	"context"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"net"
	"net/http"
	"sync"

	"lanset/consensus/driver"
)

// Pupil is a whole peer that a class runs for one browser.
type Pupil interface {
	source
	// Changed signals a new Snapshot to one reader, and is closed when the pupil has gone.
	Changed() <-chan struct{}
	Close() error
}

// Class is a classroom, as its pupils' browsers need it.
type Class struct {
	Name, URL, Password string
	// Admit returns the pupil who has this secret, or else a new one if name is not empty.
	Admit     func(ctx context.Context, name, secret string) (Pupil, error)
	Downloads http.Handler
}

// ServeClass seats pupils from their browsers until stop is called.
func ServeClass(listener net.Listener, class Class) (stop func()) {
	s := start(listener, &classHost{Class: class, relays: map[Pupil]*relay{}}, class.Downloads)
	return func() { s.end(errors.New("the teacher has closed the class")) }
}

type classHost struct {
	Class
	mu     sync.Mutex
	relays map[Pupil]*relay
}

func (h *classHost) describe() hello {
	return hello{Table: h.Name, About: "Your teacher will seat you at a table", URL: h.URL, Locked: h.Password != "", Class: true}
}

func (h *classHost) admits(password string) bool {
	return h.Password == "" || subtle.ConstantTimeCompare([]byte(password), []byte(h.Password)) == 1
}

func (*classHost) peers() []string { return nil }

func (h *classHost) enter(ctx context.Context, begin *driver.GuestIntent) (*relay, error) {
	if begin.Step == driver.Watch {
		return nil, errors.New("a class has no page for watching: the teacher's screen shows the scores")
	}
	pupil, err := h.Admit(ctx, begin.Name, hex.EncodeToString(begin.Secret[:]))
	if err != nil && begin.Name == "" {
		return nil, errNoSeat
	} else if err != nil {
		return nil, err
	}
	begin.Step = driver.SitKnown

	h.mu.Lock()
	defer h.mu.Unlock()
	if h.relays[pupil] == nil {
		r := &relay{session: pupil, leave: pupil.Close}
		h.relays[pupil] = r
		go func() {
			for range pupil.Changed() {
				r.signal()
			}
			r.signal()
			h.mu.Lock()
			defer h.mu.Unlock()
			delete(h.relays, pupil)
		}()
	}
	return h.relays[pupil], nil
}
