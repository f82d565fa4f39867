package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// startUp times the home screen, in a terminal, until it shows a table nearby.
func (b *bench) startUp() error {
	const name = "scullery"
	t, err := b.seat(1, 2*time.Millisecond, "--table", name)
	if err != nil {
		return err
	}
	defer t.close()
	var times []time.Duration
	for range 21 {
		time.Sleep(300 * time.Millisecond)
		took, err := b.untilOnScreen(t.hosts[1], name)
		if err != nil {
			return err
		}
		times = append(times, took)
	}
	fmt.Printf("start of lanset to a nearby table on screen: median %s, most %s; %d starts\n",
		ms(percentile(times, 50)), ms(percentile(times, 100)), len(times))
	return nil
}

func (b *bench) untilOnScreen(h *host, text string) (time.Duration, error) {
	screen, terminal, err := pty.Open()
	if err != nil {
		return 0, err
	}
	defer screen.Close()
	defer h.stop()
	if err := pty.Setsize(screen, &pty.Winsize{Cols: 80, Rows: 24}); err != nil {
		return 0, err
	}
	cmd := exec.Command(b.program, "--data-dir", b.folder())
	cmd.Env = append(os.Environ(), "TERM=xterm-256color", "LANG=C.UTF-8")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	cmd.SysProcAttr = &unix.SysProcAttr{Setsid: true, Setctty: true}
	began := time.Now()
	err = h.start(cmd)
	_ = terminal.Close() // so that reading ends when the program does
	if err != nil {
		return 0, err
	}
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	var drawn []byte
	for buffer := make([]byte, 1<<16); !bytes.Contains(drawn, []byte(text)); {
		n, err := screen.Read(buffer)
		if err != nil {
			return 0, fmt.Errorf("the table never showed: %w", err)
		}
		drawn = append(drawn, buffer[:n]...)
	}
	return time.Since(began), nil
}

// hands times Tactical from its start until every player has seen their hand.
func (b *bench) hands() error {
	var times []time.Duration
	for range 5 {
		t, err := b.seat(tableSize, 2*time.Millisecond, "--mode", "tactical")
		if err != nil {
			return err
		}
		time.Sleep(time.Second)
		began := time.Now()
		if err = t.peers[0].say(start); err == nil {
			err = t.wait("all have their hands", t.all(func(p *peer) bool { return !p.handAt.IsZero() }))
		}
		took := time.Since(began)
		if t.close(); err != nil {
			return err
		}
		times = append(times, took)
	}
	fmt.Printf("%d processes, start of Tactical to every hand: median %s, most %s; %d games\n",
		tableSize, ms(percentile(times, 50)), ms(percentile(times, 100)), len(times))
	return nil
}
