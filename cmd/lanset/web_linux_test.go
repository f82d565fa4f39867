package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/stretchr/testify/require"
)

// These drive the guests' page for tests that need a whole LAN. The page's own tests are in ui/web/test.

// webURL waits until the peer serves guests.
func (p *peer) webURL() string {
	p.t.Helper()
	var web struct{ URL string }
	require.NoError(p.t, json.Unmarshal([]byte(p.nth("web", 0).raw), &web))
	return web.URL
}

// phone makes the tab a small touch screen, and opens a page in it.
func (b *browser) phone(url string) {
	b.t.Helper()
	b.call("Emulation.setDeviceMetricsOverride", `{"width":360,"height":640,"deviceScaleFactor":1,"mobile":true}`)
	b.call("Emulation.setTouchEmulationEnabled", `{"enabled":true}`)
	b.call("Page.navigate", `{"url":%q}`, url)
	b.greeted()
}

// greeted waits until the page has all its parts, and has heard from its laptop.
func (b *browser) greeted() {
	b.t.Helper()
	b.await(`document.getElementById("door-title").textContent != "lanset" && !document.getElementById("unloaded")`)
}

func (b *browser) reload() {
	b.t.Helper()
	b.text(`window.before = true`)
	b.call("Page.reload", `{}`)
	b.await(`!window.before && document.readyState == "complete"`)
}

// seen waits for as long as the page wants a control to have been in view, before it takes a touch.
func (b *browser) seen() {
	b.t.Helper()
	b.text(`window.since = performance.now()`)
	b.await(`performance.now() - since > 320`)
}

func (b *browser) tap(selector string) {
	b.t.Helper()
	find := fmt.Sprintf("document.querySelector(%q)", selector)
	b.await(find + `.offsetWidth`)
	b.seen()
	b.touch(find)
}

// touch puts a finger on the element that an expression finds.
func (b *browser) touch(find string) {
	b.t.Helper()
	at := b.text(`(r => '"x":' + (r.x + r.width/2) + ',"y":' + (r.y + r.height/2))(` + find + `.getBoundingClientRect())`)
	b.call("Input.dispatchTouchEvent", `{"type":"touchStart","touchPoints":[{%s}]}`, at)
	b.call("Input.dispatchTouchEvent", `{"type":"touchEnd","touchPoints":[]}`)
}

// enter types into a field, and presses Enter.
func (b *browser) enter(field, text string) {
	b.t.Helper()
	b.text(fmt.Sprintf(`(e => { e.value = ""; e.focus() })(document.querySelector("input[name=%s]"))`, field))
	b.call("Input.insertText", `{"text":%q}`, text)
	b.call("Input.dispatchKeyEvent", `{"type":"keyDown","key":"Enter","text":"\r"}`)
}

func (b *browser) says(text string) {
	b.t.Helper()
	b.await(fmt.Sprintf("document.body.innerText.includes(%q)", text))
}

// shows waits until the page has a state's board, and a seat at it.
func (b *browser) shows(s line) {
	b.t.Helper()
	b.await(fmt.Sprintf(`[...document.querySelectorAll("#board button[data-card]")].map(e => e.dataset.card).join() == %q`+
		`&& document.querySelector("#actions .primary").ariaDisabled == "false"`, strings.Join(s.Board, ",")))
}

// takeSet has the guest take one set by touch, as a laptop sees it.
func (b *browser) takeSet(laptop *peer, name string) line {
	b.t.Helper()
	s := laptop.until("a set", func(s line) bool { return s.Phase == "playing" && s.aSet() != nil })
	b.shows(s)
	b.seen()
	for _, card := range s.aSet() {
		b.touch(`document.querySelector('#board button[data-card="` + card + `"]')`)
	}
	return laptop.until("the guest's point", func(after line) bool {
		return after.seat(name).Score == s.seat(name).Score+1 && after.Phase != "dealing"
	})
}
