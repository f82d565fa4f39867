// Package phrase is the grammar that the front ends share.
package phrase

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Count is "1 card" or "2 cards".
func Count(n int, noun string) string { return fmt.Sprint(n, " ", english.PluralWord(n, noun, "")) }

// Or is "a", "a or b" or "a, b or c".
func Or(words []string) string { return english.WordSeries(words, "or") }

// Some lists so many names and a count of the rest, as in "a, b and 3 others".
func Some(names []string, most int) string {
	if len(names) > most+1 {
		names = append(names[:most:most], Count(len(names)-most, "other"))
	}
	return english.WordSeries(names, "and")
}

// Join joins the parts that are not empty.
func Join(between string, parts ...string) string { return strings.Join(List(parts...), between) }

// List is the parts that are not empty.
func List(parts ...string) []string {
	return slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" })
}

// Capital starts text with a capital, as when an error becomes a sentence.
func Capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// Midsentence drops the capital of an ordinary word, such as Chain, and leaves a
// name such as 4Set Junior as it is.
func Midsentence(name string) string {
	if lower := strings.ToLower(name); Capital(lower) == name {
		return lower
	}
	return name
}

// Seconds is "2.5 s", or "-" for no time.
func Seconds(d time.Duration) string {
	if d <= 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

// Millis is "1.5 ms" or "40 ms".
func Millis(d time.Duration) string {
	if d < 10*time.Millisecond {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%d ms", d.Milliseconds())
}

// Minutes is "4:05".
func Minutes(d time.Duration) string {
	whole := int(max(d, 0).Seconds())
	return fmt.Sprintf("%d:%02d", whole/60, whole%60)
}

// Spoken spells a time out, since speech reads "1:05" as a time of day.
func Spoken(d time.Duration) string {
	switch tenths := d.Round(time.Second / 10); {
	case d > 0 && d < time.Second:
		return Count(int(max(1, d.Milliseconds())), "millisecond")
	case tenths >= time.Minute:
		whole := int(d.Round(time.Second).Seconds())
		return Count(whole/60, "minute") + " " + Count(whole%60, "second")
	case tenths%time.Second == 0:
		return Count(int(tenths.Seconds()), "second")
	}
	return fmt.Sprintf("%.1f seconds", d.Seconds())
}

// Sentence makes one of a phrase or an error's text.
func Sentence(text string) string {
	if text == "" || strings.ContainsAny(text[len(text)-1:], ".!?:") {
		return Capital(text)
	}
	return Capital(text) + "."
}

// If is text where a condition holds, and else "", which Join leaves out.
func If(holds bool, text string) string { return Either(holds, text, "") }

// Either is one text where a condition holds, and else the other.
func Either(holds bool, text, otherwise string) string {
	if holds {
		return text
	}
	return otherwise
}

// Ordinal is "1st", "12th" or "22nd".
func Ordinal(n int) string { return humanize.Ordinal(n) }
