package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"lanset/engine/internal/pack"
	"lanset/engine/internal/words"
)

const (
	// minTimer keeps a call or a turn from running out before anyone could move.
	minTimer = 50 * time.Millisecond
	maxTimer = time.Hour
)

// Option is one rule that a person can set. The flags and the screen that
// opens a table are both built from these, so they cannot disagree.
type Option struct {
	Name    string // the flag, without dashes
	Help    string // one line
	Applies func(Rules) bool
	phrase  string // for Rules.Summary, with a * for the value
	value
}

// value is how an Option reads and writes its rule as text.
type value struct {
	Choices []string // what the screen cycles through; Set may take more
	Switch  bool     // a flag with no value: "true" or "false"
	Many    bool     // a comma-separated list of Choices
	Get     func(Rules) string
	parse   func(*Rules, string) bool // which may spoil the rule, if it refuses the text
	takes   string                    // what parse takes, in words
}

// Set changes the rule to a value in any letter case. Rules.Check then checks the combination.
func (o Option) Set(r *Rules, text string) error {
	changed := *r
	if !o.parse(&changed, tidy(text)) {
		return o.refusal(text)
	}
	*r = changed
	return nil
}

func (o Option) refusal(text string) error {
	return fmt.Errorf("%s must be %s, not %.20q", o.Name, o.takes, text)
}

// Options lists every rule that a person can set, in the order for a screen.
func Options() []Option { return slices.Clone(options) }

var options = []Option{
	{"mode", "the way to play: " + words.List(modeWords(), "or"),
		Rules.notDaily, "", word(modeWords(), func(r *Rules) *string { return (*string)(&r.Mode) })},
	{"players", "start once this many seats are taken; 0 waits for a player to start",
		Rules.shared, "", number(0, MaxSeats, "0 2 3 4 5 6 7 8", func(r *Rules) *int { return &r.Players })},
	{"deck", "full has 81 cards; mini its 27 filled ones; mega 243, with borders; four 256, for sets of four; " +
		"four-mini its 64 filled ones", Rules.notDaily, "", deckValue},
	{"board", "how many cards lie on the board, from 6 to 21, or auto for the mode's usual number",
		Rules.sizesBoard, "", number(6, maxBoard, "auto 9 12 15 18 21", func(r *Rules) *int { return &r.Board })},
	{"rounds", "how many decks to play, or each to let everyone deal once",
		Rules.hasRounds, "* rounds", number(1, 1000, "1 2 3 5 each", func(r *Rules) *int { return &r.Rounds })},
	{"boards", "how many boards make a party",
		Rules.party, "* boards", number(1, 100, "4 6 8 12", func(r *Rules) *int { return &r.Boards })},
	{"board-time", "how long everyone has for each board of a party",
		Rules.party, "* a board",
		timer(minTimer, "15s 25s 40s 1m", func(r *Rules) *time.Duration { return &r.BoardTime })},
	{"even", "whoever is ahead waits 2 s for each set of their lead",
		Rules.sharedRace, "leaders wait", toggle(func(r *Rules) *bool { return &r.Even })},
	{"teams", "how many teams to deal the players into, or 0 for none; 1 is everyone against the clock",
		Rules.takesTeams, "* teams", number(0, maxTeams, "0 1 2 3 4", func(r *Rules) *int { return &r.Teams })},
	{"time-limit", "how long a game may take, or off",
		Rules.notDaily, "* limit",
		timer(minTimer, "off 2m 3m 5m 10m", func(r *Rules) *time.Duration { return &r.TimeLimit })},
	{"call-time", "how long a call of Set! holds the board",
		Rules.hasCalls, "* calls",
		timer(minTimer, "2s 4s 6s 10s", func(r *Rules) *time.Duration { return &r.CallTime })},
	{"auto-deal", "how long a board with no set lies before it gets more cards unasked, or off",
		Rules.dealsUnasked, "more cards after *",
		timer(0, "10s 20s off 0s 5s", func(r *Rules) *time.Duration { return &r.AutoDeal })},
	{"penalty", "for a false claim: death (out of the round), forfeit (a card) or expose (the hand)",
		Rules.tactical, "* penalty",
		word([]string{"death", "forfeit", "expose"}, func(r *Rules) *string { return &r.Penalty })},
	{"snatch", "a discard that completes a set on the board makes it free for all",
		Rules.tactical, "snatch", toggle(func(r *Rules) *bool { return &r.Snatch })},
	{"winnings", "which piles of won sets may be looked through: own, open (all) or closed (none)",
		Rules.tactical, "* winnings",
		word([]string{"own", "open", "closed"}, func(r *Rules) *string { return &r.Winnings })},
	{"hands", "hidden, or open for all to see (Strategic Set)",
		Rules.tactical, "* hands", either("hidden", "open", func(r *Rules) *bool { return &r.OpenHands })},
	{"sets", "any set counts, or with one-feature only those that differ in one feature",
		Rules.tactical, "* sets", either("any", "one-feature", func(r *Rules) *bool { return &r.OneFeature })},
	{"fines", "party fines to tally, apart from the score: think, miss, make, harsh, gift, or all",
		Rules.tactical, "fines for *", finesValue},
	{"pace", "the time between the cards of the startup",
		Rules.tactical, "a card every *", timer(0, "1s 2s 3s 5s", func(r *Rules) *time.Duration { return &r.Pace })},
	{"turn-time", "how long a turn may take before it is skipped, or off",
		Rules.tactical, "* turns",
		timer(minTimer, "off 15s 30s 1m", func(r *Rules) *time.Duration { return &r.TurnTime })},
	{"countdown", "the wait before each round's first cards",
		always, "* countdown", timer(0, "0s 3s 5s 10s", func(r *Rules) *time.Duration { return &r.Countdown })},
	{"idle-time", "how long a player who is there but does nothing can hold up a turn or a vote",
		Rules.shared, "idle after *",
		timer(minTimer, "20s 30s 1m 2m 5m", func(r *Rules) *time.Duration { return &r.IdleTime })},
	{"practice", "hints need no vote, and the game sets no record",
		always, "practice", toggle(func(r *Rules) *bool { return &r.Practice })},
	{"no-chat", "turn the table's chat off",
		Rules.shared, "no chat", toggle(func(r *Rules) *bool { return &r.NoChat })},
}

func always(Rules) bool { return true }

// With returns the rules with some flags changed, by name. It drops those that
// the new mode ignores, and checks the rest.
func (r Rules) With(changes map[string]string) (Rules, error) {
	next := r
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		i := slices.IndexFunc(options, func(o Option) bool { return o.Name == tidy(name) })
		if i < 0 {
			names := each(options, func(o Option) string { return o.Name })
			return r, fmt.Errorf("unknown rule %.20q: the rules are %s", name, words.List(names, "and"))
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
	for _, o := range options {
		changed := r
		if text, given := changes[o.Name]; given && !o.Applies(r) && o.Set(&changed, text) == nil {
			if o.Get(changed) != o.Get(r) {
				names = append(names, o.Name)
			}
		}
	}
	return names
}

// Flags gives every rule that applies, by the name of its flag.
func (r Rules) Flags() map[string]string {
	r = r.normal()
	r.Board = r.BoardSize()
	flags := map[string]string{}
	for _, o := range options {
		if o.Applies(r) {
			flags[o.Name] = o.Get(r)
		}
	}
	return flags
}

func tidy(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

// oneOf is a value that is one of a few words.
func oneOf(choices []string, get func(Rules) string, set func(*Rules, string)) value {
	return value{Choices: choices, Get: get, takes: words.List(choices, "or"), parse: func(r *Rules, text string) bool {
		set(r, text)
		return slices.Contains(choices, text)
	}}
}

func word(choices []string, field func(*Rules) *string) value {
	return oneOf(choices, func(r Rules) string { return *field(&r) }, func(r *Rules, text string) { *field(r) = text })
}

func either(no, yes string, field func(*Rules) *bool) value {
	get := func(r Rules) string { return choose(*field(&r), yes, no) }
	return oneOf([]string{no, yes}, get, func(r *Rules, text string) { *field(r) = text == yes })
}

func toggle(field func(*Rules) *bool) value {
	v := either("false", "true", field)
	v.Switch = true
	return v
}

var deckValue = oneOf(each(pack.Specs, func(d *pack.Spec) string { return string(d.Name) }),
	func(r Rules) string { return string(r.PlayedDeck()) },
	func(r *Rules, text string) { r.setDeck(Deck(text)) })

// timer is a duration or a number of seconds, or off if that is among the choices.
func timer(least time.Duration, choices string, field func(*Rules) *time.Duration) value {
	mayBeOff := strings.Contains(choices, "off")
	return value{
		Choices: strings.Fields(choices),
		takes:   fmt.Sprintf("a time from %v to 1h, such as 5s%s", least, choose(mayBeOff, ", or off", "")),
		Get: func(r Rules) string {
			switch d := *field(&r); {
			case d == Off || d == 0 && least > 0 && mayBeOff:
				return "off"
			case d > 0 && d%time.Minute == 0:
				return fmt.Sprintf("%dm", d/time.Minute)
			default:
				return d.String()
			}
		},
		parse: func(r *Rules, text string) bool {
			if text == "off" {
				*field(r) = Off
				return mayBeOff
			}
			if _, err := strconv.ParseFloat(text, 64); err == nil {
				text += "s"
			}
			d, err := time.ParseDuration(text)
			*field(r) = d
			return err == nil && least <= d && d <= maxTimer
		},
	}
}

// numberNames are the words that stand for a number, where they are among its choices.
var numberNames = map[string]int{"auto": 0, "each": RoundsEach}

func number(least, most int, choices string, field func(*Rules) *int) value {
	var name string
	for word := range numberNames {
		if strings.Contains(choices, word) {
			name = word
		}
	}
	return value{
		Choices: strings.Fields(choices),
		takes:   fmt.Sprintf("from %d to %d%s", least, most, choose(name != "", ", or "+name, "")),
		Get: func(r Rules) string {
			return cmp.Or(choose(*field(&r) == numberNames[name], name, ""), strconv.Itoa(*field(&r)))
		},
		parse: func(r *Rules, text string) bool {
			if name != "" && text == name {
				*field(r) = numberNames[name]
				return true
			}
			n, err := strconv.Atoi(text)
			*field(r) = n
			return err == nil && least <= n && n <= most
		},
	}
}

var fineWords = []string{"think", "miss", "make", "harsh", "gift"}

var finesValue = value{
	Choices: fineWords, Many: true, takes: words.List(fineWords, "or"),
	Get: func(r Rules) string { return strings.Join(r.Fines, ",") },
	parse: func(r *Rules, text string) bool {
		given := strings.Fields(strings.ReplaceAll(text, ",", " "))
		r.Fines = finesAmong(choose(slices.Contains(given, "all"), fineWords, given))
		known := append([]string{"all", "off", "none"}, fineWords...)
		return !slices.ContainsFunc(given, func(word string) bool { return !slices.Contains(known, word) })
	},
}

// finesAmong lists the fines that some words name, once each and in their usual order.
func finesAmong(named []string) []string {
	return filter(fineWords, func(fine string) bool { return slices.Contains(named, fine) })
}
