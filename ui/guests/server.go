// Package guests lets people play any game from a browser. It serves a game's page, the
// modules that link that page to its table, and a WebSocket for each copy of it.
// docs/socket.md describes the socket's lines.
package guests

import (
	"bytes"
	"context"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/skip2/go-qrcode"

	"lanset/consensus/driver"
	"lanset/internal/lanhttp"
)

var (
	//go:embed page
	modules embed.FS
	//go:embed stock/page
	stock embed.FS
	//go:embed retry.js
	retryText []byte

	// A browser hashes a script with plain line ends, and a checkout may have others.
	retryScript = bytes.ReplaceAll(retryText, []byte("\r\n"), []byte("\n"))
	retrySum    = sha256.Sum256(retryScript)

	// A page may ask after any laptop, since laptops come after it has loaded.
	policy = "default-src 'none'; script-src 'self' 'sha256-" + base64.StdEncoding.EncodeToString(retrySum[:]) + "'; " +
		"style-src 'self'; img-src 'self'; media-src 'self'; connect-src http: ws:; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)

func init() {
	// Windows takes these from its registry, where they are often wrong.
	for ending, kind := range map[string]string{
		".js": "text/javascript", ".css": "text/css", ".mp4": "video/mp4", ".svg": "image/svg+xml",
	} {
		_ = mime.AddExtensionType(ending, kind) // fails only for an ending with no dot
	}
}

// Stock holds the page that draws any game of package kit.
func Stock() fs.FS {
	files, _ := fs.Sub(stock, "stock") // fails only for a name that is no path
	return files
}

// Site is what a server offers: a table, or a class.
type Site struct {
	// Files each hold a folder "page". The first that has a file supplies it.
	Files []fs.FS
	// Routes are further handlers, by http.ServeMux's patterns.
	Routes map[string]http.Handler
	// Downloads, if set, offers the program itself under /get/.
	Downloads http.Handler
	// Crowd, if set, is how many browsers may come at once, all from one address.
	Crowd int

	Door   func() Door
	Admits func(password string) bool
	// Enter gives a page its place, until ctx ends.
	Enter func(ctx context.Context, begin driver.GuestIntent) Place
	// Screen, if set, takes the pages that watch, and sends them lines of its own until ctx ends.
	Screen func(ctx context.Context, send func(line any))
}

// Door is what anybody may know of a site. It is a socket's first line.
type Door struct {
	Table  string `json:"table"`
	ID     string `json:"id"`
	About  string `json:"about"`
	URL    string `json:"url"`
	Locked bool   `json:"locked"`
	Class  bool   `json:"class"`
	// CutOff says that another laptop might serve a page better than this one.
	CutOff bool `json:"cut_off"`

	// Laptops are where else the page is served, as IP:PORT, and InTouch are those that this one hears.
	Laptops []string `json:"-"`
	InTouch []string `json:"-"`
}

// server answers browsers on one port.
type server struct {
	Site
	ctx    context.Context // ends every socket
	limits limits
}

// Serve serves a site until stop is called. Its pages are told why, if there is a reason.
// With none the server only hangs up, and they try again, and try the other laptops.
func Serve(listener net.Listener, site Site) (stop func(why error)) {
	ctx, cancel := context.WithCancelCause(context.Background())
	s := &server{Site: site, ctx: ctx, limits: limits{crowd: site.Crowd}}
	s.Files = append(slices.Clip(s.Files), modules)

	mux := http.NewServeMux()
	mux.HandleFunc("GET /", s.serveFile)
	mux.HandleFunc("GET /qr.svg", s.serveCode)
	mux.HandleFunc("GET /alive", s.serveAlive)
	mux.HandleFunc("GET /socket", s.serveSocket)
	if s.Downloads != nil {
		mux.Handle("GET /get/", http.StripPrefix("/get", s.Downloads))
	}
	for pattern, handler := range s.Routes {
		mux.Handle(pattern, handler)
	}
	closePort := lanhttp.Serve(listener, guarded(mux))
	return func(why error) {
		closePort()
		cancel(why)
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
		next.ServeHTTP(w, r)
	})
}

// serveFile gives the page itself the one inline script that the policy allows.
func (s *server) serveFile(w http.ResponseWriter, r *http.Request) {
	name, isPage := path.Join("page", r.URL.Path), r.URL.Path == "/" || r.URL.Path == "/screen"
	if isPage {
		name = "page/index.html"
	}
	for _, files := range s.Files {
		if data, err := fs.ReadFile(files, name); err == nil {
			if isPage {
				data = bytes.Replace(data, []byte("/* retry.js */"), retryScript, 1)
			}
			http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
			return
		}
	}
	http.NotFound(w, r)
}

func (s *server) serveCode(w http.ResponseWriter, _ *http.Request) {
	code, err := qrcode.New(s.Door().URL, qrcode.Medium)
	if err != nil {
		http.Error(w, "There is no address yet.", http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "image/svg+xml")
	rows := code.Bitmap()
	fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]d %[1]d" shape-rendering="crispEdges">`+
		`<rect width="%[1]d" height="%[1]d" fill="#fff"/><path d="`, len(rows))
	for y, row := range rows {
		for x, dark := range row {
			if dark {
				fmt.Fprintf(w, "M%d %dh1v1h-1z", x, y)
			}
		}
	}
	fmt.Fprint(w, `"/></svg>`)
}

// serveAlive tells a page that has lost its laptop whether this one has lost it too.
func (s *server) serveAlive(w http.ResponseWriter, r *http.Request) {
	door, origin := s.Door(), r.Header.Get("Origin")
	// Any site may learn this much, since a laptop that has left is no longer listed.
	w.Header().Set("Access-Control-Allow-Origin", "*")
	seen := slices.Contains(door.InTouch, strings.TrimPrefix(origin, "http://"))
	_ = json.NewEncoder(w).Encode(map[string]bool{"cut_off": door.CutOff, "sees_yours": seen})
}

// serveSocket takes a program, which sends no Origin, or a page from one of the table's laptops.
func (s *server) serveSocket(w http.ResponseWriter, r *http.Request) {
	origin := r.Header.Get("Origin")
	from, plain := strings.CutPrefix(origin, "http://")
	if ours := plain && (from == r.Host || slices.Contains(s.Door().Laptops, from)); origin != "" && !ours {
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
	wire := &wire{conn: conn}
	if offer := r.FormValue("noise"); offer == "" || wire.seal(offer) == nil {
		(&socket{server: s, wire: wire, caller: caller}).run()
	}
}
