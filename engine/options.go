package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"lanset/engine/internal/pack"
)

const (
	// minTimer keeps a call or a turn from running out before anyone could move.
	minTimer = 50 * time.Millisecond
	maxTimer = time.Hour
)

// Option is one rule that a person can set, as some Rules have it. The flags and the
// form that opens a table are both built from these, so they cannot disagree.
type Option struct {
	Name    string // the flag, without dashes
	Help    string // one line
	Applies bool   // it has a say in this game
	phrase  string // for Rules.Summary, with a * for the value
	value
}

// Options lists every rule that a person can set, in the order for a screen.
func (r Rules) Options() []Option { return r.options() }

// options is Options whose values write to r.
func (r *Rules) options() []Option {
	r.Deck = r.PlayedDeck()
	shared, party, tactical, notDaily := r.shared(), r.party(), r.tactical(), r.Daily == ""
	return []Option{
		{"mode", "the way to play: " + english.WordSeries(modeWords, "or"), notDaily, "", word(&r.Mode, modeWords...)},
		{"players", "start once this many seats are taken; 0 waits for a player to start",
			shared, "", number(&r.Players, 0, MaxSeats, "0 2 3 4 5 6 7 8")},
		{"deck", "full has 81 cards; mini its 27 filled ones; mega 243, with borders; four 256, for sets of four; " +
			"four-mini its 64 filled ones", notDaily, "", word(&r.Deck, deckWords...)},
		{"board", "how many cards lie on the board, from 6 to 21, or auto for the mode's usual number",
			r.sizesBoard(), "", number(&r.Board, 6, maxBoard, "auto 9 12 15 18 21")},
		{"rounds", "how many decks to play, or each to let everyone deal once",
			notDaily && !party, "* rounds", number(&r.Rounds, 1, 1000, "1 2 3 5 each")},
		{"boards", "how many boards make a party", party, "* boards", number(&r.Boards, 1, 100, "4 6 8 12")},
		{"board-time", "how long everyone has for each board of a party",
			party, "* a board", timer(&r.BoardTime, minTimer, "15s 25s 40s 1m")},
		{"even", "whoever is ahead waits 2 s for each set of their lead", r.sharedRace(), "leaders wait", toggle(&r.Even)},
		{"teams", "how many teams to deal the players into, or 0 for none; 1 is everyone against the clock",
			r.takesTeams(), "* teams", number(&r.Teams, 0, maxTeams, "0 1 2 3 4")},
		{"time-limit", "how long a game may take, or off",
			notDaily, "* limit", timer(&r.TimeLimit, minTimer, "off 2m 3m 5m 10m")},
		{"call-time", "how long a call of Set! holds the board",
			!party, "* calls", timer(&r.CallTime, minTimer, "2s 4s 6s 10s")},
		{"auto-deal", "how long a board with no set lies before it gets more cards unasked, or off",
			r.dealsUnasked(), "more cards after *", timer(&r.AutoDeal, 0, "10s 20s off 0s 5s")},
		{"penalty", "for a false claim: death (out of the round), forfeit (a card) or expose (the hand)",
			tactical, "* penalty", word(&r.Penalty, "death", "forfeit", "expose")},
		{"snatch", "a discard that completes a set on the board makes it free for all",
			tactical, "snatch", toggle(&r.Snatch)},
		{"winnings", "which piles of won sets may be looked through: own, open (all) or closed (none)",
			tactical, "* winnings", word(&r.Winnings, "own", "open", "closed")},
		{"hands", "hidden, or open for all to see (Strategic Set)",
			tactical, "* hands", either(&r.OpenHands, "hidden", "open")},
		{"sets", "any set counts, or with one-feature only those that differ in one feature",
			tactical, "* sets", either(&r.OneFeature, "any", "one-feature")},
		{"fines", "party fines to tally, apart from the score: think, miss, make, harsh, gift, or all",
			tactical, "fines for *", fines(&r.Fines)},
		{"pace", "the time between the cards of the startup", tactical, "a card every *", timer(&r.Pace, 0, "1s 2s 3s 5s")},
		{"turn-time", "how long a turn may take before it is skipped, or off",
			tactical, "* turns", timer(&r.TurnTime, minTimer, "off 15s 30s 1m")},
		{"countdown", "the wait before each round's first cards",
			true, "* countdown", timer(&r.Countdown, 0, "0s 3s 5s 10s")},
		{"idle-time", "how long a player who is there but does nothing can hold up a turn or a vote",
			shared, "idle after *", timer(&r.IdleTime, minTimer, "20s 30s 1m 2m 5m")},
		{"practice", "hints need no vote, and the game sets no record", true, "practice", toggle(&r.Practice)},
		{"no-chat", "turn the table's chat off", shared, "no chat", toggle(&r.NoChat)},
	}
}

var deckWords = each(pack.Specs, func(d *pack.Spec) string { return string(d.Name) })

func (o Option) set(text string) error {
	if takes := o.parse(text); takes != "" {
		return fmt.Errorf("%s must be %s, not %.20q", o.Name, takes, text)
	}
	return nil
}

// Set changes one rule, by its flag's name and in any letter case. It leaves the mix to Check.
func (r *Rules) Set(name, text string) error {
	changed := *r
	var names []string
	for _, o := range changed.options() {
		if names = append(names, o.Name); o.Name != tidy(name) {
			continue
		}
		err := o.set(tidy(text))
		if err == nil {
			*r = changed.withUsualDeck()
		}
		return err
	}
	return fmt.Errorf("unknown rule %.20q: the rules are %s", name, english.WordSeries(names, "and"))
}

// With returns the rules with some flags changed, by name. It drops those that
// the new mode ignores, and checks the rest.
func (r Rules) With(changes map[string]string) (Rules, error) {
	next := r
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if err := next.Set(name, changes[name]); err != nil {
			return r, err
		}
	}
	err := next.Check()
	return choose(err == nil, next.normal(), r), err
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
	for i, o := range r.Options() {
		changed := r
		text, given := changes[o.Name]
		if given && !o.Applies && changed.Set(o.Name, text) == nil && changed.Options()[i].Value != o.Value {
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
	for _, o := range r.Options() {
		if o.Applies {
			flags[o.Name] = o.Value
		}
	}
	return flags
}

func tidy(text string) string { return strings.ToLower(strings.TrimSpace(text)) }
