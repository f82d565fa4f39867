package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSimRacesOnBadWiFi(t *testing.T) {
	got := runLanset(t, "", "sim", "--wifi", "--peers", "2")
	assert.Equal(t, exitDone, got.code, got.stderr)
	assert.Regexp(t, `(?m)^30% loss +stall: .*; 0 false away marks, 0 void claims, 0 of 50 races lost unfairly$`, got.stdout)
	runLanset(t, "", "sim", "--wifi", "--peers", "1").failsWith(t, exitUsage, "at least 2")
}
