// Package lanhttp is the HTTP server for browsers on the LAN, with its limits.
package lanhttp

import (
	"io"
	"log"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/netutil"
)

const (
	// maxConnections is a few for each browser of a full hall.
	maxConnections = 2048
	maxHeader      = 16 << 10 // bytes
	// quietLimit frees the connection of a browser that asks for nothing.
	quietLimit = 10 * time.Second
	// downloadLimit lets the program itself cross a very poor link.
	downloadLimit = 15 * time.Minute
)

// Serve answers browsers until stop is called, which frees the port.
func Serve(listener net.Listener, handler http.Handler) (stop func()) {
	server := &http.Server{
		Handler: handler, MaxHeaderBytes: maxHeader, ErrorLog: log.New(io.Discard, "", 0),
		ReadTimeout: quietLimit, IdleTimeout: quietLimit, WriteTimeout: downloadLimit,
	}
	go server.Serve(netutil.LimitListener(listener, maxConnections)) //nolint:errcheck // it ends only when closed
	return func() { _, _ = server.Close(), listener.Close() }
}
