package engine

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Options lists every rule that a person can set, in the order for a screen.
// Each Set checks its own value; Rules.Check then checks the combination.
func Options() []Option {
	always := func(Rules) bool { return true }
	shared := func(r Rules) bool { return !r.Solo && !r.Sprint }
	notDaily := func(r Rules) bool { return r.Daily == "" }
	tactical := func(r Rules) bool { return r.Mode == Tactical }
	return []Option{
		wordOption("mode", "the way to play: "+list(modeWords(), "or"),
			notDaily, modeWords(), func(r *Rules) *string { return (*string)(&r.Mode) }),
		numberOption("players", "start once this many seats are taken; 0 waits for a player to start",
			shared, "0 2 3 4 5 6 7 8", playersSpan, func(r *Rules) *int { return &r.Players }),
		wordsOption("deck", "full has 81 cards; mini its 27 filled ones; mega 243, with borders; four 256, for sets of four; four-mini its 64 filled ones",
			notDaily, deckWords(), func(r Rules) string { return string(r.PlayedDeck()) }, func(r *Rules, word string) { r.setDeck(Deck(word)) }),
		numberOption("board", "how many cards lie on the board, from 6 to 21, or auto for the mode's usual number",
			Rules.sizesBoard, "auto 9 12 15 18 21", boardSpan, func(r *Rules) *int { return &r.Board }),
		numberOption("rounds", "how many decks to play, or each to let everyone deal once",
			notDaily, "1 2 3 5 each", roundsSpan, func(r *Rules) *int { return &r.Rounds }),
		timerOption("call-time", "how long a call of Set! holds the board",
			always, minTimer, "2s 4s 6s 10s", func(r *Rules) *time.Duration { return &r.CallTime }),
		timerOption("auto-deal", "how long a board with no set lies before it gets more cards unasked, or off",
			Rules.dealsUnasked, 0, "10s 20s off 0s 5s", func(r *Rules) *time.Duration { return &r.AutoDeal }),
		wordOption("penalty", "for a false claim: death (out of the round), forfeit (a card) or expose (the hand)",
			tactical, penaltyWords, func(r *Rules) *string { return &r.Penalty }),
		switchOption("snatch", "a discard that completes a set on the board makes it free for all",
			tactical, func(r *Rules) *bool { return &r.Snatch }),
		wordOption("winnings", "which piles of won sets may be looked through: own, open (all) or closed (none)",
			tactical, winningsWords, func(r *Rules) *string { return &r.Winnings }),
		eitherOption("hands", "hidden, or open for all to see (Strategic Set)",
			tactical, "hidden", "open", func(r *Rules) *bool { return &r.OpenHands }),
		eitherOption("sets", "any set counts, or with one-feature only those that differ in one feature",
			tactical, "any", "one-feature", func(r *Rules) *bool { return &r.OneFeature }),
		finesOption(tactical),
		timerOption("pace", "the time between the cards of the startup",
			tactical, 0, "1s 2s 3s 5s", func(r *Rules) *time.Duration { return &r.Pace }),
		timerOption("turn-time", "how long a turn may take before it is skipped, or off",
			tactical, minTimer, "off 15s 30s 1m", func(r *Rules) *time.Duration { return &r.TurnTime }),
		timerOption("countdown", "the wait before each round's first cards",
			always, 0, "0s 3s 5s 10s", func(r *Rules) *time.Duration { return &r.Countdown }),
		timerOption("idle-time", "how long a player who is there but does nothing can hold up a turn or a vote",
			shared, minTimer, "20s 30s 1m 2m 5m", func(r *Rules) *time.Duration { return &r.IdleTime }),
		switchOption("practice", "hints need no vote, and the game sets no record",
			always, func(r *Rules) *bool { return &r.Practice }),
		switchOption("no-chat", "turn the table's chat off",
			shared, func(r *Rules) *bool { return &r.NoChat }),
	}
}

// allOptions is Options, built once. It is for reading only.
var allOptions = sync.OnceValue(Options)

// With returns the rules with some flags changed, by name. It drops those that
// the new mode ignores, and checks the rest.
func (r Rules) With(changes map[string]string) (Rules, error) {
	options, next := allOptions(), r
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		i := slices.IndexFunc(options, func(o Option) bool { return o.Name == tidy(name) })
		if i < 0 {
			names := each(options, func(o Option) string { return o.Name })
			return r, fmt.Errorf("unknown rule %.20q: the rules are %s", name, list(names, "and"))
		}
		if err := options[i].Set(&next, changes[name]); err != nil {
			return r, err
		}
	}
	if err := next.Check(); err != nil {
		return r, err
	}
	return next.normal(), nil
}

// Amend is With, but refuses a change that the game would ignore.
func (r Rules) Amend(changes map[string]string) (Rules, error) {
	next, err := r.With(changes)
	if ignored := next.Ignores(changes); err == nil && len(ignored) > 0 {
		return r, fmt.Errorf("%s does not apply to this game (%s)", ignored[0], next.Summary())
	}
	return next, err
}

// Ignores names those of some changes that would change a rule for which this game has no use.
func (r Rules) Ignores(changes map[string]string) (names []string) {
	for _, o := range allOptions() {
		changed := r
		if text, given := changes[o.Name]; given && !o.Applies(r) && o.Set(&changed, text) == nil && o.Get(changed) != o.Get(r) {
			names = append(names, o.Name)
		}
	}
	return names
}

// Flags gives every rule that applies, by the name of its flag.
func (r Rules) Flags() map[string]string {
	r = r.normal()
	r.Board = r.BoardSize()
	flags := map[string]string{}
	for _, o := range allOptions() {
		if o.Applies(r) {
			flags[o.Name] = o.Get(r)
		}
	}
	return flags
}

func tidy(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

// wordsOption is an option that takes one of a few words.
func wordsOption(name, help string, applies func(Rules) bool, words []string, get func(Rules) string, set func(*Rules, string)) Option {
	return Option{Name: name, Help: help, Choices: slices.Clone(words), Applies: applies, Get: get, Set: func(r *Rules, text string) error {
		err := checkWord(name, tidy(text), words)
		if err == nil {
			set(r, tidy(text))
		}
		return err
	}}
}

func wordOption(name, help string, applies func(Rules) bool, words []string, field func(*Rules) *string) Option {
	return wordsOption(name, help, applies, words, func(r Rules) string { return *field(&r) }, func(r *Rules, word string) { *field(r) = word })
}

func eitherOption(name, help string, applies func(Rules) bool, no, yes string, field func(*Rules) *bool) Option {
	get := func(r Rules) string { return map[bool]string{false: no, true: yes}[*field(&r)] }
	return wordsOption(name, help, applies, []string{no, yes}, get, func(r *Rules, word string) { *field(r) = word == yes })
}

func switchOption(name, help string, applies func(Rules) bool, field func(*Rules) *bool) Option {
	o := eitherOption(name, help, applies, "false", "true", field)
	o.Switch = true
	return o
}

func timerOption(name, help string, applies func(Rules) bool, least time.Duration, choices string, field func(*Rules) *time.Duration) Option {
	mayBeOff := strings.Contains(choices, "off")
	return Option{
		Name: name, Help: help, Choices: strings.Fields(choices), Applies: applies,
		Get: func(r Rules) string { return timerText(*field(&r)) },
		Set: func(r *Rules, text string) error {
			d := parseTimer(tidy(text))
			if err := checkTimer(name, d, least, mayBeOff); err != nil {
				return fmt.Errorf("%w, not %.20q", err, text)
			}
			*field(r) = d
			return nil
		},
	}
}

// parseTimer reads "off", a duration or a number of seconds. Anything else comes
// out as a time that checkTimer refuses.
func parseTimer(text string) time.Duration {
	if text == "off" {
		return Off
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return maxTimer + 1
	}
	return d
}

func timerText(d time.Duration) string {
	switch {
	case d == Off:
		return "off"
	case d > 0 && d%time.Minute == 0:
		return fmt.Sprintf("%dm", d/time.Minute)
	}
	return d.String()
}

// numberOption is an option that takes a number within a span.
func numberOption(name, help string, applies func(Rules) bool, choices string, span numbers, field func(*Rules) *int) Option {
	return Option{
		Name: name, Help: help, Choices: strings.Fields(choices), Applies: applies,
		Get: func(r Rules) string { return span.text(*field(&r)) },
		Set: func(r *Rules, text string) error {
			n, err := strconv.Atoi(tidy(text))
			if span.word != "" && tidy(text) == span.word {
				n = span.wordMeans
			} else if err != nil || n < span.least || n > span.most {
				return fmt.Errorf("%s, not %.20q", span.refusal, text)
			}
			*field(r) = n
			return nil
		},
	}
}

func finesOption(applies func(Rules) bool) Option {
	return Option{
		Name: "fines", Help: "party fines to tally, apart from the score: think, miss, make, harsh, gift, or all",
		Choices: slices.Clone(fineWords), Many: true, Applies: applies,
		Get: func(r Rules) string { return strings.Join(r.Fines, ",") },
		Set: func(r *Rules, text string) error {
			var fines []string
			for _, word := range strings.FieldsFunc(tidy(text), func(c rune) bool { return c == ',' || c == ' ' }) {
				switch err := checkWord("fines", word, fineWords); {
				case word == "all":
					fines = append(fines, fineWords...)
				case word == "off" || word == "none":
				case err != nil:
					return err
				default:
					fines = append(fines, word)
				}
			}
			r.Fines = Rules{Mode: Tactical, Fines: fines}.normal().Fines
			return nil
		},
	}
}
