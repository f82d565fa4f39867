package share

import (
	"cmp"
	_ "embed" // for the page
	"html/template"
	"io"
	"net"
	"net/http"
	"net/netip"
	"time"

	"lanset/p2p/internal/lan"
)

// defaultPort lies beside the game's ports, so that one firewall rule covers all.
const defaultPort = lan.DefaultPort - 1

//go:embed page.html
var pageText string

// Listen claims HOST:PORT, or the default port on every interface if listen is
// empty. It returns the addresses to give to guests, best first.
func Listen(listen string) (net.Listener, []netip.AddrPort, error) {
	addr, err := lan.ParseListen(listen)
	if err != nil {
		return nil, nil, err
	}
	var preferred uint16
	if !addr.IsValid() {
		addr, preferred = netip.AddrPortFrom(netip.IPv4Unspecified(), 0), defaultPort
	}
	udp, tcp, err := lan.Listen(addr, preferred)
	if err != nil {
		return nil, nil, err
	}
	defer udp.Close()
	return tcp, lan.Reachable(lan.Bound(udp)), nil
}

// ListenBeside claims a port on the interface of a game that listens on HOST:PORT: the one
// that it served before, or with 0 the default port, or failing that any.
func ListenBeside(listen string, before uint16) (net.Listener, error) {
	addr, err := lan.ParseListen(listen)
	if err != nil {
		return nil, err
	}
	host := cmp.Or(addr.Addr(), netip.IPv4Unspecified()) // which Go takes to mean both families
	if l, err := net.Listen("tcp", netip.AddrPortFrom(host, cmp.Or(before, defaultPort)).String()); err == nil {
		return l, nil
	}
	return net.Listen("tcp", netip.AddrPortFrom(host, 0).String())
}

// Handler serves the page and the files. Guests reach it under prefix, which the caller strips.
func (s *Shelf) Handler(version, prefix string) http.Handler {
	page := template.Must(template.New("page").Parse(pageText))
	// Every path is spelled out here, so no request ever reaches the file system.
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")
		// The address that the guest reached, which unlike r.Host is not theirs to choose.
		here, _ := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
		_ = page.Execute(w, struct { // fails only when the guest has gone
			Version, Host string
			Builds        []build
		}{version, here.String() + prefix, s.builds})
	})
	mux.HandleFunc("GET /SHA256SUMS", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, s.Checksums())
	})
	for _, b := range s.builds {
		mux.HandleFunc("GET /"+b.Name, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/octet-stream")
			w.Header().Set("Content-Disposition", `attachment; filename="`+b.Name+`"`)
			w.Header().Set("ETag", `"`+b.Sum+`"`)
			http.ServeContent(w, r, b.Name, time.Time{}, io.NewSectionReader(b.file, 0, b.Size))
		})
	}
	return mux
}
