package csvsafe

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"north": "north", "north-west": "north-west", "北": "北", "": "",
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "＝1": "'＝1",
		" =1": " '=1", "\t=1": " '=1", "\r=1": " '=1", "\ufeff=1": "\ufeff'=1",
		"p1;=1+1": "p1;'=1+1", `p1,"=1`: `p1,"'=1`,
	} {
		assert.Equal(t, want, Text(text))
	}
}

func TestAccentsAreMarkedForExcel(t *testing.T) {
	assert.Equal(t, "name\np1\n", string(Encode([][]string{{"name"}, {"p1"}})))
	assert.Equal(t, "\xef\xbb\xbfname\nnörd\n", string(Encode([][]string{{"name"}, {"nörd"}})))
}
