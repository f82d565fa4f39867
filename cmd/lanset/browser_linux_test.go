package main

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// browser drives Chromium over its debugging pipe. It needs few commands, and the
// libraries for this want a socket and take a minute to compile.
type browser struct {
	t       testing.TB
	in      *os.File
	out     *os.File
	answers *bufio.Reader // reads out
	id      int
	session string
	// requests and complaints are what the page asked for, and what went wrong in it.
	requests, complaints []string
}

// openBrowser shows a file in a Chromium that has a network of its own, with nothing in it.
func openBrowser(t *testing.T, path string) *browser {
	t.Helper()
	b := startBrowser(t, nil)
	b.call("Emulation.setDeviceMetricsOverride", `{"width":1280,"height":720,"deviceScaleFactor":1,"mobile":false}`)
	b.call("Page.navigate", `{"url":%q}`, "file://"+path)
	b.await(`location.protocol + document.readyState == "file:complete"`)
	return b
}

// startBrowser starts Chromium on a machine of a test's network, or else on none.
func startBrowser(t testing.TB, on *machine) *browser {
	t.Helper()
	missing := func(err error) {
		if err != nil && os.Getenv("CI") == "" {
			t.Skipf("needs chromium on PATH, and a user namespace to run it in: %v", err)
		}
		require.NoError(t, err)
	}
	program, err := exec.LookPath("chromium")
	missing(err)
	commands, toBrowser, err := os.Pipe()
	require.NoError(t, err)
	fromBrowser, answers, err := os.Pipe()
	require.NoError(t, err)

	profile := t.TempDir()
	// It is root inside its namespace, where its own sandbox refuses to start.
	cmd := exec.Command(program, "--headless", "--no-sandbox", "--disable-gpu", "--disable-quic", "--no-first-run",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--remote-debugging-pipe", "--user-data-dir="+profile, "about:blank")
	cmd.Env = []string{"HOME=" + profile, "PATH=" + os.Getenv("PATH")}
	cmd.ExtraFiles = []*os.File{commands, answers}
	// Its helpers die a moment after it, and write to the profile until then. They all hold
	// this pipe, so Wait returns only when the last has gone and the folder can be removed.
	cmd.Stderr = io.Discard
	cmd.SysProcAttr = &syscall.SysProcAttr{
		// In a process namespace, its helpers end with it.
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET | syscall.CLONE_NEWPID,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	if on != nil {
		cmd.Args, cmd.SysProcAttr = slices.Concat(on.enter(), []string{"unshare", "--pid", "--kill-child"}, cmd.Args), nil
		cmd.Path, cmd.Err = exec.LookPath(cmd.Args[0])
	}
	missing(cmd.Start())
	commands.Close()
	answers.Close()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		toBrowser.Close()
		fromBrowser.Close()
	})

	b := &browser{t: t, in: toBrowser, out: fromBrowser, answers: bufio.NewReader(fromBrowser)}
	b.newTab()
	return b
}

// newTab turns to a blank tab that shares no storage with the others, and returns its session.
func (b *browser) newTab() string {
	b.t.Helper()
	b.session = ""
	context := b.call("Target.createBrowserContext", `{}`).BrowserContextID
	target := b.call("Target.createTarget", `{"url":"about:blank","browserContextId":%q}`, context).TargetID
	b.session = b.call("Target.attachToTarget", `{"targetId":%q,"flatten":true}`, target).SessionID
	for _, domain := range []string{"Network", "Runtime", "Log", "Page"} {
		b.call(domain+".enable", `{}`)
	}
	return b.session
}

// await waits until an expression is true in the page.
func (b *browser) await(condition string) {
	b.t.Helper()
	for began := time.Now(); b.text("(() => { try { return !!("+condition+") } catch { return false } })()") != "true"; time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > giveUp {
			require.FailNow(b.t, "gave up", "%s\nThe page says:\n%s\n%q", condition, b.text("document.body.innerText"), b.complaints)
		}
	}
}

// browserAnswer holds the fields of every command's answer that the tests read.
type browserAnswer struct {
	TargetID, SessionID, BrowserContextID, Data string
	Result                                      struct{ Value string }
	ExceptionDetails                            json.RawMessage
}

// pageWent matches the ways in which Chromium says that a page is no longer there.
var pageWent = regexp.MustCompile(`navigated|context was destroyed|Cannot find (default execution )?context|Not attached to an active page`)

func (b *browser) call(method, params string, args ...any) browserAnswer {
	b.t.Helper()
	b.id++
	_, err := fmt.Fprintf(b.in, `{"id":%d,"sessionId":%q,"method":%q,"params":%s}`+"\x00", b.id, b.session, method, fmt.Sprintf(params, args...))
	require.NoError(b.t, err)
	require.NoError(b.t, b.out.SetReadDeadline(time.Now().Add(3*giveUp))) // the first call waits for Chromium to start
	for {
		raw, err := b.answers.ReadBytes(0)
		require.NoError(b.t, err)
		var message struct {
			ID     int
			Method string
			Params struct{ Request struct{ URL string } }
			Result browserAnswer
			Error  json.RawMessage
		}
		require.NoError(b.t, json.Unmarshal(raw[:len(raw)-1], &message))
		switch {
		case message.ID == b.id && pageWent.Match(message.Error):
			return browserAnswer{} // the page went elsewhere while it was being asked
		case message.ID == b.id:
			require.Empty(b.t, string(message.Error)+string(message.Result.ExceptionDetails), method)
			return message.Result
		case message.Method == "Network.requestWillBeSent":
			b.requests = append(b.requests, message.Params.Request.URL)
		case bytes.Contains(raw, []byte("closed before the connection is established")):
			// The page gave up on a slow socket, as it should, and opens another.
		case message.Method == "Runtime.exceptionThrown" || message.Method == "Log.entryAdded":
			b.complaints = append(b.complaints, string(raw))
		}
	}
}

// text is the value of an expression in the page.
func (b *browser) text(expression string) string {
	b.t.Helper()
	return b.call("Runtime.evaluate", `{"expression":%q}`, "String("+expression+")").Result.Value
}

func (b *browser) count(selector string) string {
	b.t.Helper()
	return b.text(fmt.Sprintf("document.querySelectorAll(%q).length", selector))
}

func (b *browser) press(key string) {
	b.t.Helper()
	b.call("Input.dispatchKeyEvent", `{"type":"keyDown","key":%q}`, key)
}

// click presses the mouse on the middle of an element.
func (b *browser) click(id string) {
	b.t.Helper()
	at := b.text(fmt.Sprintf(`(e => { e.scrollIntoView({block: "center"}); const r = e.getBoundingClientRect();
		return '"x":' + (r.x + r.width/2) + ',"y":' + (r.y + r.height/2) })(document.getElementById(%q))`, id))
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", `{"type":%q,"button":"left","clickCount":1,%s}`, kind, at)
	}
}

// photograph saves a screenshot, if LANSET_SHOTS names a folder.
func (b *browser) photograph(name string) {
	b.t.Helper()
	if dir := os.Getenv("LANSET_SHOTS"); dir != "" {
		png, err := base64.StdEncoding.DecodeString(b.call("Page.captureScreenshot", `{}`).Data)
		require.NoError(b.t, err)
		require.NoError(b.t, os.WriteFile(dir+"/"+name+".png", png, 0o644))
	}
}
