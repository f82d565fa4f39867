package main

import (
	"net/http"
	"sync"

	"lanset/cmd/internal/cli"
	"lanset/p2p"
	"lanset/ui/web"
)

// webFlags say what a peer does about guests in a browser.
type webFlags cli.Flags

// serve has a session serve guests whenever its table lets them in. listen is --listen.
func (f webFlags) serve(s session, listen string) {
	peer, ok := s.(*p2p.Session)
	if !ok { // a pupil's guests are the teacher's to serve
		return
	}
	f.Listen = listen
	go web.Serve(peer, cli.Flags(f).Laptop(), downloads())
}

// downloads serves what lanset share does. The files are not read until somebody asks.
func downloads() http.Handler {
	open := sync.OnceValues(func() (http.Handler, error) {
		shelf, err := openShelf("")
		if err != nil {
			return nil, err
		}
		return shelf.Handler(programVersion(), "/get")
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if handler, err := open(); err != nil {
			const why = "This machine cannot share the program. Run lanset share on it to see why."
			http.Error(w, why, http.StatusServiceUnavailable)
		} else {
			handler.ServeHTTP(w, r)
		}
	})
}
