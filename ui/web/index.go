package web

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"io"
	"net/http"
	"strings"
)

var (
	//go:embed page
	files embed.FS
	//go:embed page/index.html
	indexText string
	//go:embed retry.js
	retryText string

	// A browser hashes a script with plain line ends, and a checkout may have others.
	retryScript = strings.ReplaceAll(retryText, "\r\n", "\n")
	retrySum    = sha256.Sum256([]byte(retryScript))

	// A page may open a socket to any peer, since peers come after it has loaded.
	policy = "default-src 'none'; script-src 'self' 'sha256-" + base64.StdEncoding.EncodeToString(retrySum[:]) + "'; " +
		"style-src 'self'; img-src 'self'; connect-src 'self' ws:; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)

// serveIndex sends the page, with the one inline script that the policy allows.
func serveIndex(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, strings.Replace(indexText, "/* retry.js */", retryScript, 1)) // a browser that has gone needs no page
}
