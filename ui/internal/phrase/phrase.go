// Package phrase is the grammar that the screens and the plain mode share.
package phrase

import (
	"fmt"
	"strings"
)

// Count is "1 card" or "2 cards".
func Count(n int, noun string) string {
	if n != 1 {
		if stem, ok := strings.CutSuffix(noun, "y"); ok {
			noun = stem + "ie"
		}
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// And is "a", "a and b" or "a, b and c".
func And(words []string) string { return list(words, " and ") }

// Or is "a", "a or b" or "a, b or c".
func Or(words []string) string { return list(words, " or ") }

func list(words []string, last string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + last + words[len(words)-1]
}
