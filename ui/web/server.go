package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/skip2/go-qrcode"
	"golang.org/x/net/netutil"
)

const (
	// maxConnections is a few for each browser of a full hall.
	maxConnections = 512
	maxHeader      = 16 << 10 // bytes
	// quietLimit frees the connection of a browser that asks for nothing.
	quietLimit = 10 * time.Second
	// downloadLimit lets the program itself cross a very poor link.
	downloadLimit = 15 * time.Minute
)

var errClosed = errors.New("the table lets no more guests in")

// server answers browsers on one port.
type server struct {
	host      host
	port      uint16
	downloads bool
	http      *http.Server
	ctx       context.Context // ends every socket
	stop      context.CancelCauseFunc
	limits    limits
}

// lastPage numbers the pages. A session may outlive its server.
var lastPage atomic.Int64

func start(listener net.Listener, h host, downloads http.Handler) *server {
	s := &server{host: h, downloads: downloads != nil}
	if addr, ok := listener.Addr().(*net.TCPAddr); ok {
		s.port = uint16(addr.Port)
	}
	s.ctx, s.stop = context.WithCancelCause(context.Background())

	page, _ := fs.Sub(files, "page") // fails only for a malformed name
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.HandleFunc("GET /{$}", serveIndex)
	mux.HandleFunc("GET /screen", serveIndex)
	mux.HandleFunc("GET /guide.json", serveGuide)
	mux.HandleFunc("GET /qr.svg", s.serveCode)
	mux.HandleFunc("GET /socket", s.serveSocket)
	if downloads != nil {
		mux.Handle("GET /get/", http.StripPrefix("/get", downloads))
	}
	s.http = &http.Server{
		Handler: guarded(mux), MaxHeaderBytes: maxHeader, ErrorLog: log.New(io.Discard, "", 0),
		ReadTimeout: quietLimit, IdleTimeout: quietLimit, WriteTimeout: downloadLimit,
	}
	go s.http.Serve(netutil.LimitListener(listener, maxConnections)) //nolint:errcheck // it ends only when closed
	return s
}

// end tells the pages why they are sent away. With context.Canceled it only hangs
// up, and they try the other peers. It accepts a nil server.
func (s *server) end(why error) {
	if s != nil {
		_ = s.http.Close()
		s.stop(why)
	}
}

// guarded sets the headers of every answer. It refuses a public host name, which
// another site could point at this machine to pass for one of our own pages.
func guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
		if _, err := netip.ParseAddr(name); err != nil && strings.Contains(strings.TrimSuffix(name, ".local"), ".") {
			http.Error(w, "Open this page by the address that the table shows.", http.StatusMisdirectedRequest)
			return
		}
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-cache")
		// Windows takes these from its registry, where they are often wrong.
		for ending, kind := range map[string]string{".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"} {
			if strings.HasSuffix(r.URL.Path, ending) {
				w.Header().Set("Content-Type", kind+"; charset=utf-8")
			}
		}
		next.ServeHTTP(w, r)
	})
}

func (s *server) serveCode(w http.ResponseWriter, _ *http.Request) {
	code, err := qrcode.New(s.host.describe().URL, qrcode.Medium)
	if err != nil {
		http.Error(w, "There is no address yet.", http.StatusServiceUnavailable)
		return
	}
	var path strings.Builder
	rows := code.Bitmap()
	for y, row := range rows {
		for x, dark := range row {
			if dark {
				fmt.Fprintf(&path, "M%d %dh1v1h-1z", x, y)
			}
		}
	}
	fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]d %[1]d" shape-rendering="crispEdges">`+
		`<rect width="%[1]d" height="%[1]d" fill="#fff"/><path d="%s"/></svg>`, len(rows), path.String())
}

// serveSocket takes a program, which sends no Origin, or a page from one of the table's peers.
func (s *server) serveSocket(w http.ResponseWriter, r *http.Request) {
	origin := r.Header.Get("Origin")
	if from, plain := strings.CutPrefix(origin, "http://"); origin != "" && (!plain || from == "" || from != r.Host && !slices.Contains(s.host.peers(), from)) {
		http.Error(w, "Only this table's own pages may connect.", http.StatusForbidden)
		return
	}
	caller, done := s.limits.open(r)
	if caller == nil {
		http.Error(w, "Too many pages are open.", http.StatusServiceUnavailable)
		return
	}
	defer done()
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // Origin is checked above
	if err != nil {
		return
	}
	defer conn.CloseNow() //nolint:errcheck // there is nobody to tell
	conn.SetReadLimit(maxMessage)
	(&socket{server: s, conn: conn, caller: caller}).run()
}
