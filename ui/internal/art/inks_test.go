package art

import (
	"fmt"
	"math"
	"testing"

	"github.com/gdamore/tcell/v2"
	"github.com/lucasb-eyer/go-colorful"
	"github.com/stretchr/testify/assert"

	"lanset/ui/internal/paint"
)

// visions maps linear RGB to what an eye sees (Machado, Oliveira and Fernandes 2009, severity 1).
var visions = map[string][3][3]float64{
	"normal": {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
	"protan": {{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}},
	"deutan": {{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}},
	"tritan": {{1.255528, -0.076749, -0.178779}, {-0.078411, 0.930809, 0.147602}, {0.004733, 0.691367, 0.303900}},
}

func seenAs(vision [3][3]float64, c tcell.Color) colorful.Color {
	red, green, blue := c.RGB()
	r, g, b := colorful.Color{R: float64(red) / 255, G: float64(green) / 255, B: float64(blue) / 255}.LinearRgb()
	channel := func(i int) float64 { return max(0, min(1, vision[i][0]*r+vision[i][1]*g+vision[i][2]*b)) }
	return colorful.LinearRgb(channel(0), channel(1), channel(2))
}

// Run with -v for the figures.
func TestInksStayApartUnderColourBlindness(t *testing.T) {
	for _, colours := range []int{paint.TrueColour, 256} {
		for _, dark := range []bool{false, true} {
			theme := paint.NewTheme(colours, false)
			look := NewLook(&theme, Taste{Faces: map[bool]string{true: "dark"}[dark]})
			for name, vision := range visions {
				least := math.Inf(1)
				for i, ink := range look.ink {
					for _, other := range append(look.ink[:i:i], look.face, look.picked) {
						least = min(least, 100*seenAs(vision, ink).DistanceCIEDE2000(seenAs(vision, other)))
					}
				}
				figure := fmt.Sprintf("%d colours, dark %v, %s: CIEDE2000 %.1f", colours, dark, name, least)
				t.Log(figure)
				assert.GreaterOrEqual(t, least, 18.0, figure)
			}
		}
	}
}
