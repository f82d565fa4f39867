package node

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNameOrAddress(t *testing.T) {
	for target, want := range map[string]string{
		"10.0.0.2": "true true", "10.0.0.2:99999": "true true", "[::1]:7": "true true", "localhost": "true true",
		"lab-7:7381": "false true", ":7381": "false true",
		"kitchen": "false false", "12:30": "false false", "room 4:1": "false false", "": "false false",
	} {
		sure, maybe := isAddress(target)
		assert.Equal(t, want, fmt.Sprint(sure, maybe), target)
	}
	assert.Equal(t, fold("Straße  ÖST's"), fold("STRASSE o\u0308st’s "))
}
