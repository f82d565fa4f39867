package main

import (
	"bytes"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"lanset/engine"
)

// startUp times the home screen, in a terminal, until it shows a table nearby.
func startUp() {
	t := newTable(1, 2*time.Millisecond)
	t.seat()
	var times []time.Duration
	for range 21 {
		time.Sleep(300 * time.Millisecond)
		times = append(times, untilOnScreen(t.hosts[1]))
	}
	printTimes("start of lanset to a nearby table on screen", times)
}

func untilOnScreen(h *host) time.Duration {
	screen, terminal, err := pty.Open()
	check(err)
	defer screen.Close()
	defer h.stop()
	check(pty.Setsize(screen, &pty.Winsize{Cols: 80, Rows: 24}))
	cmd := exec.Command(program, "--data-dir", newFolder())
	cmd.Env = append(os.Environ(), "TERM=xterm-256color", "LANG=C.UTF-8")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	cmd.SysProcAttr = &unix.SysProcAttr{Setsid: true, Setctty: true}
	began := time.Now()
	h.start(cmd)
	check(terminal.Close()) // so that reading ends when the program does
	defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	var drawn []byte
	for buffer := make([]byte, 1<<16); !bytes.Contains(drawn, []byte(tableName)); {
		drawn = append(drawn, buffer[:must(screen.Read(buffer))]...)
	}
	return time.Since(began)
}

// hands times Tactical from its start until every player has seen their hand.
func hands() {
	var times []time.Duration
	for range 5 {
		t := newTable(tableSize, 2*time.Millisecond)
		first := t.seat("--mode", "tactical")
		time.Sleep(time.Second)
		began := time.Now()
		first.say(start)
		t.waitForAll("have their hands", func(p *peer) bool {
			return len(p.state.Hand) >= 4 && !slices.Contains(p.state.Hand, engine.NoCard.String())
		})
		times = append(times, time.Since(began))
	}
	printTimes("8 peers, start of Tactical to every hand", times)
}
