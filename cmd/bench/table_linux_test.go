package main

import (
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A reader that spun on such a line would take a core from every later measure.
func TestReadingEndsAtALineCutShort(t *testing.T) {
	p, all := &peer{latest: map[string]line{}}, &table{changed: sync.NewCond(new(sync.Mutex))}
	all.read(p, strings.NewReader(`{"type":"state","step":7}`+"\n"+`{"type":"state","st`))
	assert.Equal(t, 7, p.state.Step)
	assert.Contains(t, p.latest, goodbye)
}

// Peers that outlived their part would share the cores with every later one.
func TestAPartThatFailsLeavesNoProcess(t *testing.T) {
	left := exec.Command("sleep", "60")
	require.NoError(t, left.Start())
	assert.False(t, runPart(func() {
		openLAN = &lan{hosts: []*host{{calls: make(chan func()), procs: []*exec.Cmd{left}}}}
		panic("out of patience")
	}))
	assert.NotNil(t, left.ProcessState)
	assert.Nil(t, openLAN)
}
