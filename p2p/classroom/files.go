package classroom

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"sync/atomic"
	"time"
)

// The open files that must be left over: for the tables and the marks when a browser
// connects, and for browsers that come back too when a new pupil does.
const filesForAConnection, filesForAPupil = 16, 32

const (
	outOfFiles = "the teacher's machine has run out of open files, and can take no more browsers"
	// shortageShown is how long the teacher is told of it.
	shortageShown = time.Minute
)

// fileGauge keeps browsers from taking the last of the files that this process may open.
type fileGauge struct{ shortUntil atomic.Int64 }

// spare reports whether so many more files could be opened.
func (g *fileGauge) spare(count int) bool {
	for range count {
		f, err := os.Open(os.DevNull)
		if err != nil {
			g.shortUntil.Store(time.Now().Add(shortageShown).Unix())
			return false
		}
		defer f.Close()
	}
	return true
}

func (g *fileGauge) warning() string {
	if time.Now().Unix() > g.shortUntil.Load() {
		return ""
	}
	return "Out of open files, so browsers are turned away. Step away, raise ulimit -n, and run this again."
}

// Listen opens the port for browsers: if it can, the one that they know from before the
// class was taken up again. It turns them away while files are short.
func (r *Room) Listen(listen func(before netip.AddrPort) (net.Listener, error)) (net.Listener, error) {
	own := r.link.Addr().Addr()
	l, err := listen(netip.AddrPortFrom(own, r.file.WebPort))
	if err != nil {
		return nil, err
	}
	r.update(func() {
		r.file.WebPort = l.Addr().(*net.TCPAddr).AddrPort().Port()
		r.door.URL = fmt.Sprintf("http://%v/", netip.AddrPortFrom(own, r.file.WebPort))
	})
	return guard{l, &r.files}, nil
}

type guard struct {
	net.Listener
	files *fileGauge
}

func (g guard) Accept() (net.Conn, error) {
	for {
		conn, err := g.Listener.Accept()
		if err != nil || g.files.spare(filesForAConnection) {
			return conn, err
		}
		// A browser that is hung up on before it has asked shows no answer.
		_ = conn.SetDeadline(time.Now().Add(heartbeat))
		_, _ = http.ReadRequest(bufio.NewReader(io.LimitReader(conn, 1<<16)))
		_, _ = io.WriteString(conn, "HTTP/1.0 503 Service Unavailable\r\n\r\nSorry: "+outOfFiles+".\n")
		conn.Close()
	}
}
