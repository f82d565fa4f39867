package trace

import (
	"crypto/sha256"
	_ "embed" // for the page's three parts
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io"
	"strings"
)

var (
	//go:embed page.html
	pageText string
	//go:embed page.css
	styleText string
	//go:embed page.js
	scriptText string
)

// WriteJSON prints one object per step.
func (t *Trace) WriteJSON(w io.Writer) error {
	lines := json.NewEncoder(w)
	for _, e := range t.Events {
		if err := lines.Encode(e); err != nil {
			return err
		}
	}
	return nil
}

// WriteHTML prints the page. Its policy lets the browser run this one script and
// load nothing, whatever the names in the transcript are.
func (t *Trace) WriteHTML(w io.Writer) error {
	page := template.Must(template.New("page").Parse(pageText))
	// A browser hashes the script with plain line ends, and a checkout may have others.
	script := strings.ReplaceAll(scriptText, "\r\n", "\n")
	sum := sha256.Sum256([]byte(script))
	return page.Execute(w, struct {
		*Trace
		ScriptHash string
		Style      template.CSS
		Script     template.JS
	}{t, base64.StdEncoding.EncodeToString(sum[:]), template.CSS(styleText), template.JS(script)})
}
