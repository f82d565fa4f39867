package main

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
)

// A reader that spun on such a line would take a core from every later measure.
func TestReadingEndsAtALineCutShort(t *testing.T) {
	p, all := &peer{latest: map[string]line{}}, &table{changed: sync.NewCond(new(sync.Mutex))}
	all.read(p, strings.NewReader(`{"type":"state","step":7}`+"\n"+`{"type":"state","st`))
	assert.Equal(t, 7, p.state.Step)
	assert.Contains(t, p.latest, goodbye)
}
