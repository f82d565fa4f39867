package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
)

// value is an Option's rule as text.
type value struct {
	Value   string
	Choices []string // what a form cycles through; Rules.Set may take more
	Switch  bool     // a flag with no value: "true" or "false"
	Many    bool     // a comma-separated list of Choices

	// parse writes the rule. If it refuses the text, the rule is spoilt and it says what it takes.
	parse func(text string) (takes string)
}

func word[T ~string](rule *T, choices ...string) value {
	return value{Value: string(*rule), Choices: choices, parse: func(text string) string {
		*rule = T(text)
		return choose(slices.Contains(choices, text), "", english.WordSeries(choices, "or"))
	}}
}

func either(rule *bool, no, yes string) value {
	return value{Value: choose(*rule, yes, no), Choices: []string{no, yes}, parse: func(text string) string {
		*rule = text == yes
		return choose(*rule || text == no, "", no+" or "+yes)
	}}
}

func toggle(rule *bool) value {
	v := either(rule, "false", "true")
	v.Switch = true
	return v
}

// timer is a duration or a number of seconds, or off if that is among the choices.
func timer(rule *time.Duration, least time.Duration, choices string) value {
	mayBeOff, now := strings.Contains(choices, "off"), rule.String()
	if d := *rule; d == Off || d == 0 && least > 0 && mayBeOff {
		now = "off"
	} else if d > 0 && d%time.Minute == 0 {
		now = fmt.Sprintf("%dm", d/time.Minute)
	}
	return value{Value: now, Choices: strings.Fields(choices), parse: func(text string) string {
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			text += "s"
		}
		d, err := time.ParseDuration(text)
		*rule = choose(text == "off", Off, d)
		if text == "off" && mayBeOff || err == nil && least <= d && d <= maxTimer {
			return ""
		}
		return fmt.Sprintf("a time from %v to 1h, such as 5s%s", least, choose(mayBeOff, ", or off", ""))
	}}
}

// number may have one word among its choices, which stands for a number out of its range.
func number(rule *int, least, most int, choices string) value {
	name := strings.Trim(choices, "0123456789 ")
	named := choose(name == "each", RoundsEach, 0)
	now := choose(name != "" && *rule == named, name, strconv.Itoa(*rule))
	return value{Value: now, Choices: strings.Fields(choices), parse: func(text string) string {
		n, err := strconv.Atoi(text)
		*rule = choose(text == name, named, n)
		if name != "" && text == name || err == nil && least <= n && n <= most {
			return ""
		}
		return fmt.Sprintf("from %d to %d%s", least, most, choose(name != "", ", or "+name, ""))
	}}
}

var fineWords = []string{"think", "miss", "make", "harsh", "gift"}

func fines(rule *[]string) value {
	return value{Value: strings.Join(*rule, ","), Choices: fineWords, Many: true, parse: func(text string) string {
		given := strings.Fields(strings.ReplaceAll(text, ",", " "))
		*rule = finesAmong(choose(slices.Contains(given, "all"), fineWords, given))
		known := append([]string{"all", "off", "none"}, fineWords...)
		unknown := slices.ContainsFunc(given, func(word string) bool { return !slices.Contains(known, word) })
		return choose(unknown, english.WordSeries(fineWords, "or"), "")
	}}
}

// finesAmong lists the fines that some words name, once each and in their usual order.
func finesAmong(named []string) []string {
	return filter(fineWords, func(fine string) bool { return slices.Contains(named, fine) })
}
