package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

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

func TestAPhonePlaysThroughAReloadADeadLaptopAndABlink(t *testing.T) {
	long(t)
	const hostile = "<img src=x>&amp;"
	lan := newLAN(t)
	first := lan.machine()
	p1 := first.start("host", "--name", "p1", "--web", "--password", "sesame", "--players", "4", "--deck", "mini", "--auto-deal", "0s")
	p2 := lan.machine().start("join", p1.addr(), "--name", "p2", "--password", "sesame", "--stay")
	p3 := lan.machine().start("join", p1.addr(), "--name", "p3", "--password", "sesame", "--stay", "--no-web")
	p2.webURL()
	p3.sees("p3", "present")
	require.Equal(t, "http://10.0.0.1:7380/", p1.webURL())

	phone := lan.machine()
	b := startBrowser(t, phone)
	b.phone(p1.webURL())
	b.enter("name", hostile)
	b.says("Type its password")
	b.enter("password", "guess")
	b.says("not the table's password")
	b.enter("password", "sesame")
	s := b.takeSet(p2, hostile)
	assert.Contains(t, s.raw, `"guest":true`)

	b.shows(s)
	b.seen()
	assert.Equal(t, "true", b.text(`[...document.querySelectorAll("#board button[data-card]")].every(e => {
		const r = e.getBoundingClientRect(); return r.bottom <= innerHeight && r.right <= innerWidth && /^(one|two|three) \w+ \w+ \w+$/.test(e.ariaLabel) })`))
	assert.Equal(t, "true,false", b.text(`[1, 2].map(() => { const e = document.querySelector("#board button[data-card]");
		e.dispatchEvent(new PointerEvent("pointerdown")); return e.ariaPressed })`), "a touch shows before the next frame")

	p2.send(`{"do":"chat","text":"<script>alert(1)</script>"}`)
	b.says("<script>alert(1)</script>")
	b.tap("#open-chat")
	b.await(`document.getElementById("sheet").open`)
	b.enter("text", "hello")
	assert.Equal(t, hostile, p2.nth("chat", 1).Player)
	b.tap("#sheet-close")
	assert.Equal(t, "0", b.count("body img, body script"))
	assert.Empty(t, b.complaints)
	for _, url := range b.requests {
		assert.True(t, strings.HasPrefix(url, p1.webURL()) || strings.HasPrefix(url, p2.webURL()), url)
	}

	b.reload()
	b.takeSet(p2, hostile)

	first.sh("ip link set eth0 down") // no goodbye, as when a lid closes
	b.await(fmt.Sprintf("location.href == %q", p2.webURL()))
	p2.sees("p1", "away")
	p2.sees(hostile, "present")

	phone.sh("ip link set eth0 down")
	p2.sees(hostile, "away")
	b.says("cannot be reached")
	phone.sh("ip link set eth0 up")
	for s = p2.sees(hostile, "present"); s.Phase != "over"; {
		s = b.takeSet(p2, hostile)
	}
	assert.Len(t, s.Players, 4)
	assert.Equal(t, []string{hostile}, s.Winners)
	b.says("You win!")
	b.says("The evening")
	assert.Empty(t, p3.all("web"))
	assert.Equal(t, 0, lan.hub.run("verify", p2.nth("saved", 0).Path).code)
}

func TestAPageLoadsAgainWhenAPartOfItFails(t *testing.T) {
	long(t)
	lan := newLAN(t)
	url := lan.machine().start("host", "--name", "p1", "--web").webURL()
	b := startBrowser(t, lan.machine())
	asked := func(path string) int {
		b.text("0") // takes in the browser's news
		return len(slices.DeleteFunc(slices.Clone(b.requests), func(request string) bool { return request != url+path }))
	}
	block := func(path string) { b.call("Network.setBlockedURLs", `{"urls":[%q]}`, url+path) }
	b.phone(url)
	for _, part := range []string{"table.js", "main.js", "base.css"} {
		block(part)
		b.reload()
		b.says("Trying again")
		if part != "table.js" { // the page cannot tell which import failed
			loads, tries := asked(""), asked(part)
			repeat(t, "two more tries", func() bool { return asked(part) >= tries+2 })
			assert.Equal(t, loads, asked(""), "no reload while %s is out of reach", part)
		}
		block("nothing")
		b.greeted()
	}
	b.enter("name", "p2")
	b.await(`!document.getElementById("table").hidden`)

	block("qr.svg")
	b.call("Page.navigate", `{"url":%q}`, url+"screen")
	repeat(t, "a second try for the code", func() bool { return asked("qr.svg") >= 2 })
	block("nothing")
	b.await(`document.querySelector("#invite .qr").naturalWidth`)
}

func TestAClassSeatsBrowsersBesideTerminals(t *testing.T) {
	long(t)
	lan := newLAN(t)
	room := teacherPeer{lan.machine().start("class", "--web", "--table", "maths", "--size", "2", "--deck", "mini", "--auto-deal", "0s")}
	terminal := lan.machine().start("join", room.addr(), "--name", "p1")
	b := startBrowser(t, lan.machine())
	b.phone(room.webURL())
	b.enter("name", "p2")
	b.says("when your teacher says")
	room.seats(2)
	room.send(`{"do":"start"}`)
	b.takeSet(terminal, "p2")

	b.reload()
	s := b.takeSet(terminal, "p2")
	assert.Contains(t, s.raw, `"guest":true`)
	for s.Phase != "over" {
		s = b.takeSet(terminal, "p2")
	}
	b.says("You win!")
	assert.Len(t, room.seats(2).Pupils, 2)
	assert.Empty(t, b.complaints)
}
